//! The one place where inputs meet the engine. Under one lock, an input is stamped, stepped and
//! its outputs are queued; nothing in there waits for a socket, a terminal or a disk.

use std::collections::HashMap;
use std::convert::Infallible;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use tokio::sync::Notify;
use tokio_tungstenite::tungstenite::Utf8Bytes;
use tokio_tungstenite::tungstenite::protocol::frame::coding::CloseCode;

use super::clock::Clock;
use super::outbox::{Goodbye, Outbox};
use super::spool::Spool;
use crate::engine::{ClientId, Engine, Input, Settings};

const SHUTTING_DOWN: Goodbye = (CloseCode::Away, "the daemon is shutting down");

pub struct Hub {
    pub(super) clock: Clock,
    state: Mutex<State>,
    deadline_moved: Notify,
    terminal: Spool,
}

struct State {
    engine: Engine,
    outboxes: HashMap<ClientId, Arc<Outbox>>,
    last_client: ClientId,
    deadline: Option<u64>,
    closed: bool,
}

impl Hub {
    pub fn new(settings: Settings, clock: Clock, terminal: Spool) -> Arc<Self> {
        let state = State {
            engine: Engine::new(settings),
            outboxes: HashMap::new(),
            last_client: 0,
            deadline: None,
            closed: false,
        };
        Arc::new(Self { clock, state: Mutex::new(state), deadline_moved: Notify::new(), terminal })
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn connect(&self, read_only: bool) -> (ClientId, Arc<Outbox>) {
        let (mut state, outbox) = (self.state(), Arc::new(Outbox::default()));
        state.last_client += 1;
        let client = state.last_client;
        state.outboxes.insert(client, Arc::clone(&outbox));
        if state.closed {
            outbox.close(SHUTTING_DOWN);
        }
        self.step_locked(&mut state, Input::Connected { client, read_only });
        (client, outbox)
    }

    pub(super) fn disconnect(&self, client: ClientId) {
        let mut state = self.state();
        state.outboxes.remove(&client);
        self.step_locked(&mut state, Input::Disconnected { client });
    }

    pub(super) fn step(&self, input: Input<'_>) {
        self.step_locked(&mut self.state(), input);
    }

    fn step_locked(&self, state: &mut State, input: Input<'_>) {
        if state.closed {
            return;
        }
        let at = self.clock.now();
        let step = state.engine.step(at, input);
        for output in step.outputs {
            let text = Utf8Bytes::from(output.text);
            for outbox in output.to.iter().filter_map(|client| state.outboxes.get(client)) {
                outbox.push(output.subject, text.clone());
            }
        }
        step.announcements.iter().for_each(|line| self.terminal.line(line));
        if std::mem::replace(&mut state.deadline, step.deadline) != step.deadline {
            self.deadline_moved.notify_one();
        }
    }

    /// Ticks the engine at each deadline, and sleeps for good while there is none.
    pub(super) async fn keep_time(&self) -> Infallible {
        loop {
            let Some(deadline) = self.state().deadline else {
                self.deadline_moved.notified().await;
                continue;
            };
            tokio::select! {
                biased;
                () = self.deadline_moved.notified() => {}
                () = self.clock.sleep_until(deadline) => self.step(Input::Tick),
            }
        }
    }

    /// Takes no more input, and tells every client.
    pub(super) fn close(&self) {
        let mut state = self.state();
        state.closed = true;
        state.outboxes.values().for_each(|outbox| outbox.close(SHUTTING_DOWN));
    }
}
