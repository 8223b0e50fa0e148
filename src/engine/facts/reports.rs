//! What a reported event, or the passing of time, does to a module.

use super::life::InLog;
use super::modules::Module;
use super::store::Facts;
use crate::engine::run::event::{Accepted, Event, Ignored, Reporter};
use crate::engine::run::progress::Context;
use crate::fanfare::Timestamp;
use crate::gamelog::LoggedModule;
use crate::wire::{EventKind, ModuleName, ModuleOutcome, OutcomePush};

impl Facts {
    pub fn report(&mut self, name: &ModuleName, event: Event) -> Result<(), Ignored> {
        if self.proves_next_life(name, event) {
            self.begin_life_of_described(name);
        }
        let Some(module) = self.module(name) else { return Ok(()) };
        let ends_a_run = module.progress.run().is_some_and(|it| !it.is_recovered);
        let logged_check = self.logged(name).and_then(LoggedModule::last_check);
        let context = Context {
            now: self.now,
            rate: self.rate(&name.bomb),
            verdict: &self.verdict(name),
            is_over: module.over_at.is_some(),
            is_in_logged_run: self.logged(name).is_some_and(LoggedModule::is_in_run),
            logged_check: match logged_check {
                Some(check) if !self.is_log_unreadable => Some((check.round, check.held.into())),
                _ => None,
            },
        };
        let applied = self.modules.edit(name, |it| it.progress.apply(event, &context));
        if event.by == Reporter::Log || event.promises_checks() || event.kind == EventKind::Solved {
            self.prefer_to_copies(&name.bomb);
        }
        let accepted = applied.transpose()?;

        // A pause is the whole game's, and says nothing of where the player is.
        if !matches!(event.kind, EventKind::Paused | EventKind::Resumed) {
            let claim = self.turns.for_event();
            self.modules.edit(name, |module| {
                module.turn_to(claim);
                module.turned_at = event.at;
            });
            self.defer_to_original(name);
        }
        if !event.is_history {
            if let Some(Accepted::WithBeat { round }) = accepted {
                self.changes.beats.push((name.clone(), round));
            }
            if matches!(event.kind, EventKind::Solved | EventKind::Struck) {
                self.count_outcome(name, ends_a_run);
            }
        }
        let measured_rate = self.module(name).and_then(|it| it.progress.run()?.measured_rate);
        if let (EventKind::Checked, Some(rate)) = (event.kind, measured_rate) {
            self.edit_bomb(&name.bomb, |bomb| bomb.rate = rate);
        }
        // An event that was reported late can have set a deadline in the past.
        self.advance(self.now);
        Ok(())
    }

    /// A finished module that a bridge has described again, and then seen to start, is of a replay.
    fn proves_next_life(&self, name: &ModuleName, event: Event) -> bool {
        let is_seen_start = event.kind == EventKind::Started && event.reports_checks;
        is_seen_start
            && event.by != Reporter::Log
            && self.in_log(&name.bomb) != InLog::Current
            && self.module(name).is_some_and(|it| {
                it.finished_at().is_some()
                    && it.described_at > it.finished_at()
                    && it.described_at <= Some(event.at)
            })
    }

    /// Keeps the modules that were described after this one had finished.
    fn begin_life_of_described(&mut self, name: &ModuleName) {
        let finished_at = self.module(name).and_then(Module::finished_at);
        self.end_life(&name.bomb, self.now);
        for other in self.modules.names_on(&name.bomb) {
            if self.module(&other).is_some_and(|it| it.described_at <= finished_at) {
                self.remove(&other);
            }
        }
        self.begin_life_on_top(name);
        self.note_serial(&name.bomb);
    }

    fn count_outcome(&mut self, name: &ModuleName, ends_a_run: bool) {
        let Some(outcome) = self.module(name).and_then(|it| it.progress.outcome.clone()) else {
            return;
        };
        let Some(life) = self.life(&name.bomb) else { return };
        let record = ModuleOutcome { module: name.module.clone(), outcome: outcome.clone() };
        if !ends_a_run && self.history.has_outcome(life, &record, self.now) {
            return;
        }
        self.history.count(life.number, record);
        let ModuleName { bomb, module } = name.clone();
        let tally = self.history.tally();
        self.changes.outcomes.push(OutcomePush { bomb, module, outcome, tally });
    }

    pub fn deadline(&self) -> Option<Timestamp> {
        let of_modules = self.modules.next_due().map(|(at, _)| *at);
        of_modules.into_iter().chain(self.dormancy_due_at).min()
    }

    fn is_run_by_clock(&self, name: &ModuleName) -> bool {
        self.module(name).and_then(|it| it.progress.run()).is_some_and(|run| !run.is_reported())
    }

    fn is_watched_by_log(&self, name: &ModuleName) -> bool {
        let is_idle_in_log = self.logged(name).is_some_and(|it| !it.is_in_run());
        is_idle_in_log && self.in_log(&name.bomb) == InLog::Current && !self.is_log_unreadable
    }

    /// Does everything that is due by `now`.
    pub fn advance(&mut self, now: Timestamp) {
        self.now = self.now.max(now);
        while let Some((_, name)) = self.modules.next_due().filter(|it| it.0 <= self.now).cloned() {
            let was_by_clock = self.is_run_by_clock(&name);
            let beat = self.modules.edit(&name, Module::pass_deadline).flatten();
            // The log would have shown a real run and how it ended, so that start was a mistake.
            if was_by_clock && self.is_watched_by_log(&name) {
                self.modules.edit(&name, |it| it.progress.unreported_at = None);
            }
            self.changes.beats.extend(beat.map(|round| (name, round)));
        }
        if self.dormancy_due_at.is_some_and(|at| at <= self.now) {
            self.review_all_signs();
        }
    }
}
