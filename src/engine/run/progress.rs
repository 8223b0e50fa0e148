//! The course of one module: idle, running, struck, solved.

use super::event::{Event, Ignored, Reporter};
use super::fanfare::{Due, Run};
use super::lead::Lead;
use super::strike;
use crate::engine::facts::verdict::{Identity, Verdict};
use crate::fanfare::{FrameRate, LOCKOUT, TimeSpan, Timeline, Timestamp};
use crate::rules::ROUNDS;
use crate::wire::{EventKind, Outcome, RunResult, Status};

/// Reports arrive a little late, so our lockout can outlast the module's by this much.
const REPORT_DELAY: TimeSpan = TimeSpan::from_millis(300);
/// A run that is paused for this long has been abandoned.
const LONGEST_RUN: TimeSpan = TimeSpan::from_secs(24 * 60 * 60);

/// What an event needs to know besides the module's course.
pub struct Context<'a> {
    pub now: Timestamp,
    pub rate: FrameRate,
    pub verdict: &'a Verdict,
}

#[derive(Default)]
pub struct Progress {
    phase: Phase,
    /// A pause that was reported.
    paused_at: Option<Timestamp>,
    /// The time of the last event that was applied. The log's times are only those of reading.
    latest_at: Timestamp,
    pub outcome: Option<Outcome>,
    /// How many rounds are known to have been won before the last strike.
    won_before_strike: usize,
    /// When its bomb exploded, was defused or was left.
    pub over_at: Option<Timestamp>,
    identity: Identity,
    lead: Lead,
}

#[derive(Default)]
enum Phase {
    #[default]
    Idle,
    Running(Box<Run>),
    Locked {
        ready_at: Timestamp,
    },
    Solved,
}

impl Progress {
    pub fn run(&self) -> Option<&Run> {
        if let Phase::Running(run) = &self.phase { Some(run) } else { None }
    }

    /// Whether the fanfare plays, or may at any moment prove to.
    pub fn is_playing(&self) -> bool {
        self.run().is_some() && self.paused_at.is_none()
    }

    pub fn paused_at(&self) -> Option<Timestamp> {
        let waiting = self.run().filter(|it| it.is_waiting);
        self.paused_at.or(waiting.map(|run| run.reached_by(run.next_due().0)))
    }

    pub const fn ready_at(&self) -> Option<Timestamp> {
        if let Phase::Locked { ready_at } = self.phase { Some(ready_at) } else { None }
    }

    /// When it was solved or its bomb ended, whichever came first.
    pub fn finished_at(&self) -> Option<Timestamp> {
        let solve = self.outcome.as_ref().filter(|_| matches!(self.phase, Phase::Solved));
        solve.map(|it| it.at).into_iter().chain(self.over_at).min()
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

    pub fn rounds_won(&self) -> usize {
        let was_struck = self.outcome.as_ref().is_some_and(|it| it.result == RunResult::Struck);
        match &self.phase {
            Phase::Running(run) => run.rounds_won(),
            Phase::Solved => ROUNDS,
            Phase::Locked { .. } => self.won_before_strike,
            Phase::Idle if was_struck && self.over_at.is_some() => self.won_before_strike,
            Phase::Idle => 0,
        }
    }

    /// Those whose leaving matters to it.
    pub fn reporters(&self) -> impl Iterator<Item = Reporter> {
        let of_run = self.run().into_iter().flat_map(|it| it.reporters.keys().copied());
        of_run.chain(self.lead.bridge.map(Reporter::Client))
    }

    /// Returns the round whose beat the event brings, if any.
    pub fn apply(&mut self, event: Event, context: &Context<'_>) -> Result<Option<usize>, Ignored> {
        let had_reporter = self.run().is_some_and(Run::is_reported);
        let result = match event.by {
            Reporter::Log => self.apply_logged(event, context),
            Reporter::Client(_) => self.transition(event, context),
        };
        self.lead.note(event, event.kind == EventKind::Started && result.is_ok());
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

    fn apply_logged(
        &mut self,
        mut event: Event,
        context: &Context<'_>,
    ) -> Result<Option<usize>, Ignored> {
        let has_bridge = self.lead.bridge.is_some();
        let was_struck = self.outcome.as_ref().is_some_and(|it| it.result == RunResult::Struck);
        let latest_at = self.latest_at;
        match (event.kind, &mut self.phase, self.paused_at) {
            _ if self.lead.is_old_news(event) => return Err(Ignored("a client has told of it")),
            (EventKind::Struck, ..) if has_bridge && was_struck => {
                return Err(Ignored("it is a copy"));
            }
            (EventKind::Checked, Phase::Idle, _) if has_bridge => {
                return Err(Ignored("it is a copy"));
            }
            // It came just before the bridge's pause.
            (EventKind::Checked, Phase::Running(run), Some(paused_at)) if has_bridge => {
                event.at = paused_at;
                return run.check(event);
            }
            // Whoever paused the run is gone, and the game has plainly resumed.
            (EventKind::Checked, Phase::Running(_), Some(paused_at)) => {
                self.resume(paused_at, event.at)
            }
            // The module writes this line only when it really starts, whatever we reckon with.
            (EventKind::Started, Phase::Running(_), _) => self.phase = Phase::Idle,
            _ => {}
        }
        let result = self.transition(event, context);
        self.latest_at = latest_at;
        result
    }

    fn transition(
        &mut self,
        event: Event,
        context: &Context<'_>,
    ) -> Result<Option<usize>, Ignored> {
        use EventKind::{Checked, Paused, Resumed, Selected, Solved, Started, Stopped, Struck};
        let ignored = |why| Err(Ignored(why));
        let mut beat = None;
        match (event.kind, &mut self.phase, self.paused_at) {
            (Stopped, Phase::Idle, _) => return ignored("there is nothing to stop"),
            (Stopped, ..) => self.end(Phase::Idle, RunResult::Stopped, event.at),
            (_, Phase::Solved, _) => return ignored("the module is solved"),
            (Solved, ..) => self.end(Phase::Solved, RunResult::Solved, event.at),
            (Selected | Started | Checked, ..) if self.over_at.is_some() => {
                return ignored("its bomb is over");
            }
            (Selected, ..) => return Ok(None),
            _ if event.at < self.latest_at => {
                return ignored("it is dated before an event that was reported earlier");
            }

            (Started, Phase::Running(run), None) if !run.is_restarted_by(event) => {
                return ignored("the fanfare is playing already");
            }
            (Started, Phase::Locked { ready_at }, None)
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
        run.review(context.verdict.moves);
        (self.phase, self.paused_at, self.outcome) = (Phase::Running(Box::new(run)), None, None);
    }

    fn strike(&mut self, event: Event, verdict: &Verdict) {
        let run = self.run();
        let round = event.round.or_else(|| run?.lost_round(self.paused_at.unwrap_or(event.at)));
        let played = event.played.or_else(|| run?.checks[round?]?.played);
        // A round that is told from the time may be too late a one, and so proves no win.
        self.won_before_strike = event.round.or_else(|| run?.last_checked()).unwrap_or(0);
        (self.phase, self.paused_at) = (Phase::Locked { ready_at: event.at + LOCKOUT }, None);
        self.outcome = Some(strike::explain(event.at, round, played, verdict));
    }

    fn resume(&mut self, paused_at: Timestamp, at: Timestamp) {
        self.paused_at = None;
        match &mut self.phase {
            Phase::Running(run) => run.resume(paused_at, at),
            Phase::Locked { ready_at } => *ready_at += at - paused_at,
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
        (self.phase, self.paused_at) = (phase, None);
        self.outcome =
            Some(Outcome { result, at, round: None, cause: None, message: message.into() });
    }

    pub fn end_bomb(&mut self, at: Timestamp) {
        if self.run().is_some() {
            self.end(Phase::Idle, RunResult::Stopped, at);
        }
        self.over_at.get_or_insert(at);
    }

    /// With its last reporter gone, a run that waits gives up, and any other goes on by the clock.
    pub fn lose_reporter(&mut self, reporter: Reporter, now: Timestamp) {
        self.lead.bridge.take_if(|it| Reporter::Client(*it) == reporter);
        let Phase::Running(run) = &mut self.phase else { return };
        run.reporters.remove(&reporter);
        if run.is_waiting && !run.is_reported() {
            self.end(Phase::Idle, RunResult::Unreported, now);
        }
    }

    /// Takes note of what is known now. Another serial, or a button in another place, means
    /// another module under the same name, and that has no past. In a run it is a correction.
    pub fn review(&mut self, verdict: &Verdict) {
        let identity = verdict.identity();
        let is_same = identity.is_logged && self.identity.is_logged;
        match &mut self.phase {
            Phase::Running(run) => run.review(verdict.moves),
            _ if !is_same && self.identity.is_contradicted_by(identity) => *self = Self::default(),
            _ => {}
        }
        self.identity = identity;
    }

    pub fn deadline(&self) -> Option<Timestamp> {
        match (&self.phase, self.paused_at) {
            (Phase::Running(run), Some(_)) => Some(run.started_at + LONGEST_RUN),
            (Phase::Running(run), None) => Some(run.next_due().0),
            (&Phase::Locked { ready_at }, None) => Some(ready_at),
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
        match if self.paused_at.is_some() { Due::GiveUp } else { run.pass_deadline() } {
            Due::Beat(round) => return Some(round),
            Due::GiveUp => self.end(Phase::Idle, RunResult::Unreported, at),
            Due::ChangeHold | Due::Wait => {}
        }
        None
    }
}
