//! The one way in which we write edgework. It names all four parts, known or not, so that reading
//! it back gives the same edgework whatever was stored before.

use crate::rules::{Edgework, Indicator, Move, Plate, Port};

pub fn edgework_text(edgework: &Edgework) -> String {
    let serial = match edgework.serial {
        None => "serial unknown".to_owned(),
        // Without its label, an odd serial could pass for something else.
        Some(serial) if !serial.has_usual_shape() => format!("SN {serial}"),
        Some(serial) => serial.to_string(),
    };
    let batteries = match &edgework.battery_holders {
        Some(holders) => batteries(holders),
        None => "batteries unknown".to_owned(),
    };
    let sections = [
        batteries,
        section("indicators", edgework.indicators.as_deref(), indicator),
        section("ports", edgework.port_plates.as_deref(), plate),
        serial,
    ];
    sections.join(" // ")
}

/// `3B 2H`, or `1x[Empty] 2x[4]` if there is a modded holder.
fn batteries(holders: &[u8]) -> String {
    if holders.iter().all(|cells| (1..=2).contains(cells)) {
        let cells: usize = holders.iter().copied().map(usize::from).sum();
        return format!("{cells}B {}H", holders.len());
    }
    let mut groups = Vec::new();
    for cells in 0..=Edgework::MAX_CELLS {
        let count = holders.iter().filter(|&&holder| holder == cells).count();
        if count == 0 {
            continue;
        }
        if cells == 0 {
            groups.push(format!("{count}x[Empty]"));
        } else {
            groups.push(format!("{count}x[{cells}]"));
        }
    }
    groups.join(" ")
}

fn section<T>(name: &str, items: Option<&[T]>, write: fn(&T) -> String) -> String {
    match items {
        None => format!("{name} unknown"),
        Some([]) => format!("no {name}"),
        Some(items) => items.iter().map(write).collect::<Vec<_>>().join(" "),
    }
}

fn indicator(Indicator { label, lit }: &Indicator) -> String {
    let label = if Indicator::LABELS.contains(&label.as_str()) { label } else { &quoted(label) };
    let star = if *lit { "*" } else { "" };
    format!("{star}{label}")
}

fn plate(plate: &Plate) -> String {
    if plate.is_empty() {
        return "[Empty]".into();
    }
    let names: Vec<_> = plate.iter().map(port).collect();
    format!("[{}]", names.join(", "))
}

fn port(port: &Port) -> String {
    match port {
        Port::Known(port) => port.name().to_owned(),
        Port::Unknown(name) => quoted(name),
    }
}

fn quoted(name: &str) -> String {
    format!("\"{}\"", name.replace('"', "\"\""))
}

/// `r r ? p s`. With every move known, it is what follows the module's code in Twitch Plays.
pub fn initials(moves: &[Option<Move>], if_none: &str) -> String {
    let initial = |gesture: &Option<Move>| match gesture {
        Some(gesture) => &gesture.name()[..1],
        None => if_none,
    };
    moves.iter().map(initial).collect::<Vec<_>>().join(" ")
}
