//! The widgets on the sides of a bomb.

use super::plate::Plate;
use super::serial::Serial;

/// What is known of a bomb's widgets. `None` means unknown, and an empty list means that the bomb
/// has no such widget.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Edgework {
    pub serial: Option<Serial>,
    /// The number of batteries in each holder.
    pub battery_holders: Option<Vec<u8>>,
    pub indicators: Option<Vec<Indicator>>,
    pub port_plates: Option<Vec<Plate>>,
}

impl Edgework {
    /// The most holders, indicators or plates of one bomb, and ports of one plate.
    pub const MAX_WIDGETS: usize = 100;
    /// The most batteries in one holder.
    pub const MAX_CELLS: u8 = 9;
    /// The longest indicator label or port name.
    pub const MAX_LABEL_CHARS: usize = 32;
}

/// A change to the edgework. `None` leaves a part as it is; `Some(None)` makes it unknown.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct EdgeworkUpdate {
    pub serial: Option<Option<Serial>>,
    pub battery_holders: Option<Option<Vec<u8>>>,
    pub indicators: Option<Option<Vec<Indicator>>>,
    pub port_plates: Option<Option<Vec<Plate>>>,
}

impl EdgeworkUpdate {
    pub const FORGET_ALL: Self = Self {
        serial: Some(None),
        battery_holders: Some(None),
        indicators: Some(None),
        port_plates: Some(None),
    };

    pub fn apply(self, edgework: &mut Edgework) {
        if let Some(serial) = self.serial {
            edgework.serial = serial;
        }
        if let Some(holders) = self.battery_holders {
            edgework.battery_holders = holders;
        }
        if let Some(indicators) = self.indicators {
            edgework.indicators = indicators;
        }
        if let Some(plates) = self.port_plates {
            edgework.port_plates = plates;
        }
        // Sorted, so that the same holders compare equal in whatever order they were given.
        if let Some(holders) = &mut edgework.battery_holders {
            holders.sort_unstable();
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Indicator {
    pub label: String,
    pub lit: bool,
}

impl Indicator {
    /// The game's own labels.
    pub const LABELS: [&str; 12] =
        ["SND", "CLR", "CAR", "IND", "FRQ", "SIG", "NSA", "MSA", "TRN", "BOB", "FRK", "NLL"];
    /// Stands for a label that was not given.
    pub const NO_LABEL: &str = "???";

    pub fn new(label: &str, lit: bool) -> Self {
        Self { label: label.trim().to_ascii_uppercase(), lit }
    }
}
