//! The rule of a default replay.
//!
//! Each client must get the same replies, the same events of each type, and the same states of each
//! module, each in the recorded order. Every field counts, except a revision's number and a
//! `message`'s wording. Only what was added after the recording's release is left out.

use std::collections::{BTreeMap, VecDeque};
use std::rc::Rc;

use serde::Deserialize;
use serde_json::Value;

use super::diff::{FieldDiff, Fields, diff};
use super::differences::Difference;
use super::times::excuse_jitter;
use crate::engine::Input;
use crate::fanfare::TimeSpan;
use crate::session::driver::Moment;
use crate::session::format::lines::InputKind;
use crate::session::format::reader::RecordedOutput;
use crate::session::format::release::Release;
use crate::wire::{ClientId, ModuleName, read_json};

const EVENTS: [&str; 5] = ["beat", "outcome", "active", "cue", "log"];
/// These warnings belong to one reply, and not to the module's state.
const REPLY_WARNINGS: [&str; 5] =
    ["event_ignored", "edgework_kept", "edgework_incomplete", "edgework_assumed", "buttons_kept"];
/// Bounds memory. Between two inputs, timers cause far fewer messages for one client and module.
const MAX_UNPAIRED: usize = 1000;

/// A sequence of messages whose order a client may rely on.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Stream {
    Replies,
    Events(&'static str, Option<ModuleName>),
    States(Option<ModuleName>),
}

impl Stream {
    fn of(message: &Value) -> Self {
        let module = ModuleName::deserialize(message).ok();
        match EVENTS.into_iter().find(|&kind| message["type"] == kind) {
            Some(kind) => Self::Events(kind, module),
            None if message["type"] == "schedule" => Self::States(module),
            None => Self::Replies,
        }
    }
}

struct Message {
    /// Its own line in the file, or for a replayed message that of its input.
    line: u64,
    /// As the recording's release would have sent it.
    value: Value,
    /// As it came. It is kept only if its times may be off.
    original: Option<Value>,
}

/// What one side, the recording or the replay, has told its clients.
#[derive(Default)]
struct Side {
    /// The messages that the other side has yet to send.
    unpaired: BTreeMap<(ClientId, Stream), VecDeque<Rc<Message>>>,
    /// Each module's state as each client has it, with the revision that first had that state.
    states: BTreeMap<ClientId, BTreeMap<ModuleName, (Value, u64)>>,
    /// The cue as each client has it.
    cues: BTreeMap<ClientId, Value>,
    /// The client whose reply is still to come.
    asker: Option<ClientId>,
}

pub struct Comparison {
    release: Release,
    /// How far a time may be off, if the replay runs on a real clock.
    tolerance: Option<TimeSpan>,
    recorded: Side,
    replayed: Side,
    /// The line of the latest input.
    line: u64,
    /// For the caller to take away.
    pub found: Vec<Difference>,
}

impl Comparison {
    pub fn new(release: Release, tolerance: Option<TimeSpan>) -> Self {
        Self {
            release,
            tolerance,
            recorded: Side::default(),
            replayed: Side::default(),
            line: 0,
            found: Vec::new(),
        }
    }

    /// Compares one step on a virtual clock with what was recorded for it.
    pub fn take(&mut self, moment: &Moment<'_>) {
        let mut recorded: &[RecordedOutput] = &[];
        if let Some(step) = moment.recorded {
            // Timers may fire at other times, but only between the same two inputs.
            if step.input.kind != InputKind::Tick {
                self.report_missing();
                self.report_extra();
            }
            self.note_input(step.source.line, moment.input);
            recorded = &step.outputs;
        }
        let replayed: Vec<(&Vec<ClientId>, String)> = moment
            .step
            .outputs
            .iter()
            .map(|output| (&output.to, output.message.encode()))
            .collect();
        // As a rule the texts are the same, and parsing them would take most of a replay's time.
        let is_same = replayed
            .iter()
            .map(|(to, text)| (*to, text))
            .eq(recorded.iter().map(|output| (&output.to, &output.text)));
        let is_in_step = self.recorded.unpaired.is_empty() && self.replayed.unpaired.is_empty();
        if is_same && is_in_step && self.release == Release::Current {
            return;
        }
        for (to, text) in replayed {
            self.add_replayed(to, read_json(&text).unwrap_or_default());
        }
        self.add_recorded(recorded);
    }

    pub fn note_input(&mut self, line: u64, input: Input<'_>) {
        self.line = line;
        for side in [&mut self.recorded, &mut self.replayed] {
            match input {
                Input::Text { client, .. } => side.asker = Some(client),
                Input::Disconnected { client } => {
                    side.states.remove(&client);
                    side.cues.remove(&client);
                }
                _ => {}
            }
        }
    }

    pub fn add_recorded(&mut self, outputs: &[RecordedOutput]) {
        for RecordedOutput { line, to, text } in outputs {
            let value = read_json(text).unwrap_or_default();
            let Some(value) = self.release.downgrade(value) else { continue };
            let message = Rc::new(Message { line: *line, value, original: None });
            for &client in to {
                if let Some(stream) = self.recorded.add(client, &message, self.release) {
                    self.pair((client, stream));
                }
            }
        }
    }

    pub fn add_replayed(&mut self, to: &[ClientId], value: Value) {
        let original = if self.tolerance.is_some() { Some(value.clone()) } else { None };
        let Some(value) = self.release.downgrade(value) else { return };
        let message = Rc::new(Message { line: self.line, value, original });
        for &client in to {
            if let Some(stream) = self.replayed.add(client, &message, self.release) {
                self.pair((client, stream));
            }
        }
    }

    /// A client to which a recorded message is still to come.
    pub fn awaited_client(&self) -> Option<ClientId> {
        self.recorded.unpaired.keys().next().map(|(client, _)| *client)
    }

    /// A file that `was_cut` may have lost the outputs of its last input.
    pub fn finish(&mut self, was_cut: bool) {
        self.report_missing();
        if !was_cut {
            self.report_extra();
        }
    }

    /// Gives up on the recorded messages that have not come.
    pub fn report_missing(&mut self) {
        for message in std::mem::take(&mut self.recorded.unpaired).into_values().flatten() {
            self.found.push(Difference::missing(message.line, &message.value));
        }
    }

    /// Gives up on the replayed messages that the recording lacks.
    fn report_extra(&mut self) {
        for message in std::mem::take(&mut self.replayed.unpaired).into_values().flatten() {
            self.found.push(Difference::extra(message.line, &message.value));
        }
    }

    /// Compares the oldest messages of a stream, if both sides have one.
    fn pair(&mut self, key: (ClientId, Stream)) {
        if self.recorded.unpaired.get(&key).is_some_and(|queue| queue.len() > MAX_UNPAIRED) {
            self.report_missing();
        }
        if !self.recorded.unpaired.contains_key(&key) || !self.replayed.unpaired.contains_key(&key)
        {
            return;
        }
        let Some(wanted) = self.recorded.take_oldest(&key) else { return };
        let Some(got) = self.replayed.take_oldest(&key) else { return };
        let mut fields = diff(&wanted.value, &got.value, Fields::All);
        fields.retain(|field| !is_renumbered_or_reworded(field));
        if let Some(tolerance) = self.tolerance
            && let Some(original) = &got.original
        {
            excuse_jitter(&mut fields, original, tolerance);
        }
        for field in fields {
            self.found.push(Difference::in_field(wanted.line, &wanted.value, field));
        }
    }
}

fn is_renumbered_or_reworded(field: &FieldDiff) -> bool {
    match (field.path.rsplit('.').next(), &field.wanted, &field.got) {
        (Some("revision"), Some(Value::Number(_)), Some(Value::Number(_))) => true,
        (Some("message"), Some(Value::String(wanted)), Some(Value::String(got))) => {
            !wanted.trim().is_empty() && !got.trim().is_empty()
        }
        _ => false,
    }
}

impl Side {
    /// Queues a message, and returns its stream. A push that brings no new state is left out.
    fn add(&mut self, client: ClientId, message: &Rc<Message>, release: Release) -> Option<Stream> {
        let stream = Stream::of(&message.value);
        let is_reply = self.asker == Some(client) && !matches!(stream, Stream::Events(..));
        if is_reply {
            self.asker = None;
        }
        // Today's daemon pushes only changes, but a change may lie in a field that was left out.
        let is_repeat = release != Release::Current && self.note_states(client, &message.value);
        if is_repeat && !is_reply {
            return None;
        }
        self.unpaired.entry((client, stream.clone())).or_default().push_back(Rc::clone(message));
        Some(stream)
    }

    /// Notes what a client has after a message. Returns whether that was the same cue again, or a
    /// schedule with nothing new but its revision.
    fn note_states(&mut self, client: ClientId, message: &Value) -> bool {
        for schedule in message["schedules"].as_array().into_iter().flatten() {
            self.note_states(client, schedule);
        }
        if let Some(cue) = message.get("cue") {
            return self.cues.insert(client, cue.clone()).as_ref() == Some(cue);
        }
        let states = self.states.entry(client).or_default();
        if message["type"] == "cleared" {
            for name in Vec::<ModuleName>::deserialize(&message["modules"]).unwrap_or_default() {
                states.remove(&name);
            }
        }
        let Some(revision) = message["revision"].as_u64() else { return false };
        let Ok(name) = ModuleName::deserialize(message) else { return false };
        let state = state_in(message);
        match states.get(&name) {
            Some((known, first_revision)) if *known == state => revision > *first_revision,
            _ => {
                states.insert(name, (state, revision));
                false
            }
        }
    }

    fn take_oldest(&mut self, key: &(ClientId, Stream)) -> Option<Rc<Message>> {
        let queue = self.unpaired.get_mut(key)?;
        let oldest = queue.pop_front();
        if queue.is_empty() {
            self.unpaired.remove(key);
        }
        oldest
    }
}

/// A schedule without what belongs to the message that brought it.
fn state_in(schedule: &Value) -> Value {
    let mut fields = schedule.as_object().cloned().unwrap_or_default();
    fields.retain(|key, _| !["type", "id", "revision", "working"].contains(&key.as_str()));
    if let Some(Value::Array(warnings)) = fields.get_mut("warnings") {
        warnings.retain(|warning| REPLY_WARNINGS.iter().all(|&code| warning["code"] != code));
    }
    fields.into()
}
