//! Steps a fresh engine through a recording, as fast as it will go.

use std::collections::BTreeSet;
use std::io::{Read, Write};

use serde_json::json;

use super::diff::{FieldDiff, Fields, diff};
use super::matching::Matcher;
use super::report::Report;
use crate::engine::{Engine, Input, Step};
use crate::fanfare::Timestamp;
use crate::session::format::expectation::{Expectation, State};
use crate::session::format::lines::{Header, InputKind};
use crate::session::format::reader::{Entry, ReadError, Reader, RecordedOutput, RecordedStep};
use crate::session::format::writer::Transcript;
use crate::wire::{ClientId, Response, read_json};

/// Recorded messages may wait for their partners across recorded ticks, but only so many.
const MAX_AWAITED: usize = 1000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Strictness {
    /// Every output and deadline counts, in its place and with every field.
    Exact,
    /// Only what a client may rely on counts, so that a recording outlives its release.
    Compatible,
}

struct Player {
    header: Header,
    engine: Engine,
    /// The file does not hold the ticks that this engine asks for.
    lacks_ticks: bool,
    /// Only kept for a scenario.
    connected: BTreeSet<ClientId>,
    /// To the last request.
    reply: Option<Response>,
    matcher: Matcher,
    report: Report,
}

impl Player {
    fn new(header: &Header) -> Self {
        Self {
            header: header.clone(),
            engine: Engine::new(header.engine_settings()),
            lacks_ticks: !header.outputs,
            connected: BTreeSet::new(),
            reply: None,
            matcher: Matcher::new(None),
            report: Report::default(),
        }
    }

    /// Takes a recorded input. `implied` gets the ticks and the connection that a scenario leaves
    /// out before it.
    fn play(
        &mut self,
        recorded: &RecordedStep,
        mut implied: impl FnMut(Timestamp, Input<'_>, &Step),
    ) -> Step {
        let (at, input) = (self.header.started_at + recorded.input.t, recorded.input.input());
        while self.lacks_ticks
            && let Some((due, step)) = self.engine.tick_before(at)
        {
            implied(due, Input::Tick, &step);
        }
        if !self.header.outputs {
            match input {
                Input::Connected { client, .. } => _ = self.connected.insert(client),
                Input::Disconnected { client } => _ = self.connected.remove(&client),
                Input::Text { client, .. } if self.connected.insert(client) => {
                    let connect = Input::Connected { client, read_only: false };
                    implied(at, connect, &self.engine.step(at, connect));
                }
                _ => {}
            }
        }
        self.report.count_input(recorded);
        let step = self.engine.step(at, input);
        if let Some(reply) = step.reply() {
            self.report.note_reply(reply);
            self.reply = Some(reply.clone());
        }
        step
    }

    fn expect(&mut self, line: u64, expectation: &Expectation) {
        self.supply_ticks(None);
        let (schedule, active) = (
            self.engine.schedule(&expectation.name()),
            self.engine.active_schedule().map(|it| it.name()),
        );
        let state =
            State { schedule: json!(schedule), reply: json!(self.reply), active: json!(active) };
        self.report.count_expectation(line, expectation.check(&state));
    }

    fn play_exactly(&mut self, recorded: &RecordedStep) {
        let step = self.play(recorded, |_, _, _| {});
        let value = |text: &str| read_json(text).unwrap_or_default();
        let mut outputs = step.outputs.iter().map(|it| (&it.to, it.message.encode()));
        for wanted in &recorded.outputs {
            let Some((to, text)) = outputs.next() else {
                let gone = FieldDiff::new("out", Some(value(&wanted.text)), None);
                self.report.add(wanted.line, "this output is no longer sent", vec![gone]);
                continue;
            };
            let mut fields = Vec::new();
            if wanted.to != *to {
                fields.push(FieldDiff::new("to", Some(json!(wanted.to)), Some(json!(to))));
            }
            if wanted.text != text {
                fields.extend(diff(&value(&wanted.text), &value(&text), Fields::All));
            }
            self.report.add(wanted.line, "the output differs", fields);
        }
        if !recorded.is_whole {
            return;
        }
        let extra = outputs.map(|(_, text)| FieldDiff::new("out", None, Some(value(&text))));
        self.report.add(recorded.source.line, "more is sent than was recorded", extra.collect());
        let deadline = step.deadline.map(|at| at - self.header.started_at);
        if deadline != recorded.deadline {
            let moved =
                FieldDiff::new("deadline", Some(json!(recorded.deadline)), Some(json!(deadline)));
            self.report.add(recorded.source.line, "the deadline differs", vec![moved]);
        }
    }

    fn play_compatibly(&mut self, recorded: &RecordedStep) {
        self.supply_ticks(Some(self.header.started_at + recorded.input.t));
        if recorded.input.kind != InputKind::Tick || self.matcher.awaited().len() > MAX_AWAITED {
            self.matcher.report_lost(&mut self.report);
            self.matcher.report_surplus(&mut self.report);
        }
        let step = self.play(recorded, |_, _, _| {});
        self.match_outputs(&step, &recorded.outputs);
        if let Input::Disconnected { client } = recorded.input.input() {
            self.matcher.forget(client);
        }
    }

    /// Lets time pass, up to `until`, for as long as recorded messages are still to come.
    fn supply_ticks(&mut self, until: Option<Timestamp>) {
        while self.matcher.awaited().len() > 0
            && let Some(due) =
                self.engine.deadline().filter(|&due| until.is_none_or(|it| due <= it))
        {
            let step = self.engine.step(due, Input::Tick);
            self.match_outputs(&step, &[]);
        }
    }

    fn match_outputs(&mut self, step: &Step, recorded: &[RecordedOutput]) {
        step.outputs.iter().for_each(|it| self.matcher.add_replayed(&it.to, &it.message));
        self.matcher.add_recorded(recorded);
        self.matcher.pair(&mut self.report);
    }
}

/// Compares the outputs, and checks every expectation.
pub fn replay(mut reader: Reader<impl Read>, strictness: Strictness) -> Result<Report, ReadError> {
    let mut player = Player::new(&reader.header);
    while let Some(entry) = reader.next_entry()? {
        match entry {
            Entry::Step(step) if !reader.header.outputs => _ = player.play(&step, |_, _, _| {}),
            Entry::Step(step) if strictness == Strictness::Exact => player.play_exactly(&step),
            Entry::Step(step) => player.play_compatibly(&step),
            Entry::Expect(source, expectation) => player.expect(source.line, &expectation),
            Entry::Note(_) => {}
        }
    }
    player.supply_ticks(None);
    player.matcher.report_lost(&mut player.report);
    if !reader.was_cut() {
        player.matcher.report_surplus(&mut player.report);
    }
    player.report.was_cut = reader.was_cut();
    player.report.has_earlier_planning = reader.header.has_earlier_planning();
    Ok(player.report)
}

/// Writes the recording again with today's planning and outputs. Inputs, expectations and notes are copied as
/// they stand, and the report holds the expectations that are not met.
pub fn bless(mut reader: Reader<impl Read>, out: &mut impl Write) -> Result<Report, ReadError> {
    let (mut player, mut text) = (Player::new(&reader.header), Vec::new());
    player.lacks_ticks |= reader.header.has_earlier_planning();
    let header = Header::recording(reader.header.started_at, reader.header.engine_settings());
    let mut transcript = Transcript::begin(&mut text, &header);
    while let Some(entry) = reader.next_entry()? {
        match entry {
            Entry::Step(recorded) => {
                let step = player
                    .play(&recorded, |at, input, step| transcript.step(&mut text, at, input, step));
                writeln!(text, "{}", recorded.source.text)?;
                transcript.results(&step).write(&mut text)?;
            }
            Entry::Expect(source, expectation) => {
                player.expect(source.line, &expectation);
                writeln!(text, "{}", source.text)?;
            }
            Entry::Note(source) => writeln!(text, "{}", source.text)?,
        }
        out.write_all(&text)?;
        text.clear();
    }
    if !reader.was_cut() {
        Transcript::end(&mut text);
    }
    out.write_all(&text)?;
    // Blessing is not meant to check anything but the expectations.
    (player.report.was_cut, player.report.other_checks) = (reader.was_cut(), 1);
    Ok(player.report)
}
