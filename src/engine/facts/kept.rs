//! Widgets and buttons that were entered for one serial, and are kept now that the bomb has
//! another.
//!
//! A new serial either corrects a typo or begins the next bomb, typed over the last. Only a person
//! can tell which, so the old parts stay, and the schedule lists them as `kept`.

use std::collections::BTreeMap;

use super::verdict::Verdict;
use crate::rules::{Move, Serial};
use crate::wire::{Kept, Part};

/// The parts that have not been sent since the serial changed, each with the serial it was entered
/// for.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Origins(BTreeMap<Part, Serial>);

impl Origins {
    /// Records that `parts` were entered for `serial`. A part that has an older origin keeps it.
    pub fn mark_entered_for(&mut self, serial: Serial, parts: impl IntoIterator<Item = Part>) {
        for part in parts {
            self.0.entry(part).or_insert(serial);
        }
    }

    /// Records that these parts were sent again, and so belong to the present serial.
    pub fn renew(&mut self, parts: &[Part]) {
        self.0.retain(|part, _| !parts.contains(part));
    }

    /// The parts that have a value, and were entered for another serial than the verdict's.
    pub fn kept(&self, verdict: &Verdict) -> Vec<Kept> {
        let mut kept = Vec::new();
        let Some(serial) = verdict.edgework.serial else { return kept };
        for (&part, &origin) in &self.0 {
            if origin != serial && is_known(part, verdict) {
                kept.push(Kept { part, serial: origin.to_string() });
            }
        }
        kept
    }
}

pub const WIDGETS: [Part; 3] = [Part::BatteryHolders, Part::Indicators, Part::PortPlates];

/// A button's position and its colour.
pub const fn parts_of(gesture: Move) -> [Part; 2] {
    match gesture {
        Move::Rock => [Part::RockPosition, Part::RockColor],
        Move::Paper => [Part::PaperPosition, Part::PaperColor],
        Move::Scissors => [Part::ScissorsPosition, Part::ScissorsColor],
    }
}

fn is_known(part: Part, verdict: &Verdict) -> bool {
    let button = |gesture: Move| verdict.board.given()[gesture];
    match part {
        Part::BatteryHolders => verdict.edgework.battery_holders.is_some(),
        Part::Indicators => verdict.edgework.indicators.is_some(),
        Part::PortPlates => verdict.edgework.port_plates.is_some(),
        Part::RockPosition => button(Move::Rock).position.is_some(),
        Part::RockColor => button(Move::Rock).color.is_some(),
        Part::PaperPosition => button(Move::Paper).position.is_some(),
        Part::PaperColor => button(Move::Paper).color.is_some(),
        Part::ScissorsPosition => button(Move::Scissors).position.is_some(),
        Part::ScissorsColor => button(Move::Scissors).color.is_some(),
    }
}
