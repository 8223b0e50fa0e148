//! What was entered beside one serial, and still stands beside another. A new serial is a corrected
//! typo, or else the next bomb on top of the last one's parts, and only a person can tell which.

use std::collections::BTreeMap;

use super::verdict::Verdict;
use crate::rules::{Move, Serial};
use crate::wire::{Kept, Part};

/// Each part with the serial that it was entered for.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Origins(BTreeMap<Part, Serial>);

impl Origins {
    /// Notes that a serial is no longer the bomb's.
    pub fn leave(&mut self, serial: Serial, parts: impl IntoIterator<Item = Part>) {
        parts.into_iter().for_each(|part| _ = self.0.entry(part).or_insert(serial));
    }

    /// Notes that these parts were said again, and so go with whatever serial there is.
    pub fn renew(&mut self, parts: &[Part]) {
        self.0.retain(|part, _| !parts.contains(part));
    }

    pub fn kept<'a>(&'a self, verdict: &'a Verdict) -> impl Iterator<Item = Kept> + 'a {
        let is_kept = |&(&part, &origin): &(&Part, &Serial)| {
            verdict.edgework.serial.is_some_and(|it| it != origin) && is_known(part, verdict)
        };
        self.0
            .iter()
            .filter(is_kept)
            .map(|(&part, serial)| Kept { part, serial: serial.to_string() })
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

fn is_known(part: Part, Verdict { edgework, board, .. }: &Verdict) -> bool {
    match part {
        Part::BatteryHolders => edgework.battery_holders.is_some(),
        Part::Indicators => edgework.indicators.is_some(),
        Part::PortPlates => edgework.port_plates.is_some(),
        _ => Move::ALL.into_iter().any(|gesture| {
            let (button, [position, color]) = (board.given()[gesture], parts_of(gesture));
            part == position && button.position.is_some() || part == color && button.color.is_some()
        }),
    }
}
