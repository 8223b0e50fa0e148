//! The modules, indexed so that a step costs the same with any number of them.
//!
//! Every edit goes through `edit`, which keeps the indexes and notes the module as touched.
//! Whether anything changed is for the publisher to find out.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use indexmap::IndexSet;

use super::active::{Claim, LINGER};
use super::kept::Origins;
use super::observed::Observed;
use crate::engine::run::event::Reporter;
use crate::engine::run::progress::Progress;
use crate::fanfare::Timestamp;
use crate::rules::Board;
use crate::wire::{Id, ModuleName};

#[derive(Default)]
pub struct Module {
    /// Rises from one module to the next.
    pub number: u64,
    /// What clients said of its buttons, once one has sent its state.
    pub said: Option<Board>,
    pub origins: Origins,
    pub observed: Observed,
    pub progress: Progress,
    pub claim: Option<Claim>,
    /// Another bomb has come since its claim, which now counts only while its fanfare plays.
    pub is_left_behind: bool,
}

/// A fanfare comes first, then the greater claim, then the older module.
type Rank = (bool, Claim, Reverse<u64>);

impl Module {
    fn rank(&self) -> Option<Rank> {
        let is_playing = self.progress.is_playing();
        Some((is_playing, self.claim?, Reverse(self.number)))
            .filter(|_| is_playing || !self.is_left_behind)
    }

    pub const fn turn_to(&mut self, claim: Claim) {
        (self.claim, self.is_left_behind) = (Some(claim), false);
    }

    fn claim_ends_at(&self) -> Option<Timestamp> {
        self.claim.and(self.progress.finished_at()).map(|at| at + LINGER)
    }

    fn deadline(&self) -> Option<Timestamp> {
        self.progress.deadline().into_iter().chain(self.claim_ends_at()).min()
    }

    /// Returns the round if the deadline was that of a beat.
    pub fn pass_deadline(&mut self) -> Option<usize> {
        if self.deadline() != self.claim_ends_at() {
            return self.progress.pass_deadline();
        }
        self.claim = None;
        None
    }
}

#[derive(Default)]
pub struct Modules {
    by_name: BTreeMap<ModuleName, Module>,
    by_deadline: BTreeSet<(Timestamp, ModuleName)>,
    by_rank: BTreeMap<Rank, ModuleName>,
    /// Those of `by_rank` that no later bomb has left behind.
    standing: BTreeMap<Rank, ModuleName>,
    by_reporter: BTreeSet<(Reporter, ModuleName)>,
    made: u64,
    pub touched: IndexSet<ModuleName>,
}

impl Modules {
    pub fn get(&self, name: &ModuleName) -> Option<&Module> {
        self.by_name.get(name)
    }

    pub fn count(&self) -> usize {
        self.by_name.len()
    }

    pub fn on_bomb<'a>(
        &'a self,
        bomb: &'a Id,
    ) -> impl Iterator<Item = (&'a ModuleName, &'a Module)> {
        self.by_name
            .range(ModuleName { bomb: bomb.clone(), module: Id::least() }..)
            .take_while(move |(name, _)| name.bomb == *bomb)
    }

    pub fn names_on(&self, bomb: &Id) -> Vec<ModuleName> {
        self.on_bomb(bomb).map(|(name, _)| name.clone()).collect()
    }

    pub fn next_due(&self) -> Option<&(Timestamp, ModuleName)> {
        self.by_deadline.first()
    }

    pub fn active(&self) -> Option<&ModuleName> {
        self.by_rank.values().next_back()
    }

    /// Those with a claim that is not left behind, from the greatest down.
    pub fn standing(&self) -> impl Iterator<Item = &ModuleName> {
        self.standing.values().rev()
    }

    pub fn reported_by(&self, reporter: Reporter) -> Vec<ModuleName> {
        let least = ModuleName { bomb: Id::least(), module: Id::least() };
        let from_here = self.by_reporter.range((reporter, least)..);
        from_here.take_while(|it| it.0 == reporter).map(|it| it.1.clone()).collect()
    }

    pub fn insert(&mut self, name: &ModuleName) {
        self.made += 1;
        self.by_name.insert(name.clone(), Module { number: self.made, ..Module::default() });
        self.touched.insert(name.clone());
    }

    /// Returns whether it was there.
    pub fn remove(&mut self, name: &ModuleName) -> bool {
        self.edit(name, std::mem::take);
        self.by_name.remove(name).is_some()
    }

    pub fn edit<T>(&mut self, name: &ModuleName, edit: impl FnOnce(&mut Module) -> T) -> Option<T> {
        let module = self.by_name.get_mut(name)?;
        module.deadline().map(|due| self.by_deadline.remove(&(due, name.clone())));
        module.rank().map(|rank| (self.by_rank.remove(&rank), self.standing.remove(&rank)));
        module.progress.reporters().for_each(|it| _ = self.by_reporter.remove(&(it, name.clone())));
        let result = edit(module);
        self.by_deadline.extend(module.deadline().map(|due| (due, name.clone())));
        self.by_rank.extend(module.rank().map(|rank| (rank, name.clone())));
        let standing = module.rank().filter(|_| !module.is_left_behind);
        self.standing.extend(standing.map(|rank| (rank, name.clone())));
        self.by_reporter.extend(module.progress.reporters().map(|it| (it, name.clone())));
        self.touched.insert(name.clone());
        Some(result)
    }
}
