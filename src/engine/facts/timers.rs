//! When time alone changes what clients see. No timer is stored: the tree is scanned for the next.

use super::bomb::Bomb;
use super::module::Module;
use super::tree::Facts;
use crate::engine::run::times::first_after;
use crate::fanfare::Timestamp;

pub fn next_change(facts: &Facts) -> Option<Timestamp> {
    let of_bomb = |bomb: &Bomb| {
        let dormant_from = bomb.dormant_from(&facts.log);
        bomb.modules.values().filter_map(|it| next_change_of(it, dormant_from, facts.now)).min()
    };
    facts.bombs.values().filter_map(of_bomb).min()
}

/// Touches the modules that change between the last step and `at`.
pub fn touch_due(facts: &mut Facts, at: Timestamp) {
    let is_due = |bomb: &Bomb, module: &Module| {
        let next = next_change_of(module, bomb.dormant_from(&facts.log), facts.now);
        next.is_some_and(|due| due <= at)
    };
    for slot in facts.slots_where(is_due) {
        facts.edit_module(slot);
    }
}

fn next_change_of(
    module: &Module,
    dormant_from: Option<Timestamp>,
    now: Timestamp,
) -> Option<Timestamp> {
    if !module.is_listed {
        return None;
    }
    let dormant_from = dormant_from.filter(|_| module.finished_at().is_none());
    first_after(now, [module.progress.next_change(now), module.active_until(now), dormant_from])
}
