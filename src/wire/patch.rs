//! Fields that change a stored value, and fields that take either text or an object.

use std::fmt;
use std::marker::PhantomData;

use serde::de::value::MapAccessDeserializer;
use serde::de::{Error, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};

/// A change to one value. `None` (an absent field) leaves it as it was, `Some(None)` (a `null`)
/// makes it unknown, and `Some(Some(_))` sets it.
pub type Patch<T> = Option<Option<T>>;

/// Reads `null` as `Some(None)`. Serde would give `None`, as it does for an absent field.
pub(super) fn patch<'de, D, T>(input: D) -> Result<Patch<T>, D::Error>
where
    D: Deserializer<'de>,
    T: Deserialize<'de>,
{
    Option::deserialize(input).map(Some)
}

/// As [`patch`], for an object. Serde would also take a list, and assign its items by position.
pub(super) fn object_patch<'de, D, T>(input: D) -> Result<Patch<T>, D::Error>
where
    D: Deserializer<'de>,
    T: Deserialize<'de>,
{
    match Option::deserialize(input)? {
        None => Ok(Some(None)),
        Some(TextOr::Parts(parts)) => Ok(Some(Some(parts))),
        Some(TextOr::Text(_)) => Err(Error::custom("expected an object, not text")),
    }
}

/// Either a line as people write it, or its parts.
#[derive(Clone, Debug)]
#[cfg_attr(test, derive(schemars::JsonSchema, ts_rs::TS))]
#[cfg_attr(test, schemars(untagged, inline), ts(untagged))]
pub enum TextOr<T> {
    Text(String),
    Parts(T),
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for TextOr<T> {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        struct TextOrVisitor<T>(PhantomData<T>);

        impl<'de, T: Deserialize<'de>> Visitor<'de> for TextOrVisitor<T> {
            type Value = TextOr<T>;

            fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
                out.write_str("an object")
            }

            fn visit_str<E: Error>(self, text: &str) -> Result<TextOr<T>, E> {
                Ok(TextOr::Text(text.to_owned()))
            }

            fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<TextOr<T>, A::Error> {
                T::deserialize(MapAccessDeserializer::new(map)).map(TextOr::Parts)
            }
        }
        input.deserialize_any(TextOrVisitor(PhantomData))
    }
}
