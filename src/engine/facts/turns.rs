//! The order in which the player has turned to modules.

use crate::engine::run::times::ONE_BURST;
use crate::fanfare::Timestamp;
use crate::wire::ClientId;

/// A later one is greater. Dates come first, so that what is sent late takes its proper place.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Turn {
    pub at: Timestamp,
    order: u64,
}

/// Modules that arrive together are one group, and none of them comes after another.
#[derive(Clone, Copy)]
pub struct Arrival {
    pub turn: Turn,
    /// The turn of the group's first module.
    pub group: Turn,
}

/// The module that the player last turned to, which the tree may no longer have.
#[derive(Clone, Copy, Default)]
pub struct Latest {
    pub turn: Turn,
    pub group: Turn,
    pub bomb: u64,
}

/// Who describes a module.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sender {
    Witness,
    Person(ClientId),
}

#[derive(Clone, Copy)]
struct Burst {
    sender: Sender,
    began_at: Timestamp,
    arrival: Arrival,
}

#[derive(Default)]
pub struct Turns {
    count: u64,
    burst: Option<Burst>,
    /// The number of the log's latest mission with a module, and the arrival of its modules.
    mission: Option<(u64, Arrival)>,
    pub latest: Latest,
    /// The latest among the modules that the bridge knows.
    pub latest_of_bridge: Latest,
}

impl Turns {
    pub const fn next(&mut self, at: Timestamp) -> Turn {
        self.count += 1;
        Turn { at, order: self.count }
    }

    /// For a module that arrives by itself.
    pub const fn alone(&mut self, at: Timestamp) -> Arrival {
        let turn = self.next(at);
        Arrival { turn, group: turn }
    }

    /// The group of the modules that this sender is sending just now, if it is.
    pub fn open_group(&self, sender: Sender, now: Timestamp) -> Option<Turn> {
        let burst = self.burst?;
        let is_open = burst.sender == sender && now - burst.began_at < ONE_BURST;
        if is_open { Some(burst.arrival.group) } else { None }
    }

    /// For a module that a client describes.
    pub fn for_description(&mut self, sender: Sender, now: Timestamp) -> Arrival {
        let mut burst = match self.burst {
            Some(burst) if self.open_group(sender, now).is_some() => burst,
            _ => Burst { sender, began_at: now, arrival: self.alone(now) },
        };
        if burst.arrival.turn < self.latest.turn {
            burst.arrival.turn = self.next(now);
        }
        self.burst = Some(burst);
        burst.arrival
    }

    /// For a module that the log describes. The whole mission arrives with its first module, which
    /// is `known` if the bridge was quicker.
    pub fn for_mission(&mut self, mission: u64, at: Timestamp, known: Option<Arrival>) -> Arrival {
        if let Some((latest, arrival)) = self.mission
            && latest == mission
        {
            return arrival;
        }
        let arrival = known.unwrap_or_else(|| self.alone(at));
        if known.is_none() {
            self.burst = Some(Burst { sender: Sender::Witness, began_at: at, arrival });
        }
        self.mission = Some((mission, arrival));
        arrival
    }

    pub fn record(&mut self, latest: Latest, is_known_to_bridge: bool) {
        if latest.turn > self.latest.turn {
            self.latest = latest;
        }
        if is_known_to_bridge && latest.turn > self.latest_of_bridge.turn {
            self.latest_of_bridge = latest;
        }
    }
}
