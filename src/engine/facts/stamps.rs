//! When each field that a client gave was changed, and which serial it was given for.
//!
//! The time lets the latest correction win over an older copy that arrives after it. A new serial
//! either corrects a typo or begins the next bomb, typed over the last. Only a person can tell
//! which, so the old fields stay, and the schedule lists them as `kept`.

use std::collections::BTreeMap;

use crate::fanfare::Timestamp;
use crate::rules::{Move, Serial};
use crate::wire::Field;

/// The fields of a bomb, besides its serial. The others belong to a module.
pub const WIDGETS: [Field; 3] = [Field::BatteryHolders, Field::Indicators, Field::PortPlates];

/// A button's position and its colour.
pub const fn fields_of(gesture: Move) -> [Field; 2] {
    match gesture {
        Move::Rock => [Field::RockPosition, Field::RockColor],
        Move::Paper => [Field::PaperPosition, Field::PaperColor],
        Move::Scissors => [Field::ScissorsPosition, Field::ScissorsColor],
    }
}

pub fn is_of_bomb(field: Field) -> bool {
    field == Field::Serial || WIDGETS.contains(&field)
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Stamp {
    pub changed_at: Option<Timestamp>,
    /// The serial that it was given for, if the serial has changed since.
    pub given_for: Option<Serial>,
}

#[derive(Clone, Default, PartialEq, Eq)]
pub struct Stamps(BTreeMap<Field, Stamp>);

impl Stamps {
    pub fn get(&self, field: Field) -> Stamp {
        self.0.get(&field).copied().unwrap_or_default()
    }

    /// Records that a field was sent, and so belongs to the present serial. `changed_at` is `None`
    /// if it only repeats the stored value.
    pub fn renew(&mut self, field: Field, changed_at: Option<Timestamp>) {
        let stamp = self.0.entry(field).or_default();
        *stamp = Stamp { changed_at: changed_at.or(stamp.changed_at), given_for: None };
    }

    /// Records that the bomb is losing the serial that these fields were given for.
    pub fn lose_serial(&mut self, serial: Serial, fields: impl IntoIterator<Item = Field>) {
        for field in fields {
            self.0.entry(field).or_default().given_for.get_or_insert(serial);
        }
    }
}
