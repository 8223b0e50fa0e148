//! The course of one module: idle, running, struck, solved.

use super::event::{Event, Ignored, Reporter};
use super::fanfare::{Due, Run};
use super::lead::Lead;
use super::strike;
use super::times::REPORT_DELAY;
use crate::engine::facts::verdict::Verdict;
use crate::fanfare::{FrameRate, LOCKOUT, Timeline, Timestamp};
use crate::rules::{Move, ROUNDS};
use crate::wire::{ClientId, EventKind, Outcome, Played, RunResult, Status};

/// What an event needs to know besides the module's course.
pub struct Context<'a> {
    pub now: Timestamp,
    pub rate: FrameRate,
    pub verdict: &'a Verdict,
    /// The module's bomb has ended.
    pub is_over: bool,
    /// The log has shown the start of a run, and not yet its end.
    pub is_in_logged_run: bool,
    /// The latest check of that run, unless the log cannot be read and may be far behind.
    pub logged_check: Option<(usize, Played)>,
}

#[derive(Default)]
pub struct Progress {
    phase: Phase,
    /// A pause that was reported.
    paused_at: Option<Timestamp>,
    /// The time of the last event that was applied. The log's times are only those of reading.
    latest_at: Timestamp,
    pub outcome: Option<Outcome>,
    /// When a run ended with nobody to say how. The module may be solved, until it is turned to.
    pub unreported_at: Option<Timestamp>,
    /// How many rounds are known to have been won before the last strike.
    won_before_strike: usize,
    lead: Lead,
}

#[derive(Default)]
enum Phase {
    #[default]
    Idle,
    Running(Box<Run>),
    Locked {
        ready_at: Timestamp,
        /// The log told of the strike. It may have been read late, so the lockout may end sooner.
        is_from_log: bool,
    },
    Solved,
}

/// The round whose beat an event brings, if any.
type Applied = Result<Option<usize>, Ignored>;

impl Progress {
    pub fn run(&self) -> Option<&Run> {
        if let Phase::Running(run) = &self.phase { Some(run) } else { None }
    }

    /// The run, unless it is lost, or paused with nothing to report how it goes on.
    pub fn live_run(&self) -> Option<&Run> {
        let run = self.run()?;
        let goes_on = run.is_reported() || self.paused_at.is_none();
        (goes_on && run.lost_check().is_none()).then_some(run)
    }

    pub fn paused_at(&self) -> Option<Timestamp> {
        let waiting = self.run().filter(|it| it.is_waiting);
        self.paused_at.or(waiting.map(|run| run.reached_by(run.next_due().0)))
    }

    pub const fn ready_at(&self) -> Option<Timestamp> {
        if let Phase::Locked { ready_at, .. } = self.phase { Some(ready_at) } else { None }
    }

    pub fn solved_at(&self) -> Option<Timestamp> {
        let Phase::Solved = self.phase else { return None };
        self.outcome.as_ref().map(|it| it.at)
    }

    /// It is not in a run or a lockout, and no run has ended unseen.
    pub const fn is_surely_idle(&self) -> bool {
        matches!(self.phase, Phase::Idle) && self.unreported_at.is_none()
    }

    pub fn status(&self, complete: bool) -> Status {
        match self.phase {
            Phase::Idle if complete => Status::Ready,
            Phase::Idle => Status::Incomplete,
            Phase::Running(_) if self.paused_at().is_some() => Status::Paused,
            Phase::Running(_) => Status::Running,
            Phase::Locked { .. } => Status::Struck,
            Phase::Solved => Status::Solved,
        }
    }

    /// On a bomb that `is_over`, the last run is never tried again.
    pub fn rounds_won(&self, is_over: bool) -> usize {
        match &self.phase {
            Phase::Running(run) => run.rounds_won(),
            Phase::Solved => ROUNDS,
            Phase::Locked { .. } => self.won_before_strike,
            Phase::Idle if is_over && self.was_struck() => self.won_before_strike,
            Phase::Idle => 0,
        }
    }

    fn was_struck(&self) -> bool {
        self.outcome.as_ref().is_some_and(|it| it.result == RunResult::Struck)
    }

    pub const fn has_bridge(&self) -> bool {
        self.lead.bridge.is_some()
    }

    /// The clients whose leaving matters to it.
    pub fn clients(&self) -> impl Iterator<Item = ClientId> {
        let reporters = self.run().into_iter().flat_map(|it| it.reporters.keys());
        reporters.filter_map(|it| it.client()).chain(self.lead.bridge)
    }

    pub fn apply(&mut self, event: Event, context: &Context<'_>) -> Applied {
        let had_reporter = self.run().is_some_and(Run::is_reported);
        let result = match event.by {
            Reporter::Log => self.apply_logged(event, context),
            Reporter::Client(client) => self.apply_sent(client, event, context),
        };
        let is_of_this_run = event.by != Reporter::Log || self.lead.has_log_caught_up();
        match &mut self.phase {
            // Even a repeat shows that there is someone to wait for.
            Phase::Running(run) if event.promises_checks() && is_of_this_run => {
                run.reporters.entry(event.by).or_default();
                result.or_else(|why| if had_reporter { Err(why) } else { Ok(None) })
            }
            _ => result,
        }
    }

    fn apply_sent(&mut self, client: ClientId, event: Event, context: &Context<'_>) -> Applied {
        let is_start = event.kind == EventKind::Started;
        let is_newcomer = self.lead.bridge != Some(client);
        if is_start && !event.reports_checks && is_newcomer && self.is_paused_by_a_reporter() {
            return Err(Ignored("the game is paused"));
        }
        // A bridge that reconnects in mid-run tells the log's run again, and knows its times better.
        let is_retold = is_start && event.reports_checks && is_newcomer && context.is_in_logged_run;
        if is_retold && self.run().is_some_and(|it| it.is_recovered) {
            self.phase = Phase::Idle;
        }
        let result = self.transition(event, context);
        let has_started = is_start && result.is_ok();
        if let Phase::Running(run) = &mut self.phase
            && has_started
            && is_retold
        {
            run.logged_check = context.logged_check;
        }
        self.lead.note(client, event, has_started && !is_retold);
        result
    }

    /// Whether the game is paused, and something will report how it goes on.
    fn is_paused_by_a_reporter(&self) -> bool {
        self.paused_at.is_some() && (self.has_bridge() || self.run().is_some_and(Run::is_reported))
    }

    fn apply_logged(&mut self, mut event: Event, context: &Context<'_>) -> Applied {
        use EventKind::{Checked, Started, Struck};
        if event.is_history {
            self.lead.believe_log();
        }
        if self.lead.is_old_news(event) {
            return Err(Ignored("a client has told of it"));
        }
        let was_running = self.run().is_some();
        let is_copy = match event.kind {
            Started => event.is_history && was_running,
            Checked => self.lead.has_ended_run,
            Struck => self.lead.has_ended_run && self.was_struck(),
            _ => false,
        };
        if is_copy {
            return Err(Ignored("it is a copy"));
        }
        match (event.kind, &mut self.phase, self.paused_at) {
            // It came just before the bridge's pause.
            (Checked, Phase::Running(run), Some(paused_at)) if self.lead.bridge.is_some() => {
                event.at = paused_at;
                return run.check(event);
            }
            // The module writes this line only when it really starts, whatever we reckon with.
            (Started, Phase::Running(_), _) => self.phase = Phase::Idle,
            _ => {}
        }
        let latest_at = self.latest_at;
        let result = self.transition(event, context);
        self.latest_at = latest_at;
        if let Phase::Running(run) = &mut self.phase {
            run.is_recovered |= event.is_history && !was_running;
        }
        result
    }

    fn transition(&mut self, event: Event, context: &Context<'_>) -> Applied {
        use EventKind::{Checked, Paused, Resumed, Selected, Solved, Started, Stopped, Struck};
        let ignored = |why| Err(Ignored(why));
        // Whoever paused the run is gone, and the game has plainly resumed.
        if let (Checked, Some(paused_at), None) = (event.kind, self.paused_at, self.lead.bridge)
            && self.run().is_some()
            && event.at >= self.latest_at
        {
            self.resume(paused_at, event.at);
        }
        let mut beat = None;
        match (event.kind, &mut self.phase, self.paused_at) {
            (Stopped, Phase::Idle, _) => return ignored("there is nothing to stop"),
            (Stopped, ..) => self.end(Phase::Idle, RunResult::Stopped, event.at),
            (_, Phase::Solved, _) => return ignored("the module is solved"),
            (Solved, ..) => self.end(Phase::Solved, RunResult::Solved, event.at),
            (Selected | Started | Checked, ..) if context.is_over => {
                return ignored("its bomb is over");
            }
            (Selected, ..) => return Ok(None),
            _ if event.at < self.latest_at => {
                return ignored("it is dated before an event that was reported earlier");
            }

            (Started, Phase::Running(run), None) if !run.is_restarted_by(event) => {
                return ignored("the fanfare is playing already");
            }
            (Started, Phase::Locked { is_from_log: true, .. }, _) if event.reports_checks => {
                self.start(Run::new(event.at, context.now, context.rate), context);
            }
            (Started, Phase::Locked { ready_at, .. }, None)
                if event.by != Reporter::Log && event.at + REPORT_DELAY < *ready_at =>
            {
                return ignored("presses start nothing so soon after a strike");
            }
            (Started, ..) => self.start(Run::new(event.at, context.now, context.rate), context),

            (Struck, Phase::Locked { .. }, _) => return ignored("the strike was reported already"),
            (Struck, ..) => self.strike(event, context.verdict),

            // The start was missed, or the run was given up too soon.
            (Checked, Phase::Idle, _) if event.round.is_some() => {
                let started_at =
                    event.at - Timeline::new(context.rate).rounds[event.round.unwrap_or(0)].check;
                let mut run = Run::new(started_at, event.at, context.rate);
                beat = run.check(event)?;
                self.start(run, context);
            }
            (_, Phase::Idle, _) | (Checked, Phase::Locked { .. }, _) => {
                return ignored("no fanfare is playing");
            }
            (Checked | Paused, _, Some(_)) => return ignored("the game is paused"),
            (Checked, Phase::Running(run), None) => beat = run.check(event)?,
            (Paused, Phase::Running(run), None) => self.paused_at = Some(run.reached_by(event.at)),
            (Paused, _, None) => self.paused_at = Some(event.at),
            (Resumed, _, None) => return ignored("the game is not paused"),
            (Resumed, _, Some(paused_at)) => self.resume(paused_at, event.at),
        }
        self.latest_at = self.latest_at.max(event.at);
        Ok(beat)
    }

    fn start(&mut self, mut run: Run, context: &Context<'_>) {
        run.note_moves(context.verdict.moves);
        self.phase = Phase::Running(Box::new(run));
        self.paused_at = None;
        self.outcome = None;
        self.lead.has_ended_run = false;
    }

    fn strike(&mut self, event: Event, verdict: &Verdict) {
        let run = self.run();
        let round = event.round.or_else(|| run?.lost_round(self.paused_at.unwrap_or(event.at)));
        let played = event.played.or_else(|| run?.checks[round?]?.played);
        // A round that is told from the time may be too late a one, and so proves no win.
        self.won_before_strike = event.round.or_else(|| run?.last_checked()).unwrap_or(0);
        self.phase =
            Phase::Locked { ready_at: event.at + LOCKOUT, is_from_log: event.by == Reporter::Log };
        self.paused_at = None;
        self.outcome = Some(strike::explain(event.at, round, played, verdict));
    }

    fn resume(&mut self, paused_at: Timestamp, at: Timestamp) {
        self.paused_at = None;
        match &mut self.phase {
            Phase::Running(run) => run.resume(paused_at, at),
            Phase::Locked { ready_at, .. } => *ready_at += at - paused_at,
            Phase::Idle | Phase::Solved => {}
        }
    }

    fn end(&mut self, phase: Phase, result: RunResult, at: Timestamp) {
        let message = match result {
            RunResult::Solved => "Solved: the Wizard is beaten.",
            RunResult::Unreported if self.run().is_some_and(|it| it.is_waiting) => {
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

    fn give_up(&mut self, at: Timestamp) {
        self.end(Phase::Idle, RunResult::Unreported, at);
        self.unreported_at = Some(at);
        self.lead.believe_log();
    }

    pub fn stop_run(&mut self, at: Timestamp) {
        if self.run().is_some() {
            self.end(Phase::Idle, RunResult::Stopped, at);
        }
    }

    /// The log takes over from a reporter that leaves, if it `can_log_report` this module. With no
    /// reporter left, a run that waits gives up, and any other goes on by the clock.
    pub fn lose_client(&mut self, client: ClientId, can_log_report: bool, now: Timestamp) {
        if self.lead.bridge == Some(client) {
            self.lead.bridge = None;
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

    /// Lets a run know what its moves are now.
    pub fn note_moves(&mut self, moves: [Option<Move>; ROUNDS]) {
        if let Phase::Running(run) = &mut self.phase {
            run.note_moves(moves);
        }
    }

    pub fn deadline(&self) -> Option<Timestamp> {
        match (&self.phase, self.paused_at) {
            (Phase::Running(run), None) => Some(run.next_due().0),
            (&Phase::Locked { ready_at, .. }, None) => Some(ready_at),
            _ => None,
        }
    }

    /// Returns the round if the deadline was that of a beat.
    pub fn pass_deadline(&mut self) -> Option<usize> {
        let at = self.deadline()?;
        let Phase::Running(run) = &mut self.phase else {
            self.phase = Phase::Idle;
            return None;
        };
        match run.pass_deadline() {
            Due::Beat(round) => return Some(round),
            Due::GiveUp => self.give_up(at),
            Due::ChangeHold | Due::Wait => {}
        }
        None
    }
}
