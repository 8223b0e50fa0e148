//! The game's own widgets, and the modded ones that modules count in the same way.

use crate::notation::{is_unprintable, words};
use crate::rules::{Edgework, Indicator, Plate};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Widget {
    /// A battery holder, with the number of batteries in it.
    Holder(u8),
    Indicator(Indicator),
    Plate(Plate),
}

impl Widget {
    pub const fn holder(&self) -> Option<u8> {
        if let Self::Holder(cells) = self { Some(*cells) } else { None }
    }

    pub fn indicator(&self) -> Option<Indicator> {
        if let Self::Indicator(indicator) = self { Some(indicator.clone()) } else { None }
    }

    pub fn plate(&self) -> Option<Plate> {
        if let Self::Plate(plate) = self { Some(plate.clone()) } else { None }
    }
}

/// Which bomb a widget is on. No line says, so this follows from the mod that logged the widget.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Owner {
    /// The one that is being generated.
    Latest,
    /// The same, for the plate with this number from the Multiple Widgets mod. Such a plate can be
    /// logged twice, and the second line replaces the first.
    LatestNumbered(u32),
    /// It could be any, because this widget logs after all the bombs are built.
    Unknown,
    Every,
}

/// Parses the line `[tag #number] text`.
pub fn parse(tag: &str, number: Option<u32>, text: &str) -> Option<(Widget, Owner)> {
    match tag {
        "BatteryWidget" => {
            let cells = text.strip_prefix("Randomizing Battery Widget: ")?;
            Some((holder(cells)?, Owner::Latest))
        }
        "PortWidget" => {
            let ports = text.strip_prefix("Randomizing Port Widget: ")?;
            Some((plate(ports, ", ")?, Owner::Latest))
        }
        "IndicatorWidget" => {
            let text = text.strip_prefix("Randomizing Indicator Widget: ")?;
            let text = text.split_once(" (IndicatorWidget/").map_or(text, |(before, _)| before);
            Some((indicator(text)?, Owner::Latest))
        }
        "MultipleWidgets" if text.starts_with("Ports (") => {
            let (_, ports) = text.split_once("): ")?;
            Some((plate(ports, ", ")?, Owner::LatestNumbered(number?)))
        }
        "MultipleWidgets" => Some((multiple_widgets(text)?, Owner::Latest)),
        "NumberedIndicator" => {
            let (text, _) = text.strip_prefix("Added ")?.split_once(", display is ")?;
            Some((indicator(text)?, Owner::Latest))
        }
        "EncryptedIndicatorWidget" => {
            let text = text.strip_prefix("Randomizing: ")?;
            Some((indicator(acting_as(text))?, Owner::Unknown))
        }
        "Pride Battery" => {
            let text = there_is(text)?.strip_suffix(" in this holder.")?;
            let (cells, "battery" | "batteries") = text.split_once(' ')? else { return None };
            Some((holder(cells)?, Owner::Latest))
        }
        "Widgetry" => Some((widgetry(text)?, Owner::Every)),
        _ => None,
    }
}

fn holder(text: &str) -> Option<Widget> {
    let cells = text.parse().ok()?;
    if cells > Edgework::MAX_CELLS {
        return None;
    }
    Some(Widget::Holder(cells))
}

/// Whether `text` can be an indicator's label or a port's name.
fn is_valid_name(text: &str) -> bool {
    let length = text.trim().chars().count();
    (1..=Edgework::MAX_LABEL_CHARS).contains(&length) && !text.contains(is_unprintable)
}

/// `lit FRK`. A colour may stand for `lit`, and black for `unlit`.
fn indicator(text: &str) -> Option<Widget> {
    let (state, label) = text.split_once(' ')?;
    if !is_valid_name(label) || label.contains(' ') {
        return None;
    }
    let is_unlit = state.eq_ignore_ascii_case("unlit") || state.eq_ignore_ascii_case("black");
    Some(Widget::Indicator(Indicator::new(label, !is_unlit)))
}

/// The indicator that an encrypted one counts as. Any other text is returned whole.
fn acting_as(text: &str) -> &str {
    text.rsplit_once(" acting as ").map_or(text, |(_, real)| real)
}

fn plate(ports: &str, separator: &str) -> Option<Widget> {
    let mut plate = Plate::default();
    for name in ports.split(separator) {
        // Both stand for an empty plate.
        if name == "0" || name == "None" {
            continue;
        }
        if !is_valid_name(name) {
            return None;
        }
        plate.insert(words::any_port(name));
    }
    Some(Widget::Plate(plate))
}

/// A holder or an indicator from the Multiple Widgets mod.
fn multiple_widgets(text: &str) -> Option<Widget> {
    if let Some(rest) = text.strip_prefix("Putting ") {
        let (cells, _) = rest.split_once(" batter")?;
        return holder(cells);
    }
    let text = text.trim_start_matches("Encrypted ").strip_prefix("Indicator ")?;
    indicator(acting_as(text))
}

/// What follows `There is` or `There are`.
fn there_is(text: &str) -> Option<&str> {
    text.strip_prefix("There is ").or_else(|| text.strip_prefix("There are "))
}

/// A sentence from the Widgetry mod, such as `There are 2 batteries.`
fn widgetry(text: &str) -> Option<Widget> {
    let text = there_is(text)?;
    // An encrypted indicator is followed by its glyphs.
    let text = match text.split_once(". (") {
        Some((sentence, _glyphs)) => sentence,
        None => text.strip_suffix('.')?,
    };
    // From here on every article is `a`, even in `a empty port plate`.
    let text = text.replace("an ", "a ").replace(" encrypted ", " ");
    if let Some(ports) = text.strip_prefix("a port plate with a ") {
        let ports = ports.replace(", and a ", ", a ").replace(" and a ", ", a ");
        return plate(&ports, ", a ");
    }
    match text.rsplit_once(' ')? {
        ("a empty port", "plate") => Some(Widget::Plate(Plate::default())),
        (cells, "battery" | "batteries") => holder(cells),
        (description, "indicator") => indicator(description.strip_prefix("a ")?),
        _ => None,
    }
}
