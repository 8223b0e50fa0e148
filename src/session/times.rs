//! Finds the times in a message by the protocol's naming rule, to move them to another clock.

use std::borrow::Cow;

use serde_json::Value;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TimeKind {
    /// `now`, `at` and `*_at`.
    Moment,
    /// `*_ms`.
    Span,
}

impl TimeKind {
    pub fn of(key: &str) -> Option<Self> {
        if key == "now" || key == "at" || key.ends_with("_at") {
            return Some(Self::Moment);
        }
        key.ends_with("_ms").then_some(Self::Span)
    }
}

pub fn map_times(message: &mut Value, map: &impl Fn(TimeKind, u64) -> u64) {
    match message {
        Value::Array(items) => items.iter_mut().for_each(|item| map_times(item, map)),
        Value::Object(fields) => {
            for (key, value) in fields {
                match TimeKind::of(key).zip(value.as_u64()) {
                    Some((kind, time)) => *value = map(kind, time).into(),
                    None => map_times(value, map),
                }
            }
        }
        _ => {}
    }
}

/// A recorded request with its `at` moved from one clock to another. Any other stays as it is.
pub fn shift_request(text: &str, from_origin: u64, to_origin: u64) -> Cow<'_, str> {
    let shifted = serde_json::from_str::<Value>(text).ok().and_then(|mut request| {
        let (_, at) =
            request.as_object_mut()?.iter_mut().find(|(key, _)| key.eq_ignore_ascii_case("at"))?;
        *at = at.as_u64()?.saturating_add(to_origin).saturating_sub(from_origin).into();
        Some(request.to_string())
    });
    shifted.map_or(Cow::Borrowed(text), Cow::Owned)
}
