//! How two messages differ, field by field.

use std::fmt;

use serde_json::Value;

use crate::notation::printable;

const MAX_CHARS_SHOWN: usize = 300;

/// A value is `None` where its message lacks the field.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FieldDiff {
    pub path: String,
    pub wanted: Option<Value>,
    pub got: Option<Value>,
}

impl FieldDiff {
    pub fn new(path: &str, wanted: Option<Value>, got: Option<Value>) -> Self {
        Self { path: path.to_owned(), wanted, got }
    }
}

impl fmt::Display for FieldDiff {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let show = |value: &Option<Value>| match value {
            Some(value) => shorten(&value.to_string()),
            None => "nothing".into(),
        };
        let path = shorten(&self.path);
        write!(out, "{path}: wanted {}, got {}", show(&self.wanted), show(&self.got))
    }
}

/// Makes text from a file short and safe enough for a terminal.
pub fn shorten(text: &str) -> String {
    match text.char_indices().nth(MAX_CHARS_SHOWN) {
        Some((end, _)) => format!("{}...", printable(&text[..end])),
        None => printable(text).to_string(),
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Fields {
    All,
    /// Only those that the wanted message has.
    Recorded,
    /// Likewise, and a number may be wanted within a range.
    Expected,
}

pub fn diff(wanted: &Value, got: &Value, counted: Fields) -> Vec<FieldDiff> {
    diff_at("", Some(wanted), Some(got), counted)
}

fn diff_at(
    path: &str,
    wanted: Option<&Value>,
    got: Option<&Value>,
    counted: Fields,
) -> Vec<FieldDiff> {
    if wanted == got {
        return Vec::new();
    }
    let mut found = Vec::new();
    match (wanted, got) {
        (Some(wanted), Some(got)) if counted == Fields::Expected && fits(path, wanted, got) => {}
        (Some(Value::Object(wanted)), Some(Value::Object(got))) if !wanted.is_empty() => {
            let mut keys: Vec<&String> = wanted.keys().collect();
            if counted == Fields::All {
                keys.extend(got.keys().filter(|key| !wanted.contains_key(*key)));
            }
            for key in keys {
                let path = if path.is_empty() { key.clone() } else { format!("{path}.{key}") };
                found.extend(diff_at(&path, wanted.get(key), got.get(key), counted));
            }
        }
        (Some(Value::Array(wanted)), Some(Value::Array(got))) => {
            for index in 0..wanted.len().max(got.len()) {
                let path = format!("{path}[{index}]");
                found.extend(diff_at(&path, wanted.get(index), got.get(index), counted));
            }
        }
        _ => found.push(FieldDiff::new(path, wanted.cloned(), got.cloned())),
    }
    found
}

/// Whether `wanted` is one of the two patterns of an expectation, and `got` fits it.
///
/// In a list, `{}` holds the place of any object. Anywhere else it would expect nothing, so there it
/// is no pattern.
fn fits(path: &str, wanted: &Value, got: &Value) -> bool {
    let Value::Object(fields) = wanted else { return false };
    if fields.is_empty() {
        return path.ends_with(']') && got.is_object();
    }
    fields.len() == 1 && is_within(&wanted["between"], got) == Some(true)
}

/// `None` unless `range` is `[least, most]`, and `value` a number.
fn is_within(range: &Value, value: &Value) -> Option<bool> {
    let [least, most] = range.as_array()?.as_slice() else { return None };
    Some((least.as_f64()?..=most.as_f64()?).contains(&value.as_f64()?))
}
