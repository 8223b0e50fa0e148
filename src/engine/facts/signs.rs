//! The signs of life that a bomb gets from clients. `dormancy` adds those from the log.

use std::collections::BTreeSet;

use crate::engine::run::times::LONGEST_SILENCE;
use crate::fanfare::Timestamp;
use crate::wire::ClientId;

#[derive(Default)]
pub struct Signs {
    /// Until when the last sign from a client keeps the bomb awake.
    pub awake_until: Timestamp,
    /// The connected clients that have spoken of the bomb. Any other client is a stranger to it.
    clients: BTreeSet<ClientId>,
    /// Those of them that are bridges: mods that see the game itself.
    bridges: BTreeSet<ClientId>,
    pub has_had_bridge: bool,
    /// A bridge has disconnected. One that came for a single request, as over HTTP, does not count.
    has_bridge_left: bool,
    /// There has been no sign for too long.
    pub is_dormant: bool,
}

impl Signs {
    /// Records a client's request about the bomb as a sign of life.
    pub fn note(&mut self, client: ClientId, is_bridge: bool, now: Timestamp) {
        self.awake_until = now + LONGEST_SILENCE;
        self.add_client(client);
        if is_bridge {
            self.bridges.insert(client);
            self.has_had_bridge = true;
        }
    }

    /// Makes a client no longer a stranger, with no sign of life.
    pub fn add_client(&mut self, client: ClientId) {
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

    /// Whether a connection keeps the bomb awake. An open console cannot tell that the game has
    /// crashed, so it counts only for a bomb that neither the log nor a bridge has reported.
    pub fn is_kept_alive(&self, is_seen_by_game: bool) -> bool {
        self.has_bridge() || (!is_seen_by_game && !self.clients.is_empty())
    }

    /// Makes a client a stranger again.
    pub fn remove_client(&mut self, client: ClientId) {
        self.clients.remove(&client);
        self.bridges.remove(&client);
    }

    /// `has_stayed` says that the client was connected for longer than one request takes.
    pub fn note_disconnection(&mut self, client: ClientId, has_stayed: bool) {
        if has_stayed && self.bridges.contains(&client) {
            self.has_bridge_left = true;
        }
        self.remove_client(client);
    }
}
