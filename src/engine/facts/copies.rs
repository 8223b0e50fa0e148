//! An expert may type the bomb that the game is showing too, under a name of their own. That copy
//! shares the life of the original, and gives way to it.

use indexmap::IndexSet;

use super::life::{InLog, Life};
use super::store::Facts;
use super::verdict::Verdict;
use crate::engine::run::times::LONGEST_LAG;
use crate::rules::Serial;
use crate::wire::{Id, ModuleName};

impl Facts {
    /// Ties a bomb with this serial to its original, or its copies to it.
    pub(super) fn find_copies(&mut self, bomb: &Id, serial: Serial) {
        if bomb.as_str() != serial.as_str() {
            return self.tie_copy(bomb, &Id::of(serial));
        }
        let twins =
            self.bombs.iter().filter(|(name, it)| *name != bomb && it.life.serial == Some(serial));
        for twin in Vec::from_iter(twins.map(|(name, _)| name.clone())) {
            self.tie_copy(&twin, bomb);
        }
    }

    fn tie_copy(&mut self, copy: &Id, original: &Id) {
        let (Some(own), Some(theirs)) = (self.life(copy), self.life(original)) else { return };
        let is_of_that_life = match (own.ended_at, theirs.ended_at) {
            (None, _) => true,
            (Some(_), None) => own.number > theirs.number,
            // A bridge that reconnects tells of a life that a person has only just seen end.
            (Some(at), Some(_)) => (at..at + LONGEST_LAG).contains(&theirs.began_at),
        };
        let is_free = own.original.is_none() && own.mission.is_none();
        if !is_free || !is_of_that_life || own.serial != theirs.serial {
            return;
        }
        let is_there = match theirs.ended_at {
            None if !theirs.is_seen_by_game() => false,
            None if theirs.signs.is_dormant => return self.note_silent_original(copy),
            None => true,
            // A bridge that reconnects tells of the end only now, after the copy was typed.
            Some(_) if theirs.signs.has_bridge() && own.number < theirs.number => true,
            Some(_) => self.in_log(original) == InLog::Current,
        };
        if !is_there {
            return;
        }
        let (number, ended_at) = (theirs.number, theirs.ended_at);
        self.history.merge(own.number, number);
        if let Some(life) = self.life_mut(copy) {
            life.number = number;
            life.original = Some(original.clone());
        }
        if let Some(at) = ended_at {
            self.mark_ended(copy, at);
        }
        for module in self.modules.names_on(copy) {
            self.defer_to_original(&module);
        }
    }

    /// It could be the same seed played again, so the two are tied only when the original wakes.
    fn note_silent_original(&mut self, copy: &Id) {
        if let Some(life) = self.life_mut(copy) {
            life.may_be_copy = true;
        }
        self.review_signs(copy);
    }

    /// The game's own bomb, if this one is a copy of one that the daemon holds.
    pub(super) fn original_of(&self, bomb: &Id) -> Option<&Id> {
        let life = self.life(bomb)?;
        let original = life.original.as_ref()?;
        (self.life(original)?.number == life.number).then_some(original)
    }

    /// Those that have not ended.
    pub(super) fn copies_of(&self, original: &Id) -> Vec<Id> {
        // The game names a bomb by its serial, so no other name needs the search.
        if original.as_str().len() != Serial::LENGTH {
            return Vec::new();
        }
        let is_copy = |it: &Life| it.original.as_ref() == Some(original) && it.ended_at.is_none();
        self.bombs.iter().filter(|it| is_copy(&it.1.life)).map(|it| it.0.clone()).collect()
    }

    /// Once the game reports on a bomb, its copies are not active until they are turned to again.
    pub(super) fn prefer_to_copies(&mut self, original: &Id) {
        for copy in self.copies_of(original) {
            for name in self.modules.names_on(&copy) {
                self.modules.edit(&name, |module| {
                    if !module.progress.has_leader() {
                        module.claim = None;
                    }
                });
                self.defer_to_original(&name);
            }
        }
    }

    /// A change to an original may show a slip in its copies, so those count as touched too.
    pub(super) fn touch_copies(&mut self) {
        let bombs =
            IndexSet::<Id>::from_iter(self.modules.touched.iter().map(|it| it.bomb.clone()));
        for copy in bombs.iter().flat_map(|bomb| self.copies_of(bomb)).collect::<Vec<_>>() {
            self.modules.touched.extend(self.modules.names_on(&copy));
        }
    }

    /// Takes a copy out of play while it fits none of the original's modules: it has a slip.
    pub(super) fn compare_with_original(&mut self, name: &ModuleName, verdict: &Verdict) {
        let originals = match self.original_of(&name.bomb) {
            Some(original) => self.modules.names_on(original),
            None => Vec::new(),
        };
        let fits_one = originals.iter().any(|it| verdict.agrees_with(&self.verdict(it)));
        let contradicts = !originals.is_empty() && !fits_one;
        if self.module(name).is_some_and(|it| it.contradicts_original != contradicts) {
            self.modules.edit(name, |it| it.contradicts_original = contradicts);
        }
    }

    /// A copy knows nothing of the original's runs, so it stands back while that one is in a run
    /// or a lockout, and once it is or may be solved.
    pub(super) fn defer_to_original(&mut self, name: &ModuleName) {
        let Some(original) = self.original_of(&name.bomb) else { return };
        let identity = self.identity(name);
        // Two modules of one bomb can look alike, and then either may be meant.
        let modules = self.modules.on_bomb(original);
        let twins = modules.filter(|it| !identity.is_contradicted_by(self.identity(it.0)));
        let twins = Vec::from_iter(twins.map(|(_, twin)| &twin.progress));
        if twins.iter().all(|twin| twin.is_surely_idle()) {
            return;
        }
        let is_solved = twins.iter().all(|twin| twin.solved_at().is_some());
        self.modules.edit(name, |module| {
            if !module.progress.has_leader() {
                module.claim = None;
                module.is_solved_original = is_solved;
            }
        });
    }
}
