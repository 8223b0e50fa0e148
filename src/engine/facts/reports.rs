//! What a reported event, or the passing of time, does to a module.

use super::life::InLog;
use super::modules::Module;
use super::store::Facts;
use crate::engine::run::event::{Accepted, Event, HandledEvent, Ignored, Reporter};
use crate::engine::run::fanfare::Run;
use crate::engine::run::progress::Context;
use crate::engine::run::times::earliest;
use crate::fanfare::Timestamp;
use crate::gamelog::LoggedModule;
use crate::wire::{EventKind, ModuleName, ModuleOutcome, OutcomePush, Played};

impl Facts {
    /// Applies an event to a module. For a module that does not exist, it does nothing.
    pub fn report(&mut self, name: &ModuleName, event: Event) -> Result<(), Ignored> {
        if self.starts_replayed_seed(name, event) {
            self.begin_replayed_life(name);
        }
        self.event_count += 1;
        let Some(module) = self.module(name) else { return Ok(()) };
        let was_in_followed_run = module.progress.run().is_some_and(|run| !run.is_recovered);
        let context = Context {
            now: self.now,
            rate: self.rate(&name.bomb),
            verdict: &self.verdict(name),
            is_over: module.over_at.is_some(),
            is_in_logged_run: self.logged(name).is_some_and(LoggedModule::is_in_run),
            logged_check: self.logged_check(name),
            next_run: self.event_count,
        };
        let Some(result) = self.modules.edit(name, |module| module.progress.apply(event, &context))
        else {
            return Ok(());
        };
        self.note_handled(name, event, result.err());
        // Even an ignored event can show that this is the bomb being played, and not a copy of it.
        if event.by == Reporter::Log || event.promises_checks() || event.kind == EventKind::Solved {
            self.prefer_to_copies(&name.bomb);
        }
        let accepted = result?;

        // A pause is the whole game's, and says nothing of where the player is.
        if !matches!(event.kind, EventKind::Paused | EventKind::Resumed) {
            self.claim_for_event(name, event.at);
        }
        if !event.is_from_backlog {
            if let Accepted::WithBeat { round } = accepted {
                self.changes.beats.push((name.clone(), round));
            }
            if matches!(event.kind, EventKind::Solved | EventKind::Struck) {
                self.count_outcome(name, was_in_followed_run);
            }
        }
        if event.kind == EventKind::Checked
            && let Some(rate) = self.run(name).and_then(|run| run.measured_rate)
        {
            self.edit_bomb(&name.bomb, |bomb| bomb.rate = rate);
        }
        // An event that was reported late can have set a deadline in the past.
        self.advance(self.now);
        Ok(())
    }

    fn note_handled(&mut self, name: &ModuleName, event: Event, ignored: Option<Ignored>) {
        let Some(module) = self.module(name) else { return };
        let Some(life) = self.life(&name.bomb) else { return };
        self.handled.push(HandledEvent {
            module: name.clone(),
            generation: (life.number, module.number),
            event,
            run: module.progress.run_of(event.by),
            ignored,
        });
    }

    fn run(&self, name: &ModuleName) -> Option<&Run> {
        self.module(name)?.progress.run()
    }

    fn logged_check(&self, name: &ModuleName) -> Option<(usize, Played)> {
        if self.is_log_unreadable {
            return None;
        }
        let check = self.logged(name)?.last_check()?;
        Some((check.round, check.held.into()))
    }

    fn claim_for_event(&mut self, name: &ModuleName, at: Timestamp) {
        let claim = self.turns.for_event();
        self.modules.edit(name, |module| {
            module.turn_to(claim);
            module.turned_at = at;
        });
        self.defer_to_original(name);
    }

    /// Whether a bridge starts a finished module that has since been described again. With no log
    /// to say so, that shows that the same seed is being played again.
    fn starts_replayed_seed(&self, name: &ModuleName, event: Event) -> bool {
        let is_start_by_bridge =
            event.kind == EventKind::Started && event.reports_checks && event.by != Reporter::Log;
        if !is_start_by_bridge || self.in_log(&name.bomb) == InLog::Current {
            return false;
        }
        let Some(module) = self.module(name) else { return false };
        let Some(finished_at) = module.finished_at() else { return false };
        module.described_at.is_some_and(|at| finished_at < at && at <= event.at)
    }

    /// Begins the bomb's next life, with only the modules that were described after this one
    /// finished.
    fn begin_replayed_life(&mut self, name: &ModuleName) {
        let finished_at = self.module(name).and_then(Module::finished_at);
        self.end_life(&name.bomb, self.now);
        for other in self.modules.names_on(&name.bomb) {
            if self.module(&other).is_some_and(|module| module.described_at <= finished_at) {
                self.remove(&other);
            }
        }
        self.begin_life_keeping_parts(name);
        self.note_serial(&name.bomb);
    }

    /// Adds a module's solve or strike to the history, and queues its push. An outcome that ends a
    /// run which the daemon followed is always new. Any other may have been sent before.
    fn count_outcome(&mut self, name: &ModuleName, ends_followed_run: bool) {
        let Some(outcome) = self.module(name).and_then(|module| module.progress.outcome.clone())
        else {
            return;
        };
        let Some(life) = self.life(&name.bomb) else { return };
        let record = ModuleOutcome { module: name.module.clone(), outcome: outcome.clone() };
        if !ends_followed_run && self.history.has_outcome(life, &record, self.now) {
            return;
        }
        self.history.count(life.number, record);
        let ModuleName { bomb, module } = name.clone();
        let tally = self.history.tally();
        self.changes.outcomes.push(OutcomePush { bomb, module, outcome, tally });
    }

    /// When `advance` next has something to do.
    pub fn deadline(&self) -> Option<Timestamp> {
        let of_modules = self.modules.next_due().map(|(at, _)| *at);
        earliest(of_modules, self.dormancy_due_at)
    }

    /// Whether the log is up to date, and shows that the module is in no run.
    fn is_idle_in_log(&self, name: &ModuleName) -> bool {
        let is_up_to_date = self.in_log(&name.bomb) == InLog::Current && !self.is_log_unreadable;
        is_up_to_date && self.logged(name).is_some_and(|logged| !logged.is_in_run())
    }

    /// Does everything that is due by `now`.
    pub fn advance(&mut self, now: Timestamp) {
        self.now = self.now.max(now);
        while let Some((due_at, name)) = self.modules.next_due()
            && *due_at <= self.now
        {
            self.pass_deadline(name.clone());
        }
        if self.dormancy_due_at.is_some_and(|at| at <= self.now) {
            self.update_all_dormancy();
        }
    }

    fn pass_deadline(&mut self, name: ModuleName) {
        let was_run_by_clock = self.run(&name).is_some_and(|run| !run.is_reported());
        let beat_round = self.modules.edit(&name, Module::pass_deadline).flatten();
        // The log would have shown a real run, so this one was started by mistake. If it has just
        // ended as unreported, it cannot have been a solve.
        if was_run_by_clock && self.is_idle_in_log(&name) {
            self.modules.edit(&name, |module| module.progress.unreported_at = None);
        }
        if let Some(round) = beat_round {
            self.changes.beats.push((name, round));
        }
    }
}
