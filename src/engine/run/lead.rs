//! A bridge and the game's log tell of the same events, and the log can be seconds behind. So the
//! bridge leads, and the log's late copies must undo nothing, even once the bridge is gone.

use super::event::Event;
use super::times::{LOG_LAG_BEHIND_PERSON, LONGEST_LAG};
use crate::fanfare::Timestamp;
use crate::wire::{ClientId, EventKind};

/// More runs than a log can be behind by.
const MAX_UNLOGGED_STARTS: usize = 5;

#[derive(Default)]
pub struct Lead {
    /// A connected client that has reported more of this module than a person at the console can.
    pub bridge: Option<ClientId>,
    /// The bridge has reported the end of the latest run.
    pub has_ended_run: bool,
    unlogged_starts: Vec<UnloggedStart>,
}

/// A run that a client started, and whose start the log has yet to show.
struct UnloggedStart {
    at: Timestamp,
    is_by_bridge: bool,
}

impl Lead {
    /// Takes note of a client's event. `is_new_run` says that it started a run that the log has
    /// not shown.
    pub fn note(&mut self, client: ClientId, event: Event, is_new_run: bool) {
        use EventKind::{Selected, Started, Stopped, Struck};
        if event.promises_checks() || !matches!(event.kind, Started | Stopped | Selected) {
            self.bridge = Some(client);
        }
        let is_by_bridge = self.bridge == Some(client);
        if is_new_run {
            // The log will never show a person's start that this one replaces.
            self.unlogged_starts.retain(|it| it.is_by_bridge);
            if self.unlogged_starts.len() == MAX_UNLOGGED_STARTS {
                self.unlogged_starts.remove(0);
            }
            self.unlogged_starts.push(UnloggedStart { at: event.at, is_by_bridge });
        } else if let Some(latest) = self.unlogged_starts.last_mut() {
            latest.is_by_bridge |= is_by_bridge;
        }
        self.has_ended_run |= is_by_bridge && matches!(event.kind, Struck | Stopped);
    }

    /// Whether a line of the log is a client's start over again, or of a run before that start.
    pub fn is_old_news(&mut self, event: Event) -> bool {
        self.unlogged_starts.retain(|it| {
            let lag = if it.is_by_bridge { LONGEST_LAG } else { LOG_LAG_BEHIND_PERSON };
            event.at - it.at <= lag
        });
        if self.has_log_caught_up() {
            return false;
        }
        if event.kind == EventKind::Started {
            self.unlogged_starts.remove(0);
        }
        matches!(event.kind, EventKind::Started | EventKind::Checked | EventKind::Struck)
    }

    /// Whether the log has shown the start of the latest run.
    pub const fn has_log_caught_up(&self) -> bool {
        self.unlogged_starts.is_empty()
    }

    /// A log that was found has shown every start that came before it was last written.
    pub fn note_backlog(&mut self, written_at: Timestamp) {
        self.unlogged_starts.retain(|it| it.at > written_at);
    }

    /// From here on, what the log says is news.
    pub fn believe_log(&mut self) {
        self.unlogged_starts.clear();
    }
}
