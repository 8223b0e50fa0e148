//! The bombs and their modules, and which of them have news.

use std::cell::Cell;
use std::collections::{BTreeMap, BTreeSet};

use super::Settings;
use super::answer::Verdict;
use super::crosscheck::Logged;
use super::news::News;
use super::run::{Event, Ignored, Progress};
use crate::fanfare::{FrameRate, Timeline};
use crate::rules::{Board, Edgework, EdgeworkUpdate, Move, ROUNDS, Serial};
use crate::wire::{ErrorCode, Failure, Id, ModuleName};

pub const MAX_BOMBS: usize = 256;
pub const MAX_MODULES: usize = 1024;

#[derive(Default)]
pub struct Bomb {
    pub edgework: Edgework,
    /// Which parts of the edgework a client gave. Those stand, whatever the log says.
    entered: [bool; 4],
    pub rate: FrameRate,
    pub modules: BTreeMap<Id, Module>,
}

impl Bomb {
    /// Returns whether anything changed.
    pub fn learn_from_client(&mut self, update: EdgeworkUpdate) -> bool {
        self.entered = [
            update.serial.map_or(self.entered[0], |it| it.is_some()),
            update.battery_holders.as_ref().map_or(self.entered[1], Option::is_some),
            update.indicators.as_ref().map_or(self.entered[2], Option::is_some),
            update.port_plates.as_ref().map_or(self.entered[3], Option::is_some),
        ];
        update.apply(&mut self.edgework)
    }

    pub fn learn_from_log(&mut self, update: EdgeworkUpdate) -> bool {
        let update = EdgeworkUpdate {
            serial: update.serial.filter(|_| !self.entered[0]),
            battery_holders: update.battery_holders.filter(|_| !self.entered[1]),
            indicators: update.indicators.filter(|_| !self.entered[2]),
            port_plates: update.port_plates.filter(|_| !self.entered[3]),
        };
        update.apply(&mut self.edgework)
    }
}

#[derive(Default)]
pub struct Module {
    /// Unique for the life of the engine.
    pub number: u64,
    pub revision: u64,
    pub board: Board,
    pub progress: Progress,
    /// Its entry in the store's timers.
    timer: Option<u64>,
    /// A client has sent its state, so it outlasts the log's round.
    pub is_entered: bool,
    pub logged: Logged,
    /// The serial and board that `verdict` is for.
    judged: (Option<Serial>, Board),
    pub verdict: Verdict,
    /// It was edited since `verdict` was made.
    is_unjudged: bool,
    /// What the terminal last showed.
    pub announced: Option<(Option<Serial>, [Option<Move>; ROUNDS], Board)>,
    pub outcome_is_news: bool,
}

impl Module {
    fn touch(&mut self, news: &mut News, name: impl FnOnce() -> ModuleName) {
        self.is_unjudged = true;
        news.note_change(&mut self.revision, name);
    }
}

pub struct Store {
    settings: Settings,
    bombs: BTreeMap<Id, Bomb>,
    module_count: usize,
    /// The last that was planned. The frame rate seldom changes.
    plan: Cell<Timeline>,
    /// Every deadline, soonest first, so that a step costs the same with any number of modules.
    timers: BTreeSet<(u64, ModuleName)>,
    pub news: News,
}

impl Store {
    pub fn new(settings: Settings) -> Self {
        Self {
            settings,
            bombs: BTreeMap::new(),
            module_count: 0,
            plan: Cell::new(Timeline::new(settings.rate())),
            timers: BTreeSet::new(),
            news: News::default(),
        }
    }

    pub fn bomb(&self, id: &Id) -> Option<&Bomb> {
        self.bombs.get(id)
    }

    pub fn get_mut(&mut self, name: &ModuleName) -> Option<(&Edgework, &mut Module)> {
        find(&mut self.bombs, name)
    }

    pub fn get(&self, name: &ModuleName) -> Option<(&Bomb, &Module)> {
        let bomb = self.bombs.get(&name.bomb)?;
        Some((bomb, bomb.modules.get(&name.module)?))
    }

    /// Every module, oldest first.
    pub fn names(&self) -> Vec<ModuleName> {
        let mut numbered = Vec::with_capacity(self.module_count);
        for (bomb, Bomb { modules, .. }) in &self.bombs {
            numbered.extend(modules.iter().map(|(id, module)| {
                (module.number, ModuleName { bomb: bomb.clone(), module: id.clone() })
            }));
        }
        numbered.sort_unstable();
        numbered.into_iter().map(|(_, name)| name).collect()
    }

    /// Creates the module, and its bomb, unless they exist.
    pub fn ensure(&mut self, name: &ModuleName) -> Result<(), Failure> {
        if self.get(name).is_some() {
            return Ok(());
        }
        let full = |path: &str, most: usize| {
            let message = format!("the daemon holds at most {most} {path}s; clear some first");
            Err(Failure::new(ErrorCode::LimitReached, path, message))
        };
        if self.bombs.len() == MAX_BOMBS && self.bomb(&name.bomb).is_none() {
            return full("bomb", MAX_BOMBS);
        }
        if self.module_count == MAX_MODULES {
            return full("module", MAX_MODULES);
        }
        self.module_count += 1;
        let module = Module { number: self.news.revision, ..Module::default() };
        self.bombs
            .entry(name.bomb.clone())
            .or_default()
            .modules
            .insert(name.module.clone(), module);
        self.touch(name);
        Ok(())
    }

    /// Edits a bomb. `edit` returns whether it changed anything.
    pub fn edit_bomb(&mut self, id: &Id, edit: impl FnOnce(&mut Bomb) -> bool) {
        let Some(bomb) = self.bombs.get_mut(id) else { return };
        if edit(bomb) {
            for (name, module) in &mut bomb.modules {
                module.touch(&mut self.news, || ModuleName {
                    bomb: id.clone(),
                    module: name.clone(),
                });
            }
        }
    }

    /// Edits a module. `edit` returns whether it changed anything.
    pub fn edit_module(&mut self, name: &ModuleName, edit: impl FnOnce(&mut Module) -> bool) {
        let Some((_, module)) = find(&mut self.bombs, name) else { return };
        if edit(module) {
            module.touch(&mut self.news, || name.clone());
        }
    }

    pub fn remove(&mut self, name: &ModuleName) {
        let Some(bomb) = self.bombs.get_mut(&name.bomb) else { return };
        let Some(module) = bomb.modules.remove(&name.module) else { return };
        if bomb.modules.is_empty() {
            self.bombs.remove(&name.bomb);
        }
        self.module_count -= 1;
        if let Some(due) = module.timer {
            self.timers.remove(&(due, name.clone()));
        }
        self.news.removed.push(name.clone());
    }

    /// Applies an event to a module's run, and keeps the frame rate that it shows.
    pub fn report(&mut self, name: &ModuleName, event: Event, now: u64) -> Result<(), Ignored> {
        self.judge(name);
        let rate = self.bomb(&name.bomb).map_or(FrameRate::Unknown, |bomb| self.rate_of(bomb));
        let Some((_, module)) = self.get_mut(name) else { return Ok(()) };
        let beat = module.progress.apply(event, now, rate, &module.verdict)?;
        module.outcome_is_news = event.ends_run();
        let learned = module
            .progress
            .run()
            .and_then(|run| run.timeline.lesson())
            .filter(|_| event.is_check());

        self.news.beats.extend(beat.map(|round| (name.clone(), round)));
        self.touch(name);
        if let Some(learned) = learned {
            self.edit_bomb(&name.bomb, |bomb| {
                std::mem::replace(&mut bomb.rate, learned) != learned
            });
        }
        self.schedule_timer(name);
        // An event that was reported late can have set a deadline in the past.
        self.advance(now);
        Ok(())
    }

    /// The timeline of the next run on this bomb.
    pub fn plan_for(&self, bomb: &Bomb) -> Timeline {
        let rate = self.rate_of(bomb);
        if self.plan.get().rate != rate {
            self.plan.set(Timeline::new(rate));
        }
        self.plan.get()
    }

    fn rate_of(&self, bomb: &Bomb) -> FrameRate {
        match bomb.rate {
            FrameRate::Unknown => self.settings.rate(),
            known => known,
        }
    }

    pub fn deadline(&self) -> Option<u64> {
        self.timers.first().map(|it| it.0)
    }

    /// Does everything that is due by `now`, in order of time.
    pub fn advance(&mut self, now: u64) {
        while let Some((_, name)) = self.timers.first().filter(|it| it.0 <= now).cloned() {
            let Some((_, module)) = self.get_mut(&name) else { return };
            match module.progress.expire() {
                Some(round) => self.news.beats.push((name.clone(), round)),
                None => self.touch(&name),
            }
            self.schedule_timer(&name);
        }
    }

    fn schedule_timer(&mut self, name: &ModuleName) {
        let Some((_, module)) = self.get_mut(name) else { return };
        let due = module.progress.deadline();
        if let Some(old) = std::mem::replace(&mut module.timer, due) {
            self.timers.remove(&(old, name.clone()));
        }
        self.timers.extend(due.map(|due| (due, name.clone())));
    }

    fn touch(&mut self, name: &ModuleName) {
        self.edit_module(name, |_| true);
    }

    /// Solves the module anew. It follows a whole batch of edits, so that no half-applied update
    /// is ever taken for an answer.
    pub fn judge(&mut self, name: &ModuleName) {
        let Some((edgework, module)) = find(&mut self.bombs, name).filter(|it| it.1.is_unjudged)
        else {
            return;
        };
        module.is_unjudged = false;
        let verdict = Verdict::new(edgework, module.board, self.settings.rules)
            .checked_against(&module.logged);
        let (serial, board) =
            std::mem::replace(&mut module.judged, (edgework.serial, module.board));
        let is_another = serial.is_some_and(|_| serial != edgework.serial)
            || Move::ALL.into_iter().any(|gesture| {
                let was = board.button(gesture).position;
                was.is_some() && was != module.board.button(gesture).position
            });
        let mut pairs = module.verdict.moves.into_iter().zip(verdict.moves);
        module.progress.revise(is_another, pairs.any(|(old, new)| old.is_some() && old != new));
        module.verdict = verdict;
        if is_another {
            self.schedule_timer(name);
        }
    }
}

/// Unlike a method, this leaves the rest of the store free to borrow.
fn find<'a>(
    bombs: &'a mut BTreeMap<Id, Bomb>,
    name: &ModuleName,
) -> Option<(&'a Edgework, &'a mut Module)> {
    let bomb = bombs.get_mut(&name.bomb)?;
    Some((&bomb.edgework, bomb.modules.get_mut(&name.module)?))
}
