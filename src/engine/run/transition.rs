//! What each kind of event does to a module's phase, and when it is ignored instead.

use super::event::{Accepted, Event, Ignored, Reporter};
use super::fanfare::Run;
use super::progress::{Context, Phase, Progress};
use super::strike;
use super::times::REPORT_DELAY;
use crate::fanfare::{LOCKOUT, Timeline, Timestamp};
use crate::wire::{EventKind, RunResult};

impl Progress {
    pub(super) fn transition(
        &mut self,
        event: Event,
        context: &Context<'_>,
    ) -> Result<Accepted, Ignored> {
        let mut accepted = Accepted::WithoutBeat;
        match event.kind {
            // A selection is no part of a run, so it makes no other event out of order.
            EventKind::Selected => return self.on_selected(context),
            EventKind::Started => self.on_started(event, context)?,
            EventKind::Checked => accepted = self.on_checked(event, context)?,
            EventKind::Paused => self.on_paused(event)?,
            EventKind::Resumed => self.on_resumed(event)?,
            EventKind::Struck => self.on_struck(event, context)?,
            EventKind::Solved => self.on_solved(event)?,
            EventKind::Stopped => self.on_stopped(event)?,
        }
        self.latest_at = self.latest_at.max(event.at);
        Ok(accepted)
    }

    fn on_selected(&self, context: &Context<'_>) -> Result<Accepted, Ignored> {
        self.require_unsolved()?;
        require_live_bomb(context)?;
        Ok(Accepted::WithoutBeat)
    }

    fn on_started(&mut self, event: Event, context: &Context<'_>) -> Result<(), Ignored> {
        self.require_unsolved()?;
        require_live_bomb(context)?;
        self.require_in_order(event)?;
        // A start after a pause is always a new run.
        if self.paused_at.is_none() {
            if self.run().is_some_and(|run| !run.is_restarted_by(event)) {
                return Err(Ignored::AlreadyPlaying);
            }
            if self.is_locked_against(event) {
                return Err(Ignored::InLockout);
            }
        }
        self.start(Run::new(event.at, context.now, context.rate), context);
        Ok(())
    }

    /// Whether a start comes too soon after a strike to be real.
    fn is_locked_against(&self, start: Event) -> bool {
        let Phase::Locked { ready_at, is_from_log } = self.phase else { return false };
        // The log shows only real starts. And a strike that was read late from the log makes our
        // lockout too long, so a client that sees the game knows better.
        let is_trusted = start.by == Reporter::Log || (is_from_log && start.reports_checks);
        !is_trusted && start.at + REPORT_DELAY < ready_at
    }

    fn on_checked(&mut self, event: Event, context: &Context<'_>) -> Result<Accepted, Ignored> {
        // The client that paused the run has disconnected, and a check shows that the game resumed.
        if let Some(paused_at) = self.paused_at
            && !self.has_leader()
            && self.run().is_some()
            && event.at >= self.latest_at
        {
            self.resume(paused_at, event.at);
        }
        self.require_unsolved()?;
        require_live_bomb(context)?;
        self.require_in_order(event)?;
        match (&mut self.phase, event.round) {
            (Phase::Running(_), _) if self.paused_at.is_some() => Err(Ignored::GamePaused),
            (Phase::Running(run), _) => run.check(event),
            (Phase::Idle, Some(round)) => self.start_at_check(round, event, context),
            _ => Err(Ignored::NotPlaying),
        }
    }

    /// Picks up a run whose start was missed, or that was given up too soon.
    fn start_at_check(
        &mut self,
        round: usize,
        check: Event,
        context: &Context<'_>,
    ) -> Result<Accepted, Ignored> {
        let started_at = check.at - Timeline::new(context.rate).rounds[round].check;
        let mut run = Run::new(started_at, check.at, context.rate);
        let accepted = run.check(check)?;
        self.start(run, context);
        Ok(accepted)
    }

    fn on_paused(&mut self, event: Event) -> Result<(), Ignored> {
        self.require_unsolved()?;
        self.require_in_order(event)?;
        self.require_not_idle()?;
        if self.paused_at.is_some() {
            return Err(Ignored::GamePaused);
        }
        self.paused_at = match self.run() {
            Some(run) => Some(run.reached_by(event.at)),
            None => Some(event.at),
        };
        Ok(())
    }

    fn on_resumed(&mut self, event: Event) -> Result<(), Ignored> {
        self.require_unsolved()?;
        self.require_in_order(event)?;
        self.require_not_idle()?;
        let paused_at = self.paused_at.ok_or(Ignored::NotPaused)?;
        self.resume(paused_at, event.at);
        Ok(())
    }

    fn on_struck(&mut self, event: Event, context: &Context<'_>) -> Result<(), Ignored> {
        self.require_unsolved()?;
        self.require_in_order(event)?;
        if matches!(self.phase, Phase::Locked { .. }) {
            return Err(Ignored::AlreadyStruck);
        }
        let run = self.run();
        let round = event.round.or_else(|| run?.lost_round(self.paused_at.unwrap_or(event.at)));
        let played = event.played.or_else(|| run?.checks[round?]?.played);
        // `round` may be a guess from the time, which can be too high and so proves no wins.
        self.won_before_strike = event.round.or_else(|| run?.last_checked()).unwrap_or(0);
        self.phase =
            Phase::Locked { ready_at: event.at + LOCKOUT, is_from_log: event.by == Reporter::Log };
        self.paused_at = None;
        self.outcome = Some(strike::explain(event.at, round, played, context.verdict));
        Ok(())
    }

    fn on_solved(&mut self, event: Event) -> Result<(), Ignored> {
        self.require_unsolved()?;
        self.end(Phase::Solved, RunResult::Solved, event.at);
        Ok(())
    }

    /// Abandons a run, or undoes a strike or a solve.
    fn on_stopped(&mut self, event: Event) -> Result<(), Ignored> {
        if matches!(self.phase, Phase::Idle) {
            return Err(Ignored::NothingToStop);
        }
        self.end(Phase::Idle, RunResult::Stopped, event.at);
        Ok(())
    }

    fn start(&mut self, mut run: Run, context: &Context<'_>) {
        run.note_moves(context.verdict.moves);
        self.phase = Phase::Running(Box::new(run));
        self.paused_at = None;
        self.outcome = None;
        self.lead.has_ended_run = false;
    }

    fn resume(&mut self, paused_at: Timestamp, at: Timestamp) {
        self.paused_at = None;
        match &mut self.phase {
            Phase::Running(run) => run.resume(paused_at, at),
            Phase::Locked { ready_at, .. } => *ready_at += at - paused_at,
            Phase::Idle | Phase::Solved => {}
        }
    }

    fn require_unsolved(&self) -> Result<(), Ignored> {
        if matches!(self.phase, Phase::Solved) { Err(Ignored::ModuleSolved) } else { Ok(()) }
    }

    fn require_not_idle(&self) -> Result<(), Ignored> {
        if matches!(self.phase, Phase::Idle) { Err(Ignored::NotPlaying) } else { Ok(()) }
    }

    fn require_in_order(&self, event: Event) -> Result<(), Ignored> {
        if event.at < self.latest_at { Err(Ignored::OutOfOrder) } else { Ok(()) }
    }
}

fn require_live_bomb(context: &Context<'_>) -> Result<(), Ignored> {
    if context.is_over { Err(Ignored::BombOver) } else { Ok(()) }
}
