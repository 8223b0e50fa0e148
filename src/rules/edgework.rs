use super::serial::Serial;

/// What is known of a bomb's widgets. `None` is unknown; an empty list is none.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Edgework {
    pub serial: Option<Serial>,
    /// Cells per holder.
    pub battery_holders: Option<Vec<u8>>,
    pub indicators: Option<Vec<Indicator>>,
    pub port_plates: Option<Vec<Plate>>,
}

impl Edgework {
    /// The most holders, indicators or plates of one bomb, and ports of one plate.
    pub const MAX_WIDGETS: usize = 100;
    pub const MAX_CELLS: u8 = 9;
    /// The longest indicator label or port name.
    pub const MAX_LABEL_CHARS: usize = 32;

    /// Holders with exactly two cells, and with exactly one.
    pub(super) fn aa_and_d_holders(&self) -> Option<(i32, i32)> {
        Some(count_both(self.battery_holders.as_ref()?, |&it| it == 2, |&it| it == 1))
    }

    pub(super) fn lit_and_unlit(&self) -> Option<(i32, i32)> {
        Some(count_both(self.indicators.as_ref()?, |it| it.lit, |it| !it.lit))
    }

    /// Plates with a parallel or serial port, and plates with one of the game's other four.
    pub(super) fn wide_and_narrow_plates(&self) -> Option<(i32, i32)> {
        Some(count_both(
            self.port_plates.as_ref()?,
            |plate| plate.0.iter().any(|it| matches!(it, Port::Parallel | Port::Serial)),
            |plate| {
                let narrow = |it| matches!(it, &Port::Dvi | Port::Ps2 | Port::Rj45 | Port::Rca);
                plate.0.iter().any(narrow)
            },
        ))
    }
}

/// News of some parts of the edgework. `None` leaves a part alone; `Some(None)` makes it unknown.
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

    /// Returns whether anything changed.
    pub fn apply(mut self, edgework: &mut Edgework) -> bool {
        fn set<T: PartialEq>(part: &mut T, news: Option<T>) -> bool {
            news.filter(|news| news != part).map(|news| *part = news).is_some()
        }
        if let Some(Some(holders)) = &mut self.battery_holders {
            holders.sort_unstable();
        }
        set(&mut edgework.serial, self.serial)
            | set(&mut edgework.battery_holders, self.battery_holders)
            | set(&mut edgework.indicators, self.indicators)
            | set(&mut edgework.port_plates, self.port_plates)
    }
}

fn count_both<T>(
    items: &[T],
    first: impl Fn(&T) -> bool,
    second: impl Fn(&T) -> bool,
) -> (i32, i32) {
    items.iter().fold((0, 0), |(a, b), it| (a + i32::from(first(it)), b + i32::from(second(it))))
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

    pub fn new(label: &str, lit: bool) -> Self {
        Self { label: label.trim().to_ascii_uppercase(), lit }
    }
}

/// The ports of one plate, in a fixed order.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Plate(Vec<Port>);

impl Plate {
    pub fn new(mut ports: Vec<Port>) -> Self {
        ports.sort();
        ports.dedup();
        Self(ports)
    }

    pub fn ports(&self) -> &[Port] {
        &self.0
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Port {
    Parallel,
    Serial,
    Dvi,
    Ps2,
    Rj45,
    Rca,
    /// One of [`Port::MODDED`]. The module ignores it.
    Modded(&'static str),
    /// A name that we have never met. The module would ignore it too, but it may be a typo.
    Unknown(String),
}

impl Port {
    pub const UNMODDED: [Self; 6] =
        [Self::Parallel, Self::Serial, Self::Dvi, Self::Ps2, Self::Rj45, Self::Rca];
    pub const MODDED: [&str; 7] =
        ["AC", "ComponentVideo", "CompositeVideo", "HDMI", "PCMCIA", "USB", "VGA"];

    /// The name that the mod API uses.
    pub fn name(&self) -> &str {
        match self {
            Self::Parallel => "Parallel",
            Self::Serial => "Serial",
            Self::Dvi => "DVI",
            Self::Ps2 => "PS2",
            Self::Rj45 => "RJ45",
            Self::Rca => "StereoRCA",
            Self::Modded(name) => name,
            Self::Unknown(name) => name,
        }
    }
}
