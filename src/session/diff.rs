//! How two messages differ, field by field.

use std::fmt;

use serde_json::Value;

use super::format::Expectation;
use super::times::TimeKind;
use crate::notation::printable;

const MAX_FIELDS_SHOWN: usize = 12;
const MAX_CHARS_SHOWN: usize = 300;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Strictness {
    /// Every field counts.
    Exact,
    /// A later release may add fields and reword messages.
    Compatible,
    /// As `Compatible`, against a real clock. Revisions and a measured frame rate depend on the
    /// daemon's past and on jitter, so they do not count.
    Live { tolerance_ms: u64 },
    /// Only the named fields count, messages too.
    Named { tolerance_ms: u64 },
}

#[derive(Debug, PartialEq, Eq)]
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

impl Strictness {
    pub fn compare(self, wanted: &Value, got: &Value) -> Vec<FieldDiff> {
        let mut found = Vec::new();
        self.walk("", "", Some(wanted), Some(got), &mut found);
        found
    }

    fn walk(
        self,
        path: &str,
        key: &str,
        wanted: Option<&Value>,
        got: Option<&Value>,
        found: &mut Vec<FieldDiff>,
    ) {
        match (wanted, got) {
            _ if wanted == got => {}
            (Some(Value::Object(wanted)), Some(Value::Object(got))) => {
                let added =
                    got.keys().filter(|key| self == Self::Exact && !wanted.contains_key(*key));
                let is_measured = got.get("fps_measured") == Some(&Value::Bool(true));
                let varies =
                    |key: &str| ["revision", "log"].contains(&key) || key == "fps" && is_measured;
                for key in wanted.keys().chain(added) {
                    if !(matches!(self, Self::Live { .. }) && varies(key)) {
                        let path =
                            if path.is_empty() { key.clone() } else { format!("{path}.{key}") };
                        self.walk(&path, key, wanted.get(key), got.get(key), found);
                    }
                }
            }
            (Some(Value::Array(wanted)), Some(Value::Array(got))) => {
                for index in 0..wanted.len().max(got.len()) {
                    self.walk(
                        &format!("{path}[{index}]"),
                        "",
                        wanted.get(index),
                        got.get(index),
                        found,
                    );
                }
            }
            (Some(wanted), Some(got)) if self.forgives(key, wanted, got) => {}
            _ => found.push(FieldDiff::new(path, wanted.cloned(), got.cloned())),
        }
    }

    fn forgives(self, key: &str, wanted: &Value, got: &Value) -> bool {
        match (self, wanted.as_u64().zip(got.as_u64())) {
            (Self::Live { tolerance_ms } | Self::Named { tolerance_ms }, Some((wanted, got))) => {
                TimeKind::of(key).is_some() && wanted.abs_diff(got) <= tolerance_ms
            }
            (Self::Exact | Self::Named { .. }, _) => false,
            _ => key == "message" && wanted.is_string() && got.is_string(),
        }
    }
}

impl Expectation {
    /// `schedule` is the module's, if it exists.
    pub fn check(&self, schedule: Option<&Value>, tolerance_ms: u64) -> Vec<FieldDiff> {
        match schedule {
            Some(schedule) if !self.absent => {
                Strictness::Named { tolerance_ms }.compare(&self.fields.clone().into(), schedule)
            }
            None if self.absent => Vec::new(),
            _ => vec![FieldDiff::new(
                "absent",
                Some(self.absent.into()),
                Some((!self.absent).into()),
            )],
        }
    }
}

/// One place where a replay departs from its recording.
#[derive(Debug)]
pub struct Difference {
    pub line: u64,
    pub what: String,
    /// The input that led there, as it is written.
    pub input: String,
    pub fields: Vec<FieldDiff>,
}

fn shorten(text: &str) -> String {
    let shown: String = printable(text).chars().take(MAX_CHARS_SHOWN).collect();
    if text.chars().count() > MAX_CHARS_SHOWN { shown + "..." } else { shown }
}

impl fmt::Display for Difference {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}: {}\n  input: {}", self.line, self.what, shorten(&self.input))?;
        let show = |value: &Option<Value>| {
            value.as_ref().map_or("nothing".into(), |it| shorten(&it.to_string()))
        };
        for FieldDiff { path, wanted, got } in self.fields.iter().take(MAX_FIELDS_SHOWN) {
            write!(out, "\n  {}: wanted {}, got {}", shorten(path), show(wanted), show(got))?;
        }
        match self.fields.len().saturating_sub(MAX_FIELDS_SHOWN) {
            0 => Ok(()),
            more => write!(out, "\n  and {more} more fields"),
        }
    }
}
