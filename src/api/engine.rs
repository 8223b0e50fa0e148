use std::collections::BTreeMap;
use std::fmt;
use std::time::Duration;

use serde_json::{Value, json};

use crate::engine::{self, Input, Settings};
use crate::fanfare::Timestamp;
use crate::gamelog::Scanner;
use crate::wire::{ClientId, ServerMessage};

/// The daemon's state machine, on a virtual clock that starts at 0. It plays by the game's rules,
/// and the same calls always give the same messages.
pub struct Engine {
    inner: engine::Engine,
    scanner: Scanner,
    elapsed: Duration,
    last_client: ClientId,
    unread: BTreeMap<ClientId, Vec<Message>>,
}

/// A connection to an [`Engine`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Client(ClientId);

/// What an [`Engine`] sent to a [`Client`].
#[derive(Clone, Debug)]
pub struct Message {
    at: Timestamp,
    message: ServerMessage,
}

impl Engine {
    /// An engine that knows of no bomb.
    pub fn new() -> Self {
        Self {
            inner: engine::Engine::new(Settings::default(), Timestamp::default()),
            scanner: Scanner::default(),
            elapsed: Duration::ZERO,
            last_client: 0,
            unread: BTreeMap::new(),
        }
    }

    /// Connects a client, whose first message is `hello`.
    pub fn connect(&mut self) -> Client {
        self.last_client += 1;
        self.unread.insert(self.last_client, Vec::new());
        self.step(self.now(), Input::Connected { client: self.last_client, read_only: false });
        Client(self.last_client)
    }

    /// Ends a connection, and drops its unread messages. What the client sends later is ignored.
    pub fn disconnect(&mut self, client: Client) {
        self.unread.remove(&client.0);
        self.step(self.now(), Input::Disconnected { client: client.0 });
    }

    /// Sends one request. Its reply, which may be an `error`, waits in [`receive`](Self::receive).
    pub fn send(&mut self, client: Client, request: &str) {
        if self.unread.contains_key(&client.0) {
            self.step(self.now(), Input::Text { client: client.0, text: request });
        }
    }

    /// Takes the messages that a client has not read yet, oldest first.
    pub fn receive(&mut self, client: Client) -> Vec<Message> {
        self.unread.get_mut(&client.0).map(std::mem::take).unwrap_or_default()
    }

    /// Takes what the game writes to its log now. A line counts once its line break has come.
    pub fn write_log(&mut self, bytes: impl AsRef<[u8]>) {
        let mut lines = Vec::new();
        self.scanner.feed(bytes.as_ref(), false, |_, text| lines.push(text.to_owned()));
        self.step(self.now(), Input::Log(&lines));
    }

    /// Lets time pass. Whatever falls due is sent at its own moment.
    pub fn advance(&mut self, by: Duration) {
        self.elapsed = self.elapsed.saturating_add(by);
        while let Some(due) = self.inner.deadline()
            && due <= self.now()
        {
            self.step(due, Input::Tick);
        }
    }

    fn now(&self) -> Timestamp {
        Timestamp::default() + self.elapsed.into()
    }

    fn step(&mut self, at: Timestamp, input: Input<'_>) {
        for output in self.inner.step(at, input).outputs {
            for client in output.to {
                if let Some(unread) = self.unread.get_mut(&client) {
                    unread.push(Message { at, message: output.message.clone() });
                }
            }
        }
    }
}

impl Default for Engine {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Engine {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Engine").field("elapsed", &self.elapsed).finish_non_exhaustive()
    }
}

impl Message {
    /// When it was sent, on the virtual clock.
    pub fn at(&self) -> Duration {
        Duration::from_millis(self.at.millis())
    }

    /// The message, as the protocol describes it.
    pub fn json(&self) -> Value {
        json!(self.message)
    }
}
