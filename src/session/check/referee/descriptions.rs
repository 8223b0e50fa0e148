//! Holds what clients say of a module's name, edgework and buttons against the game's log.
//!
//! Either source may still be in the middle of a description, so a conflict counts only if it lasts.

use std::collections::BTreeMap;

use super::finding::{Fault, Finding, LONGEST_LAG, Place};
use crate::engine::{Descriptions, Engine};
use crate::fanfare::Timestamp;
use crate::rules::{Board, Edgework, Indicator, KnownPort, Move, Plate, Port};
use crate::wire::{Id, ModuleName, Schedule};

#[derive(Default)]
pub struct LoggedBombs {
    conflicts: BTreeMap<ModuleName, Conflict>,
}

struct Conflict {
    place: Place,
    text: String,
    is_reported: bool,
}

impl LoggedBombs {
    /// Compares each module of the log's mission, after either source has spoken.
    pub fn compare(&mut self, place: Place, engine: &Engine) {
        for descriptions in engine.descriptions() {
            match describe_conflict(&descriptions) {
                Some(text) => self.note_conflict(&descriptions.name, place, text),
                None => _ = self.conflicts.remove(&descriptions.name),
            }
        }
    }

    /// A bridge reports a run on `name`, which is on a bomb of the log.
    pub fn check_number(&mut self, name: &ModuleName, place: Place, engine: &Engine) {
        let mut numbers = Vec::new();
        for Descriptions { name: logged, .. } in engine.descriptions() {
            if logged.bomb == name.bomb {
                numbers.push(logged.module.to_string());
            }
        }
        if numbers.is_empty() || numbers.contains(&name.module.to_string()) {
            return;
        }
        let text = format!(
            "the game's log has no such module on this bomb, only {}; \
             the bridge probably does not name it by the N in `[Roshambo #N]`.",
            numbers.join(" and ")
        );
        self.note_conflict(name, place, text);
    }

    /// A bridge reports a run on a bomb that the log may have under its serial.
    pub fn check_bomb_name(&mut self, schedule: &Schedule, place: Place, engine: &Engine) {
        let Some(serial) = &schedule.answer.serial else { return };
        let logged_name = Id::of(serial);
        if schedule.bomb == logged_name || !engine.is_followed_in_log(&logged_name) {
            return;
        }
        let text = format!(
            "the game's log calls this bomb {serial}, so the two cannot be compared; \
             the bridge probably does not send the serial as `bomb`."
        );
        self.note_conflict(&schedule.name(), place, text);
    }

    fn note_conflict(&mut self, name: &ModuleName, place: Place, text: String) {
        if self.conflicts.get(name).is_none_or(|known| known.text != text) {
            self.conflicts.insert(name.clone(), Conflict { place, text, is_reported: false });
        }
    }

    /// The findings on conflicts that have lasted until `now`, or with `None`, on all that remain.
    pub fn lasting(&mut self, now: Option<Timestamp>, engine: &Engine) -> Vec<Finding> {
        let mut findings = Vec::new();
        self.conflicts.retain(|name, conflict| {
            let has_lasted = now.is_none_or(|now| now - conflict.place.at > LONGEST_LAG);
            if has_lasted && !conflict.is_reported {
                conflict.is_reported = true;
                let text = conflict.text.clone();
                findings.push(Finding::about(name, conflict.place, Fault::DeniedByLog, text));
            }
            !conflict.is_reported || engine.plain_schedule(name).is_some()
        });
        findings
    }
}

/// One sentence on every part that both sources know, and do not agree on.
fn describe_conflict(Descriptions { said, logged, .. }: &Descriptions<'_>) -> Option<String> {
    let mut conflicts = Vec::new();
    let said_parts = parts(&without_counted_parts(said.0), said.1);
    let logged_parts = parts(logged.0, logged.1);
    for ((part, said), (_, logged)) in said_parts.into_iter().zip(logged_parts) {
        if let (Some(said), Some(logged)) = (said, logged)
            && said != logged
        {
            conflicts.push(format!("{part} {said} where the game's log has {logged}"));
        }
    }
    if conflicts.is_empty() {
        return None;
    }
    let conflicts = conflicts.join(", and ");
    Some(format!("a client sends {conflicts}; the bridge probably misreads the bomb."))
}

/// A person may only count indicators and plates. What then stands in for their labels and ports is
/// no claim about the bomb.
fn without_counted_parts(edgework: &Edgework) -> Edgework {
    let mut edgework = edgework.clone();
    let is_unlabelled = |indicator: &Indicator| indicator.label == Indicator::NO_LABEL;
    if edgework.indicators.iter().flatten().any(is_unlabelled) {
        edgework.indicators = None;
    }
    let is_any_port =
        |port: &Port| matches!(port, Port::Known(KnownPort::AnyWide | KnownPort::AnyNarrow));
    if edgework.port_plates.iter().flatten().flatten().any(is_any_port) {
        edgework.port_plates = None;
    }
    edgework
}

/// Each part by its name in the protocol, with its value as text if that is known.
fn parts(edgework: &Edgework, board: Board) -> Vec<(String, Option<String>)> {
    let indicator = |Indicator { label, lit }: &Indicator| {
        let state = if *lit { "lit" } else { "unlit" };
        format!("{state} {label}")
    };
    let port = |port: &Port| port.name().to_uppercase();
    let plate = |plate: &Plate| sorted_list(plate, port);
    let holders = edgework.battery_holders.as_ref().map(|list| sorted_list(list, u8::to_string));
    let indicators = edgework.indicators.as_ref().map(|list| sorted_list(list, indicator));
    let plates = edgework.port_plates.as_ref().map(|list| sorted_list(list, plate));
    let mut parts = vec![
        ("serial".to_owned(), edgework.serial.map(|serial| serial.to_string())),
        ("battery_holders".to_owned(), holders),
        ("indicators".to_owned(), indicators),
        ("port_plates".to_owned(), plates),
    ];
    for gesture in Move::ALL {
        let button = board.given()[gesture];
        let name = gesture.name();
        let position = button.position.map(|position| position.name().to_owned());
        parts.push((format!("{name}.position"), position));
        parts.push((format!("{name}.color"), button.color.map(|color| color.name().to_owned())));
    }
    parts
}

/// Widgets and ports come in any order.
fn sorted_list<T>(items: impl IntoIterator<Item = T>, text_of: impl Fn(T) -> String) -> String {
    let mut texts: Vec<String> = items.into_iter().map(text_of).collect();
    texts.sort();
    format!("[{}]", texts.join(", "))
}
