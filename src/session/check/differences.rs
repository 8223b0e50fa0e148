//! The differences between recorded outputs and today's, grouped by field so that a person can
//! review them.

use std::collections::BTreeMap;

use indexmap::IndexSet;
use serde_json::Value;

use super::diff::{FieldDiff, shorten};

// These two only bound memory. What is past them is still counted.
const MAX_GROUPS: usize = 200;
const MAX_EXAMPLES: usize = 500;

// How much a short report shows.
const GROUPS_SHOWN: usize = 4;
const IMPORTANT_EXAMPLES_SHOWN: usize = 20;
const OTHER_EXAMPLES_SHOWN: usize = 2;
const NAMES_SHOWN: usize = 20;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Detail {
    /// The moves, the outcomes and a few other fields.
    Short,
    All,
}

/// One field in which a replay departs from its recording.
pub struct Difference {
    /// Of the recorded output, or of the input if there is none.
    pub line: u64,
    importance: Importance,
    group: String,
    /// The module, if there is one, and what changed.
    pub text: String,
}

/// The most important comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Importance {
    Moves,
    Outcome,
    WholeMessage,
    Other,
}

impl Difference {
    /// A field of the recorded `message` has another value today.
    pub fn in_field(line: u64, message: &Value, mut field: FieldDiff) -> Self {
        let mut subject = message;
        let mut kind = message["type"].as_str().unwrap_or("schedule");
        // A schedule in a snapshot is grouped with those that are sent by themselves.
        if let Some((index, path)) = split_off_schedule(&field.path) {
            subject = &message["schedules"][index];
            kind = "schedule";
            field.path = path.to_owned();
        }
        let name = without_indexes(&field.path);
        let needs_kind = !["schedule", "solution"].contains(&kind) && !name.starts_with(kind);
        let group = if needs_kind { format!("{kind}.{name}") } else { name };
        let importance = match group.as_str() {
            "moves" => Importance::Moves,
            "status" | "playable" | "over" | "outcome" => Importance::Outcome,
            "outcome.result" | "outcome.round" | "outcome.cause" => Importance::Outcome,
            _ => Importance::Other,
        };
        Self { line, importance, group: shorten(&group), text: about(subject, &field.to_string()) }
    }

    pub fn missing(line: u64, message: &Value) -> Self {
        Self::whole(line, message, "missing", "recorded, but no longer sent")
    }

    pub fn extra(line: u64, message: &Value) -> Self {
        Self::whole(line, message, "extra", "sent, but not recorded")
    }

    fn whole(line: u64, message: &Value, label: &str, what: &str) -> Self {
        let kind = message["type"].as_str().unwrap_or("untyped");
        let importance =
            if kind == "outcome" { Importance::Outcome } else { Importance::WholeMessage };
        let group = shorten(&format!("{label} {kind} messages"));
        let text = about(message, &format!("{what}: {}", shorten(&message.to_string())));
        Self { line, importance, group, text }
    }

    /// Whether it is in the moves or an outcome.
    pub fn is_important(&self) -> bool {
        self.importance <= Importance::Outcome
    }
}

/// `schedules[2].moves[4]` gives 2 and `moves[4]`.
fn split_off_schedule(path: &str) -> Option<(usize, &str)> {
    let (index, rest) = path.strip_prefix("schedules[")?.split_once("].")?;
    Some((index.parse().ok()?, rest))
}

/// `beats[4].move` gives `beats.move`.
fn without_indexes(path: &str) -> String {
    path.split(['[', ']']).step_by(2).collect()
}

/// Puts the module that a message is about before `text`.
fn about(message: &Value, text: &str) -> String {
    let Some(bomb) = message["bomb"].as_str() else { return text.into() };
    let module = message["module"].as_str().unwrap_or("?");
    // Many bombs can have the same name.
    let name = match message["serial"].as_str() {
        Some(serial) if serial != bomb => format!("{bomb}/{module} ({serial})"),
        _ => format!("{bomb}/{module}"),
    };
    format!("{}: {text}", shorten(&name))
}

#[derive(Debug, Default)]
pub struct Differences {
    pub count: u64,
    groups: BTreeMap<(Importance, String), Group>,
}

#[derive(Debug, Default)]
struct Group {
    count: u64,
    /// Each text is here once, however many messages repeat it.
    examples: IndexSet<String>,
    /// Where each of the examples came first.
    lines: Vec<u64>,
    /// The input that led to the first.
    first_input: String,
}

impl Differences {
    /// Returns whether it is listed, and not only counted as a repeat.
    pub fn add(&mut self, difference: &Difference, input: &str) -> bool {
        self.count += 1;
        let key = (difference.importance, difference.group.clone());
        let has_room = self.groups.len() < MAX_GROUPS || difference.is_important();
        if !has_room && !self.groups.contains_key(&key) {
            return false;
        }
        let new_group = || Group { first_input: shorten(input), ..Group::default() };
        let group = self.groups.entry(key).or_insert_with(new_group);
        group.count += 1;
        let is_listed =
            group.examples.len() < MAX_EXAMPLES && group.examples.insert(difference.text.clone());
        if is_listed {
            group.lines.push(difference.line);
        }
        is_listed
    }

    /// Lines about the file `name`, without their line breaks.
    pub fn describe(&self, name: &str, detail: Detail) -> Vec<String> {
        let mut groups: Vec<_> = self.groups.iter().collect();
        groups.sort_by_key(|((importance, _), group)| (*importance, group.lines.first()));
        let mut lines = Vec::new();
        let mut others = Vec::new();
        for (index, ((importance, field), group)) in groups.into_iter().enumerate() {
            let examples = match detail {
                Detail::All => MAX_EXAMPLES,
                Detail::Short if *importance <= Importance::Outcome => IMPORTANT_EXAMPLES_SHOWN,
                Detail::Short if index < GROUPS_SHOWN => OTHER_EXAMPLES_SHOWN,
                Detail::Short => {
                    others.push(format!("{field} ({})", group.count));
                    continue;
                }
            };
            let noun = if group.count == 1 { "difference" } else { "differences" };
            lines.push(format!("{name}: {field}: {} {noun}", group.count));
            lines.extend(group.describe(examples));
        }
        if others.len() > NAMES_SHOWN {
            others.truncate(NAMES_SHOWN);
            others.push("and more".into());
        }
        if !others.is_empty() {
            lines.push(format!("{name}: also differs in {}; --all lists them", others.join(", ")));
        }
        lines
    }
}

impl Group {
    fn describe(&self, most: usize) -> Vec<String> {
        let mut lines = Vec::new();
        for (text, line) in self.examples.iter().zip(&self.lines).take(most) {
            lines.push(format!("  line {line}: {text}"));
            if lines.len() == 1 {
                lines.push(format!("    after the input {}", self.first_input));
            }
        }
        if self.examples.len() > most {
            lines.push("  and others, which --all lists".into());
        } else if self.examples.len() == MAX_EXAMPLES {
            lines.push(format!("  only the first {MAX_EXAMPLES} are listed"));
        }
        lines
    }
}
