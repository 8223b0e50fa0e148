//! Something that happened on a module, who reported it, and what came of the report.

use crate::fanfare::Timestamp;
use crate::wire::{ClientId, EventKind, Played};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reporter {
    Log,
    /// Every connection of the bridge speaks for the same witness.
    Bridge(ClientId),
    Person(ClientId),
}

impl Reporter {
    pub const fn client(self) -> Option<ClientId> {
        match self {
            Self::Log => None,
            Self::Bridge(client) | Self::Person(client) => Some(client),
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Event {
    pub kind: EventKind,
    pub by: Reporter,
    pub at: Timestamp,
    /// Which of the module's runs it belongs to, counted from 1.
    pub attempt: Option<u32>,
    /// Counted from 0.
    pub round: Option<usize>,
    pub played: Option<Played>,
    /// Set on a start whose reporter sees the game itself, and will report the checks too.
    pub reports_checks: bool,
    /// It was in the log when the file was found, so `at` is only the date of that file.
    pub is_from_backlog: bool,
}

impl Event {
    /// Whether this event shows that its reporter will report the run's checks.
    pub fn promises_checks(self) -> bool {
        self.kind == EventKind::Checked || (self.kind == EventKind::Started && self.reports_checks)
    }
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
    #[error("the game's log has come further already")]
    BehindOtherWitness,
    #[error("the game itself reports how this module's runs end")]
    LeftToWitness,
}
