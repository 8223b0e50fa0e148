//! Pairs each recorded message with the one that a replay sends in its place, as a client would
//! see them. Which step sent a message does not matter, nor does a push that tells nothing new.

use std::collections::{BTreeMap, VecDeque};
use std::rc::Rc;

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;
use serde_json::value::RawValue;

use super::compatible::{self, is_added_type, state_of};
use super::diff::FieldDiff;
use super::report::Report;
use super::times::excuse_jitter;
use crate::fanfare::TimeSpan;
use crate::session::format::reader::RecordedOutput;
use crate::wire::{ClientId, Id, ModuleName, Response, ServerMessage, read_json};

/// A message, of which only what is needed to pair it has been parsed.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Message {
    #[serde(rename = "type")]
    kind: String,
    id: Option<IgnoredAny>,
    bomb: Option<Id>,
    module: Option<Id>,
    revision: u64,
    /// Of a snapshot.
    schedules: Vec<Box<RawValue>>,
    /// Of a `cleared`.
    modules: Vec<ModuleName>,
    #[serde(skip)]
    text: String,
}

impl Message {
    fn new(text: &str) -> Rc<Self> {
        Rc::new(Self { text: text.into(), ..serde_json::from_str(text).unwrap_or_default() })
    }

    /// Most messages are schedules, and one of our own need not be parsed to be known.
    fn of(message: &ServerMessage) -> Rc<Self> {
        let text = message.encode();
        let Response::Schedule(schedule) = &message.body else { return Self::new(&text) };
        Rc::new(Self {
            kind: "schedule".into(),
            id: message.id.as_ref().map(|_| IgnoredAny),
            bomb: Some(schedule.bomb.clone()),
            module: Some(schedule.module.clone()),
            revision: schedule.revision,
            text,
            ..Self::default()
        })
    }

    fn value(&self) -> Value {
        read_json(&self.text).unwrap_or_default()
    }

    fn name(&self) -> Option<ModuleName> {
        Some(ModuleName { bomb: self.bomb.clone()?, module: self.module.clone()? })
    }

    fn is_schedule_push(&self) -> bool {
        self.kind == "schedule" && self.id.is_none()
    }

    /// Whether a client may rely on which of the two comes first. It may not for two modules, nor
    /// for a beat, which can cross the report of its check.
    fn is_ordered_with(&self, other: &Self) -> bool {
        let stands_apart = |it: &Self| it.kind == "beat" || is_added_type(&it.kind);
        let names = self.name().zip(other.name());
        names.is_none_or(|(one, other)| one == other)
            && (self.kind == other.kind || !stands_apart(self) && !stands_apart(other))
    }
}

/// The schedule of a module that a client got last.
struct Held {
    recorded: Rc<Message>,
    replayed_revision: u64,
    /// The recorded revision that first had this state.
    since_revision: u64,
}

#[derive(Default)]
pub struct Matcher {
    /// How far a time may be off, if the replay runs on a real clock.
    tolerance: Option<TimeSpan>,
    /// Messages of either side that have no partner yet. A recorded one comes with its line.
    recorded: Vec<(ClientId, u64, Rc<Message>)>,
    replayed: VecDeque<(ClientId, Rc<Message>)>,
    held: BTreeMap<ClientId, BTreeMap<ModuleName, Held>>,
}

impl Matcher {
    pub fn new(tolerance: Option<TimeSpan>) -> Self {
        Self { tolerance, ..Self::default() }
    }

    pub fn add_recorded(&mut self, outputs: &[RecordedOutput]) {
        for RecordedOutput { line, to, text } in outputs {
            // As a rule the replay has just sent the same text, which need not be parsed again.
            let same = self.replayed.iter().rfind(|(_, it)| it.text == *text);
            let message = same.map_or_else(|| Message::new(text), |(_, it)| Rc::clone(it));
            self.recorded.extend(to.iter().map(|&client| (client, *line, Rc::clone(&message))));
        }
    }

    pub fn add_replayed(&mut self, to: &[ClientId], message: &ServerMessage) {
        let message = Message::of(message);
        self.replayed.extend(to.iter().map(|&client| (client, Rc::clone(&message))));
    }

    /// From a daemon, which may be of another release.
    pub fn add_received(&mut self, client: ClientId, text: &str) {
        self.replayed.push_back((client, Message::new(text)));
    }

    /// The client of each recorded message that is still to come.
    pub fn awaited(&self) -> impl ExactSizeIterator<Item = ClientId> {
        self.recorded.iter().map(|(client, ..)| *client)
    }

    /// Pairs all that can be paired, and reports how the pairs differ.
    pub fn pair(&mut self, report: &mut Report) {
        let mut recorded = std::mem::take(&mut self.recorded);
        recorded
            .retain(|(client, line, wanted)| !self.find_partner(*client, *line, wanted, report));
        self.recorded = recorded;
    }

    /// Gives up on the recorded messages that have not come.
    pub fn report_lost(&mut self, report: &mut Report) {
        for (client, line, lost) in self.recorded.drain(..) {
            let what = format!("this output is no longer sent to client {client}");
            report.add(line, &what, vec![FieldDiff::new("out", Some(lost.value()), None)]);
        }
    }

    /// Gives up on the messages that nothing in the recording stands for.
    pub fn report_surplus(&mut self, report: &mut Report) {
        while let Some((client, got)) = self.replayed.pop_front() {
            if !is_added_type(&got.kind) && !self.take_if_no_news(client, &got) {
                let what = format!("more is sent to client {client} than was recorded");
                report.add(
                    report.input.0,
                    &what,
                    vec![FieldDiff::new("out", None, Some(got.value()))],
                );
            }
        }
    }

    pub fn forget(&mut self, client: ClientId) {
        self.held.remove(&client);
    }

    /// Returns whether `wanted` is dealt with.
    fn find_partner(
        &mut self,
        client: ClientId,
        line: u64,
        wanted: &Rc<Message>,
        report: &mut Report,
    ) -> bool {
        let is_next =
            |(to, it): &(ClientId, Rc<Message>)| *to == client && it.is_ordered_with(wanted);
        while let Some(place) = self.replayed.iter().position(is_next) {
            let got = Rc::clone(&self.replayed[place].1);
            let is_same = wanted.text == got.text;
            let mut fields = if is_same { vec![] } else { self.compare(wanted.value(), &got) };
            if !fields.is_empty() && self.was_needless(client, wanted) {
                return true;
            }
            self.replayed.remove(place);
            if fields.is_empty() || !self.take_if_no_news(client, &got) {
                fields.extend(self.hold(client, wanted, &got));
                report.add(line, &format!("the output to client {client} differs"), fields);
                return true;
            }
        }
        self.was_needless(client, wanted)
    }

    fn compare(&self, wanted: Value, got: &Message) -> Vec<FieldDiff> {
        let mut fields = compatible::differences(wanted, got.value());
        if let Some(tolerance) = self.tolerance {
            excuse_jitter(&mut fields, &got.value(), tolerance);
        }
        fields
    }

    fn held(&mut self, client: ClientId, message: &Message) -> Option<&mut Held> {
        self.held.get_mut(&client)?.get_mut(&message.name()?)
    }

    /// Whether a recorded push only repeated what its client held, under a new revision.
    fn was_needless(&mut self, client: ClientId, wanted: &Message) -> bool {
        wanted.is_schedule_push()
            && self.held(client, wanted).is_some_and(|held| {
                wanted.revision > held.since_revision
                    && state_of(wanted.value()) == state_of(held.recorded.value())
            })
    }

    /// Takes a push whose new revision changes nothing that the recording's client knew of.
    fn take_if_no_news(&mut self, client: ClientId, got: &Message) -> bool {
        let held = self.held(client, got).filter(|it| got.revision > it.replayed_revision);
        let known = held.filter(|_| got.is_schedule_push()).map(|it| state_of(it.recorded.value()));
        let is_no_news = known.is_some_and(|known| self.compare(known, got).is_empty());
        if let Some(held) = self.held(client, got).filter(|_| is_no_news) {
            held.replayed_revision = got.revision;
        }
        is_no_news
    }

    /// Notes what the client holds after a pair of messages. Returns the revisions that are out of
    /// order.
    fn hold(&mut self, client: ClientId, wanted: &Rc<Message>, got: &Message) -> Vec<FieldDiff> {
        let mut found = Vec::new();
        for (wanted, got) in wanted.schedules.iter().zip(&got.schedules) {
            found.extend(self.hold(client, &Message::new(wanted.get()), &Message::new(got.get())));
        }
        let modules = self.held.entry(client).or_default();
        wanted.modules.iter().for_each(|name| _ = modules.remove(name));
        // Of the messages that name a module, only schedules have a revision.
        let Some(name) = wanted.name().filter(|_| got.revision > 0) else { return found };
        let mut since_revision = wanted.revision;
        if let Some(held) = modules.get(&name) {
            let recorded = wanted.revision.cmp(&held.recorded.revision);
            let replayed = got.revision.cmp(&held.replayed_revision);
            let is_repeat = || state_of(wanted.value()) == state_of(held.recorded.value());
            if recorded != replayed && (recorded.is_lt() || replayed.is_lt() || !is_repeat()) {
                let order =
                    |it| Some(["lower", "the same", "higher"][(it as i8 + 1) as usize].into());
                found.push(FieldDiff::new("revision", order(recorded), order(replayed)));
            }
            if replayed.is_eq() {
                since_revision = held.since_revision;
            }
        }
        let recorded = Rc::clone(wanted);
        modules.insert(name, Held { recorded, replayed_revision: got.revision, since_revision });
        found
    }
}
