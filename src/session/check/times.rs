//! Times of a recording, on a real clock.

use std::borrow::Cow;

use serde::Deserialize;
use serde_json::{Value, json};

use super::diff::{FieldDiff, Fields, diff};
use crate::fanfare::{TimeSpan, Timestamp};
use crate::wire::{Response, Time};

/// A recorded request with its `at` moved from one clock to another. Any other stays as it is.
pub fn shift_request(text: &str, from: Timestamp, to: Timestamp) -> Cow<'_, str> {
    let shifted = serde_json::from_str::<Value>(text).ok().and_then(|mut request| {
        let (_, at) =
            request.as_object_mut()?.iter_mut().find(|(key, _)| key.eq_ignore_ascii_case("at"))?;
        *at = json!(Timestamp::deserialize(&*at).ok()?.moved(from, to));
        Some(request.to_string())
    });
    shifted.map_or(Cow::Borrowed(text), Cow::Owned)
}

/// Drops the differences that come from a real daemon's clock and surroundings: times within the
/// tolerance, a frame rate that was measured from those, and whether it follows a log.
pub fn excuse_jitter(fields: &mut Vec<FieldDiff>, got: &Value, tolerance: TimeSpan) {
    let Ok(mut message) = Response::deserialize(got) else { return };
    // The times are those fields that change when every time is moved.
    let before = json!(message);
    message.for_each_time(&mut |time| match time {
        Time::Stamp(at) => *at += TimeSpan::from_millis(1),
        Time::Span(span) => *span += TimeSpan::from_millis(1),
    });
    let times = diff(&before, &json!(message), Fields::All);
    let is_measured = |it: &Value| it["fps_measured"] == true;
    let has_measured_rate = is_measured(got)
        || got["schedules"].as_array().is_some_and(|it| it.iter().any(is_measured));
    fields.retain(|FieldDiff { path, wanted, got }| {
        let millis = |it: &Option<Value>| it.as_ref()?.as_u64();
        let is_near = millis(wanted)
            .zip(millis(got))
            .is_some_and(|(a, b)| a.abs_diff(b) <= tolerance.millis());
        let is_jitter = is_near && times.iter().any(|it| it.path == *path);
        !(is_jitter || path == "log" || has_measured_rate && path.ends_with("fps"))
    });
}
