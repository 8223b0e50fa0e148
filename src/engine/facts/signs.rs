//! The signs that a bomb is still there, as far as clients give them.

use std::collections::BTreeSet;

use crate::engine::run::times::LONGEST_SILENCE;
use crate::fanfare::Timestamp;
use crate::wire::ClientId;

#[derive(Default)]
pub struct Signs {
    /// How long the last thing that a client said or did keeps it awake.
    pub awake_until: Timestamp,
    /// The connected clients that have spoken of it.
    clients: BTreeSet<ClientId>,
    /// Those of them that see the game itself.
    bridges: BTreeSet<ClientId>,
    pub has_had_bridge: bool,
    /// A bridge has left that was connected for more than one request.
    has_bridge_left: bool,
    /// There has been no sign for too long.
    pub is_dormant: bool,
}

impl Signs {
    pub fn note(&mut self, client: ClientId, is_bridge: bool, now: Timestamp) {
        self.awake_until = now + LONGEST_SILENCE;
        self.meet(client);
        if is_bridge {
            self.bridges.insert(client);
            self.has_had_bridge = true;
        }
    }

    /// A client is no stranger from now on.
    pub fn meet(&mut self, client: ClientId) {
        self.clients.insert(client);
    }

    pub fn knows(&self, client: ClientId) -> bool {
        self.clients.contains(&client)
    }

    pub fn has_bridge(&self) -> bool {
        !self.bridges.is_empty()
    }

    pub fn has_lost_bridge(&self) -> bool {
        self.has_bridge_left && !self.has_bridge()
    }

    /// Whether a connection keeps it alive. An open console says nothing of a game that has
    /// crashed, so it counts only for a bomb that nothing but people can tell of.
    pub fn is_kept_alive(&self, is_seen_by_game: bool) -> bool {
        self.has_bridge() || !is_seen_by_game && !self.clients.is_empty()
    }

    /// Makes a client a stranger again.
    pub fn forget(&mut self, client: ClientId) {
        self.clients.remove(&client);
        self.bridges.remove(&client);
    }

    pub fn lose(&mut self, client: ClientId, has_stayed: bool) {
        self.has_bridge_left |= has_stayed && self.bridges.contains(&client);
        self.forget(client);
    }
}
