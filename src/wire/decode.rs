//! From a frame's text to a request, or to an error that names the field.

use std::fmt;

use serde::Deserialize;
use serde_json::{Map, Value};
use serde_path_to_error::{Path, Track};

use super::failure::{ErrorCode, Failure};
use super::fields::RequestId;
use super::json::read_json;
use super::requests::{BombState, Request, Solve};
use crate::notation::words;

type Object = Map<String, Value>;

/// A failure, with the request's id if that much could be read.
#[derive(Debug)]
pub struct Refusal {
    pub id: Option<RequestId>,
    pub failure: Failure,
}

pub fn decode(text: &str) -> Result<Request, Refusal> {
    let mut object =
        parse_object(text).map_err(|failure| Refusal { id: loose_id(text), failure })?;
    let id = object.get("id").and_then(|id| RequestId::deserialize(id).ok());
    let kind = object.shift_remove("type");
    request(kind.as_ref().and_then(Value::as_str), object)
        .map_err(|failure| Refusal { id, failure })
}

/// The id of a message that is JSON but repeats a field.
fn loose_id(text: &str) -> Option<RequestId> {
    RequestId::deserialize(serde_json::from_str::<Value>(text).ok()?.get("id")?).ok()
}

fn request(kind: Option<&str>, fields: Object) -> Result<Request, Failure> {
    let unknown = |message| Failure::new(ErrorCode::UnknownType, "type", message);
    let kind = kind.ok_or_else(|| {
        unknown(format!("a message needs a type: {}", words::list(Request::TYPES, "or")))
    })?;
    let known = Request::TYPES.iter().find(|name| words::same(kind, name));
    payload(known.ok_or_else(|| unknown(words::none_of(kind, Request::TYPES)))?, fields)
}

/// Reads one whole bomb from a `bomb_state` or `solve` message, whose `type` may be left out.
pub fn decode_bomb(text: &str) -> Result<Solve, Failure> {
    let mut object = parse_object(text)?;
    let kind = object.shift_remove("type");
    let implied = if object.contains_key("rules") || object.contains_key("lenient") {
        "solve"
    } else {
        "bomb_state"
    };
    match request(kind.as_ref().map_or(Some(implied), Value::as_str), object)? {
        Request::Solve(solve) => Ok(solve),
        Request::BombState(BombState { id, edgework, buttons, fps, observed, .. }) => Ok(Solve {
            id,
            edgework: edgework.flatten(),
            buttons: buttons.flatten(),
            fps: fps.flatten(),
            observed: observed.flatten(),
            ..Solve::default()
        }),
        _ => Err(Failure::invalid("type", "only bomb_state and solve describe a bomb")),
    }
}

fn payload(kind: &str, fields: Object) -> Result<Request, Failure> {
    let mut track = Track::new();
    let tracked = serde_path_to_error::Deserializer::new(Value::Object(fields), &mut track);
    Request::from_fields(kind, tracked).map_err(|error| failure_at(&track.path(), &error))
}

/// Puts serde's error in the protocol's words. Only its text tells what kind of error it is.
fn failure_at(path: &Path, error: &serde_json::Error) -> Failure {
    let is_top_level = path.iter().next().is_none();
    let path = if is_top_level { String::new() } else { path.to_string() };
    let message = error.to_string();

    // Serde finds these two faults in the enclosing object, so their path lacks the field's name.
    if let Some(field) = field_after("missing field", &message) {
        let message = format!("this message needs the field `{field}`");
        return Failure::invalid(&join(&path, field), message);
    }
    if let Some(field) = field_after("duplicate field", &message) {
        return Failure::invalid(&join(&path, field), &message);
    }

    let code = if message.starts_with("unknown field") {
        ErrorCode::UnknownField
    } else {
        ErrorCode::InvalidField
    };
    let message = message
        .replace("expected a sequence", "expected a list in [ ]")
        .replace("expected a boolean", "expected true or false")
        .replace("type: sequence", "type: list")
        .replace("type: map", "type: object");
    Failure::new(code, &path, message)
}

/// The field's name in a message such as "missing field `round`".
fn field_after<'a>(start: &str, message: &'a str) -> Option<&'a str> {
    message.strip_prefix(start)?.strip_prefix(" `")?.strip_suffix('`')
}

fn join(path: &str, field: &str) -> String {
    if path.is_empty() { field.to_owned() } else { format!("{path}.{field}") }
}

fn parse_object(text: &str) -> Result<Object, Failure> {
    let invalid = |cause: &dyn fmt::Display| {
        let message = format!("expected one JSON object, such as {{\"type\": \"ping\"}}: {cause}");
        Failure::new(ErrorCode::InvalidJson, "", message)
    };
    match read_json(text) {
        Ok(Value::Object(object)) => Ok(object),
        Ok(_) => Err(invalid(&"this is another kind of value")),
        Err(error) => Err(invalid(&error)),
    }
}
