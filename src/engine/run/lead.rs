//! Who leads a module when a client and the game's log report the same events.
//!
//! The log can be seconds behind. So a client that follows the run closely becomes the module's
//! leader, and the log's late duplicates must undo nothing, even once the leader has disconnected.

use super::event::{Event, Reporter, RunId};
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
    /// The latest run that any source has started.
    latest_run: Option<RunId>,
    /// The run that the log has come to, which is an earlier one while the log is behind.
    logged_run: Option<RunId>,
}

/// A run that a client started, and whose start the log has yet to show.
struct UnloggedStart {
    run: RunId,
    at: Timestamp,
    /// The leader reported the start, or a later event of that run.
    is_by_leader: bool,
}

impl Lead {
    /// The run that this source's latest event belongs to, unless its start was missed.
    pub const fn run_of(&self, reporter: Reporter) -> Option<RunId> {
        match reporter {
            Reporter::Log => self.logged_run,
            Reporter::Client(_) => self.latest_run,
        }
    }

    /// Records a client's event. `new_run` is set if it started a run that the log has not shown.
    pub fn note_client_event(&mut self, client: ClientId, event: Event, new_run: Option<RunId>) {
        use EventKind::{Selected, Started, Stopped, Struck};
        if event.promises_checks() || !matches!(event.kind, Started | Stopped | Selected) {
            self.leader = Some(client);
        }
        let is_by_leader = self.leader == Some(client);
        if let Some(run) = new_run {
            self.latest_run = Some(run);
            // A person who starts again had pressed for nothing, so the log will not show that start.
            self.unlogged_starts.retain(|start| start.is_by_leader);
            if self.unlogged_starts.len() == MAX_UNLOGGED_STARTS {
                self.unlogged_starts.remove(0);
            }
            self.unlogged_starts.push(UnloggedStart { run, at: event.at, is_by_leader });
        } else if is_by_leader && let Some(latest) = self.unlogged_starts.last_mut() {
            latest.is_by_leader = true;
        }
        if is_by_leader && matches!(event.kind, Struck | Stopped) {
            self.has_ended_run = true;
        }
    }

    /// Records an event of the log, and returns whether it is stale: either it repeats a start
    /// that a client has reported, or it belongs to a run before that start. If it starts a run
    /// that no client has reported, that run is `next_run`.
    pub fn note_logged_event(&mut self, event: Event, next_run: RunId) -> bool {
        // Stop waiting for starts that the log would have shown by now.
        self.unlogged_starts.retain(|start| {
            let longest_lag = if start.is_by_leader { LONGEST_LAG } else { LOG_LAG_BEHIND_PERSON };
            event.at - start.at <= longest_lag
        });
        if self.has_log_caught_up() {
            if event.kind == EventKind::Started && !event.is_from_backlog {
                self.latest_run = Some(next_run);
                self.logged_run = Some(next_run);
            }
            return false;
        }
        if event.kind == EventKind::Started {
            self.logged_run = Some(self.unlogged_starts.remove(0).run);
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
