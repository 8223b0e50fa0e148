//! The entry for each input.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::entry::{Entry, Kind};
use crate::engine::Input;
use crate::session::driver::Moment;
use crate::session::format::lines::{InputLine, WATCHER};
use crate::wire::{ClientId, Response, read_json};

const MAX_CHARS_QUOTED: usize = 100;

#[derive(Default)]
pub struct Inputs {
    /// What each connected client has called itself.
    names: BTreeMap<ClientId, String>,
}

impl Inputs {
    /// `None` for an input that is of no interest.
    pub fn entry(&mut self, moment: &Moment<'_>) -> Option<Entry> {
        let recorded = moment.recorded?;
        let line = &recorded.input;
        if line.client == Some(WATCHER) {
            return None;
        }
        let reply = moment.step.reply();
        if let Some(Response::Identified(identified)) = reply {
            self.names.insert(line.client(), identified.name.to_string());
        }
        let (kind, text) = describe(line, reply)?;
        let who = match self.names.get(&line.client()) {
            _ if kind == Kind::Log => "log".into(),
            Some(name) => name.clone(),
            None => format!("client {}", line.client()),
        };
        if let Input::Disconnected { client } = moment.input {
            self.names.remove(&client);
        }
        let data = json!({"line": recorded.source.line, "input": line});
        Some(Entry { who: Some(who), data, ..Entry::new(line.t, kind, text) })
    }
}

fn describe(line: &InputLine, reply: Option<&Response>) -> Option<(Kind, String)> {
    // These change nothing, and pages send many.
    if let Some(Response::Pong(_) | Response::Solution(_) | Response::PastBombs(_)) = reply {
        return None;
    }
    Some(match line.input() {
        Input::Connected { read_only: true, .. } => {
            (Kind::Connection, "connects, read-only".into())
        }
        Input::Connected { .. } => (Kind::Connection, "connects".into()),
        Input::Disconnected { .. } => match &line.closed {
            Some(closed) => (Kind::Connection, format!("is closed: {}", closed.reason)),
            None => (Kind::Connection, "leaves".into()),
        },
        Input::Text { text, .. } => (Kind::Request, shorten(&gist(text))),
        Input::Log([only]) => (Kind::Log, only.clone()),
        Input::Log([earlier @ .., last]) => {
            (Kind::Log, format!("{} lines, and then {last}", earlier.len()))
        }
        Input::Backlog { lines, .. } => {
            (Kind::Log, format!("is found, with {} lines", lines.len()))
        }
        Input::LogState(state) => (Kind::Log, format!("{state:?}").to_lowercase()),
        Input::WrongLog(Some(why)) => (Kind::Log, why.to_string()),
        Input::Log([]) | Input::WrongLog(None) | Input::Tick => return None,
    })
}

/// A request's type and its short fields. The others are only named.
fn gist(request: &str) -> String {
    const TITLE_FIELDS: [&str; 3] = ["type", "event", "name"];
    let Ok(Value::Object(fields)) = read_json(request) else { return request.into() };
    let mut words = Vec::new();
    for key in TITLE_FIELDS {
        if let Some(Value::String(word)) = fields.get(key) {
            words.push(word.clone());
        }
    }
    for (key, value) in &fields {
        match (key.as_str(), value) {
            ("id" | "bomb" | "module", _) => {}
            (key, Value::String(_)) if TITLE_FIELDS.contains(&key) => {}
            (_, Value::Object(_)) => words.push(key.clone()),
            _ => words.push(format!("{key}={value}")),
        }
    }
    words.join(" ")
}

fn shorten(text: &str) -> String {
    match text.char_indices().nth(MAX_CHARS_QUOTED) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text.into(),
    }
}
