//! The one way in which we write edgework. It names all four parts, known or not, so that reading
//! it back gives the same edgework whatever was stored before.

use std::fmt::Write;

use compact_str::CompactString;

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
        Some(serial) if !serial.has_usual_shape() => text.extend([" // SN ", serial.as_str()]),
        Some(serial) => text.extend([" // ", serial.as_str()]),
    }
    text
}

fn batteries(text: &mut String, holders: &[u8]) {
    if holders.iter().all(|cells| (1..=2).contains(cells)) {
        let cells: usize = holders.iter().copied().map(usize::from).sum();
        let [mut first, mut second] = [itoa::Buffer::new(); 2];
        return text.extend([first.format(cells), "B ", second.format(holders.len()), "H"]);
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

/// `r r ? p s`. With every move known, it is what follows the module's code in Twitch Plays.
pub fn initials(moves: &[Option<Move>], if_none: char) -> CompactString {
    let mut text = CompactString::default();
    for gesture in moves {
        text.push(gesture.map_or(if_none, |it| it.name().as_bytes()[0].into()));
        text.push(' ');
    }
    text.pop();
    text
}
