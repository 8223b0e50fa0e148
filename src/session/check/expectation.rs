//! Checks one expectation at one moment.

use serde_json::{Map, Value, json};

use super::diff::{FieldDiff, Fields, diff};
use crate::engine::Engine;
use crate::session::format::lines::Expectation;
use crate::wire::{ModuleName, Response, Snapshot};

const OF_REPLY: [&str; 2] = ["reply", "error"];
const OF_SNAPSHOT: [&str; 3] = ["active", "cue", "tally"];

/// What an expectation is held against. What does not exist is `null`.
pub struct State {
    pub schedule: Value,
    pub reply: Value,
    pub snapshot: Value,
}

impl State {
    pub fn of(engine: &Engine, expectation: &Expectation, reply: Option<&Response>) -> Self {
        let schedule = schedule_for(expectation, &expectation.name(), engine).unwrap_or_default();
        Self { schedule, ..Self::without_module(engine, expectation, reply) }
    }

    /// It has only what `expectation` asks about, because encoding the rest takes time.
    pub fn without_module(
        engine: &Engine,
        expectation: &Expectation,
        reply: Option<&Response>,
    ) -> Self {
        let names = |keys: &[&str]| keys.iter().any(|key| expectation.fields.contains_key(*key));
        let snapshot =
            names(&OF_SNAPSHOT).then(|| Snapshot { schedules: Vec::new(), ..engine.snapshot() });
        let reply = reply.filter(|_| names(&OF_REPLY));
        Self { schedule: Value::Null, reply: json!(reply), snapshot: json!(snapshot) }
    }

    /// The fields of an expectation that are not met.
    pub fn unmet(&self, expectation: &Expectation) -> Vec<FieldDiff> {
        let mut unmet = unmet_by_schedule(expectation, &self.schedule);
        unmet.extend(self.unmet_beside_schedule(expectation));
        unmet
    }

    pub fn unmet_beside_schedule(&self, expectation: &Expectation) -> Vec<FieldDiff> {
        let error = if self.reply["type"] == "error" { &self.reply } else { &Value::Null };
        let mut got = json!({"reply": self.reply, "error": error});
        for key in OF_SNAPSHOT {
            got[key] = self.snapshot[key].clone();
        }
        let mut wanted = fields_of(expectation, |key| !is_of_schedule(key));
        // A cue must be that of the module that the expectation names.
        if let Some(Value::Object(cue)) = wanted.get_mut("cue") {
            for (key, name) in [("bomb", &expectation.bomb), ("module", &expectation.module)] {
                if let Some(name) = name {
                    cue.entry(key).or_insert_with(|| json!(name));
                }
            }
        }
        unmet(wanted, &got)
    }
}

/// A module's schedule. Encoding takes time, so it has the working, or any field at all, only if
/// `expectation` asks about that.
pub fn schedule_for(
    expectation: &Expectation,
    name: &ModuleName,
    engine: &Engine,
) -> Option<Value> {
    let schedule = if expectation.fields.contains_key("working") {
        engine.schedule(name)
    } else {
        engine.plain_schedule(name)
    };
    let is_asked_about = expectation.fields.keys().any(|key| is_of_schedule(key));
    schedule.map(|schedule| if is_asked_about { json!(schedule) } else { json!({}) })
}

/// `schedule` is `null` if there is no such module.
pub fn unmet_by_schedule(expectation: &Expectation, schedule: &Value) -> Vec<FieldDiff> {
    let wanted = fields_of(expectation, is_of_schedule);
    let is_absent = schedule.is_null();
    if (expectation.absent && !is_absent) || (!wanted.is_empty() && is_absent) {
        return vec![FieldDiff::new("absent", Some(json!(!is_absent)), Some(json!(is_absent)))];
    }
    unmet(wanted, schedule)
}

fn is_of_schedule(key: &str) -> bool {
    !OF_REPLY.contains(&key) && !OF_SNAPSHOT.contains(&key)
}

fn fields_of(expectation: &Expectation, is_wanted: fn(&str) -> bool) -> Map<String, Value> {
    let mut fields = expectation.fields.clone();
    fields.retain(|key, _| is_wanted(key));
    fields
}

fn unmet(wanted: Map<String, Value>, got: &Value) -> Vec<FieldDiff> {
    if wanted.is_empty() { Vec::new() } else { diff(&wanted.into(), got, Fields::Expected) }
}
