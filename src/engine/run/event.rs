//! Something that happened on a module, and who says so.

use crate::fanfare::Timestamp;
use crate::wire::{ClientId, EventKind, Played};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reporter {
    Log,
    Client(ClientId),
}

impl Reporter {
    pub const fn client(self) -> Option<ClientId> {
        if let Self::Client(client) = self { Some(client) } else { None }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Event {
    pub kind: EventKind,
    pub by: Reporter,
    pub at: Timestamp,
    /// Counted from 0.
    pub round: Option<usize>,
    pub played: Option<Played>,
    /// For a start: its reporter sees the game itself, and will report the checks too.
    pub reports_checks: bool,
    /// It was found in the log, and happened at some time before.
    pub is_history: bool,
}

impl Event {
    pub const fn new(kind: EventKind, by: Reporter, at: Timestamp) -> Self {
        Self { kind, by, at, round: None, played: None, reports_checks: false, is_history: false }
    }

    /// Whether a run may count on this reporter for its checks.
    pub fn promises_checks(self) -> bool {
        self.kind == EventKind::Checked || self.kind == EventKind::Started && self.reports_checks
    }
}

/// Why an event changed nothing.
#[derive(Debug)]
pub struct Ignored(pub &'static str);
