//! Reads JSON whose keys may be in any letter case.

use std::fmt;

use serde::de::{Error, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::map::Entry;
use serde_json::{Map, Value};

const BYTE_ORDER_MARK: char = '\u{feff}';

/// Any JSON, with its keys in snake case. A repeated key is an error.
pub fn read_json(text: &str) -> serde_json::Result<Value> {
    let SnakeCased(value) = serde_json::from_str(text.trim_start_matches(BYTE_ORDER_MARK))?;
    Ok(value)
}

/// `PortPlates`, `portPlates`, `PORT_PLATES` and `port-plates` all become `port_plates`.
fn snake_case(key: String) -> String {
    if key.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'_') {
        return key;
    }
    let mut name = String::with_capacity(key.len());
    let mut after_lower_case = false;
    for character in key.trim().chars() {
        if character.is_ascii_uppercase() && after_lower_case {
            name.push('_');
        }
        after_lower_case = character.is_ascii_lowercase();
        match character {
            '-' | ' ' => name.push('_'),
            _ => name.push(character.to_ascii_lowercase()),
        }
    }
    name
}

/// JSON with its keys in snake case. A repeated key is an error, where `Value` would keep the last.
struct SnakeCased(Value);

impl<'de> Deserialize<'de> for SnakeCased {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        input.deserialize_any(SnakeCaseVisitor).map(Self)
    }
}

struct SnakeCaseVisitor;

/// Declares visitor methods that keep their value as it is.
macro_rules! visit_scalars {
    ($($method:ident $type:ty),+) => {$(
        fn $method<E>(self, value: $type) -> Result<Value, E> {
            Ok(value.into())
        }
    )+};
}

impl<'de> Visitor<'de> for SnakeCaseVisitor {
    type Value = Value;

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("JSON")
    }

    visit_scalars!(visit_bool bool, visit_i64 i64, visit_u64 u64, visit_f64 f64, visit_str &str);

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Value, A::Error> {
        let mut list = Vec::new();
        while let Some(SnakeCased(item)) = items.next_element()? {
            list.push(item);
        }
        Ok(Value::Array(list))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Value, A::Error> {
        let mut object = Map::new();
        while let Some((key, SnakeCased(value))) = entries.next_entry::<String, _>()? {
            match object.entry(snake_case(key)) {
                Entry::Vacant(entry) => {
                    entry.insert(value);
                }
                Entry::Occupied(entry) => {
                    let message = format!("the field {:?} is given twice", entry.key());
                    return Err(Error::custom(message));
                }
            }
        }
        Ok(Value::Object(object))
    }
}
