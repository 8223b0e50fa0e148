//! The modules of the log's current mission, for the tools that compare the log with others.

use crate::engine::facts::tree::{Facts, Slot};
use crate::engine::facts::whole::Whole;
use crate::rules::{Board, Edgework, Move, ROUNDS};
use crate::wire::ModuleName;

/// Our answer to a module of the log, beside the module's own.
pub struct Comparison {
    pub number: u32,
    pub name: ModuleName,
    pub ours: [Option<Move>; ROUNDS],
    pub logged: Option<[Move; ROUNDS]>,
    pub disagrees: bool,
}

/// A module of the log as each source describes it. What clients did not say is unknown.
pub struct Descriptions<'a> {
    pub name: ModuleName,
    pub said: (&'a Edgework, Board),
    pub logged: (&'a Edgework, Board),
}

fn slots_of_mission(facts: &Facts) -> impl Iterator<Item = Slot> {
    facts.slots_where(|_, module| module.is_in_mission(&facts.log)).into_iter()
}

pub fn comparisons(facts: &Facts) -> Vec<Comparison> {
    let compare = |slot| {
        let verdict = Whole::at(facts, slot).verdict();
        let name = facts.name(slot);
        Some(Comparison {
            number: name.module.as_str().parse().ok()?,
            name,
            ours: verdict.solution.moves,
            logged: facts.module(slot).logged.answer,
            disagrees: verdict.mismatch.is_some(),
        })
    };
    slots_of_mission(facts).filter_map(compare).collect()
}

pub fn descriptions(facts: &Facts) -> Vec<Descriptions<'_>> {
    let describe = |slot| {
        let Whole { bomb, module, .. } = Whole::at(facts, slot);
        Descriptions {
            name: facts.name(slot),
            said: (&bomb.said.edgework, module.said.unwrap_or_default()),
            logged: (&bomb.logged, module.logged.board()),
        }
    };
    slots_of_mission(facts).filter(|&slot| facts.module(slot).is_listed).map(describe).collect()
}
