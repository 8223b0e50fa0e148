//! Generates `protocol/js/messages.d.ts`.

use std::collections::BTreeMap;

use ts_rs::{Config, TS, TypeVisitor};

use super::{OPEN_ENUMS, assert_fresh};
use crate::wire::{Request, Response, ServerMessage};

/// Collects the declarations of a type and of all that it refers to.
struct Declarations {
    config: Config,
    by_name: BTreeMap<String, String>,
}

impl TypeVisitor for Declarations {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        let is_built_in = T::output_path().is_none();
        if is_built_in {
            return;
        }
        let name = T::ident(&self.config);
        if self.by_name.contains_key(&name) {
            return;
        }
        let mut declaration = T::decl(&self.config);
        if OPEN_ENUMS.contains(&name.as_str()) {
            // With a plain `string`, editors would no longer suggest the known values.
            declaration = declaration.replace(';', " | (string & {});");
        }
        let docs = T::docs().unwrap_or_default();
        self.by_name.insert(name, format!("{docs}export {declaration}\n"));
        T::visit_dependencies(self);
    }
}

#[test]
fn typescript_is_fresh() {
    let config = Config::new().with_large_int("number");
    let mut found = Declarations { config, by_name: BTreeMap::new() };
    found.visit::<Request>();
    found.visit::<ServerMessage>();
    found.visit::<Response>();
    let declarations: Vec<String> = found.by_name.into_values().collect();
    // ts-rs leaves spaces at the ends of lines, and writes `null` twice for a `Patch`.
    let text = declarations.join("\n").replace(" \n", "\n").replace("null | null", "null");
    let header = "// Generated from the daemon's Rust types. Do not edit.";
    assert_fresh("js/messages.d.ts", &format!("{header}\n\n{text}"));
}
