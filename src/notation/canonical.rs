//! The one way in which we write edgework. It names all four parts, known or not, so that reading
//! it back gives the same edgework whatever was stored before.

use std::fmt::Write;

use crate::rules::{Edgework, Indicator, Move, Plate};

pub fn edgework_text(edgework: &Edgework) -> String {
    let mut text = String::with_capacity(96);
    match &edgework.battery_holders {
        None => text.push_str("batteries unknown"),
        Some(holders) => batteries(&mut text, holders),
    }
    section(&mut text, "indicators", edgework.indicators.as_deref(), indicator);
    section(&mut text, "ports", edgework.port_plates.as_deref(), plate);
    match edgework.serial {
        None => text.push_str(" // serial unknown"),
        // Without its label, an odd serial could pass for something else.
        Some(serial) if !serial.has_usual_shape() => _ = write!(text, " // SN {serial}"),
        Some(serial) => _ = write!(text, " // {serial}"),
    }
    text
}

fn batteries(text: &mut String, holders: &[u8]) {
    if holders.iter().all(|cells| (1..=2).contains(cells)) {
        let cells: usize = holders.iter().copied().map(usize::from).sum();
        _ = write!(text, "{cells}B {}H", holders.len());
        return;
    }
    for cells in 0..=Edgework::MAX_CELLS {
        let space = if text.is_empty() { "" } else { " " };
        match holders.iter().filter(|&&it| it == cells).count() {
            0 => {}
            count if cells == 0 => _ = write!(text, "{count}x[Empty]"),
            count => _ = write!(text, "{space}{count}x[{cells}]"),
        }
    }
}

fn section<T>(text: &mut String, name: &str, items: Option<&[T]>, write: fn(&mut String, &T)) {
    text.push_str(" //");
    match items {
        None => text.extend([" ", name, " unknown"]),
        Some([]) => text.extend([" no ", name]),
        Some(items) => {
            for item in items {
                text.push(' ');
                write(text, item);
            }
        }
    }
}

fn indicator(text: &mut String, indicator: &Indicator) {
    if indicator.lit {
        text.push('*');
    }
    if Indicator::LABELS.contains(&indicator.label.as_str()) {
        text.push_str(&indicator.label);
    } else {
        quote(text, &indicator.label);
    }
}

fn plate(text: &mut String, plate: &Plate) {
    text.push_str(if plate.is_empty() { "[Empty" } else { "[" });
    let mut comma = "";
    for port in plate.known() {
        text.extend([std::mem::replace(&mut comma, ", "), port.name()]);
    }
    for name in plate.unknown() {
        text.push_str(std::mem::replace(&mut comma, ", "));
        quote(text, name);
    }
    text.push(']');
}

fn quote(text: &mut String, name: &str) {
    text.extend(["\"", &name.replace('"', "\"\""), "\""]);
}

/// What follows the module's code in a Twitch Plays command, once every move is known.
pub fn twitch_moves(moves: &[Option<Move>]) -> Option<String> {
    let initials: Option<Vec<_>> = moves.iter().map(|it| it.map(|it| &it.name()[..1])).collect();
    Some(initials?.join(" "))
}
