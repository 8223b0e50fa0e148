//! The entries of a timeline.

use serde::Serialize;
use serde_json::Value;

use crate::fanfare::TimeSpan;
use crate::wire::ModuleName;

/// One line of the timeline.
#[derive(Serialize)]
pub struct Entry {
    pub t: TimeSpan,
    pub kind: Kind,
    /// A client or the log. The daemon has no name here.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub who: Option<String>,
    #[serde(flatten)]
    pub module: Option<ModuleName>,
    pub text: String,
    /// The same for a script.
    #[serde(skip_serializing_if = "Value::is_null")]
    pub data: Value,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Connection,
    Request,
    Log,
    Answer,
    Run,
    Check,
    Stall,
    Outcome,
    /// A request was refused, or an event ignored.
    Refusal,
    /// A bridge and the log both told of an event.
    Lateness,
    /// The game's log or a sighting contradicts what was said.
    Disagreement,
    /// The referee has found a report that the game cannot produce.
    Finding,
    /// Today's release would send something else than was recorded.
    Difference,
    Summary,
    /// About the file itself.
    Remark,
}

impl Entry {
    pub fn new(t: TimeSpan, kind: Kind, text: impl Into<String>) -> Self {
        Self { t, kind, who: None, module: None, text: text.into(), data: Value::Null }
    }

    pub fn about(self, module: ModuleName, data: Value) -> Self {
        Self { module: Some(module), data, ..self }
    }
}
