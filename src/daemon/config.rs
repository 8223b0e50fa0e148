//! The settings file, `config.toml`. Its keys are the names of the options of `serve`.

use std::collections::BTreeMap;
use std::fs;
use std::io::{ErrorKind, Read, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow, ensure};
use encoding_rs_io::DecodeReaderBytesBuilder;
use etcetera::BaseStrategy;
use toml_edit::{Document, DocumentMut, Item, Value};

use super::replace::file_to_replace;
use crate::notation::printable_path;

const MAX_BYTES: u64 = 64 * 1024;
const BACKSLASH_ADVICE: &str = r"put a path with backslashes in single quotes, as in 'D:\Games'";
const SYNTAX_ADVICE: &str = "set each name once, with any text in straight quotes, as in \
    allow_origin = [\"null\"]. A path that holds ' needs three of them on each side";

/// One key of the file.
pub struct Setting {
    /// With `_` between its words, however the file spells it.
    pub name: String,
    /// As they would be typed on a command line. An empty string in the file gives none.
    pub values: Vec<String>,
}

/// The file that a player's start has read.
pub struct SavedSettings {
    pub file: ConfigFile,
    /// The settings that the file cannot change, each with the flag or variable that beats it.
    pub overrides: BTreeMap<String, String>,
}

pub struct ConfigFile {
    pub path: PathBuf,
    /// Says what is wrong with a setting. Only the command line knows the options.
    check: fn(&Setting) -> anyhow::Result<()>,
}

impl ConfigFile {
    /// `None` if the user has no home folder.
    pub fn of_user(check: fn(&Setting) -> anyhow::Result<()>) -> Option<Self> {
        let folders = etcetera::choose_base_strategy().ok()?;
        Some(Self { path: folders.config_dir().join("roshambo").join("config.toml"), check })
    }

    /// A file that is not there has no settings. An error names the line.
    pub fn read(&self) -> anyhow::Result<Vec<Setting>> {
        let settings = self.text().and_then(|text| self.parse(&text));
        settings.with_context(|| printable_path(&self.path))
    }

    /// Changes these keys, and keeps the rest with its comments. A bad file is left as it is.
    pub fn write(&self, changes: &[(&str, Value)]) -> anyhow::Result<()> {
        self.try_write(changes).with_context(|| printable_path(&self.path))
    }

    fn try_write(&self, changes: &[(&str, Value)]) -> anyhow::Result<()> {
        let text = self.text()?;
        self.parse(&text)?;
        let mut document: DocumentMut = text.parse()?;
        for (name, value) in changes {
            let mut value = value.clone();
            match document.get_mut(name).and_then(Item::as_value_mut) {
                Some(old) => {
                    *value.decor_mut() = old.decor().clone();
                    *old = value;
                }
                None => document[name] = Item::Value(value),
            }
        }
        let mut changed = document.to_string();
        if text.contains("\r\n") {
            changed = changed.replace("\r\n", "\n").replace('\n', "\r\n");
        }
        ensure!(changed.len() as u64 <= MAX_BYTES, "it would have more than 64 KiB");
        self.parse(&changed)?;
        replace(&self.path, &changed).context("cannot save it")
    }

    fn text(&self) -> anyhow::Result<String> {
        let file = match fs::File::open(&self.path) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(String::new()),
            result => result?,
        };
        ensure!(file.metadata()?.len() <= MAX_BYTES, "it has more than 64 KiB");
        let mut text = String::new();
        let encoding = Some(encoding_rs::UTF_8);
        let mut decoder = DecodeReaderBytesBuilder::new();
        decoder.encoding(encoding).bom_override(true).strip_bom(true);
        decoder.build(file.take(MAX_BYTES)).read_to_string(&mut text)?;
        Ok(text)
    }

    fn parse(&self, text: &str) -> anyhow::Result<Vec<Setting>> {
        let line_of = |span: Option<Range<usize>>| {
            let before = &text.as_bytes()[..span.unwrap_or_default().start.min(text.len())];
            format!("line {}", before.split(|&byte| byte == b'\n').count())
        };
        if let Some(at) = text.find(char::REPLACEMENT_CHARACTER) {
            return Err(anyhow!("save the file as UTF-8").context(line_of(Some(at..at))));
        }
        // The parser's own report quotes the line, which may hold a token.
        let document = Document::parse(text).map_err(|error| {
            let why = error.message();
            let is_escape = why.contains("escape") || why.contains("unicode");
            let advice = if is_escape { BACKSLASH_ADVICE } else { SYNTAX_ADVICE };
            anyhow!("{why}; {advice}").context(line_of(error.span()))
        })?;
        let mut settings = Vec::new();
        for (key, item) in document.iter() {
            let line = || line_of(document.key(key).and_then(toml_edit::Key::span));
            let values = values_of(item).with_context(line)?;
            let setting = Setting { name: key.replace('-', "_"), values };
            (self.check)(&setting).with_context(line)?;
            if settings.iter().any(|earlier: &Setting| earlier.name == setting.name) {
                return Err(anyhow!("{key} is set twice").context(line()));
            }
            settings.push(setting);
        }
        Ok(settings)
    }

    /// A path as people type or paste it. One that is not whole starts from this file's folder.
    pub fn resolve(&self, typed: &str) -> PathBuf {
        let folder = self.path.parent().unwrap_or(Path::new(""));
        folder.join(expand(typed))
    }
}

fn values_of(item: &Item) -> anyhow::Result<Vec<String>> {
    let values: Vec<&Value> = match item {
        Item::Value(Value::Array(list)) => list.iter().collect(),
        Item::Value(value) => vec![value],
        _ => return Err(anyhow!("this file has no sections; write lines such as port = 7773")),
    };
    let mut texts = Vec::new();
    for value in values {
        let text = match value {
            Value::String(text) => text.value().trim().to_owned(),
            Value::Integer(number) => number.value().to_string(),
            Value::Float(number) => number.value().to_string(),
            Value::Boolean(switch) => switch.value().to_string(),
            _ => return Err(anyhow!("expected text in quotes, a number, true or false")),
        };
        // In double quotes, the `\n` of `D:\new` is a line break.
        ensure!(!text.contains(char::is_control), BACKSLASH_ADVICE);
        if !text.is_empty() {
            texts.push(text);
        }
    }
    Ok(texts)
}

/// Drops the quotes of Windows' "Copy as path", and fills in a leading `~` or `%NAME%`.
pub fn expand(typed: &str) -> PathBuf {
    let text = typed.trim().trim_matches('"');
    let (first, rest) = text.split_once(std::path::is_separator).unwrap_or((text, ""));
    let variable = first.strip_prefix('%').and_then(|name| name.strip_suffix('%'));
    let folder = match variable {
        Some(name) => std::env::var_os(name).map(PathBuf::from),
        None if first == "~" => std::env::home_dir(),
        None => None,
    };
    folder.map_or_else(|| text.into(), |folder| folder.join(rest))
}

/// Writes the whole file or none of it. Only its owner may read it, because it can hold a token.
fn replace(path: &Path, text: &str) -> anyhow::Result<()> {
    fs::create_dir_all(path.parent().context("it is in no folder")?)?;
    let path = file_to_replace(path)?;
    let folder = path.parent().context("it is in no folder")?;
    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    file.write_all(text.as_bytes())?;
    file.as_file().sync_all()?;
    file.persist(&path)?;
    Ok(())
}
