//! Holds what clients say of a module's name, edgework and buttons against the game's log.

use crate::engine::Engine;
use crate::rules::{Board, Edgework, Indicator, KnownPort, Move, Plate, Port, Serial};
use crate::wire::ModuleName;

/// One sentence on a module that the log lacks, if the log has its bomb.
pub fn misnaming(name: &ModuleName, serial: Serial, engine: &Engine) -> Option<String> {
    let numbers = engine.logged_modules(serial);
    let is_named_by_serial = name.bomb.as_str() == serial.as_str();
    if numbers.is_empty() || (is_named_by_serial && numbers.contains(&name.module)) {
        return None;
    }
    if !is_named_by_serial {
        return Some(format!(
            "the game's log calls this bomb {serial}, so the two cannot be compared; \
             the bridge probably does not send the serial as `bomb`."
        ));
    }
    let first_few = Vec::from_iter(numbers.iter().take(4).map(|number| number.as_str()));
    Some(format!(
        "the game's log has no such module on this bomb, only {}; \
         the bridge probably does not name it by the N in `[Roshambo #N]`.",
        first_few.join(" and ")
    ))
}

/// One sentence on every part that both sources know, and do not agree on.
pub fn conflict(said: (&Edgework, Board), logged: (&Edgework, Board)) -> Option<String> {
    if said == logged {
        return None;
    }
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
