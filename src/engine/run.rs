//! The course of one module: idle, running, struck, solved.

use super::answer::Verdict;
use super::strike;
use crate::fanfare::{FrameRate, LOCKOUT_MS, Timeline, earliest_retry_ms};
use crate::rules::ROUNDS;
use crate::wire::{EventKind, Outcome, Played, RunResult, Status};

/// How long past the latest expected end a run waits to be told its outcome.
const OUTCOME_GRACE_MS: u64 = 1500;
/// Reports arrive a little late, so our lockout can outlast the module's by this much.
const REPORT_DELAY_MS: u64 = 300;
/// A run that is paused for this long has been abandoned.
const LONGEST_RUN_MS: u64 = 24 * 60 * 60 * 1000;

#[derive(Clone, Copy, Debug)]
pub struct Event {
    pub kind: EventKind,
    pub at: u64,
    /// Counted from 0.
    pub round: Option<usize>,
    pub played: Option<Played>,
}

impl Event {
    pub const fn ends_run(self) -> bool {
        matches!(self.kind, EventKind::Struck | EventKind::Solved)
    }

    pub const fn is_check(self) -> bool {
        matches!(self.kind, EventKind::Checked)
    }
}

/// Why an event changed nothing.
#[derive(Debug)]
pub struct Ignored(pub &'static str);

#[derive(Default)]
pub struct Progress {
    phase: Phase,
    paused_at: Option<u64>,
    /// The time of the last event that was applied.
    latest_at: u64,
    pub outcome: Option<Outcome>,
}

#[derive(Default)]
enum Phase {
    #[default]
    Idle,
    Running(Run),
    Locked {
        ready_at: u64,
    },
    Solved,
}

pub struct Run {
    pub started_at: u64,
    pub timeline: Timeline,
    pub paused_ms: u32,
    /// Per round: `Some` once its check was reported, with what was held if that was too.
    pub checks: [Option<Option<Played>>; ROUNDS],
    pub moves_changed: bool,
    next_beat: usize,
}

impl Run {
    pub fn check_at(&self, round: usize) -> u64 {
        self.started_at + u64::from(self.timeline.rounds[round].check_ms)
    }

    fn elapsed_ms(&self, at: u64) -> u32 {
        at.saturating_sub(self.started_at).min(LONGEST_RUN_MS) as u32
    }

    fn last_checked(&self) -> Option<usize> {
        self.checks.iter().rposition(Option::is_some)
    }

    /// Whether a strike that nobody reported, and its lockout, could be over by `at`.
    fn could_be_over(&self, at: u64) -> bool {
        self.elapsed_ms(at) >= earliest_retry_ms(self.last_checked().unwrap_or(0)) + self.paused_ms
    }

    /// Returns the round if its beat is still to be sent.
    fn check(&mut self, event: Event) -> Result<Option<usize>, Ignored> {
        let nearest = (0..ROUNDS).min_by_key(|&round| self.check_at(round).abs_diff(event.at));
        let round = event.round.or(nearest).filter(|&round| Some(round) > self.last_checked());
        let round = round.ok_or(Ignored("that round, or a later one, was checked already"))?;
        self.checks[round] = Some(event.played);
        self.timeline.anchor(round, self.elapsed_ms(event.at), self.paused_ms);
        let is_due = self.next_beat <= round;
        self.next_beat = self.next_beat.max(round + 1);
        Ok(is_due.then_some(round))
    }
}

impl Progress {
    pub const fn run(&self) -> Option<&Run> {
        match &self.phase {
            Phase::Running(run) => Some(run),
            _ => None,
        }
    }

    pub const fn paused_at(&self) -> Option<u64> {
        self.paused_at
    }

    pub const fn ready_at(&self) -> Option<u64> {
        match self.phase {
            Phase::Locked { ready_at } => Some(ready_at),
            _ => None,
        }
    }

    pub const fn status(&self, complete: bool) -> Status {
        match self.phase {
            Phase::Idle if complete => Status::Ready,
            Phase::Idle => Status::Incomplete,
            Phase::Running(_) if self.paused_at.is_some() => Status::Paused,
            Phase::Running(_) => Status::Running,
            Phase::Locked { .. } => Status::Struck,
            Phase::Solved => Status::Solved,
        }
    }

    /// Returns the round whose beat the event brings forward, if any.
    pub fn apply(
        &mut self,
        event: Event,
        now: u64,
        rate: FrameRate,
        verdict: &Verdict,
    ) -> Result<Option<usize>, Ignored> {
        use EventKind::{Checked, Paused, Resumed, Solved, Started, Stopped, Struck};
        let ignored = |why| Err(Ignored(why));
        let mut beat = None;
        match (event.kind, &mut self.phase, self.paused_at) {
            (Stopped, Phase::Idle, _) => return ignored("there is nothing to stop"),
            (Stopped, ..) => self.end(Phase::Idle, RunResult::Stopped, event.at),
            (_, Phase::Solved, _) => return ignored("the module is solved"),
            (Solved, ..) => self.end(Phase::Solved, RunResult::Solved, event.at),
            _ if event.at < self.latest_at => {
                return ignored("it is dated before an event that was reported earlier");
            }

            (Started, Phase::Running(run), None) if !run.could_be_over(event.at) => {
                return ignored("the fanfare is playing already");
            }
            (Started, Phase::Locked { ready_at }, None)
                if event.at + REPORT_DELAY_MS < *ready_at =>
            {
                return ignored("presses start nothing so soon after a strike");
            }
            (Started, ..) => self.start(event.at, now, rate),

            (Struck, Phase::Locked { .. }, _) => return ignored("the strike was reported already"),
            (Struck, ..) => self.strike(event, verdict),

            (_, Phase::Idle, _) | (Checked, Phase::Locked { .. }, _) => {
                return ignored("no fanfare is playing");
            }
            (Checked | Paused, _, Some(_)) => return ignored("the game is paused"),
            (Checked, Phase::Running(run), None) => beat = run.check(event)?,
            (Paused, _, None) => self.paused_at = Some(event.at),
            (Resumed, _, None) => return ignored("the game is not paused"),
            (Resumed, _, Some(paused_at)) => self.resume(paused_at, event.at),
        }
        self.latest_at = self.latest_at.max(event.at);
        Ok(beat)
    }

    fn start(&mut self, at: u64, now: u64, rate: FrameRate) {
        let mut run = Run {
            started_at: at,
            timeline: Timeline::new(rate),
            paused_ms: 0,
            checks: [None; ROUNDS],
            moves_changed: false,
            next_beat: 0,
        };
        // A beat that is over would only mislead.
        run.next_beat = (0..ROUNDS).take_while(|&round| run.check_at(round) < now).count();
        (self.phase, self.paused_at, self.outcome) = (Phase::Running(run), None, None);
    }

    fn strike(&mut self, event: Event, verdict: &Verdict) {
        let run = self.run();
        let until = self.paused_at.unwrap_or(event.at);
        let by_time = run.and_then(|run| (0..ROUNDS).rfind(|&round| run.check_at(round) <= until));
        let round = event.round.or(by_time);
        let played = event.played.or_else(|| run?.checks[round?]?);
        let ready_at = event.at + u64::from(LOCKOUT_MS);
        (self.phase, self.paused_at) = (Phase::Locked { ready_at }, None);
        self.outcome = Some(strike::explain(event.at, round, played, verdict));
    }

    fn resume(&mut self, paused_at: u64, at: u64) {
        self.paused_at = None;
        if let Phase::Running(run) = &mut self.phase {
            let from_ms = run.elapsed_ms(paused_at);
            let length_ms = run.elapsed_ms(at) - from_ms;
            run.timeline.delay(from_ms, length_ms);
            run.paused_ms += length_ms;
        } else if let Phase::Locked { ready_at } = &mut self.phase {
            *ready_at += at - paused_at;
        }
    }

    fn end(&mut self, phase: Phase, result: RunResult, at: u64) {
        let message = match result {
            RunResult::Solved => "Solved: the Wizard is beaten.",
            RunResult::Unreported => "The fanfare is over, and nothing reported how it ended.",
            _ => "Stopped.",
        };
        (self.phase, self.paused_at) = (phase, None);
        self.outcome =
            Some(Outcome { result, at, round: None, cause: None, message: message.into() });
    }

    /// Takes note of new facts. Under the same name, `is_another` module has no past; in a run
    /// they can only be a correction.
    pub fn revise(&mut self, is_another: bool, moves_changed: bool) {
        match &mut self.phase {
            Phase::Running(run) => run.moves_changed |= moves_changed,
            _ if is_another => *self = Self::default(),
            _ => {}
        }
    }

    pub fn deadline(&self) -> Option<u64> {
        match (&self.phase, self.paused_at) {
            (Phase::Running(run), Some(_)) => Some(run.started_at + LONGEST_RUN_MS),
            (Phase::Running(run), None) if run.next_beat < ROUNDS => {
                Some(run.check_at(run.next_beat))
            }
            (Phase::Running(run), None) => {
                Some(run.started_at + u64::from(run.timeline.end_ms()) + OUTCOME_GRACE_MS)
            }
            (&Phase::Locked { ready_at }, None) => Some(ready_at),
            _ => None,
        }
    }

    /// Passes the deadline. Returns the round if that was a beat, and nothing else changed.
    pub fn expire(&mut self) -> Option<usize> {
        let due = self.deadline()?;
        match &mut self.phase {
            Phase::Running(run) if run.next_beat < ROUNDS && self.paused_at.is_none() => {
                run.next_beat += 1;
                return Some(run.next_beat - 1);
            }
            Phase::Running(_) => self.end(Phase::Idle, RunResult::Unreported, due),
            _ => self.phase = Phase::Idle,
        }
        None
    }
}
