//! Each folder of `src/` uses only those above it and names nothing that is banned in it, and no
//! files import each other in a circle. Test code is left out. Clippy checks for clocks, IO and hash
//! tables: see `.clippy.toml`.

use std::collections::{BTreeMap, BTreeSet};

use proc_macro2::{TokenStream, TokenTree};
use syn::visit::{self, Visit};
use syn::{ItemMod, ItemUse, Macro, UseTree};

use crate::support::root;

/// Clippy cannot ban a whole crate or module.
const IO: &[&str] = &["std::io", "tokio", "tracing"];
const JSON: &[&str] = &["serde", "serde_json"];

/// The layers in their order, each with the crates and modules that are banned in it.
const LAYERS: &[(&str, &[&[&str]])] = &[
    ("crate::rules", &[IO, JSON]),
    ("crate::fanfare", &[IO, JSON]),
    ("crate::notation", &[IO, JSON]),
    ("crate::gamelog", &[IO, JSON]),
    ("crate::wire", &[IO]),
    ("crate::engine", &[IO]),
    ("crate::session", &[&["tokio"]]),
    ("crate::api", &[&["tokio"]]),
    ("crate::pages", &[&["crate::rules"]]),
    ("crate::daemon", &[&["crate::rules"]]),
    ("crate::client", &[&["crate::engine", "crate::daemon"]]),
    ("crate::cli", &[]),
];

/// All that the engine may use from `gamelog`: what the log adds up to, and nothing of its grammar.
const GAMELOG_FOR_ENGINE: &[&str] =
    &["Ending", "Event", "GameLog", "LoggedModule", "ModuleEvent", "Name", "Stage"];

/// What one file names: every path in full, and its modules.
#[derive(Default)]
struct Imports {
    module: String,
    paths: BTreeSet<String>,
    /// The full path of each name that a `use` brings in.
    aliases: BTreeMap<String, String>,
    children: Vec<String>,
}

impl Imports {
    fn of(module: &str, source: &str) -> Self {
        let mut imports = Self { module: module.into(), ..Self::default() };
        imports.visit_file(&syn::parse_file(source).unwrap());
        imports.expand_aliases();
        imports
    }

    /// After `use crate::gamelog;`, `gamelog::parse` is `crate::gamelog::parse`.
    fn expand_aliases(&mut self) {
        for path in self.paths.clone() {
            if let Some((first, rest)) = path.split_once("::")
                && let Some(full) = self.aliases.get(first)
            {
                self.paths.insert(format!("{full}::{rest}"));
            }
        }
    }

    fn full_path(&self, path: &[String]) -> String {
        let is_relative = path.len() > 1
            && (["self", "super"].contains(&path[0].as_str()) || self.children.contains(&path[0]));
        let mut full: Vec<&str> =
            if is_relative { self.module.split("::").collect() } else { Vec::new() };
        for name in path {
            match name.as_str() {
                "self" => {}
                "super" => _ = full.pop(),
                name => full.push(name),
            }
        }
        full.join("::")
    }

    fn add(&mut self, path: &[String]) {
        self.paths.insert(self.full_path(path));
    }

    fn add_use(&mut self, path: &[String], new_name: Option<&syn::Ident>) {
        let full = self.full_path(path);
        let name = match new_name {
            Some(name) => name.to_string(),
            None => full.rsplit("::").next().unwrap().to_owned(),
        };
        self.aliases.insert(name, full.clone());
        self.paths.insert(full);
    }

    fn add_tree(&mut self, start: &[String], tree: &UseTree) {
        let with = |name: &syn::Ident| [start, &[name.to_string()]].concat();
        match tree {
            UseTree::Path(path) => self.add_tree(&with(&path.ident), &path.tree),
            UseTree::Name(name) => self.add_use(&with(&name.ident), None),
            UseTree::Rename(name) => self.add_use(&with(&name.ident), Some(&name.rename)),
            UseTree::Glob(_) => {
                self.add(start);
                self.add(&[start, &["*".to_owned()]].concat());
            }
            UseTree::Group(group) => {
                for item in &group.items {
                    self.add_tree(start, item);
                }
            }
        }
    }

    /// What a macro is given need not parse, so names that are joined by `::` count as a path.
    fn add_tokens(&mut self, tokens: TokenStream) {
        let mut path = Vec::new();
        let mut colons = 0;
        for token in tokens {
            match token {
                TokenTree::Punct(mark) if mark.as_char() == ':' => colons += 1,
                TokenTree::Ident(name) => {
                    if colons != 2 {
                        path.clear();
                    }
                    path.push(name.to_string());
                    self.add(&path);
                    colons = 0;
                }
                TokenTree::Group(group) => self.add_tokens(group.stream()),
                _ => path.clear(),
            }
        }
    }

    /// The paths that this file must not name.
    fn breaches(&self) -> Vec<&str> {
        self.paths.iter().map(String::as_str).filter(|path| !self.may_name(path)).collect()
    }

    fn may_name(&self, path: &str) -> bool {
        let own =
            layer_of(&self.module).unwrap_or_else(|| panic!("{} is in no layer", self.module));
        let (layer, banned) = LAYERS[own];
        if layer == "crate::engine"
            && let Some(item) = path.strip_prefix("crate::gamelog::")
        {
            return GAMELOG_FOR_ENGINE.iter().any(|allowed| is_within(item, allowed));
        }
        let is_in_later_layer = layer_of(path).is_some_and(|other| other > own);
        let is_banned = banned.concat().iter().any(|name| is_within(path, name));
        !is_in_later_layer && !is_banned
    }
}

/// An index into `LAYERS`.
fn layer_of(path: &str) -> Option<usize> {
    LAYERS.iter().position(|(layer, _)| is_within(path, layer))
}

impl Visit<'_> for Imports {
    fn visit_item_mod(&mut self, module: &ItemMod) {
        let is_for_tests = |it: &syn::Attribute| {
            it.meta
                .require_list()
                .is_ok_and(|it| it.path.is_ident("cfg") && it.tokens.to_string().contains("test"))
        };
        if !module.attrs.iter().any(is_for_tests) {
            assert!(module.content.is_none(), "{} has a module with no file", self.module);
            self.children.push(module.ident.to_string());
        }
    }

    fn visit_item_use(&mut self, item: &ItemUse) {
        self.add_tree(&[], &item.tree);
    }

    fn visit_path(&mut self, path: &syn::Path) {
        self.add(&Vec::from_iter(path.segments.iter().map(|it| it.ident.to_string())));
        visit::visit_path(self, path);
    }

    fn visit_macro(&mut self, call: &Macro) {
        self.visit_path(&call.path);
        self.add_tokens(call.tokens.clone());
    }

    fn visit_visibility(&mut self, _: &syn::Visibility) {}
}

fn is_within(path: &str, module: &str) -> bool {
    path.strip_prefix(module).is_some_and(|rest| rest.is_empty() || rest.starts_with("::"))
}

/// Every file below `module`.
fn files_below(module: &str) -> Vec<Imports> {
    let stem = root().join(module.replacen("crate", "src", 1).replace("::", "/"));
    let places = [stem.with_extension("rs"), stem.join("mod.rs"), stem.join("lib.rs")];
    let source = places.iter().find_map(|it| std::fs::read_to_string(it).ok()).unwrap();
    let file = Imports::of(module, &source);
    let mut files =
        Vec::from_iter(file.children.iter().flat_map(|it| files_below(&format!("{module}::{it}"))));
    files.extend((module != "crate").then_some(file));
    files
}

/// The files that are left once all those that lead into no circle are taken away.
fn in_circles(files: &[Imports]) -> Vec<&str> {
    let file_of = |path: &String| {
        files.iter().map(|it| it.module.as_str()).filter(|it| is_within(path, it)).max()
    };
    let mut left = BTreeMap::<&str, Vec<&str>>::new();
    for file in files {
        left.insert(
            &file.module,
            file.paths.iter().filter_map(file_of).filter(|it| *it != file.module).collect(),
        );
    }
    while let Some((&free, _)) = left.iter().find(|it| it.1.iter().all(|it| !left.contains_key(it)))
    {
        left.remove(free);
    }
    left.into_keys().collect()
}

#[test]
fn every_file_keeps_to_its_layer_and_none_is_in_a_circle() {
    let files = files_below("crate");
    assert!(files.len() > 80);
    let mut breaches = Vec::new();
    for file in &files {
        breaches.extend(file.breaches().iter().map(|path| format!("{} names {path}", file.module)));
    }
    assert_eq!(in_circles(&files), [""; 0]);
    assert_eq!(breaches, [""; 0]);
}

/// A ban on a name that has since changed would pass for ever.
#[test]
fn every_banned_name_exists() {
    let manifest = std::fs::read_to_string(root().join("Cargo.toml")).unwrap();
    for name in LAYERS.iter().flat_map(|(_, banned)| banned.concat()) {
        let is_layer = LAYERS.iter().any(|(layer, _)| *layer == name);
        let is_dependency = manifest.contains(&format!("\n{name} = "));
        assert!(is_layer || is_dependency || name == "std::io", "{name}");
    }
}

#[test]
fn the_engine_may_name_only_the_listed_parts_of_gamelog() {
    let imports = |source| Imports::of("crate::engine::step", source);
    for source in [
        "use crate::gamelog::parse_all;",
        "use crate::gamelog::*;",
        "use crate::gamelog::{self, Name}; fn read() { gamelog::parse_all(); }",
        "fn read() { vec![log::anything_new()]; } use crate::gamelog as log;",
    ] {
        assert_eq!(imports(source).breaches().len(), 1, "{source}");
    }
    let allowed = "use crate::gamelog::{self, Name}; fn read() { gamelog::GameLog::default(); }";
    assert_eq!(imports(allowed).breaches(), [""; 0]);
}

#[test]
fn the_check_sees_a_breach_however_it_is_written() {
    for (source, breach) in [
        ("use std::{fmt, io};", "std::io"),
        ("use crate::{rules::Move, wire::Id as Name};", "crate::wire::Id"),
        ("use super::super::engine::*;", "crate::engine"),
        ("fn now() { tokio::time::Instant::now(); }", "tokio::time::Instant::now"),
        ("fn text() { vec![crate::wire::PROTOCOL]; }", "crate::wire::PROTOCOL"),
    ] {
        assert!(Imports::of("crate::rules::key", source).breaches().contains(&breach), "{source}");
    }
    let files = [("a", "use super::b::B;"), ("b", "use super::a;"), ("c", "")];
    let files = files.map(|(name, source)| Imports::of(&format!("crate::{name}"), source));
    assert_eq!(in_circles(&files), ["crate::a", "crate::b"]);
}
