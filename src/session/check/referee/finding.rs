//! What the referee has to say.

use std::fmt;

use serde::Serialize;
use serde_json::{Value, json};

use crate::fanfare::{TimeSpan, Timestamp};
use crate::wire::ModuleName;

/// How long a bridge or the log has to tell what the other has told. It is longer than a whole run.
pub const LONGEST_LAG: TimeSpan = TimeSpan::from_secs(15);

/// Where an input stands.
#[derive(Clone, Copy, Debug, Default)]
pub struct Place {
    /// In the file, or 0 in a live session.
    pub line: u64,
    pub at: Timestamp,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Fault {
    Refused,
    Ignored,
    /// The daemon closed a connection for what it sent.
    BadFrame,
    /// The run went on after a check that loses.
    WentOnAfterLoss,
    StrikeAfterWin,
    /// A strike names another round or button than its check did.
    StrikeUnlikeCheck,
    MissingStart,
    MissingCheck,
    MissingOutcome,
    TooSoon,
    /// A module is called new while the bridge has it already.
    SecondFirstReport,
    DeniedByLog,
    /// A check is reported so early or so late that its cue loses the run.
    Mistimed,
}

/// What one of the questions has found, and on which input.
pub struct Objection {
    pub place: Place,
    pub fault: Fault,
    pub text: String,
}

/// Something that the real game cannot have produced, or that the daemon would not take.
#[derive(Debug)]
pub struct Finding {
    pub place: Place,
    pub module: Option<ModuleName>,
    pub fault: Fault,
    /// One sentence, with the likely bug.
    pub text: String,
}

impl Finding {
    pub fn about(module: &ModuleName, Objection { place, fault, text }: Objection) -> Self {
        Self { place, module: Some(module.clone()), fault, text }
    }

    /// `None` for a refusal and its like, which the inspector sees for itself.
    pub fn for_inspector(&self, started_at: Timestamp) -> Option<Value> {
        if matches!(self.fault, Fault::Refused | Fault::Ignored | Fault::BadFrame) {
            return None;
        }
        Some(json!({"t": self.place.at - started_at, "text": self.to_string()}))
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(ModuleName { bomb, module }) = &self.module {
            write!(out, "{bomb}/{module}: ")?;
        }
        out.write_str(&self.text)
    }
}

/// How late a client and the log each were with one event. That is no fault.
pub struct Lateness {
    pub module: ModuleName,
    pub text: String,
    pub data: Value,
}
