//! The bombs that have come and gone. Clients reuse names, so each bomb gets a number too.

use std::collections::{BTreeMap, VecDeque};

use crate::fanfare::Timestamp;
use crate::rules::Serial;
use crate::wire::{Id, ModuleOutcome, OutcomePush, PastBomb, Schedule, WarningCode};

/// More than the daemon holds, or than one step can bring.
const MAX_BOMBS: usize = 2048;
const MAX_OUTCOMES: usize = 32;

#[derive(Default)]
pub struct History {
    bombs: VecDeque<PastBomb>,
    /// The number of the latest bomb of each name.
    latest: BTreeMap<Id, u64>,
}

impl History {
    pub fn bombs(&self) -> &VecDeque<PastBomb> {
        &self.bombs
    }

    pub fn latest(&self, name: &Id) -> Option<&PastBomb> {
        self.bombs.get(self.place_of(name)?)
    }

    fn place_of(&self, name: &Id) -> Option<usize> {
        Some((self.latest.get(name)? - self.bombs.front()?.number) as usize)
    }

    fn latest_mut(&mut self, name: &Id) -> Option<&mut PastBomb> {
        self.place_of(name).and_then(|it| self.bombs.get_mut(it))
    }

    pub fn note_schedule(&mut self, schedule: &Schedule, now: Timestamp) {
        if self.latest(&schedule.bomb).is_none_or(|it| is_another_bomb(it, schedule)) {
            self.begin(&schedule.bomb, now);
        }
        if let Some(bomb) = self.latest_mut(&schedule.bomb) {
            bomb.over |= schedule.over;
            bomb.serial = schedule.answer.serial.clone().or(bomb.serial.take());
            let mut warnings = schedule.answer.warnings.iter();
            if let Some(warning) = warnings.find(|it| it.code == WarningCode::ObservedDiffers) {
                bomb.observed = Some(warning.message.clone());
            }
        }
    }

    pub fn note_outcome(&mut self, push: &OutcomePush) {
        let Some(PastBomb { outcomes, .. }) = self.latest_mut(&push.bomb) else { return };
        outcomes.drain(..outcomes.len().saturating_sub(MAX_OUTCOMES - 1));
        outcomes.push(ModuleOutcome { module: push.module.clone(), outcome: push.outcome.clone() });
    }

    fn begin(&mut self, name: &Id, began_at: Timestamp) {
        let number = self.bombs.back().map_or(1, |it| it.number + 1);
        if self.bombs.len() == MAX_BOMBS
            && let Some(oldest) = self.bombs.pop_front()
            && self.latest.get(&oldest.bomb) == Some(&oldest.number)
        {
            self.latest.remove(&oldest.bomb);
        }
        self.bombs.push_back(PastBomb {
            number,
            bomb: name.clone(),
            serial: None,
            began_at,
            over: false,
            outcomes: Vec::new(),
            observed: None,
        });
        self.latest.insert(name.clone(), number);
    }
}

fn is_another_bomb(known: &PastBomb, schedule: &Schedule) -> bool {
    let parsed = |serial: &Option<String>| serial.as_ref()?.parse::<Serial>().ok();
    let serials = parsed(&known.serial).zip(parsed(&schedule.answer.serial));
    known.over && !schedule.over || serials.is_some_and(|(old, new)| old.is_far_from(new))
}
