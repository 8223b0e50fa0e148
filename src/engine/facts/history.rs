//! One record for each life of a bomb, and the tally of them all.

use std::collections::{BTreeMap, VecDeque};

use super::life::Life;
use crate::fanfare::{LOCKOUT, Timestamp};
use crate::wire::{Id, ModuleName, ModuleOutcome, Outcome, PastBomb, RunResult, Tally};

/// More than the daemon holds, or than one step can bring.
const MAX_BOMBS: usize = 2048;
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
    /// The life before it began with the same module. A replayed seed's modules have new numbers.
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

    fn place_of(&self, number: u64) -> Option<usize> {
        self.bombs.binary_search_by_key(&number, |it| it.number).ok()
    }

    fn get(&self, number: u64) -> Option<&PastBomb> {
        self.bombs.get(self.place_of(number)?)
    }

    pub(super) fn get_mut(&mut self, number: u64) -> Option<&mut PastBomb> {
        let place = self.place_of(number)?;
        self.bombs.get_mut(place)
    }

    /// A clear ends no life: a bridge that reconnects clears its module and sends it again.
    pub(super) fn cleared_life(&self, name: &ModuleName) -> Option<&PastBomb> {
        let latest = self.latest.get(&name.bomb)?;
        let bomb = self.get(latest.number)?;
        let goes_on = !bomb.over && bomb.bomb == name.bomb && latest.first_module == name.module;
        goes_on.then_some(bomb)
    }

    /// Returns the number of the new life.
    pub(super) fn begin(&mut self, name: &ModuleName, began_at: Timestamp) -> u64 {
        if self.bombs.len() == MAX_BOMBS {
            self.bombs.pop_front();
        }
        if self.latest.len() == 2 * MAX_BOMBS {
            let oldest = self.bombs.front().map_or(0, |it| it.number);
            self.latest.retain(|_, it| it.number >= oldest);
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
        let begins_like_last = last.is_some_and(|it| it.first_module == first_module);
        self.latest.insert(name.bomb.clone(), Latest { number, first_module, begins_like_last });
        number
    }

    /// Returns the number that the life has from now on.
    pub(super) fn end(&mut self, number: u64, may_be_retold: bool) -> u64 {
        if may_be_retold && let Some(earlier) = self.retold_life(number).map(|it| it.number) {
            self.merge(number, earlier);
            return earlier;
        }
        if let Some(bomb) = self.get_mut(number) {
            bomb.over = true;
        }
        number
    }

    /// The earlier life that this one would be a retelling of.
    fn retold_life(&self, number: u64) -> Option<&PastBomb> {
        let place = self.place_of(number)?;
        let bomb = &self.bombs[place];
        if !self.latest.get(&bomb.bomb)?.begins_like_last {
            return None;
        }
        let earlier = self.bombs.range(..place).rfind(|it| it.bomb == bomb.bomb)?;
        let may_be_same = bomb.serial.is_none() || bomb.serial == earlier.serial;
        (earlier.over && may_be_same).then_some(earlier)
    }

    /// Two records have turned out to be of one life.
    pub(super) fn merge(&mut self, number: u64, into: u64) {
        let Some(bomb) = self.place_of(number).and_then(|it| self.bombs.remove(it)) else { return };
        if let Some(latest) = self.latest.get_mut(&bomb.bomb) {
            latest.number = into;
        }
        let Some(kept) = self.get_mut(into) else { return };
        kept.observed = kept.observed.take().or(bomb.observed);
        for outcome in bomb.outcomes {
            push_outcome(kept, outcome);
        }
    }

    /// Whether a life has this outcome already, as when a bridge reconnects and tells it again.
    pub(super) fn has_outcome(&self, life: &Life, new: &ModuleOutcome, now: Timestamp) -> bool {
        let is_same = |old: &Outcome| match new.outcome.result {
            // No two strikes of one module are closer together than its lockout.
            RunResult::Struck => new.outcome.at < now && new.outcome.at - old.at < LOCKOUT,
            _ => true,
        };
        let earlier = if life.may_be_retold(now) { self.retold_life(life.number) } else { None };
        let lives = self.get(life.number).into_iter().chain(earlier);
        lives.flat_map(|it| &it.outcomes).any(|old| {
            old.module == new.module
                && old.outcome.result == new.outcome.result
                && is_same(&old.outcome)
        })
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

fn push_outcome(bomb: &mut PastBomb, outcome: ModuleOutcome) {
    if bomb.outcomes.len() == MAX_OUTCOMES {
        bomb.outcomes.remove(0);
    }
    bomb.outcomes.push(outcome);
}
