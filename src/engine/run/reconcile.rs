//! Clients and the game's log can report the same run. This decides which of their events count,
//! and passes those on to `transition`.

use super::event::{Accepted, Event, Ignored, Reporter};
use super::fanfare::Run;
use super::progress::{Context, Phase, Progress};
use crate::wire::{ClientId, EventKind};

impl Progress {
    pub fn apply(&mut self, event: Event, context: &Context<'_>) -> Result<Accepted, Ignored> {
        let had_reporter = self.has_reporter();
        let result = match event.by {
            Reporter::Log => self.apply_from_log(event, context),
            Reporter::Client(client) => self.apply_from_client(client, event, context),
        };
        // Even an ignored duplicate shows that its sender will report this run's checks.
        let is_of_this_run = event.by != Reporter::Log || self.lead.has_log_caught_up();
        if let Phase::Running(run) = &mut self.phase
            && event.promises_checks()
            && is_of_this_run
        {
            run.reporters.entry(event.by).or_default();
            if event.by != Reporter::Log {
                run.note_age_of_report(event, context.now);
            }
            // The run has gained its first reporter, so the event did change something.
            if result.is_err() && !had_reporter {
                return Ok(Accepted::WithoutBeat);
            }
        }
        result
    }

    fn apply_from_client(
        &mut self,
        client: ClientId,
        event: Event,
        context: &Context<'_>,
    ) -> Result<Accepted, Ignored> {
        let is_start = event.kind == EventKind::Started;
        let is_start_by_non_leader = is_start && self.lead.leader != Some(client);
        // A hotkey that is pressed by mistake must not restart a paused game's run.
        if is_start_by_non_leader && !event.reports_checks && self.is_paused_by_a_reporter() {
            return Err(Ignored::GamePaused);
        }
        // A bridge that reconnects in mid-run reports the run again from its start. Its times are
        // better than those of a run that was recovered from the log, so it replaces such a run.
        let is_resent = is_start_by_non_leader && event.reports_checks && context.is_in_logged_run;
        if is_resent && self.run().is_some_and(|run| run.is_recovered) {
            self.phase = Phase::Idle;
        }
        let result = self.transition(event, context);
        let has_started = is_start && result.is_ok();
        if let Phase::Running(run) = &mut self.phase
            && has_started
            && is_resent
        {
            run.logged_check = context.logged_check;
        }
        let new_run = if has_started && !is_resent { Some(context.next_run) } else { None };
        self.lead.note_client_event(client, event, new_run);
        result
    }

    fn apply_from_log(&mut self, event: Event, context: &Context<'_>) -> Result<Accepted, Ignored> {
        if event.is_from_backlog {
            self.lead.forget_unlogged_starts();
        }
        let is_stale = self.lead.note_logged_event(event, context.next_run);
        if is_stale {
            return Err(Ignored::ReportedByClient);
        }
        if self.is_duplicate_in_log(event) {
            return Err(Ignored::Duplicate);
        }
        let was_running = self.run().is_some();
        // The leader has the game paused, so this check happened just before the pause.
        if event.kind == EventKind::Checked
            && self.has_leader()
            && let Some(paused_at) = self.paused_at
            && let Phase::Running(run) = &mut self.phase
        {
            return run.check(Event { at: paused_at, ..event });
        }
        // The module logs a start only when it really starts, so any run that we have is over.
        if event.kind == EventKind::Started && was_running {
            self.phase = Phase::Idle;
        }
        // The log's events are dated when they are read. That is later than they happened, and
        // must not make a client's next event seem out of order.
        let latest_at = self.latest_at;
        let result = self.transition(event, context);
        self.latest_at = latest_at;
        if let Phase::Running(run) = &mut self.phase
            && event.is_from_backlog
            && !was_running
        {
            run.is_recovered = true;
        }
        result
    }

    /// Whether an event of the log belongs to a run that we have already, or that the leader ended.
    fn is_duplicate_in_log(&self, event: Event) -> bool {
        match event.kind {
            EventKind::Started => event.is_from_backlog && self.run().is_some(),
            EventKind::Checked => self.lead.has_ended_run,
            EventKind::Struck => self.lead.has_ended_run && self.was_struck(),
            _ => false,
        }
    }

    /// Whether the game is paused, and something will report how it goes on.
    fn is_paused_by_a_reporter(&self) -> bool {
        self.paused_at.is_some() && (self.has_leader() || self.has_reporter())
    }

    fn has_reporter(&self) -> bool {
        self.run().is_some_and(Run::is_reported)
    }
}
