//! The modules, indexed so that a step costs the same with any number of them.
//!
//! Every edit goes through `edit`, which keeps the indexes and notes the module as touched.
//! Whether anything changed is for the publisher to find out.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use indexmap::IndexSet;

use super::active::Claim;
use super::change_times::ChangeTimes;
use super::kept::Origins;
use super::life::Identity;
use super::observed::Observed;
use crate::engine::run::progress::Progress;
use crate::engine::run::times::{LINGER, RETRY_WINDOW, earliest};
use crate::fanfare::Timestamp;
use crate::rules::Board;
use crate::wire::{ClientId, Id, ModuleName};

#[derive(Default)]
pub struct Module {
    /// Its place in the order in which modules were added.
    pub number: u64,
    /// What clients said of its buttons, once one has sent its state.
    pub said: Option<Board>,
    /// When a client last gave its serial and all its positions at once.
    pub described_at: Option<Timestamp>,
    pub identity: Identity,
    /// How many its bomb has, for the limit on them all.
    pub widgets_and_ports: usize,
    pub origins: Origins,
    pub change_times: ChangeTimes,
    pub observed: Observed,
    pub progress: Progress,
    /// Its claim to be the active module. With none, it cannot be active.
    pub claim: Option<Claim>,
    /// The time of the event by which the player last turned to it.
    pub turned_at: Timestamp,
    /// Another bomb has come since its claim, which now counts only while its fanfare plays.
    pub is_left_behind: bool,
    /// It is a typed copy of a module that the game has solved.
    pub is_original_solved: bool,
    /// It is a typed copy, and the game's own bomb has no module with these moves and buttons.
    pub contradicts_original: bool,
    /// Mirrors `Life::ended_at`, because a module's deadline must follow from the module alone.
    pub over_at: Option<Timestamp>,
    /// Mirrors `Signs::is_dormant`, because its rank must too.
    pub is_bomb_dormant: bool,
}

/// Why a module that may still be there is not in play.
#[derive(Clone, Copy)]
pub enum Dormancy {
    NoSignOfLife,
    UnreportedRun,
    OriginalSolved,
    OriginalDiffers,
}

/// The module with the greatest rank is active. The fields are compared in their order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    /// Set while it has a fanfare that can still be won.
    fanfare: Option<FanfareRank>,
    claim: Claim,
    /// The older module wins a tie.
    age: Reverse<u64>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct FanfareRank {
    has_reporter: bool,
    latest_event_at: Timestamp,
}

impl Module {
    /// When it was solved or its bomb ended, whichever came first.
    pub fn finished_at(&self) -> Option<Timestamp> {
        earliest(self.progress.solved_at(), self.over_at)
    }

    pub fn dormancy(&self) -> Option<Dormancy> {
        if self.finished_at().is_some() {
            None
        } else if self.is_original_solved {
            Some(Dormancy::OriginalSolved)
        } else if self.contradicts_original {
            Some(Dormancy::OriginalDiffers)
        } else if self.is_bomb_dormant {
            Some(Dormancy::NoSignOfLife)
        } else if self.progress.unreported_at.is_some() && self.claim.is_none() {
            Some(Dormancy::UnreportedRun)
        } else {
            None
        }
    }

    /// The player turns to this module, which shows that it is still to be played.
    pub const fn turn_to(&mut self, claim: Claim) {
        self.claim = Some(claim);
        self.is_left_behind = false;
        self.is_original_solved = false;
        self.progress.unreported_at = None;
    }

    fn rank(&self) -> Option<Rank> {
        let fanfare = self.progress.winnable_run().map(|run| FanfareRank {
            has_reporter: run.is_reported(),
            latest_event_at: self.turned_at,
        });
        let is_left_behind = self.is_left_behind && fanfare.is_none();
        if self.is_bomb_dormant || self.contradicts_original || is_left_behind {
            return None;
        }
        Some(Rank { fanfare, claim: self.claim?, age: Reverse(self.number) })
    }

    /// When it stops being active, if it is finished or its run ended as unreported.
    fn claim_ends_at(&self) -> Option<Timestamp> {
        self.claim?;
        match self.finished_at() {
            Some(finished_at) => Some(finished_at + LINGER),
            None => self.progress.unreported_at.map(|at| at + RETRY_WINDOW),
        }
    }

    fn deadline(&self) -> Option<Timestamp> {
        earliest(self.progress.deadline(), self.claim_ends_at())
    }

    /// Does what is due at the deadline. If that is a beat, it returns the beat's round.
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
    not_left_behind: BTreeMap<Rank, ModuleName>,
    by_client: BTreeSet<(ClientId, ModuleName)>,
    /// The number of the module that was added last.
    last_number: u64,
    /// The sum over all modules.
    widgets_and_ports: usize,
    /// Those that may have changed since they were last published, in the order of their first
    /// edit.
    pub touched: IndexSet<ModuleName>,
}

impl Modules {
    pub fn get(&self, name: &ModuleName) -> Option<&Module> {
        self.by_name.get(name)
    }

    pub fn count(&self) -> usize {
        self.by_name.len()
    }

    pub const fn widgets_and_ports(&self) -> usize {
        self.widgets_and_ports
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

    /// Those with a claim that is not left behind, from the greatest rank down.
    pub fn not_left_behind(&self) -> impl Iterator<Item = &ModuleName> {
        self.not_left_behind.values().rev()
    }

    /// The modules that a client leads, or whose runs it reports.
    pub fn reported_by(&self, client: ClientId) -> Vec<ModuleName> {
        let least = ModuleName { bomb: Id::least(), module: Id::least() };
        self.by_client
            .range((client, least)..)
            .take_while(|(reporter, _)| *reporter == client)
            .map(|(_, name)| name.clone())
            .collect()
    }

    pub fn insert(&mut self, name: &ModuleName) {
        self.last_number += 1;
        self.by_name.insert(name.clone(), Module { number: self.last_number, ..Module::default() });
        self.touched.insert(name.clone());
    }

    /// Forgets all about a module but its place among the others.
    pub fn reset(&mut self, name: &ModuleName) {
        self.edit(name, |module| *module = Module { number: module.number, ..Module::default() });
    }

    /// Returns whether it was there.
    pub fn remove(&mut self, name: &ModuleName) -> bool {
        // A blank module is in none of the indexes.
        self.reset(name);
        self.by_name.remove(name).is_some()
    }

    pub fn edit_all_on(&mut self, bomb: &Id, mut edit: impl FnMut(&mut Module)) {
        for name in self.names_on(bomb) {
            self.edit(&name, &mut edit);
        }
    }

    pub fn edit<T>(&mut self, name: &ModuleName, edit: impl FnOnce(&mut Module) -> T) -> Option<T> {
        let module = self.by_name.get_mut(name)?;
        if let Some(due) = module.deadline() {
            self.by_deadline.remove(&(due, name.clone()));
        }
        if let Some(rank) = module.rank() {
            self.by_rank.remove(&rank);
            self.not_left_behind.remove(&rank);
        }
        for client in module.progress.clients() {
            self.by_client.remove(&(client, name.clone()));
        }
        self.widgets_and_ports -= module.widgets_and_ports;

        let result = edit(module);

        self.widgets_and_ports += module.widgets_and_ports;
        if let Some(due) = module.deadline() {
            self.by_deadline.insert((due, name.clone()));
        }
        if let Some(rank) = module.rank() {
            self.by_rank.insert(rank, name.clone());
            if !module.is_left_behind {
                self.not_left_behind.insert(rank, name.clone());
            }
        }
        for client in module.progress.clients() {
            self.by_client.insert((client, name.clone()));
        }
        self.touched.insert(name.clone());
        Some(result)
    }
}
