//! Which module is active: the one in its fanfare, or else the one that the player last turned to.
//! `protocol/README.md` gives the rule in full.

use std::cmp::Reverse;

use crate::engine::run::times::ONE_BURST;
use crate::fanfare::Timestamp;
use crate::wire::ClientId;

/// A module's claim to be active. The greatest wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Claim {
    pub turn: u64,
    /// Among modules that arrived together, the game brings the bombs in the order it built them.
    bomb_place: Reverse<usize>,
}

/// Hands out claims. Those that arrive together share a turn, and each later turn is greater.
#[derive(Default)]
pub struct Turns {
    latest: u64,
    /// The turn of the log's latest mission, with its number.
    mission: Option<(u64, u64)>,
    /// The turn of what a client sent last, with that client and when it began.
    sent: Option<(u64, ClientId, Timestamp)>,
}

impl Turns {
    /// For a module on which something happens.
    pub const fn for_event(&mut self) -> Claim {
        self.latest += 1;
        Claim { turn: self.latest, bomb_place: Reverse(0) }
    }

    /// For a module that a client describes.
    pub fn for_client(&mut self, client: ClientId, now: Timestamp) -> Claim {
        let current = self.sent.filter(|&(turn, by, began)| {
            turn == self.latest && by == client && now - began < ONE_BURST
        });
        let (turn, ..) = *self.sent.insert(current.unwrap_or((self.latest + 1, client, now)));
        self.latest = turn;
        Claim { turn, bomb_place: Reverse(0) }
    }

    /// For a module that the log introduces.
    pub fn for_log(&mut self, mission: u64, bomb_place: usize) -> Claim {
        let current = self.mission.filter(|&(_, number)| number == mission);
        let (turn, _) = *self.mission.insert(current.unwrap_or((self.latest + 1, mission)));
        self.latest = self.latest.max(turn);
        Claim { turn, bomb_place: Reverse(bomb_place) }
    }
}
