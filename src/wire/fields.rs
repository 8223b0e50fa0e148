//! Field types that check themselves as they are read, so that an error gets the field's path.

use std::fmt;
use std::sync::Arc;

use serde::de::{Error, Visitor};
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;

use crate::fanfare::Fps;
use crate::notation::is_unprintable;
use crate::rules::{self, Edgework};

const MAX_ID_CHARS: usize = 64;
const MAX_REQUEST_ID_CHARS: usize = 256;

/// JavaScript's `Number.MAX_SAFE_INTEGER`.
const MAX_SAFE_INTEGER: u64 = (1 << 53) - 1;

/// Reads a string through `parse`. Any other kind of value gives an error that says `expected`.
pub(super) fn read_text<'de, D: Deserializer<'de>, T>(
    input: D,
    expected: impl fmt::Display,
    parse: impl FnOnce(&str) -> Result<T, String>,
) -> Result<T, D::Error> {
    struct TextVisitor<X, F> {
        expected: X,
        parse: F,
    }

    impl<T, X: fmt::Display, F: FnOnce(&str) -> Result<T, String>> Visitor<'_> for TextVisitor<X, F> {
        type Value = T;

        fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
            self.expected.fmt(out)
        }

        fn visit_str<E: Error>(self, text: &str) -> Result<T, E> {
            (self.parse)(text).map_err(E::custom)
        }
    }
    input.deserialize_str(TextVisitor { expected, parse })
}

/// Reads a whole number within `range`. It may be written as `2.0`, as some languages do.
fn read_whole<'de, D: Deserializer<'de>>(
    input: D,
    what: &str,
    range: std::ops::RangeInclusive<u64>,
) -> Result<u64, D::Error> {
    if let Some(number) = Value::deserialize(input)?.as_f64() {
        let is_whole = number.fract() == 0.0 && number >= 0.0;
        if is_whole && range.contains(&(number as u64)) {
            return Ok(number as u64);
        }
    }
    let (least, most) = range.into_inner();
    Err(Error::custom(format!("expected {what}: a whole number from {least} to {most}")))
}

/// Trims a name, and refuses one that is empty, too long or not printable.
fn checked_name(text: &str, max_chars: usize) -> Result<&str, String> {
    let text = text.trim();
    if !(1..=max_chars).contains(&text.chars().count()) || text.contains(is_unprintable) {
        return Err(format!("expected 1 to {max_chars} characters, with no control codes"));
    }
    Ok(text)
}

/// Echoed by the one reply to a request.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(untagged)]
#[cfg_attr(test, derive(schemars::JsonSchema, ts_rs::TS))]
pub enum RequestId {
    Integer(#[cfg_attr(test, schemars(with = "i64"), ts(type = "number"))] serde_json::Number),
    Text(String),
}

impl<'de> Deserialize<'de> for RequestId {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        match Value::deserialize(input)? {
            Value::Number(number) if !number.is_f64() => Ok(Self::Integer(number)),
            Value::String(text) if text.chars().count() <= MAX_REQUEST_ID_CHARS => {
                Ok(Self::Text(text))
            }
            _ => Err(Error::custom(format!(
                "expected an integer, or text of at most {MAX_REQUEST_ID_CHARS} characters"
            ))),
        }
    }
}

/// Names a bomb, or a module on one: 1 to 64 characters with no control codes.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema, ts_rs::TS))]
pub struct Id(#[cfg_attr(test, schemars(length(min = 1, max = 64)))] Arc<str>);

impl Id {
    /// For names that we make ourselves, which need no check.
    pub fn of(name: impl fmt::Display) -> Self {
        Self(name.to_string().into())
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl Default for Id {
    fn default() -> Self {
        Self("1".into())
    }
}

impl fmt::Display for Id {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.0)
    }
}

impl<'de> Deserialize<'de> for Id {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        match Value::deserialize(input)? {
            Value::Number(number) if !number.is_f64() => Ok(Self::of(number)),
            Value::String(text) => {
                let name = checked_name(&text, MAX_ID_CHARS).map_err(Error::custom)?;
                Ok(Self(name.into()))
            }
            _ => Err(Error::custom("expected a name such as \"1\"")),
        }
    }
}

/// Six letters and digits, at least one of them a digit.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(test, derive(schemars::JsonSchema, ts_rs::TS))]
pub struct Serial(
    #[cfg_attr(test, schemars(with = "String", pattern("^[A-Za-z0-9]{6}$")), ts(type = "string"))]
    pub rules::Serial,
);

impl<'de> Deserialize<'de> for Serial {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        read_text(input, "text such as \"2V5BQ9\"", |text| {
            text.parse().map(Self).map_err(|error| format!("{error}"))
        })
    }
}

/// An indicator's label or a port's name.
#[derive(Clone, Debug)]
#[cfg_attr(test, derive(schemars::JsonSchema, ts_rs::TS))]
pub struct Label(#[cfg_attr(test, schemars(length(min = 1, max = 32)))] pub String);

impl<'de> Deserialize<'de> for Label {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        read_text(input, "a name in quotes", |text| {
            checked_name(text, Edgework::MAX_LABEL_CHARS).map(|name| Self(name.into()))
        })
    }
}

/// The game's frames per second. A fraction is rounded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(test, derive(schemars::JsonSchema, ts_rs::TS))]
pub struct FramesPerSecond(
    #[cfg_attr(test, schemars(with = "f64", range(min = 1, max = 10_000)), ts(type = "number"))]
    pub Fps,
);

impl FramesPerSecond {
    fn new(rate: Option<f64>) -> Result<Self, String> {
        if let Some(rate) = rate
            && rate >= 1.0
            && let Some(fps) = Fps::new(rate.round() as u32)
        {
            return Ok(Self(fps));
        }
        let (least, most) = Fps::RANGE.into_inner();
        Err(format!("expected frames per second, from {least} to {most}"))
    }
}

impl std::str::FromStr for FramesPerSecond {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        Self::new(text.trim().parse().ok())
    }
}

impl Serialize for FramesPerSecond {
    fn serialize<S: serde::Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.serialize_u32(self.0.get())
    }
}

impl<'de> Deserialize<'de> for FramesPerSecond {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        Self::new(Value::deserialize(input)?.as_f64()).map_err(Error::custom)
    }
}

/// Declares a whole number that must lie in a range. `$what` names it in the error.
macro_rules! whole_number {
    ($(#[$doc:meta])* $type:ident($inner:ty), $what:literal, $least:literal ..= $most:expr) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[cfg_attr(test, derive(schemars::JsonSchema, ts_rs::TS))]
        pub struct $type(#[cfg_attr(test, schemars(range(min = $least, max = $most)))] pub $inner);

        impl<'de> Deserialize<'de> for $type {
            fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
                let number = read_whole(input, $what, $least..=u64::from($most))?;
                Ok(Self(number as $inner))
            }
        }
    };
}

whole_number!(
    /// The number of cells in one battery holder.
    Cells(u8), "the cells in one holder", 0..=Edgework::MAX_CELLS
);
whole_number!(
    /// A round of the tournament, from 1.
    Round(u8), "a round", 1..=5_u8
);
whole_number!(
    /// One of a module's runs, from 1.
    Attempt(u32), "an attempt", 1..=1_000_000_u32
);
whole_number!(
    /// Integer milliseconds.
    Milliseconds(u64), "milliseconds", 0..=MAX_SAFE_INTEGER
);
