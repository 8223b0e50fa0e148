//! A bridge and the game's log tell of the same events, and the log can be seconds behind. While
//! a bridge is there it leads, and the log's late copies must undo nothing.

use super::event::{Event, Reporter};
use crate::fanfare::{TimeSpan, Timestamp};
use crate::wire::{ClientId, EventKind};

/// How long after a bridge's start the log's copy of it may still come.
const COPY_OF_A_BRIDGE: TimeSpan = TimeSpan::from_secs(15);
/// The same for a client that may be a person, who can have pressed Start for nothing.
const COPY_OF_A_PERSON: TimeSpan = TimeSpan::from_secs(2);

#[derive(Default)]
pub struct Lead {
    /// A connected client that has reported more of this module than a person at the console can.
    pub bridge: Option<ClientId>,
    /// Runs that clients started, and whose start the log has yet to show.
    unlogged_starts: Vec<Timestamp>,
}

impl Lead {
    /// Takes note of an event. `has_started_run` says that it was a start, and not ignored.
    pub fn note(&mut self, event: Event, has_started_run: bool) {
        use EventKind::{Selected, Started, Stopped};
        let Reporter::Client(client) = event.by else { return };
        if event.promises_checks() || !matches!(event.kind, Started | Stopped | Selected) {
            self.bridge = Some(client);
        }
        if has_started_run {
            // The latest few are all that a log can be behind by.
            self.unlogged_starts.drain(..self.unlogged_starts.len().saturating_sub(4));
            self.unlogged_starts.push(event.at);
        }
    }

    /// Whether a line of the log is a client's start over again, or of a run before that start.
    pub fn is_old_news(&mut self, event: Event) -> bool {
        let patience = if self.bridge.is_some() { COPY_OF_A_BRIDGE } else { COPY_OF_A_PERSON };
        self.unlogged_starts.retain(|&start| event.at - start <= patience);
        match event.kind {
            _ if self.unlogged_starts.is_empty() => false,
            EventKind::Started => {
                self.unlogged_starts.remove(0);
                true
            }
            kind => matches!(kind, EventKind::Checked | EventKind::Struck),
        }
    }

    /// Whether the log has shown the start of the latest run.
    pub const fn has_log_caught_up(&self) -> bool {
        self.unlogged_starts.is_empty()
    }
}
