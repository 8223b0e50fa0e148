//! What the referee has to say.

use std::fmt;

use serde::Serialize;
use serde_json::{Value, json};

use crate::fanfare::Timestamp;
use crate::wire::ModuleName;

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
    MissingCheck,
    MissingOutcome,
    TooSoon,
    DeniedByLog,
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
    pub fn about(module: &ModuleName, place: Place, fault: Fault, text: String) -> Self {
        Self { place, module: Some(module.clone()), fault, text }
    }

    /// `None` for a refusal and its like, which the inspector sees for itself.
    pub fn for_inspector(&self, started_at: Timestamp) -> Option<Value> {
        self.module.as_ref()?;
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

/// Something that is no fault, but that a bridge's author may want to know.
pub enum Remark {
    /// A client and the log have both reported an event.
    Lateness {
        module: ModuleName,
        text: String,
        data: Value,
    },
    OtherName {
        module: ModuleName,
        text: String,
    },
}
