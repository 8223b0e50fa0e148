//! Plays the inputs that concern some bombs to a fresh engine, and records that.

use std::collections::BTreeMap;
use std::io::{self, Read, Write};

use serde::Deserialize;
use serde_json::{Value, json};

use super::selection::{Missions, Selection};
use crate::engine::{Engine, Input};
use crate::fanfare::{TimeSpan, Timestamp};
use crate::gamelog::Line;
use crate::session::driver::{Moment, walk};
use crate::session::format::expectation::{Expectation, State};
use crate::session::format::lines::{ExpectLine, Header, InputLine, WATCHER, WATCHER_REQUESTS};
use crate::session::format::reader::{ReadError, Reader};
use crate::session::format::writer::{Transcript, write_line};
use crate::wire::{ClientId, Id, ModuleName, Response, Schedule, Source, Status, read_json};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    Recording,
    /// Inputs and expectations alone.
    Scenario,
}

/// A client of the source.
#[derive(Default)]
struct Client {
    read_only: bool,
    introduction: Option<String>,
    is_in_cut: bool,
}

struct Cutter<'a> {
    selection: &'a Selection,
    form: Form,
    header: Header,
    engine: Engine,
    /// It begins with the first input that is kept.
    transcript: Option<Transcript>,
    text: Vec<u8>,
    clients: BTreeMap<ClientId, Client>,
    missions: Missions,
    /// The active bomb before the present step.
    active: Option<Id>,
    /// What was last expected of each module.
    expected: BTreeMap<ModuleName, Value>,
    unmet: u64,
}

/// Stops at `until`. Returns how many of the expectations that it took from the source are not met.
pub fn cut(
    mut reader: Reader<impl Read>,
    selection: &Selection,
    until: Option<TimeSpan>,
    form: Form,
    out: &mut impl Write,
) -> Result<u64, ReadError> {
    let settings = reader.header.engine_settings();
    let header = Header::recording(reader.header.started_at, settings);
    let mut cutter = Cutter {
        selection,
        form,
        header: Header { outputs: form == Form::Recording, ..header },
        engine: Engine::new(settings),
        transcript: None,
        text: Vec::new(),
        clients: BTreeMap::new(),
        missions: Missions::default(),
        active: None,
        expected: BTreeMap::new(),
        unmet: 0,
    };
    walk(&mut reader, |moment| -> io::Result<()> {
        if until.is_none_or(|it| moment.t <= it) {
            cutter.take(&moment);
        }
        out.write_all(&std::mem::take(&mut cutter.text))
    })?;
    if form == Form::Recording {
        Transcript::end(&mut cutter.text);
    }
    out.write_all(&cutter.text)?;
    Ok(cutter.unmet)
}

impl Cutter<'_> {
    fn keeps(&self, bomb: &Id, moment: &Moment<'_>) -> bool {
        moment
            .engine
            .history()
            .latest(bomb)
            .is_some_and(|it| self.selection.bombs.contains_key(&it.number))
    }

    fn holds_a_bomb(&self) -> bool {
        !self.expected.is_empty()
    }

    fn take(&mut self, moment: &Moment<'_>) {
        let at = moment.at;
        match moment.input().map(|it| (it, it.input())) {
            Some((_, Input::Connected { client, read_only })) => {
                _ = self.clients.insert(client, Client { read_only, ..Client::default() })
            }
            Some((_, input @ Input::Disconnected { client }))
                if self.clients.remove(&client).is_some_and(|it| it.is_in_cut) =>
            {
                self.step(at, input)
            }
            Some((_, Input::Text { client, text })) => self.take_request(client, text, moment),
            Some((line, Input::Log(_) | Input::Backlog { .. })) => self.take_log(line, at),
            Some((_, input @ Input::LogState(_))) if self.holds_a_bomb() => self.step(at, input),
            _ => {}
        }
        for schedule in moment.schedules() {
            if self.keeps(&schedule.bomb, moment) {
                self.expect(schedule, at);
            }
        }
        self.active = moment.engine.active_schedule().map(|it| it.bomb.clone());
    }

    fn take_request(&mut self, client: ClientId, text: &str, moment: &Moment<'_>) {
        let request = read_json(text).unwrap_or_default();
        let named = Id::deserialize(&request["bomb"]).ok();
        let bomb = if request["active"] == true {
            self.active.clone()
        } else {
            Some(named.clone().unwrap_or_default())
        };
        let (module, is_kept) = match moment.step.reply() {
            Some(Response::Identified(_)) => {
                return self.clients.entry(client).or_default().introduction =
                    Some(text.to_owned());
            }
            Some(Response::Cleared(it)) => {
                (None, it.modules.iter().any(|it| self.engine.schedule(it).is_some()))
            }
            Some(Response::Schedule(it)) => (Some(it), self.keeps(&it.bomb, moment)),
            Some(Response::BombEnded(_) | Response::Error(_)) => (
                None,
                bomb.is_some_and(|it| self.keeps(&it, moment))
                    && (named.is_some() || self.holds_a_bomb()),
            ),
            _ => (None, false),
        };
        if !is_kept {
            return;
        }
        let is_event = !request["event"].is_null();
        module.filter(|_| is_event).inspect(|it| self.make_up_for_the_past(it, moment.at));
        self.admit(client, moment.at);
        self.step(moment.at, Input::Text { client, text });
        module.filter(|_| !is_event).inspect(|it| self.make_up_for_the_past(it, moment.at));
    }

    /// A bomb can rest on what was said of an earlier one with the same name.
    fn make_up_for_the_past(&mut self, source: &Schedule, at: Timestamp) {
        let (answer, ours) = (&source.answer, self.engine.schedule(&source.name()));
        if ours.is_none_or(|it| {
            (&it.answer.edgework, &it.answer.buttons) != (&answer.edgework, &answer.buttons)
        }) {
            let state = json!({"type": "bomb_state", "bomb": source.bomb, "module": source.module, "edgework": answer.edgework, "buttons": answer.buttons});
            self.step(at, Input::Text { client: WATCHER, text: &state.to_string() });
        }
    }

    fn admit(&mut self, client: ClientId, at: Timestamp) {
        let Client { read_only, introduction, is_in_cut } = self.clients.entry(client).or_default();
        let (read_only, introduction) = (*read_only, introduction.take());
        if !std::mem::replace(is_in_cut, true)
            && client != WATCHER
            && (read_only || self.form == Form::Recording)
        {
            self.step(at, Input::Connected { client, read_only });
        }
        introduction.inspect(|text| self.step(at, Input::Text { client, text }));
    }

    /// Keeps the missions of the bombs, without what other bombs' modules say.
    fn take_log(&mut self, input: &InputLine, at: Timestamp) {
        let logged = &self.selection.logged;
        let has_kept_bomb =
            |mission: u64| logged.range((mission, 0)..=(mission, u32::MAX)).next().is_some();
        let ends_kept_mission = input.backlog && has_kept_bomb(self.missions.current);
        let kept = self.missions.read(input).into_iter().filter(|(line, _, mission)| match line {
            Line::Module(number, _) => logged.contains(&(*mission, *number)),
            Line::Reset => has_kept_bomb(*mission) || has_kept_bomb(mission - 1),
            _ => has_kept_bomb(*mission),
        });
        let lines = &Vec::from_iter(kept.map(|it| it.1.clone()));
        // Any growth of the log is a sign of life for the bombs of its mission.
        let is_sign_of_life = has_kept_bomb(self.missions.current);
        if ends_kept_mission || is_sign_of_life || !lines.is_empty() {
            let age = input.age_ms.unwrap_or_default();
            self.step(
                at,
                if input.backlog { Input::Backlog { lines, age } } else { Input::Log(lines) },
            );
        }
    }

    /// Writes what the source shows, whenever a module has a new answer or a new outcome.
    fn expect(&mut self, source: &Schedule, at: Timestamp) {
        let mut fields = json!({"status": source.status, "moves": source.answer.moves});
        if source.answer.source == Source::Confirmed {
            fields["source"] = json!(source.answer.source);
        }
        if let Some(outcome) = &source.outcome {
            fields["outcome"] =
                json!({"result": outcome.result, "round": outcome.round, "cause": outcome.cause});
        }
        let summary = json!([fields["moves"], source.outcome, source.status == Status::Incomplete]);
        let is_news = self.expected.insert(source.name(), summary.clone()) != Some(summary);
        if !is_news || !matches!(source.status, Status::Ready | Status::Struck | Status::Solved) {
            return;
        }
        if self.engine.deadline().is_some_and(|due| due <= at) {
            self.step(at, Input::Tick);
        }
        let expect = Expectation::of_module(source.name(), fields);
        let state =
            State { schedule: json!(self.engine.schedule(&source.name())), ..State::default() };
        self.unmet += u64::from(!expect.check(&state).is_empty());
        self.begin(at);
        write_line(&mut self.text, &ExpectLine { expect });
    }

    fn begin(&mut self, at: Timestamp) {
        if self.transcript.is_some() {
            return;
        }
        // Times on the daemon's clock stay as they were, so requests that hold one need no change.
        self.header.started_at = at;
        self.transcript = Some(Transcript::begin(&mut self.text, &self.header));
        if self.form == Form::Recording {
            self.step(at, Input::Connected { client: WATCHER, read_only: false });
            WATCHER_REQUESTS
                .into_iter()
                .for_each(|text| self.step(at, Input::Text { client: WATCHER, text }));
        }
    }

    fn step(&mut self, at: Timestamp, input: Input<'_>) {
        self.begin(at);
        let mut transcript = self.transcript.as_mut().filter(|_| self.form == Form::Recording);
        while let Some((due, step)) = self.engine.tick_before(at) {
            transcript.iter_mut().for_each(|it| it.step(&mut self.text, due, Input::Tick, &step));
        }
        let step = self.engine.step(at, input);
        match transcript {
            Some(transcript) => transcript.step(&mut self.text, at, input, &step),
            None => write_line(&mut self.text, &InputLine::new(at - self.header.started_at, input)),
        }
    }
}
