//! What a client may rely on in a message, and so what a later release must still send.

use serde_json::{Map, Value};

use super::diff::{FieldDiff, Fields, diff};

/// The message types of the first release, each with the fields that no recording of it can lack.
/// Any other field, and any other type, may be a later addition.
const ESSENTIALS: [(&str, &[&str]); 11] = [
    ("hello", &["protocol", "now"]),
    ("schedule", &["bomb", "module", "status", "moves", "beats"]),
    ("snapshot", &["schedules"]),
    ("beat", &["bomb", "module", "round", "move"]),
    ("cleared", &["modules"]),
    ("log", &["log"]),
    ("unsubscribed", &[]),
    ("pong", &["now"]),
    ("duel_result", &["winner"]),
    ("solution", &["moves", "beats"]),
    ("error", &["code", "path", "message"]),
];

pub fn is_added_type(kind: &str) -> bool {
    ESSENTIALS.iter().all(|(first, _)| *first != kind)
}

/// The differences that would matter to a client. Revisions are left to the caller.
pub fn differences(mut recorded: Value, mut got: Value) -> Vec<FieldDiff> {
    let essentials =
        ESSENTIALS.iter().filter(|(kind, _)| recorded["type"] == *kind).flat_map(|it| it.1);
    let lacking = essentials.filter(|&&key| recorded.get(key).is_none());
    let mut found =
        Vec::from_iter(lacking.map(|&key| FieldDiff::new(key, None, got.get(key).cloned())));
    even_out(&mut recorded, &mut got);
    found.extend(diff(&recorded, &got, Fields::Wanted));
    found
}

/// Makes the two alike, at every depth, wherever they are allowed to differ.
fn even_out(recorded: &mut Value, got: &mut Value) {
    match (recorded, got) {
        (Value::Array(recorded), Value::Array(got)) => {
            recorded.iter_mut().zip(got).for_each(|(recorded, got)| even_out(recorded, got));
        }
        (Value::Object(recorded), Value::Object(got)) => {
            recorded.shift_remove("revision");
            recorded.shift_remove("launch");
            keep_recorded_warnings(recorded, got);
            for (key, recorded) in recorded {
                match (key.as_str(), got.get_mut(key)) {
                    ("message", Some(got)) if has_words(recorded) && has_words(got) => {
                        *recorded = got.clone()
                    }
                    (_, Some(got)) => even_out(recorded, got),
                    (_, None) => {}
                }
            }
        }
        _ => {}
    }
}

fn has_words(message: &Value) -> bool {
    message.as_str().is_some_and(|it| !it.trim().is_empty())
}

/// Warnings go by their codes, and there may be more of them.
fn keep_recorded_warnings(recorded: &mut Map<String, Value>, got: &mut Map<String, Value>) {
    if let Some(Value::Array(recorded)) = recorded.get_mut("warnings")
        && let Some(Value::Array(got)) = got.get_mut("warnings")
    {
        let counterpart =
            |wanted: &Value| got.iter().find(|it| it["code"] == wanted["code"]).cloned();
        *got = recorded.iter().map(|it| counterpart(it).unwrap_or_default()).collect();
    }
}

/// A schedule without what belongs to the message that brought it.
pub fn state_of(mut schedule: Value) -> Value {
    const ON_REPLIES: [&str; 5] = [
        "event_ignored",
        "edgework_kept",
        "edgework_incomplete",
        "edgework_assumed",
        "buttons_kept",
    ];
    if let Value::Object(fields) = &mut schedule {
        fields.retain(|key, _| !["type", "id", "revision", "working"].contains(&key.as_str()));
        if let Some(Value::Array(warnings)) = fields.get_mut("warnings") {
            warnings.retain(|it| ON_REPLIES.iter().all(|code| it["code"] != *code));
        }
    }
    schedule
}
