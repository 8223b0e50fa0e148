//! One launch of the daemon: its engine, what an overlay has been pushed, and what it was told.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use crate::engine::{Engine, Input, Settings, Step};
use crate::fanfare::{TimeSpan, Timestamp};
use crate::session::referee::Place;
use crate::session::{InputLine, Referee};
use crate::wire::{ClientId, Cue, ModuleName, Response};

const OVERLAY: ClientId = 1;

pub struct Daemon {
    pub engine: Engine,
    pub referee: Referee,
    pub launched_at: u64,
    pub now: u64,
    /// When it last woke from a freeze, or was launched.
    pub awake_since: u64,
    /// As they were last pushed.
    pub cue: Option<Cue>,
    pub active: Option<ModuleName>,
    pub inputs: Vec<InputLine>,
    /// For each module that it knows of, the latest happening that it was told, and when.
    pub told: BTreeMap<usize, Told>,
    /// The module that each name was last used for.
    pub names: BTreeMap<ModuleName, usize>,
    /// The latest start under each name that only a hotkey told of.
    pub started_by_hand: BTreeMap<ModuleName, usize>,
    /// The strikes and solves that it was told of, each with whether it was news then.
    pub outcomes: BTreeMap<usize, bool>,
    /// Those that a plain bridge told after a gap, which may look like a person's or a repeat.
    pub doubtful_outcomes: BTreeSet<usize>,
    /// The seeds that it was told of again before it was told that their last bomb had ended.
    pub unended_seeds: BTreeSet<&'static str>,
    last_client: ClientId,
}

#[derive(Clone, Copy, Default)]
pub struct Told {
    /// A place in the game's list of happenings.
    pub happening: usize,
    pub at: u64,
    pub first_at: u64,
    /// A plain bridge has left out some of its story.
    pub has_gap: bool,
    pub by_log: bool,
    pub by_bridge: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Source {
    Log,
    Bridge,
    Person,
}

impl Daemon {
    pub fn start(now: u64) -> Self {
        let mut daemon = Self {
            engine: Engine::new(Settings::default(), Timestamp::from_millis(now)),
            referee: Referee::default(),
            launched_at: now,
            now,
            awake_since: now,
            cue: None,
            active: None,
            inputs: Vec::new(),
            told: BTreeMap::new(),
            names: BTreeMap::new(),
            started_by_hand: BTreeMap::new(),
            outcomes: BTreeMap::new(),
            doubtful_outcomes: BTreeSet::new(),
            unended_seeds: BTreeSet::new(),
            last_client: 0,
        };
        let overlay = daemon.connect();
        daemon.ask(overlay, json!({"type": "subscribe", "topics": ["cue", "active"]}));
        daemon
    }

    pub fn step(&mut self, input: Input<'_>) -> Step {
        if input != Input::Tick {
            self.inputs
                .push(InputLine::new(TimeSpan::from_millis(self.now - self.launched_at), input));
        }
        let at = Timestamp::from_millis(self.now);
        let step = self.engine.step(at, input);
        self.referee.take(Place { line: 0, at }, input, &step, &self.engine);
        for output in step.outputs.iter().filter(|it| it.to.contains(&OVERLAY)) {
            match &output.message.body {
                Response::Cue(push) => self.cue.clone_from(&push.cue),
                Response::Active(push) => self.active.clone_from(&push.active),
                _ => {}
            }
        }
        step
    }

    pub fn connect(&mut self) -> ClientId {
        self.last_client += 1;
        self.step(Input::Connected { client: self.last_client, read_only: false });
        self.last_client
    }

    pub fn ask(&mut self, client: ClientId, request: Value) -> Response {
        let step = self.step(Input::Text { client, text: &request.to_string() });
        step.reply().unwrap().clone()
    }

    /// A request over HTTP, whose client is gone again at once.
    pub fn post(&mut self, request: Value) -> Response {
        let client = self.connect();
        let reply = self.ask(client, request);
        self.step(Input::Disconnected { client });
        reply
    }

    /// Notes that it now knows how a module stood after a happening.
    pub fn learn(&mut self, module: usize, happening: usize, source: Source) {
        let told = self.told.entry(module).or_default();
        // What a person has said of a typed bomb does not bind the game's own.
        let is_first_witness = source != Source::Person && !told.by_log && !told.by_bridge;
        told.happening = if is_first_witness { happening } else { told.happening.max(happening) };
        if is_first_witness {
            told.first_at = self.now;
        }
        told.at = self.now;
        told.by_log |= source == Source::Log;
        told.by_bridge |= source == Source::Bridge;
    }

    pub fn learn_outcome(&mut self, happening: usize, is_news: bool) {
        self.outcomes.entry(happening).or_insert(is_news);
    }

    pub fn use_name(&mut self, name: &Value, module: usize) {
        let latest = self.names.entry(serde_json::from_value(name.clone()).unwrap()).or_default();
        // A late log can speak of an earlier module than the bridge has.
        *latest = module.max(*latest);
    }
}
