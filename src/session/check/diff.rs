//! How two messages differ, field by field.

use serde_json::Value;

#[derive(Debug, PartialEq, Eq)]
pub struct FieldDiff {
    pub path: String,
    pub wanted: Option<Value>,
    pub got: Option<Value>,
}

impl FieldDiff {
    pub fn new(path: &str, wanted: Option<Value>, got: Option<Value>) -> Self {
        Self { path: path.to_owned(), wanted, got }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Fields {
    All,
    /// At every depth, only those that the wanted message has. An object with none matches nothing.
    Wanted,
    /// The same, and a number may be wanted within a range.
    Expected,
}

pub fn diff(wanted: &Value, got: &Value, counted: Fields) -> Vec<FieldDiff> {
    diff_at("", Some(wanted), Some(got), counted)
}

/// `None` unless `range` is `{"between": [least, most]}`, and `value` a number.
fn is_within(range: &Value, value: &Value) -> Option<bool> {
    let [least, most] =
        &range.as_object().filter(|it| it.len() == 1)?.get("between")?.as_array()?[..]
    else {
        return None;
    };
    Some((least.as_f64()?..=most.as_f64()?).contains(&value.as_f64()?))
}

fn diff_at(
    path: &str,
    wanted: Option<&Value>,
    got: Option<&Value>,
    counted: Fields,
) -> Vec<FieldDiff> {
    match (wanted, got) {
        _ if wanted == got => Vec::new(),
        (Some(range), Some(got))
            if counted == Fields::Expected && is_within(range, got) == Some(true) =>
        {
            Vec::new()
        }
        (Some(Value::Object(wanted)), Some(Value::Object(got))) if !wanted.is_empty() => {
            let added =
                got.keys().filter(|key| counted == Fields::All && !wanted.contains_key(*key));
            let dot = if path.is_empty() { "" } else { "." };
            let of =
                |key| diff_at(&format!("{path}{dot}{key}"), wanted.get(key), got.get(key), counted);
            wanted.keys().chain(added).flat_map(of).collect()
        }
        (Some(Value::Array(wanted)), Some(Value::Array(got))) => {
            let of = |index| {
                diff_at(&format!("{path}[{index}]"), wanted.get(index), got.get(index), counted)
            };
            (0..wanted.len().max(got.len())).flat_map(of).collect()
        }
        _ => vec![FieldDiff::new(path, wanted.cloned(), got.cloned())],
    }
}
