//! Ports, and the plates that hold them.

use std::collections::BTreeSet;

/// The names that the mod API uses: the game's six, then modded ones, which the module ignores.
/// The last two are our own. The order is that of [`KnownPort`].
const NAMES: [&str; 15] = [
    "Parallel",
    "Serial",
    "DVI",
    "PS2",
    "RJ45",
    "StereoRCA",
    "AC",
    "ComponentVideo",
    "CompositeVideo",
    "HDMI",
    "PCMCIA",
    "USB",
    "VGA",
    "Wide",
    "Narrow",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum KnownPort {
    Parallel,
    Serial,
    Dvi,
    Ps2,
    Rj45,
    Rca,
    Ac,
    Component,
    Composite,
    Hdmi,
    Pcmcia,
    Usb,
    Vga,
    /// Some port of [`Self::WIDE`]. The rules do not ask which.
    AnyWide,
    /// Some port of [`Self::NARROW`].
    AnyNarrow,
}

/// The game's two kinds of plate.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PlateKind {
    Wide,
    Narrow,
}

impl PlateKind {
    /// A plate of this kind, with no particular port on it.
    pub fn plate(self) -> Plate {
        let port = match self {
            Self::Wide => KnownPort::AnyWide,
            Self::Narrow => KnownPort::AnyNarrow,
        };
        Plate::from([Port::Known(port)])
    }

    /// Whether `plate` has a port of this kind. A modded plate can be of both kinds, or neither.
    pub fn fits(self, plate: &Plate) -> bool {
        plate.iter().any(|port| port.kind() == Some(self))
    }
}

impl KnownPort {
    pub const ALL: [Self; 15] = [
        Self::Parallel,
        Self::Serial,
        Self::Dvi,
        Self::Ps2,
        Self::Rj45,
        Self::Rca,
        Self::Ac,
        Self::Component,
        Self::Composite,
        Self::Hdmi,
        Self::Pcmcia,
        Self::Usb,
        Self::Vga,
        Self::AnyWide,
        Self::AnyNarrow,
    ];
    /// The ports that the game puts on a wide plate.
    pub const WIDE: [Self; 2] = [Self::Parallel, Self::Serial];
    /// The ports that the game puts on a narrow plate.
    pub const NARROW: [Self; 4] = [Self::Dvi, Self::Ps2, Self::Rj45, Self::Rca];

    pub const fn name(self) -> &'static str {
        NAMES[self as usize]
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Port {
    Known(KnownPort),
    /// A name that is not in [`KnownPort`]. The module ignores it, but it may be a typo.
    Unknown(String),
}

impl Port {
    /// The kind of plate that the game puts this port on. A modded port has none.
    pub fn kind(&self) -> Option<PlateKind> {
        let &Self::Known(port) = self else { return None };
        if port == KnownPort::AnyWide || KnownPort::WIDE.contains(&port) {
            Some(PlateKind::Wide)
        } else if port == KnownPort::AnyNarrow || KnownPort::NARROW.contains(&port) {
            Some(PlateKind::Narrow)
        } else {
            None
        }
    }

    pub fn name(&self) -> &str {
        match self {
            Self::Known(port) => port.name(),
            Self::Unknown(name) => name,
        }
    }
}

/// The set of ports on one plate.
pub type Plate = BTreeSet<Port>;
