//! Checks one expectation at one moment.

use serde_json::{Value, json};

use super::diff::{FieldDiff, Fields, diff};
use crate::session::format::lines::Expectation;

/// What an expectation is held against. What does not exist is `null`.
#[derive(Default)]
pub struct State {
    pub schedule: Value,
    pub reply: Value,
    pub active: Value,
}

impl State {
    /// The fields of an expectation that are not met.
    pub fn unmet(&self, expectation: &Expectation) -> Vec<FieldDiff> {
        let error = if self.reply["type"] == "error" { &self.reply } else { &Value::Null };
        let others = [("reply", &self.reply), ("error", error), ("active", &self.active)];
        let is_of_schedule = |key: &String| others.iter().all(|(other, _)| other != key);
        let needs_module = expectation.fields.keys().any(is_of_schedule);
        let is_absent = self.schedule.is_null();
        if (expectation.absent && !is_absent) || (needs_module && is_absent) {
            return vec![FieldDiff::new("absent", Some(json!(!is_absent)), Some(json!(is_absent)))];
        }
        if expectation.fields.is_empty() {
            return Vec::new();
        }
        let mut got = self.schedule.as_object().cloned().unwrap_or_default();
        got.extend(others.map(|(key, value)| (key.to_owned(), value.clone())));
        diff(&expectation.fields.clone().into(), &got.into(), Fields::Expected)
    }
}
