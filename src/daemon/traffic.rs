//! The daemon's traffic, for the log and the inspector.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde_json::json;
use tokio::sync::broadcast::{self, Receiver, Sender};

use crate::engine::{Input, Settings, Step};
use crate::fanfare::Timestamp;
use crate::notation::printable;
use crate::session::{Header, StepLines, Transcript};
use crate::wire::{ClientId, Id, Response};

/// An inspector that falls further behind than this many steps skips some.
const MAX_STEPS_BEHIND: usize = 256;

#[derive(Default)]
pub struct Traffic {
    clients: BTreeMap<ClientId, Client>,
    /// It exists only while an inspector is open.
    feed: Option<Sender<Arc<StepLines>>>,
}

struct Client {
    read_only: bool,
    /// What it called itself in an `identify`.
    name: Option<Id>,
}

impl Traffic {
    pub fn note(&mut self, at: Timestamp, input: Input<'_>, step: &Step) {
        match (input, step.reply()) {
            (Input::Connected { client, read_only }, _) => {
                self.clients.insert(client, Client { read_only, name: None });
            }
            (Input::Disconnected { client }, _) => {
                self.clients.remove(&client);
            }
            (Input::Text { client, .. }, Some(Response::Identified(identified))) => {
                if let Some(known) = self.clients.get_mut(&client) {
                    known.name = Some(identified.name.clone());
                }
            }
            (Input::Text { client, text }, Some(reply)) => self.log_request(client, text, reply),
            _ => {}
        }
        let Some(feed) = &self.feed else { return };
        let lines = transcript(&mut Vec::new()).lines(at, input, step).without_bulk();
        let has_inspector = feed.send(Arc::new(lines)).is_ok();
        if !has_inspector {
            self.feed = None;
        }
    }

    fn log_request(&self, client: ClientId, text: &str, reply: &Response) {
        tracing::trace!(client, name = self.name_of(client), "{}", printable(text));
        if let Some(reason) = reply.rejection_reason() {
            tracing::debug!(client, name = self.name_of(client), "{reason}");
        }
    }

    fn name_of(&self, client: ClientId) -> Option<&str> {
        self.clients.get(&client)?.name.as_ref().map(Id::as_str)
    }

    /// The lines of a recording that starts now: first who is connected, and then each step.
    pub fn open(&mut self, now: Timestamp) -> (Vec<u8>, Receiver<Arc<StepLines>>) {
        let mut lines = Vec::new();
        let mut transcript = transcript(&mut lines);
        let no_outputs = Step::default();
        for (&client, Client { read_only, name }) in &self.clients {
            let connected = Input::Connected { client, read_only: *read_only };
            transcript.step(&mut lines, now, connected, &no_outputs);
            if let Some(name) = name {
                let text = &json!({"type": "identify", "name": name}).to_string();
                transcript.step(&mut lines, now, Input::Text { client, text }, &no_outputs);
            }
        }
        let feed = self.feed.get_or_insert_with(|| broadcast::channel(MAX_STEPS_BEHIND).0);
        (lines, feed.subscribe())
    }
}

/// Writes a header to `out`. It starts at time 0, so that each line has the time of the daemon's clock.
fn transcript(out: &mut Vec<u8>) -> Transcript {
    Transcript::begin(out, &Header::recording(Timestamp::default(), Settings::default()))
}
