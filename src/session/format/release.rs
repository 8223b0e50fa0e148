//! What each release added to the daemon's messages. Only this file knows of earlier releases.
//!
//! A release that adds to the messages needs a new `PLANNING`, and its additions listed here.

use serde_json::{Value, json};

/// Stands for this release in a recording's header.
pub const PLANNING: &str = "witnesses";

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Release {
    /// a594a3d.
    First,
    /// 352fd56.
    Second,
    /// 2f687c8.
    Third,
    #[default]
    Current,
    /// A later release, whose additions cannot be known here.
    Unknown,
}

struct Additions {
    types: &'static [&'static str],
    /// Fields of a message, or of a schedule in a snapshot.
    fields: &'static [&'static str],
    /// Each is a field of a message, and the one that was added within it.
    inner_fields: &'static [(&'static str, &'static str)],
    warnings: &'static [&'static str],
}

const ADDED_BY_SECOND: Additions = Additions {
    types: &["active", "bomb_ended", "identified", "outcome", "past_bombs"],
    fields: &[
        "active",
        "checks_reported",
        "implied_color",
        "kept",
        "launch",
        "log_warning",
        "over",
        "tally",
    ],
    inner_fields: &[("beats", "observed"), ("working", "edgework")],
    warnings: &[
        "buttons_kept",
        "check_overdue",
        "edgework_assumed",
        "mixed_bomb",
        "observed_differs",
    ],
};

const ADDED_BY_THIRD: Additions = Additions {
    types: &["cue"],
    fields: &["cue", "playable", "rounds_won"],
    inner_fields: &[("working", "changed_at")],
    warnings: &["dormant"],
};

const ADDED_BY_CURRENT: Additions = Additions {
    types: &[],
    fields: &[],
    inner_fields: &[("cue", "check_at"), ("cue", "ready_at")],
    warnings: &[],
};

impl Release {
    pub fn of(planning: Option<&str>) -> Self {
        match planning {
            None => Self::First,
            Some("reports" | "clock") => Self::Second,
            Some("lives") => Self::Third,
            Some(PLANNING) => Self::Current,
            Some(_) => Self::Unknown,
        }
    }

    const fn later_additions(self) -> &'static [Additions] {
        match self {
            Self::First => &[ADDED_BY_SECOND, ADDED_BY_THIRD, ADDED_BY_CURRENT],
            Self::Second => &[ADDED_BY_THIRD, ADDED_BY_CURRENT],
            Self::Third => &[ADDED_BY_CURRENT],
            Self::Current | Self::Unknown => &[],
        }
    }

    /// A message without what was added after this release. `None` if its whole type was.
    pub fn downgrade(self, mut message: Value) -> Option<Value> {
        for additions in self.later_additions() {
            if additions.types.iter().any(|&kind| message["type"] == kind) {
                return None;
            }
            additions.remove_from(&mut message);
        }
        Some(message)
    }
}

impl Additions {
    fn remove_from(&self, message: &mut Value) {
        let Value::Object(fields) = message else { return };
        fields.retain(|name, _| !self.fields.contains(&name.as_str()));
        for &(outer, inner) in self.inner_fields {
            for object in
                items_of(fields.get_mut(outer)).iter_mut().filter_map(Value::as_object_mut)
            {
                object.shift_remove(inner);
            }
        }
        if let Some(Value::Array(warnings)) = fields.get_mut("warnings") {
            warnings.retain(|warning| self.warnings.iter().all(|&code| warning["code"] != code));
        }
        for schedule in items_of(fields.get_mut("schedules")) {
            self.remove_from(schedule);
        }
    }
}

/// The items of a list, or else the value by itself.
fn items_of(value: Option<&mut Value>) -> &mut [Value] {
    match value {
        Some(Value::Array(items)) => items,
        Some(other) => std::slice::from_mut(other),
        None => &mut [],
    }
}

/// Gives a recorded schedule the fields that its release lacked, so that it can be decoded. The
/// added values mean "nothing to tell".
pub fn upgrade_schedule(schedule: &mut Value) {
    let Value::Object(fields) = schedule else { return };
    for flag in ["over", "playable", "checks_reported"] {
        fields.entry(flag).or_insert(json!(false));
    }
    fields.entry("kept").or_insert(json!([]));
    fields.entry("rounds_won").or_insert(json!(0));
    fields.shift_remove("working");
    for beat in items_of(fields.get_mut("beats")).iter_mut().filter_map(Value::as_object_mut) {
        beat.entry("observed").or_insert(json!(false));
    }
}
