//! What must hold at a point of a recording. Blessing never changes it.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use crate::session::check::diff::{FieldDiff, Fields, diff};
use crate::wire::{Id, ModuleName};

/// Fields that a module's schedule must have. Three are of other things: `reply` and `error` hold
/// fields of the reply to the last request, and `active` names the active module or is `null`.
/// `{"between": [least, most]}` may stand for any number.
#[derive(Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Expectation {
    /// `"1"` if absent, or any in a file for `--expect`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bomb: Option<Id>,
    /// `"1"` if absent, or any in a file for `--expect`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub module: Option<Id>,
    /// The module must not exist.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub absent: bool,
    #[serde(flatten)]
    pub fields: Map<String, Value>,
}

/// What an expectation is held against. What does not exist is `null`.
#[derive(Default)]
pub struct State {
    pub schedule: Value,
    pub reply: Value,
    pub active: Value,
}

impl Expectation {
    pub fn of_module(name: ModuleName, fields: Value) -> Self {
        let fields = fields.as_object().cloned().unwrap_or_default();
        Self { bomb: Some(name.bomb), module: Some(name.module), absent: false, fields }
    }

    pub fn name(&self) -> ModuleName {
        ModuleName {
            bomb: self.bomb.clone().unwrap_or_default(),
            module: self.module.clone().unwrap_or_default(),
        }
    }

    /// The fields that are not met.
    pub fn check(&self, State { schedule, reply, active }: &State) -> Vec<FieldDiff> {
        let mut got = schedule.as_object().cloned().unwrap_or_default();
        let error = if reply["type"] == "error" { reply } else { &Value::Null };
        let others = [("reply", reply), ("error", error), ("active", active)];
        let needs_module = self.fields.keys().any(|key| others.iter().all(|it| it.0 != key));
        let is_absent = schedule.is_null();
        if self.absent && !is_absent || needs_module && is_absent {
            return vec![FieldDiff::new("absent", Some(json!(!is_absent)), Some(json!(is_absent)))];
        }
        got.extend(others.map(|(key, value)| (key.to_owned(), value.clone())));
        if self.fields.is_empty() {
            Vec::new()
        } else {
            diff(&self.fields.clone().into(), &got.into(), Fields::Expected)
        }
    }
}
