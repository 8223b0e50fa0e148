//! One record for each life of a bomb, and the tally of them all.

use std::collections::{BTreeMap, VecDeque};

use super::life::Life;
use crate::fanfare::{LOCKOUT, Timestamp};
use crate::wire::{Id, ModuleName, ModuleOutcome, PastBomb, RunResult, Tally};

/// More bombs than the daemon holds at once, and more than one step can add.
const MAX_BOMBS: usize = 2048;
/// For each bomb. The oldest make room.
const MAX_OUTCOMES: usize = 32;

#[derive(Default)]
pub struct History {
    /// In the order of their numbers.
    bombs: VecDeque<PastBomb>,
    latest: BTreeMap<Id, Latest>,
    last_number: u64,
    tally: Tally,
}

/// The latest life under one name.
struct Latest {
    number: u64,
    first_module: Id,
    /// The life before it began with the same module, so this may be that life sent again. A seed
    /// that is really played again has new module numbers.
    begins_like_last: bool,
}

impl History {
    pub const fn bombs(&self) -> &VecDeque<PastBomb> {
        &self.bombs
    }

    pub fn latest(&self, name: &Id) -> Option<&PastBomb> {
        self.get(self.latest.get(name)?.number)
    }

    pub const fn tally(&self) -> Tally {
        self.tally
    }

    fn index_of(&self, number: u64) -> Option<usize> {
        self.bombs.binary_search_by_key(&number, |bomb| bomb.number).ok()
    }

    fn get(&self, number: u64) -> Option<&PastBomb> {
        self.bombs.get(self.index_of(number)?)
    }

    pub(super) fn get_mut(&mut self, number: u64) -> Option<&mut PastBomb> {
        let index = self.index_of(number)?;
        self.bombs.get_mut(index)
    }

    /// The record that a module may continue after a `clear`: the latest under its bomb's name, if
    /// that is not over and began with this module. A bridge that reconnects clears and resends.
    pub(super) fn cleared_life(&self, name: &ModuleName) -> Option<&PastBomb> {
        let latest = self.latest.get(&name.bomb)?;
        let bomb = self.get(latest.number)?;
        let goes_on = !bomb.over && bomb.bomb == name.bomb && latest.first_module == name.module;
        if goes_on { Some(bomb) } else { None }
    }

    /// Adds the record of a new life whose first module is `name`, and returns its number.
    pub(super) fn begin(&mut self, name: &ModuleName, began_at: Timestamp) -> u64 {
        if self.bombs.len() == MAX_BOMBS {
            self.bombs.pop_front();
        }
        if self.latest.len() == 2 * MAX_BOMBS {
            let oldest = self.bombs.front().map_or(0, |bomb| bomb.number);
            self.latest.retain(|_, latest| latest.number >= oldest);
        }
        self.last_number += 1;
        let number = self.last_number;
        self.bombs.push_back(PastBomb {
            number,
            bomb: name.bomb.clone(),
            serial: None,
            began_at,
            over: false,
            outcomes: Vec::new(),
            observed: None,
        });
        let first_module = name.module.clone();
        let last = self.latest.get(&name.bomb);
        let begins_like_last = last.is_some_and(|last| last.first_module == first_module);
        self.latest.insert(name.bomb.clone(), Latest { number, first_module, begins_like_last });
        number
    }

    /// Marks a life as over, or merges it into the earlier life that it only repeats. Returns the
    /// number that it has from now on.
    pub(super) fn end(&mut self, number: u64, may_be_resent: bool) -> u64 {
        if may_be_resent && let Some(earlier) = self.resent_life(number).map(|bomb| bomb.number) {
            self.merge(number, earlier);
            return earlier;
        }
        if let Some(bomb) = self.get_mut(number) {
            bomb.over = true;
        }
        number
    }

    /// The last life under the same name, if it is over and this one looks like it sent again.
    fn resent_life(&self, number: u64) -> Option<&PastBomb> {
        let index = self.index_of(number)?;
        let bomb = &self.bombs[index];
        if !self.latest.get(&bomb.bomb)?.begins_like_last {
            return None;
        }
        let earlier = self.bombs.range(..index).rfind(|other| other.bomb == bomb.bomb)?;
        let may_be_same = bomb.serial.is_none() || bomb.serial == earlier.serial;
        if earlier.over && may_be_same { Some(earlier) } else { None }
    }

    /// Folds the record `number` into the record `into`, when the two turn out to be of one life.
    pub(super) fn merge(&mut self, number: u64, into: u64) {
        let Some(bomb) = self.index_of(number).and_then(|index| self.bombs.remove(index)) else {
            return;
        };
        if let Some(latest) = self.latest.get_mut(&bomb.bomb) {
            latest.number = into;
        }
        let Some(kept) = self.get_mut(into) else { return };
        kept.observed = kept.observed.take().or(bomb.observed);
        for outcome in bomb.outcomes {
            push_outcome(kept, outcome);
        }
    }

    /// Whether a life has this outcome already, as when a bridge reconnects and sends it again.
    pub(super) fn has_outcome(&self, life: &Life, new: &ModuleOutcome, now: Timestamp) -> bool {
        let has_it = |bomb: &PastBomb| bomb.outcomes.iter().any(|old| is_duplicate(new, old, now));
        if self.get(life.number).is_some_and(has_it) {
            return true;
        }
        life.may_be_resent(now) && self.resent_life(life.number).is_some_and(has_it)
    }

    /// Counts a solve or a strike.
    pub(super) fn count(&mut self, number: u64, outcome: ModuleOutcome) {
        match outcome.outcome.result {
            RunResult::Solved => self.tally.solves += 1,
            _ => self.tally.strikes += 1,
        }
        if let Some(bomb) = self.get_mut(number) {
            push_outcome(bomb, outcome);
        }
    }
}

fn is_duplicate(new: &ModuleOutcome, old: &ModuleOutcome, now: Timestamp) -> bool {
    if new.module != old.module || new.outcome.result != old.outcome.result {
        return false;
    }
    if new.outcome.result != RunResult::Struck {
        return true;
    }
    // A strike that is sent again is dated in the past, and a new one comes after the lockout.
    new.outcome.at < now && new.outcome.at - old.outcome.at < LOCKOUT
}

fn push_outcome(bomb: &mut PastBomb, outcome: ModuleOutcome) {
    if bomb.outcomes.len() == MAX_OUTCOMES {
        bomb.outcomes.remove(0);
    }
    bomb.outcomes.push(outcome);
}
