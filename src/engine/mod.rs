//! The one state machine. It reads no clock and does no IO: the same inputs at the same times
//! always give the same outputs, live or in a replay.

mod announce;
mod answer;
mod clients;
mod crosscheck;
mod duel;
mod follow;
mod news;
mod patch;
mod publish;
mod requests;
mod round;
mod run;
mod store;
mod strike;
mod warnings;

use serde::{Deserialize, Serialize};

pub use self::answer::solve_once;
use self::clients::Clients;
pub use self::duel::{circle_of, duel};
pub use self::follow::Comparison;
use self::round::Round;
use self::store::Store;
use crate::fanfare::FrameRate;
use crate::wire::{FramesPerSecond, Hello, LogState, LogStatus, PROTOCOL, Response, Rules, Topic};

pub type ClientId = u64;

/// Everything besides its inputs that the engine's behaviour depends on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Settings {
    pub rules: Rules,
    /// The frame rate of bombs that come with none.
    pub fps: Option<FramesPerSecond>,
}

impl Default for Settings {
    fn default() -> Self {
        Self { rules: Rules::Game, fps: None }
    }
}

impl Settings {
    fn rate(self) -> FrameRate {
        self.fps.map_or(FrameRate::Unknown, |fps| FrameRate::Given(fps.0))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Input<'a> {
    Connected {
        client: ClientId,
        read_only: bool,
    },
    Text {
        client: ClientId,
        text: &'a str,
    },
    Disconnected {
        client: ClientId,
    },
    /// Recognised lines of the game's log. A `backlog` replaces all that came before.
    Log {
        lines: &'a [String],
        backlog: bool,
    },
    /// The game's log was found or lost.
    LogState(LogState),
    /// The deadline has come. Any other input also does what is due first.
    Tick,
}

/// One message, serialised once for all who get it.
#[derive(Debug, PartialEq, Eq)]
pub struct Output {
    pub to: Vec<ClientId>,
    pub text: String,
    /// A push makes earlier ones with the same subject needless, so a slow client may skip those.
    pub subject: Option<Subject>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Subject {
    /// Of the module with this number.
    Schedule(u64),
    Beat(u64),
}

#[derive(Debug, Default)]
pub struct Step {
    pub outputs: Vec<Output>,
    /// Lines for the person at the terminal.
    pub announcements: Vec<String>,
    /// When to send [`Input::Tick`].
    pub deadline: Option<u64>,
}

pub struct Engine {
    settings: Settings,
    now: u64,
    clients: Clients,
    store: Store,
    log_state: LogState,
    round: Round,
    /// What the checks in the log last showed.
    logged_rate: FrameRate,
    step: Step,
}

impl Engine {
    pub fn new(settings: Settings) -> Self {
        Self {
            settings,
            now: 0,
            clients: Clients::default(),
            store: Store::new(settings),
            log_state: LogState::Off,
            round: Round::default(),
            logged_rate: FrameRate::Unknown,
            step: Step::default(),
        }
    }

    /// Takes one input at `at`, in milliseconds on the daemon's clock.
    pub fn step(&mut self, at: u64, input: Input<'_>) -> Step {
        self.now = self.now.max(at);
        self.store.advance(self.now);
        self.publish();
        match input {
            Input::Connected { client, read_only } => self.greet(client, read_only),
            Input::Text { client, text } => self.answer(client, text),
            Input::Disconnected { client } => self.clients.remove(client),
            Input::Log { lines, backlog } => self.read_log(lines, backlog),
            Input::LogState(state) => self.set_log_state(state),
            Input::Tick => {}
        }
        self.publish();
        self.step.deadline = self.store.deadline();
        std::mem::take(&mut self.step)
    }

    /// On a virtual clock: takes the next tick that is due before `at`, and gives its time.
    pub fn tick_before(&mut self, at: u64) -> Option<(u64, Step)> {
        let due = self.store.deadline().filter(|&due| due < at)?;
        Some((due, self.step(due, Input::Tick)))
    }

    fn greet(&mut self, client: ClientId, read_only: bool) {
        self.clients.add(client, read_only);
        let hello = Response::Hello(Hello {
            protocol: PROTOCOL,
            now: self.now,
            rules: self.settings.rules,
            read_only,
            log: self.log_state,
        });
        self.send(vec![client], hello.encode(None), None);
    }

    fn set_log_state(&mut self, log: LogState) {
        if std::mem::replace(&mut self.log_state, log) != log {
            self.push(|it| it.has(Topic::Log), None, |_| Some(Response::Log(LogStatus { log })));
        }
    }

    fn send(&mut self, to: Vec<ClientId>, text: String, subject: Option<Subject>) {
        self.step.outputs.push(Output { to, text, subject });
    }
}

#[cfg(test)]
pub mod tests;
