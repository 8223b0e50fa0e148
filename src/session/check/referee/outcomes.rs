//! Runs that a check has decided, and whose strike or solve is still to be reported.
//!
//! A stall can hold an outcome back for any length of time. So one that is overdue counts as missing
//! only once its module is gone or the recording has ended.

use std::collections::BTreeMap;

use super::course::OUTCOME_DUE;
use super::finding::Finding;
use crate::engine::Engine;
use crate::fanfare::Timestamp;
use crate::wire::{ClientId, ModuleName};

#[derive(Default)]
pub struct OwedOutcomes {
    by_module: BTreeMap<ModuleName, Owed>,
}

struct Owed {
    client: ClientId,
    /// For if it never comes.
    finding: Finding,
    /// When the check happened.
    since: Timestamp,
    is_overdue: bool,
}

impl OwedOutcomes {
    pub fn add(
        &mut self,
        module: &ModuleName,
        client: ClientId,
        since: Timestamp,
        finding: Finding,
    ) {
        self.by_module.insert(module.clone(), Owed { client, finding, since, is_overdue: false });
    }

    /// Only the outcome itself, which may be just behind, can still settle this one.
    pub fn add_overdue(&mut self, module: &ModuleName, client: ClientId, finding: Finding) {
        let since = finding.place.at;
        self.by_module.insert(module.clone(), Owed { client, finding, since, is_overdue: true });
    }

    pub fn remove(&mut self, module: &ModuleName) {
        self.by_module.remove(module);
    }

    /// A bridge that has reconnected need not report what it missed.
    pub fn note_mention(&mut self, module: &ModuleName, client: ClientId) {
        if self.by_module.get(module).is_some_and(|owed| owed.client != client) {
            self.remove(module);
        }
    }

    pub fn note_time(&mut self, now: Timestamp) {
        for owed in self.by_module.values_mut() {
            owed.is_overdue |= now - owed.since > OUTCOME_DUE;
        }
    }

    /// A game can crash just after a check.
    pub fn note_disconnection(&mut self, client: ClientId) {
        self.by_module.retain(|_, owed| owed.client != client || owed.is_overdue);
    }

    /// Excuses the runs whose bombs ended in time, and gives the findings on modules that are gone.
    pub fn settle(&mut self, engine: &Engine) -> Vec<Finding> {
        let mut findings = Vec::new();
        for (name, owed) in std::mem::take(&mut self.by_module) {
            match engine.plain_schedule(&name) {
                None if owed.is_overdue => findings.push(owed.finding),
                Some(schedule) if owed.is_overdue || !schedule.over => {
                    self.by_module.insert(name, owed);
                }
                _ => {}
            }
        }
        findings
    }

    pub fn finish(&mut self) -> impl Iterator<Item = Finding> {
        let all = std::mem::take(&mut self.by_module).into_values();
        all.filter(|owed| owed.is_overdue).map(|owed| owed.finding)
    }
}
