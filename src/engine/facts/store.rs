//! What is known, kept by who said it, and the course of each module.

use std::collections::BTreeMap;

use super::active::{Claim, Turns};
use super::kept::{Origins, WIDGETS, parts_of};
use super::modules::{Module, Modules};
use super::precedence;
use super::tally::Counter;
use super::verdict::Verdict;
use crate::engine::run::event::{Event, Ignored, Reporter};
use crate::engine::run::progress::Context;
use crate::engine::settings::{Settings, given_rate};
use crate::fanfare::{FrameRate, Timestamp};
use crate::gamelog::{self, GameLog, Line, LoggedModule};
use crate::rules::{Board, Edgework, Move, Serial};
use crate::wire::{
    ClientId, ErrorCode, EventKind, Failure, Id, Kept, ModuleName, OutcomePush, Tally,
};

pub const MAX_BOMBS: usize = 256;
pub const MAX_MODULES: usize = 1024;

#[derive(Clone, Default, PartialEq, Eq)]
pub struct Bomb {
    /// What clients said of its edgework.
    pub said: Edgework,
    pub origins: Origins,
    /// Given by a client or measured in a run, whichever came last.
    pub rate: FrameRate,
}

/// What the publisher has yet to look at.
#[derive(Default)]
pub struct Touched {
    pub modules: Vec<(ModuleName, Verdict)>,
    pub removed: Vec<ModuleName>,
    /// Each with its round.
    pub beats: Vec<(ModuleName, usize)>,
    pub outcomes: Vec<OutcomePush>,
}

#[derive(Default)]
pub struct Facts {
    settings: Settings,
    now: Timestamp,
    bombs: BTreeMap<Id, Bomb>,
    modules: Modules,
    log: GameLog,
    /// What the checks in the log last showed. The computer is the same from one bomb to the next.
    pub logged_rate: FrameRate,
    turns: Turns,
    last_claim: Option<Claim>,
    counter: Counter,
    touched: Touched,
}

impl Facts {
    pub fn new(settings: Settings) -> Self {
        Self { settings, ..Self::default() }
    }

    pub const fn settings(&self) -> Settings {
        self.settings
    }

    pub const fn now(&self) -> Timestamp {
        self.now
    }

    pub const fn log(&self) -> &GameLog {
        &self.log
    }

    pub const fn tally(&self) -> Tally {
        self.counter.tally
    }

    pub const fn modules(&self) -> &Modules {
        &self.modules
    }

    pub fn bomb(&self, id: &Id) -> Option<&Bomb> {
        self.bombs.get(id)
    }

    pub fn module(&self, name: &ModuleName) -> Option<&Module> {
        self.modules.get(name)
    }

    pub fn logged(&self, name: &ModuleName) -> Option<&LoggedModule> {
        self.log.module(&name_in_log(name)?)
    }

    pub fn edgework(&self, bomb: &Id) -> Edgework {
        let unknown = &Edgework::default();
        let said = self.bomb(bomb).map_or(unknown, |it| &it.said);
        precedence::edgework(said, self.log.edgework(bomb.as_str()).unwrap_or(unknown))
    }

    pub fn board(&self, name: &ModuleName) -> Board {
        let said = self.module(name).and_then(|it| it.said).unwrap_or_default();
        precedence::board(said, self.logged(name).map(LoggedModule::board).unwrap_or_default())
    }

    pub fn verdict(&self, name: &ModuleName) -> Verdict {
        let (edgework, board) = (self.edgework(&name.bomb), self.board(name));
        let verdict = Verdict::new(edgework, board, self.settings.rules, self.logged(name));
        let seen = self.module(name).map(|it| it.observed.moves_on(verdict.identity()));
        verdict.with_seen(seen.unwrap_or_default())
    }

    pub fn kept(&self, name: &ModuleName, verdict: &Verdict) -> Vec<Kept> {
        let origins =
            [self.bomb(&name.bomb).map(|it| &it.origins), self.module(name).map(|it| &it.origins)];
        origins.into_iter().flatten().flat_map(|it| it.kept(verdict)).collect()
    }

    /// Notes that all that is known of a bomb and its modules was entered for a serial that it no longer has.
    pub fn leave_serial(&mut self, bomb: &Id, serial: Serial) {
        self.edit_bomb(bomb, |it| it.origins.leave(serial, WIDGETS));
        for name in self.modules.names_on(bomb) {
            self.modules.edit(&name, |it| {
                it.origins.leave(serial, Move::ALL.into_iter().flat_map(parts_of))
            });
        }
    }

    /// The frame rate that the next run on a bomb is planned for.
    pub fn rate(&self, bomb: &Id) -> FrameRate {
        let own = self.bomb(bomb).map(|it| it.rate).filter(|&it| it != FrameRate::Unknown);
        own.unwrap_or(given_rate(self.settings.fps))
    }

    pub fn active(&self) -> Option<&ModuleName> {
        self.modules.active()
    }

    /// Creates the module, and its bomb, unless they exist.
    pub fn add(&mut self, name: &ModuleName) -> Result<(), Failure> {
        if self.module(name).is_some() {
            return Ok(());
        }
        let has_no_room = self.bombs.len() == MAX_BOMBS && self.bomb(&name.bomb).is_none();
        let (path, most) = if has_no_room { ("bomb", MAX_BOMBS) } else { ("module", MAX_MODULES) };
        if has_no_room || self.modules.count() == MAX_MODULES {
            let message = format!("the daemon holds at most {most} {path}s; clear some first");
            let bomb = self
                .spare_bomb(&name.bomb)
                .ok_or_else(|| Failure::new(ErrorCode::LimitReached, path, message))?;
            for name in self.modules.names_on(&bomb) {
                name_in_log(&name).inspect(|it| self.log.retire(it));
                self.remove(&name);
            }
        }
        self.bombs.entry(name.bomb.clone()).or_default();
        self.modules.insert(name);
        Ok(())
    }

    /// The oldest bomb that may make room for `newcomer`. Each of its modules is finished, or else
    /// known from the log alone and not in play.
    fn spare_bomb(&self, newcomer: &Id) -> Option<Id> {
        let is_spare = |(name, it): (&ModuleName, &Module)| {
            let is_in_play = it.progress.run().is_some() || self.active() == Some(name);
            it.progress.finished_at().is_some() || it.said.is_none() && !is_in_play
        };
        let others = self.bombs.keys().filter(|it| *it != newcomer);
        let spare = others.filter(|bomb| self.modules.on_bomb(bomb).all(is_spare));
        spare.min_by_key(|bomb| self.modules.on_bomb(bomb).map(|it| it.1.number).min()).cloned()
    }

    /// Forgets what clients said of a module, and its run. What the log says of the current
    /// mission stays, and shows again if the module is added again.
    pub fn remove(&mut self, name: &ModuleName) {
        if self.modules.remove(name) {
            self.touched.removed.push(name.clone());
        }
        name_in_log(name).inspect(|it| self.log.release_module(it));
        if self.modules.on_bomb(&name.bomb).next().is_none() {
            self.bombs.remove(&name.bomb);
            self.log.release_bomb(name.bomb.as_str());
        }
    }

    pub fn edit_bomb(&mut self, id: &Id, edit: impl FnOnce(&mut Bomb)) {
        let Some(bomb) = self.bombs.get_mut(id) else { return };
        let before = bomb.clone();
        edit(bomb);
        // A bomb can have many modules, and most requests leave it as it was.
        if *bomb != before {
            self.modules.touched.extend(self.modules.names_on(id));
        }
    }

    pub fn edit_module<T>(
        &mut self,
        name: &ModuleName,
        edit: impl FnOnce(&mut Module) -> T,
    ) -> Option<T> {
        self.modules.edit(name, edit)
    }

    pub fn claim_for_client(&mut self, name: &ModuleName, client: ClientId) {
        let is_finished =
            |facts: &Self| facts.module(name).is_some_and(|it| it.progress.finished_at().is_some());
        // What was sent may show it to be another module under the same name.
        if is_finished(self) {
            self.review(name);
        }
        if !is_finished(self) {
            let claim = self.turns.for_client(client, self.now);
            self.claim(name, claim);
        }
    }

    pub fn claim_for_log(&mut self, name: &ModuleName) {
        let claim = self.turns.for_log(
            self.log.mission(),
            self.log.place_of(name.bomb.as_str()).unwrap_or(usize::MAX),
        );
        self.claim(name, claim);
    }

    /// A new turn leaves other bombs behind, or the daemon would turn back to a stale one afterwards.
    /// Those that the log shows to be on the table are not.
    fn claim(&mut self, name: &ModuleName, claim: Claim) {
        if self.last_claim.replace(claim).is_none_or(|it| it.turn < claim.turn) {
            let is_stale = |it: &&ModuleName| {
                it.bomb != name.bomb && self.log.place_of(it.bomb.as_str()).is_none()
            };
            for stale in Vec::from_iter(self.modules.standing().filter(is_stale).cloned()) {
                self.modules.edit(&stale, |it| it.is_left_behind = true);
            }
        }
        self.modules.edit(name, |it| it.turn_to(claim));
    }

    /// Returns what the line says of modules.
    pub fn read_log(&mut self, line: Line) -> Vec<(ModuleName, gamelog::ModuleEvent)> {
        let mut events = Vec::new();
        for event in self.log.read(line) {
            match event {
                gamelog::Event::Edgework(bomb) => {
                    self.modules.touched.extend(self.modules.names_on(&Id::of(bomb)));
                }
                gamelog::Event::Module(name, event) => {
                    self.modules.touched.insert(name.clone().into());
                    events.push((name.into(), event));
                }
            }
        }
        events
    }

    /// Applies an event to a module's run, and keeps the frame rate that a check shows.
    pub fn report(&mut self, name: &ModuleName, event: Event) -> Result<(), Ignored> {
        let Some(verdict) = &self.review(name) else { return Ok(()) };
        let context = Context { now: self.now, rate: self.rate(&name.bomb), verdict };
        let was_running = self.module(name).is_some_and(|it| it.progress.run().is_some());
        let applied = self.modules.edit(name, |module| {
            let beat = module.progress.apply(event, &context)?;
            // A pause is the whole game's, and says nothing of where the player is.
            if !matches!(event.kind, EventKind::Paused | EventKind::Resumed) {
                module.turn_to(self.turns.for_event());
            }
            Ok((beat, module.progress.run().and_then(|run| run.measured_rate)))
        });
        let (beat, measured) = applied.transpose()?.unwrap_or_default();
        self.touched
            .beats
            .extend(beat.filter(|_| !event.is_history).map(|round| (name.clone(), round)));
        if matches!(event.kind, EventKind::Solved | EventKind::Struck)
            && !event.is_history
            && let Some(outcome) = self.module(name).and_then(|it| it.progress.outcome.clone())
            && self.counter.count(
                outcome.result,
                (name.clone(), verdict.edgework.serial),
                was_running,
            )
        {
            let (ModuleName { bomb, module }, tally) = (name.clone(), self.tally());
            self.touched.outcomes.push(OutcomePush { bomb, module, outcome, tally });
        }
        if let Some(rate) = measured.filter(|_| event.kind == EventKind::Checked) {
            self.edit_bomb(&name.bomb, |bomb| bomb.rate = rate);
        }
        // An event that was reported late can have set a deadline in the past.
        self.advance(self.now);
        Ok(())
    }

    pub fn lose_reporter(&mut self, reporter: Reporter) {
        for name in self.modules.reported_by(reporter) {
            self.modules.edit(&name, |it| it.progress.lose_reporter(reporter, self.now));
        }
    }

    /// Does everything that is due by `now`, in order of time.
    pub fn advance(&mut self, now: Timestamp) {
        self.now = self.now.max(now);
        while let Some((_, name)) = self.modules.next_due().filter(|it| it.0 <= self.now).cloned() {
            let beat = self.modules.edit(&name, Module::pass_deadline).flatten();
            self.touched.beats.extend(beat.map(|round| (name, round)));
        }
    }

    /// Judges a module, and lets its course take note of that.
    fn review(&mut self, name: &ModuleName) -> Option<Verdict> {
        let verdict = self.verdict(name);
        let has_logged_end = self.logged(name).is_some_and(|it| it.is_over);
        self.modules.edit(name, |Module { progress, observed, .. }| {
            observed.review(verdict.identity());
            progress.review(&verdict);
            progress.over_at = progress.over_at.or(has_logged_end.then_some(self.now));
            verdict
        })
    }

    /// Ends a batch of edits, and judges each module that it touched. No half-applied update is
    /// ever taken for an answer.
    pub fn take_touched(&mut self) -> Touched {
        for name in std::mem::take(&mut self.modules.touched) {
            let verdict = self.review(&name);
            self.touched.modules.extend(verdict.map(|it| (name, it)));
        }
        self.modules.touched.clear();
        std::mem::take(&mut self.touched)
    }
}

fn name_in_log(name: &ModuleName) -> Option<gamelog::Name> {
    // The log writes no sign and no leading zero, so "07" is another module than its 7.
    let digits = Some(name.module.as_str()).filter(|it| *it == "0" || !it.starts_with(['0', '+']));
    Some(gamelog::Name { bomb: name.bomb.as_str().into(), number: digits?.parse().ok()? })
}

impl From<gamelog::Name> for ModuleName {
    fn from(name: gamelog::Name) -> Self {
        Self::new(name.bomb, name.number)
    }
}
