//! The daemon's traffic, for the log and the inspector.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde_json::json;
use tokio::sync::broadcast::{self, Receiver, Sender};

use crate::engine::{Input, Step};
use crate::fanfare::Timestamp;
use crate::notation::printable;
use crate::session::{Header, StepLines, Transcript};
use crate::wire::{ClientId, Id, Response};

/// An inspector that falls further behind than this many steps skips some.
const BACKLOG: usize = 256;

#[derive(Default)]
pub struct Tap {
    /// Each client that is connected, with whether it is read-only, and its name.
    clients: BTreeMap<ClientId, (bool, Option<Id>)>,
    /// Only while an inspector is open.
    feed: Option<Sender<Arc<StepLines>>>,
}

impl Tap {
    pub fn note(&mut self, at: Timestamp, input: Input<'_>, step: &Step) {
        match (input, step.reply()) {
            (Input::Connected { client, read_only }, _) => {
                _ = self.clients.insert(client, (read_only, None))
            }
            (Input::Disconnected { client }, _) => _ = self.clients.remove(&client),
            (Input::Text { client, .. }, Some(Response::Identified(it))) => {
                _ = self.clients.entry(client).and_modify(|known| known.1 = Some(it.name.clone()))
            }
            (Input::Text { client, text }, Some(reply)) => {
                let name =
                    || self.clients.get(&client).and_then(|it| it.1.as_ref()).map(Id::as_str);
                tracing::trace!(client, name = name(), "{}", printable(text));
                reply.complaint().inspect(|it| tracing::debug!(client, name = name(), "{it}"));
            }
            _ => {}
        }
        self.feed.take_if(|it| it.receiver_count() == 0);
        if let Some(feed) = &self.feed {
            _ = feed
                .send(Arc::new(transcript(&mut Vec::new()).lines(at, input, step).without_bulk()));
        }
    }

    /// The lines of a recording that starts now: first who is connected, and then each step.
    pub fn open(&mut self, now: Timestamp) -> (Vec<u8>, Receiver<Arc<StepLines>>) {
        let (mut text, nothing) = (Vec::new(), Step::default());
        let mut transcript = transcript(&mut text);
        for (&client, (read_only, name)) in &self.clients {
            transcript.step(
                &mut text,
                now,
                Input::Connected { client, read_only: *read_only },
                &nothing,
            );
            if let Some(name) = name {
                let request = json!({"type": "identify", "name": name}).to_string();
                transcript.step(&mut text, now, Input::Text { client, text: &request }, &nothing);
            }
        }
        (text, self.feed.get_or_insert_with(|| broadcast::channel(BACKLOG).0).subscribe())
    }
}

/// Its times are those of the daemon's clock.
fn transcript(header: &mut Vec<u8>) -> Transcript {
    Transcript::begin(header, &Header::recording(Timestamp::default(), Default::default()))
}
