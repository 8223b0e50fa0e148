/// The names that the mod API uses: the game's six, then modded ones, which the module ignores.
const NAMES: [&str; 13] = [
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
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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
}

impl KnownPort {
    pub const ALL: [Self; 13] = [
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
    ];
    /// The game puts these together on one kind of plate...
    pub const WIDE: [Self; 2] = [Self::Parallel, Self::Serial];
    /// ...and these on the other.
    pub const NARROW: [Self; 4] = [Self::Dvi, Self::Ps2, Self::Rj45, Self::Rca];

    pub const fn name(self) -> &'static str {
        NAMES[self as usize]
    }

    const fn bit(self) -> u16 {
        1 << self as u16
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Port {
    Known(KnownPort),
    /// A name that we have never met. The module would ignore it too, but it may be a typo.
    Unknown(String),
}

/// The set of ports on one plate.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Plate {
    known: u16,
    /// Sorted.
    unknown: Vec<String>,
}

impl Plate {
    /// Returns whether the port is new to the plate.
    pub fn insert(&mut self, port: Port) -> bool {
        match port {
            Port::Known(port) => {
                let is_new = !self.has_any(&[port]);
                self.known |= port.bit();
                is_new
            }
            Port::Unknown(name) => self
                .unknown
                .binary_search(&name)
                .map_err(|at| self.unknown.insert(at, name))
                .is_err(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.known == 0 && self.unknown.is_empty()
    }

    pub fn known(&self) -> impl Iterator<Item = KnownPort> {
        let mut left = self.known;
        std::iter::from_fn(move || {
            let port = *KnownPort::ALL.get(left.trailing_zeros() as usize)?;
            left ^= port.bit();
            Some(port)
        })
    }

    pub fn unknown(&self) -> &[String] {
        &self.unknown
    }

    pub(super) fn has_any(&self, ports: &[KnownPort]) -> bool {
        self.known & ports.iter().fold(0, |set, port| set | port.bit()) != 0
    }
}

impl FromIterator<Port> for Plate {
    fn from_iter<I: IntoIterator<Item = Port>>(ports: I) -> Self {
        let mut plate = Self::default();
        ports.into_iter().for_each(|port| _ = plate.insert(port));
        plate
    }
}
