//! Something that happened on a module, who reported it, and what came of the report.

use crate::fanfare::Timestamp;
use crate::wire::{ClientId, EventKind, ModuleName, Played};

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
    /// Set on a start whose reporter sees the game itself, and will report the checks too.
    pub reports_checks: bool,
    /// It is recovered from what the log said earlier, so its real time is unknown.
    pub is_from_backlog: bool,
}

impl Event {
    pub const fn new(kind: EventKind, by: Reporter, at: Timestamp) -> Self {
        Self {
            kind,
            by,
            at,
            round: None,
            played: None,
            reports_checks: false,
            is_from_backlog: false,
        }
    }

    /// Whether this event shows that its reporter will report the run's checks.
    pub fn promises_checks(self) -> bool {
        self.kind == EventKind::Checked || (self.kind == EventKind::Started && self.reports_checks)
    }
}

/// Tells one run from all others. A later run has a greater one.
pub type RunId = u64;

/// An event, and what the engine made of it.
#[derive(Clone, Debug)]
pub struct HandledEvent {
    pub module: ModuleName,
    /// The numbers of the bomb's life and of the module. They change when the name is used again.
    pub generation: (u64, u64),
    pub event: Event,
    /// A client's report of an event and the log's line for it have the same run. It is `None` if
    /// the run's start was missed.
    pub run: Option<RunId>,
    pub ignored: Option<Ignored>,
}

/// What an event that took effect leaves to be pushed, besides the new schedule.
#[derive(Clone, Copy, Debug)]
pub enum Accepted {
    WithoutBeat,
    /// It was a check whose beat has not been pushed yet. Rounds are counted from 0.
    WithBeat {
        round: usize,
    },
}

/// Why an event changed nothing. Clients see the text in the warning `event_ignored`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Ignored {
    #[error("the module is solved")]
    ModuleSolved,
    #[error("its bomb is over")]
    BombOver,
    #[error("it is dated before an event that was reported earlier")]
    OutOfOrder,
    #[error("the fanfare is playing already")]
    AlreadyPlaying,
    #[error("no fanfare is playing")]
    NotPlaying,
    #[error("presses start nothing so soon after a strike")]
    InLockout,
    #[error("that round, or a later one, was checked already")]
    AlreadyChecked,
    #[error("the strike was reported already")]
    AlreadyStruck,
    #[error("the game is paused")]
    GamePaused,
    #[error("the game is not paused")]
    NotPaused,
    #[error("there is nothing to stop")]
    NothingToStop,
    /// The log has yet to catch up with a start that a client reported.
    #[error("a client has told of it")]
    ReportedByClient,
    /// The log repeats part of a run that is known already.
    #[error("it is a copy")]
    Duplicate,
}
