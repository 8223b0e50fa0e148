//! Turns each step into entries.

use std::collections::BTreeMap;
use std::io::{self, Read};
use std::sync::Arc;

use serde_json::{Value, json};

use super::entry::{Entry, Kind};
use super::sources::Sources;
use crate::engine::{Engine, Input};
use crate::fanfare::{TimeSpan, Timestamp};
use crate::session::driver::{Moment, walk};
use crate::session::format::lines::{InputLine, WATCHER};
use crate::session::format::reader::{ReadError, Reader};
use crate::wire::{
    Answer, ClientId, ModuleName, Move, PastBomb, Played, Response, RunResult, Schedule, Status,
    WarningCode, read_json,
};

/// A bomb is summed up at the end, or when this many have come after it, so that memory stays bounded.
const BOMBS_AHEAD: u64 = 256;
const MAX_CHARS_QUOTED: usize = 100;

#[derive(Default)]
struct Story {
    started_at: Timestamp,
    names: BTreeMap<ClientId, String>,
    schedules: BTreeMap<ModuleName, Arc<Schedule>>,
    sources: Sources,
    summed_up: u64,
    entries: Vec<Entry>,
}

pub fn tell(
    mut reader: Reader<impl Read>,
    mut out: impl FnMut(Entry) -> io::Result<()>,
) -> Result<(), ReadError> {
    let (mut story, mut end) =
        (Story { started_at: reader.header.started_at, ..Story::default() }, TimeSpan::ZERO);
    let engine = walk(&mut reader, |moment| {
        story.take(&moment);
        end = moment.t;
        story.entries.drain(..).try_for_each(&mut out)
    })?;
    story.entries.extend(story.sources.finish(end));
    if reader.was_cut() {
        story.entries.push(Entry::new(end, Kind::Remark, "The recording was cut short here."));
    }
    story.sum_up(&engine, 0);
    if engine.history().bombs().is_empty() {
        story.entries.push(Entry::new(end, Kind::Remark, "The recording holds no bomb."));
    }
    Ok(story.entries.into_iter().try_for_each(out)?)
}

impl Story {
    fn take(&mut self, moment: &Moment<'_>) {
        moment.input().inspect(|it| self.tell_input(it, moment));
        for push in moment.pushes() {
            match push {
                Response::Cleared(cleared) => {
                    cleared.modules.iter().for_each(|it| _ = self.schedules.remove(it))
                }
                Response::Schedule(schedule) => {
                    let last = self.schedules.insert(schedule.name(), Arc::clone(schedule));
                    let news = news(last.as_deref(), schedule).into_iter();
                    self.entries.extend(news.map(|(kind, text, data)| {
                        Entry::new(moment.t, kind, text).about(schedule.name(), data)
                    }));
                }
                _ => {}
            }
        }
        self.entries.extend(self.sources.take(moment));
        self.sum_up(moment.engine, BOMBS_AHEAD);
    }

    fn tell_input(&mut self, line: &InputLine, moment: &Moment<'_>) {
        let (client, reply) = (line.client(), moment.step.reply());
        if let Some(Response::Identified(it)) = reply {
            self.names.insert(client, it.name.to_string());
        }
        let name = self.names.get(&client).cloned().unwrap_or_else(|| format!("client {client}"));
        let (who, kind, text) = match line.input() {
            _ if line.client == Some(WATCHER) => return,
            Input::Connected { read_only, .. } => (
                name,
                Kind::Connection,
                if read_only { "connects, read-only" } else { "connects" }.into(),
            ),
            Input::Disconnected { .. } => {
                self.names.remove(&client);
                (name, Kind::Connection, "leaves".into())
            }
            // These change nothing, and pages send many.
            Input::Text { .. }
                if matches!(
                    reply,
                    Some(Response::Pong(_) | Response::Solution(_) | Response::PastBombs(_))
                ) =>
            {
                return;
            }
            Input::Text { text, .. } => (name, Kind::Request, gist(text)),
            Input::Log([only]) => ("log".into(), Kind::Log, only.clone()),
            Input::Log([earlier @ .., last]) => {
                ("log".into(), Kind::Log, format!("{} lines, and then {last}", earlier.len()))
            }
            Input::Backlog { lines, .. } => {
                ("log".into(), Kind::Log, format!("is found, with {} lines", lines.len()))
            }
            Input::LogState(state) => {
                ("log".into(), Kind::Log, format!("{state:?}").to_lowercase())
            }
            Input::WrongLog(Some(why)) => ("log".into(), Kind::Log, why.to_string()),
            Input::Log([]) | Input::WrongLog(None) | Input::Tick => return,
        };
        let data = moment.recorded.map(|it| json!({"line": it.source.line, "input": line}));
        self.entries.push(Entry {
            who: Some(who),
            data: data.unwrap_or_default(),
            ..Entry::new(line.t, kind, text)
        });
        self.entries.extend(
            reply
                .and_then(Response::rejection_reason)
                .map(|it| Entry::new(line.t, Kind::Refusal, it)),
        );
    }

    fn sum_up(&mut self, engine: &Engine, except_latest: u64) {
        let bombs = engine.history().bombs();
        let last = bombs.back().map_or(0, |it| it.number.saturating_sub(except_latest));
        let from = bombs.partition_point(|it| it.number <= self.summed_up);
        for bomb in bombs.range(from..).take_while(|it| it.number <= last) {
            let entry = Entry::new(bomb.began_at - self.started_at, Kind::Summary, summary(bomb));
            self.entries.push(Entry { data: json!(bomb), ..entry });
            self.summed_up = bomb.number;
        }
    }
}

/// A request's type and its short fields. The others are only named.
fn gist(text: &str) -> String {
    let Ok(Value::Object(fields)) = read_json(text) else { return quoted(text) };
    let names = ["type", "event", "name"];
    let title = names.iter().filter_map(|it| Some(fields.get(*it)?.as_str()?.to_owned()));
    let others = fields.iter().filter_map(|(key, value)| match (key.as_str(), value) {
        ("id" | "bomb" | "module", _) => None,
        (key, Value::String(_)) if names.contains(&key) => None,
        (_, Value::Object(_)) => Some(key.clone()),
        _ => Some(format!("{key}={value}")),
    });
    quoted(&Vec::from_iter(title.chain(others)).join(" "))
}

fn quoted(text: &str) -> String {
    match text.char_indices().nth(MAX_CHARS_QUOTED) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text.into(),
    }
}

/// The moves, and the bomb that they are for.
fn answer_text(answer: &Answer) -> String {
    let buttons = json!(answer.buttons);
    let button = |gesture: Move| {
        let part = |name: &str| buttons[gesture.name()][name].as_str().unwrap_or("?");
        format!("{} {} {}", gesture.name(), part("position"), part("color"))
    };
    let moves = answer.moves.map(|it| it.map_or("?", Move::name)).join(", ");
    format!(
        "{moves} for {}; {}",
        answer.edgework,
        [Move::Rock, Move::Paper, Move::Scissors].map(button).join(", ")
    )
}

fn news(last: Option<&Schedule>, schedule: &Schedule) -> Vec<(Kind, String, Value)> {
    let (answer, mut news) = (&schedule.answer, Vec::new());
    let text = answer_text(answer);
    if last.is_none_or(|it| answer_text(&it.answer) != text) {
        news.push((
            Kind::Answer,
            text,
            json!({"moves": answer.moves, "edgework": answer.edgework, "buttons": answer.buttons}),
        ));
    }
    let is_same_run = last.is_some_and(|it| it.started_at == schedule.started_at);
    if schedule.started_at.is_some() && !is_same_run {
        news.push((
            Kind::Run,
            "the fanfare starts".into(),
            json!({"checks_reported": schedule.checks_reported}),
        ));
    }
    let earlier = last.filter(|_| is_same_run).into_iter().flat_map(|it| &it.answer.beats);
    for (before, beat) in
        earlier.zip(&answer.beats).filter(|(before, beat)| beat.checked && !before.checked)
    {
        let late_ms = beat.check_ms.millis() as i64 - before.check_ms.millis() as i64;
        let is_wrong = beat
            .played
            .zip(beat.r#move)
            .is_some_and(|(played, wanted)| played.name() != wanted.name());
        let wanted = beat
            .r#move
            .filter(|_| is_wrong)
            .map(|it| format!(" instead of {}", it.name()))
            .unwrap_or_default();
        let text = format!(
            "check {}: {}{wanted}, {late_ms:+} ms from its prediction",
            beat.round,
            beat.played.map_or("reported", Played::name)
        );
        news.push((Kind::Check, text, json!({"round": beat.round, "played": beat.played, "predicted_ms": before.check_ms, "check_ms": beat.check_ms})));
    }
    let added = answer
        .warnings
        .iter()
        .filter(|it| last.is_none_or(|last| !last.answer.warnings.contains(it)));
    news.extend(added.filter_map(|it| match it.code {
        WarningCode::CheckOverdue => Some((Kind::Stall, it.message.clone(), json!(it))),
        WarningCode::LogMismatch | WarningCode::ObservedDiffers => {
            Some((Kind::Disagreement, it.message.clone(), json!(it)))
        }
        _ => None,
    }));
    if let Some(outcome) =
        schedule.outcome.as_ref().filter(|_| last.is_none_or(|it| it.outcome != schedule.outcome))
    {
        news.push((Kind::Outcome, outcome.message.clone(), json!(outcome)));
    }
    if schedule.over && schedule.status != Status::Solved && last.is_none_or(|it| !it.over) {
        news.push((Kind::Outcome, "The bomb is over.".into(), json!({"over": true})));
    }
    news
}

fn summary(bomb: &PastBomb) -> String {
    let serial =
        bomb.serial.as_ref().filter(|it| *it != bomb.bomb.as_str()).map(|it| format!(" ({it})"));
    let outcomes = bomb.outcomes.iter().map(|it| match (it.outcome.result, it.outcome.round) {
        (RunResult::Solved, _) => format!("module {} solved", it.module),
        (_, Some(round)) => format!("module {} struck in round {round}", it.module),
        _ => format!("module {} struck", it.module),
    });
    let observed = bomb.observed.as_ref().map(|_| "another move lit up than was expected".into());
    let fates = Vec::from_iter(outcomes.chain(observed).chain(bomb.over.then(|| "over".into())));
    let fate = if fates.is_empty() { "no outcome".into() } else { fates.join(", ") };
    format!("#{} bomb {}{}: {fate}", bomb.number, bomb.bomb, serial.unwrap_or_default())
}
