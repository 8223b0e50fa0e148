//! Which module is active: the one in its fanfare, or else the one that the player last turned to.
//! `protocol/lifecycle.md` gives the rule in full.

use std::cmp::Reverse;

use crate::engine::run::times::ONE_BURST;
use crate::fanfare::Timestamp;
use crate::wire::ClientId;

/// A module's claim to be active. The greatest wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Claim {
    /// Rises each time that the player turns to something else.
    pub turn: u64,
    /// Breaks a tie within one turn. The game brings out its bombs in the order that it built
    /// them, so the first wins.
    bomb_place: Reverse<usize>,
}

/// Hands out claims. Modules that arrive together share a turn, and each later turn is greater.
#[derive(Default)]
pub struct Turns {
    latest: u64,
    of_mission: Option<MissionTurn>,
    of_burst: Option<BurstTurn>,
}

/// The turn that all modules of the log's latest mission share.
#[derive(Clone, Copy)]
struct MissionTurn {
    turn: u64,
    mission: u64,
}

/// The turn that the modules share which one client sends in quick succession.
#[derive(Clone, Copy)]
struct BurstTurn {
    turn: u64,
    client: ClientId,
    began_at: Timestamp,
}

impl Turns {
    /// For a module on which something happens.
    pub const fn for_event(&mut self) -> Claim {
        self.latest += 1;
        Claim { turn: self.latest, bomb_place: Reverse(0) }
    }

    /// For a module that a client describes.
    pub fn for_client(&mut self, client: ClientId, now: Timestamp) -> Claim {
        let continues_burst = self.of_burst.is_some_and(|burst| {
            burst.turn == self.latest && burst.client == client && now - burst.began_at < ONE_BURST
        });
        if !continues_burst {
            self.latest += 1;
            self.of_burst = Some(BurstTurn { turn: self.latest, client, began_at: now });
        }
        Claim { turn: self.latest, bomb_place: Reverse(0) }
    }

    /// For a module that the log introduces.
    pub fn for_log(&mut self, mission: u64, bomb_place: usize) -> Claim {
        let turn = match self.of_mission {
            Some(known) if known.mission == mission => known.turn,
            _ => {
                self.latest += 1;
                self.of_mission = Some(MissionTurn { turn: self.latest, mission });
                self.latest
            }
        };
        Claim { turn, bomb_place: Reverse(bomb_place) }
    }
}
