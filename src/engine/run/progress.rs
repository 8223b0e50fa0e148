//! The phase of one module (idle, running, locked after a strike, or solved), and how it changes
//! with time. `transition` has the changes that events make.

use super::event::{Reporter, RunId};
use super::fanfare::{Due, Run};
use super::lead::Lead;
use crate::engine::facts::verdict::Verdict;
use crate::fanfare::{FrameRate, Timestamp};
use crate::rules::{Move, ROUNDS};
use crate::wire::{ClientId, Outcome, Played, RunResult, Status};

/// The facts outside [`Progress`] that applying an event depends on.
pub struct Context<'a> {
    pub now: Timestamp,
    pub rate: FrameRate,
    pub verdict: &'a Verdict,
    /// The module's bomb has ended.
    pub is_over: bool,
    /// The log has shown the start of a run, and not yet its end.
    pub is_in_logged_run: bool,
    /// The round of that run's latest check, and what was held. `None` while the log cannot be
    /// read, because the game may be far ahead of it.
    pub logged_check: Option<(usize, Played)>,
    /// For the run that this event starts, if it starts one.
    pub next_run: RunId,
}

#[derive(Default)]
pub struct Progress {
    pub(super) phase: Phase,
    /// Set during a pause that was reported, but not while a run only waits for a check.
    pub(super) paused_at: Option<Timestamp>,
    /// The time of the latest event from a client. An event dated before it is out of order.
    pub(super) latest_at: Timestamp,
    /// How the last run ended.
    pub outcome: Option<Outcome>,
    /// When a run ended with no report of its outcome, which may have been a solve. It is cleared
    /// when the player turns to the module again.
    pub unreported_at: Option<Timestamp>,
    /// How many rounds are known to have been won before the last strike.
    pub(super) won_before_strike: usize,
    pub(super) lead: Lead,
}

#[derive(Default)]
pub(super) enum Phase {
    #[default]
    Idle,
    Running(Box<Run>),
    /// The lockout after a strike, in which presses start nothing.
    Locked {
        ready_at: Timestamp,
        /// The strike came from the log. It may have been read late, so the lockout may end sooner.
        is_from_log: bool,
    },
    Solved,
}

impl Progress {
    pub fn run(&self) -> Option<&Run> {
        if let Phase::Running(run) = &self.phase { Some(run) } else { None }
    }

    /// The run, unless it is lost, or paused with no reporter to say when it goes on.
    pub fn winnable_run(&self) -> Option<&Run> {
        let run = self.run()?;
        let may_stay_paused = self.paused_at.is_some() && !run.is_reported();
        if may_stay_paused || run.lost_check().is_some() { None } else { Some(run) }
    }

    /// Where the module stands still: at a reported pause, or just before a check that is overdue.
    pub fn paused_at(&self) -> Option<Timestamp> {
        if self.paused_at.is_some() {
            return self.paused_at;
        }
        let waiting_run = self.run().filter(|run| run.is_waiting)?;
        let check_at = waiting_run.check_at(waiting_run.awaited_round()?);
        Some(waiting_run.reached_by(check_at))
    }

    pub const fn ready_at(&self) -> Option<Timestamp> {
        if let Phase::Locked { ready_at, .. } = self.phase { Some(ready_at) } else { None }
    }

    pub fn solved_at(&self) -> Option<Timestamp> {
        let Phase::Solved = self.phase else { return None };
        self.outcome.as_ref().map(|outcome| outcome.at)
    }

    /// Whether it is idle, and its last run cannot have been a solve that nobody reported.
    pub const fn is_surely_idle(&self) -> bool {
        matches!(self.phase, Phase::Idle) && self.unreported_at.is_none()
    }

    pub fn status(&self, is_complete: bool) -> Status {
        match self.phase {
            Phase::Idle if is_complete => Status::Ready,
            Phase::Idle => Status::Incomplete,
            Phase::Running(_) if self.paused_at().is_some() => Status::Paused,
            Phase::Running(_) => Status::Running,
            Phase::Locked { .. } => Status::Struck,
            Phase::Solved => Status::Solved,
        }
    }

    /// The count returns to 0 once a struck run can be tried again. On a bomb that `is_over` that
    /// never happens, so the count stays.
    pub fn rounds_won(&self, is_over: bool) -> usize {
        match &self.phase {
            Phase::Running(run) => run.rounds_won(),
            Phase::Solved => ROUNDS,
            Phase::Locked { .. } => self.won_before_strike,
            Phase::Idle if is_over && self.was_struck() => self.won_before_strike,
            Phase::Idle => 0,
        }
    }

    pub(super) fn was_struck(&self) -> bool {
        self.outcome.as_ref().is_some_and(|outcome| outcome.result == RunResult::Struck)
    }

    pub const fn run_of(&self, reporter: Reporter) -> Option<RunId> {
        self.lead.run_of(reporter)
    }

    pub const fn has_leader(&self) -> bool {
        self.lead.leader.is_some()
    }

    /// The run's reporters and the module's leader, for whom `lose_client` has work to do.
    pub fn clients(&self) -> impl Iterator<Item = ClientId> {
        let reporters = self.run().into_iter().flat_map(|run| run.reporters.keys());
        reporters.filter_map(|reporter| reporter.client()).chain(self.lead.leader)
    }

    pub(super) fn end(&mut self, phase: Phase, result: RunResult, at: Timestamp) {
        let message = match result {
            RunResult::Solved => "Solved: the Wizard is beaten.",
            RunResult::Unreported if self.run().is_some_and(|run| run.is_waiting) => {
                "A check was overdue, and nothing reported it."
            }
            RunResult::Unreported => "The fanfare is over, and nothing reported how it ended.",
            _ => "Stopped.",
        };
        self.phase = phase;
        self.paused_at = None;
        self.outcome =
            Some(Outcome { result, at, round: None, cause: None, message: message.into() });
    }

    /// Ends a run whose outcome nobody has reported.
    fn give_up(&mut self, at: Timestamp) {
        self.end(Phase::Idle, RunResult::Unreported, at);
        self.unreported_at = Some(at);
        self.lead.forget_unlogged_starts();
    }

    pub fn stop_run(&mut self, at: Timestamp) {
        if self.run().is_some() {
            self.end(Phase::Idle, RunResult::Stopped, at);
        }
    }

    /// Handles a client's disconnection. If it was a reporter and `can_log_report` is set, the log
    /// takes over. With no reporter left, a run that is waiting for a check is given up, and any
    /// other goes on by the clock.
    pub fn lose_client(&mut self, client: ClientId, can_log_report: bool, now: Timestamp) {
        if self.lead.leader == Some(client) {
            self.lead.leader = None;
        }
        let Phase::Running(run) = &mut self.phase else { return };
        let was_reporter = run.reporters.remove(&Reporter::Client(client)).is_some();
        if was_reporter && can_log_report {
            run.reporters.entry(Reporter::Log).or_default();
        }
        if run.is_waiting && !run.is_reported() {
            self.give_up(now);
        }
    }

    pub fn note_backlog(&mut self, written_at: Timestamp) {
        self.lead.note_backlog(written_at);
    }

    pub fn note_moves(&mut self, moves: [Option<Move>; ROUNDS]) {
        if let Phase::Running(run) = &mut self.phase {
            run.note_moves(moves);
        }
    }

    pub fn deadline(&self) -> Option<Timestamp> {
        if self.paused_at.is_some() {
            return None;
        }
        match &self.phase {
            Phase::Running(run) => Some(run.next_due().0),
            Phase::Locked { ready_at, .. } => Some(*ready_at),
            Phase::Idle | Phase::Solved => None,
        }
    }

    /// Does what is due at the deadline. If that is a beat, it returns the beat's round.
    pub fn pass_deadline(&mut self) -> Option<usize> {
        let at = self.deadline()?;
        let Phase::Running(run) = &mut self.phase else {
            // The only other deadline is the end of a lockout.
            self.phase = Phase::Idle;
            return None;
        };
        match run.pass_deadline() {
            Due::Beat(round) => return Some(round),
            Due::GiveUp => self.give_up(at),
            Due::ChangeHold | Due::Wait | Due::Warn => {}
        }
        None
    }
}
