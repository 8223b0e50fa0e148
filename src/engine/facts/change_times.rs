//! When clients last changed each field. It lets the latest correction win over an older copy that
//! arrives after it.

use std::collections::BTreeMap;

use crate::fanfare::Timestamp;
use crate::rules::Move;
use crate::wire::Field;

/// A bomb has the times of its edgework, and a module those of its buttons and sightings.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct ChangeTimes([Option<Timestamp>; Field::ALL.len()]);

impl ChangeTimes {
    pub const fn get(&self, field: Field) -> Option<Timestamp> {
        self.0[field as usize]
    }

    pub const fn set(&mut self, field: Field, at: Timestamp) {
        self.0[field as usize] = Some(at);
    }

    /// These times, and `other`'s for the fields that have none here.
    pub fn or(self, other: Self) -> Self {
        Self(std::array::from_fn(|index| self.0[index].or(other.0[index])))
    }

    /// The times that belong to the bomb, and those that belong to the module.
    pub fn split(mut self) -> (Self, Self) {
        let mut of_bomb = Self::default();
        for field in [Field::Serial, Field::BatteryHolders, Field::Indicators, Field::PortPlates] {
            of_bomb.0[field as usize] = self.0[field as usize].take();
        }
        (of_bomb, self)
    }

    pub fn to_map(self) -> BTreeMap<Field, Timestamp> {
        Field::ALL.iter().filter_map(|&field| Some((field, self.get(field)?))).collect()
    }
}

/// A button's position and its colour.
pub const fn fields_of(gesture: Move) -> [Field; 2] {
    match gesture {
        Move::Rock => [Field::RockPosition, Field::RockColor],
        Move::Paper => [Field::PaperPosition, Field::PaperColor],
        Move::Scissors => [Field::ScissorsPosition, Field::ScissorsColor],
    }
}
