//! Times of a recording, on a real clock.

use std::borrow::Cow;

use serde::Deserialize;
use serde_json::{Value, json};

use super::diff::{FieldDiff, Fields, diff};
use crate::fanfare::{TimeSpan, Timestamp};
use crate::wire::{Milliseconds, Response, Time};

/// A recorded request with its `at` or its `changed_at` moved from one clock to another. Any other stays as it is.
pub fn shift_request(text: &str, from: Timestamp, to: Timestamp) -> Cow<'_, str> {
    match with_time_moved(text, from, to) {
        Some(request) => Cow::Owned(request.to_string()),
        None => Cow::Borrowed(text),
    }
}

fn with_time_moved(text: &str, from: Timestamp, to: Timestamp) -> Option<Value> {
    let mut request: Value = serde_json::from_str(text).ok()?;
    let mut fields = request.as_object_mut()?.iter_mut();
    let is_time =
        |key: &str| ["at", "changed_at"].iter().any(|name| key.eq_ignore_ascii_case(name));
    let times = match fields.find(|(key, _)| is_time(key))?.1 {
        Value::Object(by_field) => by_field.values_mut().collect(),
        time => vec![time],
    };
    for time in times {
        // The daemon takes a whole number that is written with a fraction too.
        let at = Timestamp::from_millis(Milliseconds::deserialize(&*time).ok()?.0);
        *time = json!(at.moved(from, to));
    }
    Some(request)
}

/// Drops the differences that come from a real daemon's clock and surroundings: times within the
/// tolerance, a frame rate that was measured from those, its launch, and whether it follows a log.
pub fn excuse_jitter(fields: &mut Vec<FieldDiff>, got: &Value, tolerance: TimeSpan) {
    let Ok(mut message) = Response::deserialize(got) else { return };
    // The times are those fields that change when every time is moved.
    let before = json!(message);
    message.for_each_time(&mut |time| match time {
        Time::Stamp(at) => *at += TimeSpan::from_millis(1),
        Time::Span(span) => *span += TimeSpan::from_millis(1),
    });
    let times = diff(&before, &json!(message), Fields::All);
    let is_measured = |schedule: &Value| schedule["fps_measured"] == true;
    let has_measured_rate = is_measured(got)
        || got["schedules"].as_array().is_some_and(|schedules| schedules.iter().any(is_measured));
    fields.retain(|field| {
        let is_time = times.iter().any(|time| time.path == field.path);
        let is_jitter = is_time && distance(field).is_some_and(|ms| ms <= tolerance.millis());
        let is_measured_rate = has_measured_rate && field.path.ends_with("fps");
        let is_of_this_daemon = field.path == "log" || field.path == "launch";
        !is_jitter && !is_measured_rate && !is_of_this_daemon
    });
}

/// `None` unless both values are whole numbers.
fn distance(field: &FieldDiff) -> Option<u64> {
    let wanted = field.wanted.as_ref()?.as_u64()?;
    let got = field.got.as_ref()?.as_u64()?;
    Some(wanted.abs_diff(got))
}
