//! Who leads a module when a client and the game's log report the same events.
//!
//! The log can be seconds behind. So a client that follows the run closely becomes the module's
//! leader, and the log's late duplicates must undo nothing, even once the leader has disconnected.

use super::event::Event;
use super::times::{LOG_LAG_BEHIND_PERSON, LONGEST_LAG};
use crate::fanfare::Timestamp;
use crate::wire::{ClientId, EventKind};

/// This only bounds memory. The log never lags a client by so many runs.
const MAX_UNLOGGED_STARTS: usize = 5;

#[derive(Default)]
pub struct Lead {
    /// The latest connected client to report more of this module than a plain start, stop or
    /// selection. A bridge does that, but so does a person who reports a strike.
    pub leader: Option<ClientId>,
    /// The leader has reported that the latest run was struck or stopped.
    pub has_ended_run: bool,
    /// Oldest first.
    unlogged_starts: Vec<UnloggedStart>,
}

/// A run that a client started, and whose start the log has yet to show.
struct UnloggedStart {
    at: Timestamp,
    /// The leader reported the start, or a later event of that run.
    is_by_leader: bool,
}

impl Lead {
    /// Records a client's event. `is_new_run` says that it started a run that the log has not
    /// shown.
    pub fn note_client_event(&mut self, client: ClientId, event: Event, is_new_run: bool) {
        use EventKind::{Selected, Started, Stopped, Struck};
        if event.promises_checks() || !matches!(event.kind, Started | Stopped | Selected) {
            self.leader = Some(client);
        }
        let is_by_leader = self.leader == Some(client);
        if is_new_run {
            // A person who starts again had pressed for nothing, so the log will not show that start.
            self.unlogged_starts.retain(|start| start.is_by_leader);
            if self.unlogged_starts.len() == MAX_UNLOGGED_STARTS {
                self.unlogged_starts.remove(0);
            }
            self.unlogged_starts.push(UnloggedStart { at: event.at, is_by_leader });
        } else if is_by_leader && let Some(latest) = self.unlogged_starts.last_mut() {
            latest.is_by_leader = true;
        }
        if is_by_leader && matches!(event.kind, Struck | Stopped) {
            self.has_ended_run = true;
        }
    }

    /// Records an event of the log, and returns whether it is stale: either it repeats a start
    /// that a client has reported, or it belongs to a run before that start.
    pub fn note_logged_event(&mut self, event: Event) -> bool {
        // Stop waiting for starts that the log would have shown by now.
        self.unlogged_starts.retain(|start| {
            let longest_lag = if start.is_by_leader { LONGEST_LAG } else { LOG_LAG_BEHIND_PERSON };
            event.at - start.at <= longest_lag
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

    /// A newly found log already holds every start from before it was last written.
    pub fn note_backlog(&mut self, written_at: Timestamp) {
        self.unlogged_starts.retain(|start| start.at > written_at);
    }

    /// Stops waiting for the log to catch up, so that its next events count as new.
    pub fn forget_unlogged_starts(&mut self) {
        self.unlogged_starts.clear();
    }
}
