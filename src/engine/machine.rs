//! The engine's entry point. Each step does what is due, applies the input, and publishes the
//! changes.

use std::sync::Arc;

use super::facts::history::History;
use super::facts::life::InLog;
use super::facts::store::Facts;
use super::input::log::{self, Comparison, Descriptions};
use super::input::requests;
use super::publish::clients::Subscription;
use super::publish::publisher::Publisher;
use super::run::times::ONE_BURST;
use super::settings::Settings;
use super::step::{Input, Step};
use super::view::warnings;
use crate::fanfare::Timestamp;
use crate::wire::{Id, LogState, ModuleName, Schedule, Snapshot, Subscribe};

pub struct Engine {
    pub(super) facts: Facts,
    publisher: Publisher,
}

impl Engine {
    pub fn new(settings: Settings) -> Self {
        Self { facts: Facts::new(settings), publisher: Publisher::default() }
    }

    /// Does what is due by `at`, and then takes one input. An earlier time than the last step's
    /// does not turn the clock back.
    pub fn step(&mut self, at: Timestamp, input: Input<'_>) -> Step {
        self.advance(at);
        let Self { facts, publisher } = self;
        match input {
            Input::Connected { client, read_only } => publisher.greet(facts, client, read_only),
            Input::Text { client, text } => requests::answer(facts, publisher, client, text),
            Input::Disconnected { client } => {
                let writing_since = publisher.clients.remove(client);
                let has_stayed = writing_since.is_some_and(|since| at - since >= ONE_BURST);
                facts.lose_client(client, has_stayed);
            }
            Input::Log(lines) => {
                publisher.announce(log::read(facts, lines, None));
                publisher.set_log_warning(warnings::of_log(facts));
            }
            Input::Backlog { lines, age } => {
                publisher.announce(log::read(facts, lines, Some(age)));
                publisher.set_log_warning(warnings::of_log(facts));
            }
            Input::LogState(log) => {
                publisher.set_log_state(log);
                facts.is_log_unreadable = log == LogState::Waiting;
            }
            Input::WrongLog(wrong) => {
                facts.wrong_log = wrong;
                publisher.set_log_warning(warnings::of_log(facts));
            }
            Input::Tick => {}
        }
        // The input can have left a deadline in the past.
        self.advance(at);
        let events = std::mem::take(&mut self.facts.handled);
        Step { events, deadline: self.deadline(), ..std::mem::take(&mut self.publisher.step) }
    }

    /// Does what is due by `at`, and publishes all that has changed.
    fn advance(&mut self, at: Timestamp) {
        self.facts.advance(at);
        let changes = self.facts.settle();
        self.publisher.publish(&self.facts, changes);
    }

    /// When the engine next needs an [`Input::Tick`].
    pub fn deadline(&self) -> Option<Timestamp> {
        self.facts.deadline()
    }

    /// The module's state as of the last step, with its working.
    pub fn schedule(&self, name: &ModuleName) -> Option<Arc<Schedule>> {
        self.publisher.schedule(name, true)
    }

    /// As [`Self::schedule`], but without the working, which takes time to make.
    pub fn plain_schedule(&self, name: &ModuleName) -> Option<Arc<Schedule>> {
        self.publisher.schedule(name, false)
    }

    /// Every module as of the last step, without the working.
    pub fn snapshot(&self) -> Snapshot {
        // With no filter it covers every module, and with no topics it has no working.
        let everything = Subscribe { topics: Some(Vec::new()), ..Subscribe::default() };
        self.publisher.snapshot(&self.facts, &Subscription::new(everything))
    }

    pub fn active_schedule(&self) -> Option<Arc<Schedule>> {
        self.publisher.schedule(self.facts.active()?, false)
    }

    pub const fn history(&self) -> &History {
        self.facts.history()
    }

    /// Whether the active module is in a run.
    pub fn is_fanfare_playing(&self) -> bool {
        let active = self.facts.active().and_then(|name| self.facts.module(name));
        active.is_some_and(|module| module.progress.run().is_some())
    }

    /// Our answer beside the game's, for each module of the log's current mission.
    pub fn comparisons(&self) -> Vec<Comparison> {
        log::comparisons(&self.facts)
    }

    /// What clients and the log each say, for each module of the log's current mission.
    pub fn descriptions(&self) -> Vec<Descriptions<'_>> {
        log::descriptions(&self.facts)
    }

    /// Whether the log is being read, and has this bomb in its current mission.
    pub fn is_followed_in_log(&self, bomb: &Id) -> bool {
        self.facts.in_log(bomb) == InLog::Current && !self.facts.is_log_unreadable
    }
}
