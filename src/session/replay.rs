//! Steps a fresh engine through a recording, as fast as it will go.

use std::collections::BTreeSet;
use std::io::{Read, Write};

use serde_json::{Value, json};

use super::diff::{Difference, FieldDiff, Strictness};
use super::format::{Expectation, Header};
use super::reader::{Entry, ReadError, Reader, RecordedStep};
use super::writer::Transcript;
use crate::engine::{ClientId, Engine, Input, Step};

/// Later differences mostly follow from the first, so only these many are kept.
const MAX_KEPT: usize = 5;

#[derive(Debug, Default)]
pub struct Report {
    pub inputs: u64,
    pub expectations: u64,
    pub difference_count: u64,
    pub differences: Vec<Difference>,
    pub was_cut: bool,
}

impl Report {
    /// Notes a difference, if `fields` holds any.
    pub fn add(&mut self, line: u64, what: &str, input: &str, fields: Vec<FieldDiff>) {
        if fields.is_empty() {
            return;
        }
        self.difference_count += 1;
        if self.differences.len() < MAX_KEPT {
            self.differences.push(Difference {
                line,
                what: what.into(),
                input: input.into(),
                fields,
            });
        }
    }

    /// Counts an expectation, of which `fields` are not met.
    pub fn expected(&mut self, line: u64, input: &str, fields: Vec<FieldDiff>) {
        self.expectations += 1;
        self.add(line, "the expectation is not met", input, fields);
    }
}

struct Player {
    header: Header,
    engine: Engine,
    /// Only kept for a scenario.
    connected: BTreeSet<ClientId>,
    last_input: String,
    report: Report,
}

impl Player {
    fn new(header: &Header) -> Self {
        Self {
            header: header.clone(),
            engine: Engine::new(header.settings),
            connected: BTreeSet::new(),
            last_input: String::new(),
            report: Report::default(),
        }
    }

    /// Takes a recorded input. `implied` gets the ticks and the connection that a scenario leaves
    /// out before it.
    fn play(
        &mut self,
        recorded: &RecordedStep,
        mut implied: impl FnMut(u64, Input<'_>, &Step),
    ) -> Step {
        let (at, input) = (self.header.started_at + recorded.input.t, recorded.input.input());
        if !self.header.outputs {
            while let Some((due, step)) = self.engine.tick_before(at) {
                implied(due, Input::Tick, &step);
            }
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
        self.report.inputs += 1;
        self.last_input.clone_from(&recorded.source.text);
        self.engine.step(at, input)
    }

    fn expect(&mut self, line: u64, expectation: &Expectation) {
        let schedule = self.engine.schedule(&expectation.name(), true).map(|it| json!(it));
        self.report.expected(line, &self.last_input, expectation.check(schedule.as_ref(), 0));
    }

    fn compare(
        &mut self,
        recorded: &RecordedStep,
        step: &Step,
        strictness: Strictness,
    ) -> Result<(), ReadError> {
        let input = &recorded.source.text;
        let value = |text: &str| serde_json::from_str::<Value>(text).unwrap_or_default();
        let mut outputs = step.outputs.iter();
        for wanted in &recorded.outputs {
            let Some(got) = outputs.next() else {
                let gone = FieldDiff::new("out", Some(wanted.message()?), None);
                self.report.add(wanted.line, "this output is no longer sent", input, vec![gone]);
                continue;
            };
            let mut fields = Vec::new();
            if wanted.to != got.to {
                fields.push(FieldDiff::new("to", Some(json!(wanted.to)), Some(json!(got.to))));
            }
            if wanted.text != got.text {
                fields.extend(strictness.compare(&wanted.message()?, &value(&got.text)));
            }
            self.report.add(wanted.line, "the output differs", input, fields);
        }
        if !recorded.is_whole {
            return Ok(());
        }
        let extra = outputs.map(|got| FieldDiff::new("out", None, Some(value(&got.text))));
        self.report.add(
            recorded.source.line,
            "more is sent than was recorded",
            input,
            extra.collect(),
        );
        let deadline = step.deadline.map(|at| at - self.header.started_at);
        if deadline != recorded.deadline {
            let moved =
                FieldDiff::new("deadline", Some(json!(recorded.deadline)), Some(json!(deadline)));
            self.report.add(recorded.source.line, "the deadline differs", input, vec![moved]);
        }
        Ok(())
    }
}

/// Compares every output and deadline, and checks every expectation.
pub fn replay(mut reader: Reader<impl Read>, strictness: Strictness) -> Result<Report, ReadError> {
    let mut player = Player::new(&reader.header);
    while let Some(entry) = reader.next_entry()? {
        match entry {
            Entry::Step(recorded) => {
                let step = player.play(&recorded, |_, _, _| {});
                if reader.header.outputs {
                    player.compare(&recorded, &step, strictness)?;
                }
            }
            Entry::Expect(source, expectation) => player.expect(source.line, &expectation),
            Entry::Note(_) => {}
        }
    }
    Ok(Report { was_cut: reader.was_cut(), ..player.report })
}

/// Writes the recording again with today's outputs. Inputs, expectations and notes are copied as
/// they stand, and the report holds the expectations that are not met.
pub fn bless(mut reader: Reader<impl Read>, out: &mut impl Write) -> Result<Report, ReadError> {
    let (mut player, mut text) = (Player::new(&reader.header), Vec::new());
    let mut transcript =
        Transcript::begin(&mut text, &Header { outputs: true, ..reader.header.clone() });
    while let Some(entry) = reader.next_entry()? {
        match entry {
            Entry::Step(recorded) => {
                let step = player
                    .play(&recorded, |at, input, step| transcript.step(&mut text, at, input, step));
                writeln!(text, "{}", recorded.source.text)?;
                transcript.results(&mut text, &step);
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
    Ok(Report { was_cut: reader.was_cut(), ..player.report })
}
