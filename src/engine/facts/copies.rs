//! An expert may type in the bomb that the game is reporting, under another name. That copy shares
//! the life of the game's original, and the original goes first as the active module.

use std::collections::BTreeSet;

use super::life::{InLog, Life};
use super::store::Facts;
use super::verdict::Verdict;
use crate::engine::run::times::LONGEST_LAG;
use crate::rules::Serial;
use crate::wire::{Id, ModuleName};

/// Whether `copy` is a typed bomb that is not linked yet, with the serial and the lifetime of
/// `original`.
fn could_be_copy(copy: &Life, original: &Life) -> bool {
    if copy.original.is_some() || copy.mission.is_some() || copy.serial != original.serial {
        return false;
    }
    let Some(ended_at) = copy.ended_at else { return true };
    if original.ended_at.is_none() {
        // A person has ended the copy too soon, unless the game's bomb is the later one.
        return copy.number > original.number;
    }
    // A bridge that reconnects can report a whole life just after a person saw it end.
    (ended_at..ended_at + LONGEST_LAG).contains(&original.began_at)
}

impl Facts {
    /// Links a bomb with this serial to its original, or its copies to it. The game names each bomb
    /// by its serial, so a bomb with any other name can only be a copy.
    pub(super) fn link_copies(&mut self, bomb: &Id, serial: Serial) {
        if bomb.as_str() != serial.as_str() {
            self.link_if_copy(bomb, &Id::of(serial));
            return;
        }
        let candidates: Vec<Id> = self
            .bombs
            .iter()
            .filter(|(name, other)| *name != bomb && other.life.serial == Some(serial))
            .map(|(name, _)| name.clone())
            .collect();
        for candidate in candidates {
            self.link_if_copy(&candidate, bomb);
        }
    }

    fn link_if_copy(&mut self, copy: &Id, original: &Id) {
        let Some(copy_life) = self.life(copy) else { return };
        let Some(original_life) = self.life(original) else { return };
        if !could_be_copy(copy_life, original_life) {
            return;
        }
        if original_life.ended_at.is_some() {
            // A bridge that reconnects reports the end only now, after the copy was typed.
            let is_reported_late =
                original_life.signs.has_bridge() && copy_life.number < original_life.number;
            if !is_reported_late && self.in_log(original) != InLog::Current {
                return;
            }
        } else if !original_life.is_seen_by_game() {
            return;
        } else if original_life.signs.is_dormant {
            self.mark_possible_copy(copy);
            return;
        }

        let number = original_life.number;
        let ended_at = original_life.ended_at;
        self.history.merge(copy_life.number, number);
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

    /// A bomb that is typed while its original is dormant could be the same seed played again, so
    /// the two are linked only when the original wakes.
    fn mark_possible_copy(&mut self, copy: &Id) {
        if let Some(life) = self.life_mut(copy) {
            life.may_be_copy = true;
        }
        self.update_dormancy(copy);
    }

    /// The game's own bomb, if this one is a copy of one that the daemon holds.
    pub(super) fn original_of(&self, bomb: &Id) -> Option<&Id> {
        let life = self.life(bomb)?;
        let original = life.original.as_ref()?;
        if self.life(original)?.number == life.number { Some(original) } else { None }
    }

    /// The copies of a bomb that have not ended.
    pub(super) fn copies_of(&self, original: &Id) -> Vec<Id> {
        // The game names a bomb by its serial, so no other name needs the search.
        if original.as_str().len() != Serial::LENGTH {
            return Vec::new();
        }
        let is_copy =
            |life: &Life| life.original.as_ref() == Some(original) && life.ended_at.is_none();
        self.bombs
            .iter()
            .filter(|(_, bomb)| is_copy(&bomb.life))
            .map(|(name, _)| name.clone())
            .collect()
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

    /// Marks the copies of each touched bomb as touched, because a change to an original may reveal
    /// a typing mistake in them.
    pub(super) fn touch_copies(&mut self) {
        let bombs: BTreeSet<&Id> = self.modules.touched.iter().map(|name| &name.bomb).collect();
        let copies: Vec<Id> = bombs.into_iter().flat_map(|bomb| self.copies_of(bomb)).collect();
        for copy in copies {
            self.modules.touched.extend(self.modules.names_on(&copy));
        }
    }

    /// Takes a copied module out of play while it fits none of the original's modules, which shows
    /// a typing mistake.
    pub(super) fn compare_with_original(&mut self, name: &ModuleName, verdict: &Verdict) {
        let originals = match self.original_of(&name.bomb) {
            Some(original) => self.modules.names_on(original),
            None => Vec::new(),
        };
        let fits_one =
            originals.iter().any(|original| verdict.agrees_with(&self.verdict(original)));
        let contradicts = !originals.is_empty() && !fits_one;
        if self.module(name).is_some_and(|module| module.contradicts_original != contradicts) {
            self.modules.edit(name, |module| module.contradicts_original = contradicts);
        }
    }

    /// A copy knows nothing of the original's runs. So a copied module loses its claim while the
    /// original module is in a run or a lockout, and once that is or may be solved.
    pub(super) fn defer_to_original(&mut self, name: &ModuleName) {
        let Some(original) = self.original_of(&name.bomb) else { return };
        let identity = self.identity(name);
        // Two modules of one bomb can look alike, and then either may be meant.
        let lookalikes: Vec<_> = self
            .modules
            .on_bomb(original)
            .filter(|(other, _)| !identity.is_contradicted_by(self.identity(other)))
            .map(|(_, module)| &module.progress)
            .collect();
        if lookalikes.iter().all(|progress| progress.is_surely_idle()) {
            return;
        }
        let is_solved = lookalikes.iter().all(|progress| progress.solved_at().is_some());
        self.modules.edit(name, |module| {
            if !module.progress.has_leader() {
                module.claim = None;
                module.is_original_solved = is_solved;
            }
        });
    }
}
