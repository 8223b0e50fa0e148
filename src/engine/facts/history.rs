//! The bombs that have left the tree, and the tally of the whole launch.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use super::bomb::Bomb;
use crate::wire::{PastBomb, Tally};

/// More bombs than a `history` lists, and more than one step can add.
const MAX_BOMBS: usize = 2048;

#[derive(Default)]
pub struct History {
    /// By their numbers.
    past: BTreeMap<u64, PastBomb>,
    /// How many bombs there have been.
    pub count: u64,
    pub tally: Tally,
}

impl History {
    pub fn add(&mut self, bomb: &Bomb) {
        if self.past.len() == MAX_BOMBS {
            self.past.pop_first();
        }
        self.past.insert(bomb.number, bomb.summary());
    }

    /// The entries with these numbers, whether their bombs are past or `held`.
    pub fn list(&self, numbers: RangeInclusive<u64>, held: &BTreeMap<u64, Bomb>) -> Vec<PastBomb> {
        let entry = |number| match held.get(&number) {
            Some(bomb) => Some(bomb.summary()),
            None => self.past.get(&number).cloned(),
        };
        numbers.filter_map(entry).collect()
    }
}
