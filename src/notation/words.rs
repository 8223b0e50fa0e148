//! Reads single names in any letter case and common spelling, and suggests names for typos.

use std::borrow::Cow;

use crate::rules::{Color, KnownPort, Move, Port, Position, SPELLINGS};

/// What a name may be written with or without.
const SEPARATORS: [char; 4] = [' ', '-', '_', '/'];

/// Whether `text` is `name`, apart from letter case, spaces and `-`, `_` or `/`.
pub fn same(text: &str, name: &str) -> bool {
    fn letters(word: &str) -> impl Iterator<Item = char> {
        word.chars().filter(|next| !SEPARATORS.contains(next)).map(|next| next.to_ascii_lowercase())
    }
    letters(text).eq(letters(name))
}

/// The value that `table` has for the name `text`. The table's names have no separators.
pub(super) fn look_up<'a, T>(
    text: &str,
    table: impl IntoIterator<Item = (&'a str, T)>,
) -> Option<T> {
    let mut text = Cow::Borrowed(text);
    if text.contains(SEPARATORS) {
        text.to_mut().retain(|character| !SEPARATORS.contains(&character));
    }
    let (_, value) = table.into_iter().find(|(name, _)| text.eq_ignore_ascii_case(name))?;
    Some(value)
}

pub fn gesture(text: &str) -> Option<Move> {
    let names = Move::ALL.map(|gesture| (gesture.name(), gesture));
    look_up(text, names.into_iter().chain([("scissor", Move::Scissors)]))
}

pub fn color(text: &str) -> Option<Color> {
    look_up(text, Color::ALL.map(|color| (color.name(), color)))
}

/// Words (`top-left`, `upper left`, `centre`), initials (`TL`) or a column and row (`A1`).
pub fn position(text: &str) -> Option<Position> {
    const MIDDLE: &[&str] = &["middle", "centre", "center", "mid", "m", "c"];
    const ROWS: [&[&str]; 3] = [&["top", "upper", "t"], MIDDLE, &["bottom", "lower", "b"]];
    const COLUMNS: [&[&str]; 3] = [&["left", "l"], MIDDLE, &["right", "r"]];
    let mut text = text.to_ascii_lowercase();
    text.retain(|character| !matches!(character, ' ' | '-' | '_'));
    if ["middle", "centre", "center", "deadcentre", "deadcenter"].contains(&text.as_str()) {
        return Some(Position::ALL[4]);
    }
    if let &[column @ b'a'..=b'c', row @ b'1'..=b'3'] = text.as_bytes() {
        let row = usize::from(row - b'1');
        let column = usize::from(column - b'a');
        return Some(Position::ALL[row * 3 + column]);
    }
    if let Some((row, column)) = word_pair(&text, ROWS, COLUMNS) {
        return Some(Position::ALL[row * 3 + column]);
    }
    let (column, row) = word_pair(&text, COLUMNS, ROWS)?;
    Some(Position::ALL[row * 3 + column])
}

/// If `text` is a word of one of the `first` lists and then one of the `second`, which lists.
fn word_pair(text: &str, first: [&[&str]; 3], second: [&[&str]; 3]) -> Option<(usize, usize)> {
    for (first_index, words) in first.into_iter().enumerate() {
        for rest in words.iter().filter_map(|word| text.strip_prefix(word)) {
            if let Some(second_index) = second.iter().position(|words| words.contains(&rest)) {
                return Some((first_index, second_index));
            }
        }
    }
    None
}

/// The letter or digit that a word such as `bravo` or `nine` stands for.
pub fn spelled(text: &str) -> Option<char> {
    const VARIANTS: [(&str, char); 4] =
        [("alfa", 'A'), ("juliett", 'J'), ("whisky", 'W'), ("niner", '9')];
    let symbols = ('0'..='9').chain('a'..='z');
    look_up(text, SPELLINGS.into_iter().zip(symbols).chain(VARIANTS))
}

pub fn port(text: &str) -> Option<KnownPort> {
    const SHORT: [(&str, KnownPort); 9] = [
        ("par", KnownPort::Parallel),
        ("para", KnownPort::Parallel),
        ("ps", KnownPort::Ps2),
        ("ser", KnownPort::Serial),
        ("dvid", KnownPort::Dvi),
        ("rj", KnownPort::Rj45),
        ("rca", KnownPort::Rca),
        ("component", KnownPort::Component),
        ("composite", KnownPort::Composite),
    ];
    let names = KnownPort::ALL.map(|port| (port.name(), port));
    look_up(text, names.into_iter().chain(SHORT))
}

/// A port by any name, known or not.
pub fn any_port(text: &str) -> Port {
    match port(text) {
        Some(known) => Port::Known(known),
        None => Port::Unknown(text.trim().to_owned()),
    }
}

/// The spellings to suggest for a mistyped port.
pub const PORT_NAMES: [&str; 15] = [
    "Parallel",
    "Serial",
    "DVI",
    "PS2",
    "RJ45",
    "StereoRCA",
    "RCA",
    "RJ",
    "AC",
    "Component",
    "Composite",
    "HDMI",
    "PCMCIA",
    "USB",
    "VGA",
];

/// Those of `names` that `text` is most likely a typo for. There are none if no name is close, or
/// if `text` is one of them.
pub fn nearest<T: AsRef<str>>(text: &str, names: impl IntoIterator<Item = T>) -> Vec<T> {
    let text: String = text.chars().take(40).flat_map(char::to_lowercase).collect();
    let length = text.chars().count();
    let mut max_edits = (length + 1) / 3;
    let mut best = Vec::new();
    for name in names {
        // Each edit changes the length by one at most, and lengths are much cheaper to compare.
        if name.as_ref().chars().count().abs_diff(length) > max_edits {
            continue;
        }
        let edits = strsim::osa_distance(&text, &name.as_ref().to_lowercase());
        if edits == 0 {
            return Vec::new();
        }
        if edits < max_edits {
            max_edits = edits;
            best.clear();
        }
        if edits == max_edits {
            best.push(name);
        }
    }
    best
}

/// ` Did you mean "…"?` with the nearest of `names`, or nothing if none is near.
pub fn suggestion(text: &str, names: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    did_you_mean(&nearest(text, names))
}

/// A [`suggestion`] for a word about the bomb. It never drops what may be a fact, such as the sign
/// of `+BOB`, the count of `2RJ` or the row of `tleft`.
pub fn respelling(text: &str, names: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let mut names = nearest(text, names);
    names.retain(|name| is_misspelling(&text.to_lowercase(), &name.as_ref().to_lowercase()));
    did_you_mean(&names)
}

/// Whether `text` differs from `name` only in its letters, with nothing put before or after it.
fn is_misspelling(text: &str, name: &str) -> bool {
    let (Some(first), Some(last)) = (name.chars().next(), name.chars().next_back()) else {
        return false;
    };
    let has_sign = text.chars().any(|next| !next.is_alphabetic() && !name.contains(next));
    // A last letter that is typed twice says nothing.
    let has_suffix = text.strip_prefix(name).is_some_and(|rest| rest.chars().any(|it| it != last));
    let fits_length = text.chars().count() <= name.chars().count() + 1;
    text.starts_with(first) && fits_length && !has_sign && !has_suffix
}

fn did_you_mean(names: &[impl AsRef<str>]) -> String {
    if names.is_empty() {
        return String::new();
    }
    let quoted = Vec::from_iter(names.iter().map(|name| format!("{:?}", name.as_ref())));
    format!(" Did you mean {}?", list(&quoted, "or"))
}

/// The error message that `text` is none of `names`.
pub fn none_of(text: &str, names: &[impl AsRef<str>]) -> String {
    let shown: String = text.chars().take(40).collect();
    format!("{shown:?} is not {}.{}", list(names, "or"), suggestion(text, names))
}

/// `a`, `a and b`, `a, b and c`.
pub fn list(items: &[impl AsRef<str>], conjunction: &str) -> String {
    let items: Vec<&str> = items.iter().map(AsRef::as_ref).collect();
    match items.split_last() {
        Some((last, rest)) if !rest.is_empty() => {
            format!("{} {conjunction} {last}", rest.join(", "))
        }
        _ => items.concat(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn positions_are_read_in_every_spelling() {
        for (name, spellings) in [
            ("top-left", &["Top Left", "TL", "a1", "upper_left", "left-top", "topleft"][..]),
            ("top-middle", &["top-centre", "TOP CENTER", "tm", "tc", "B1"]),
            ("middle-left", &["ml", "centre-left", "left middle", "A2"]),
            ("middle-middle", &["centre", "center", "middle", "MM", "b2", "middle-centre"]),
            ("bottom-middle", &["bm", "bc", "B3"]),
            ("bottom-right", &["BR", "c3", "lower right"]),
        ] {
            for spelling in spellings {
                assert_eq!(position(spelling).map(Position::name), Some(name), "{spelling}");
            }
        }
        for unclear in ["top", "left", "b", "d1", "a4", "top-bottom", ""] {
            assert_eq!(position(unclear), None, "{unclear}");
        }
    }

    #[test]
    fn ports_are_read_in_every_spelling() {
        for (name, spellings) in [
            ("DVI", &["DVI-D", "dvid"][..]),
            ("PS2", &["PS/2", "ps2"]),
            ("RJ45", &["RJ", "RJ-45", "rj 45"]),
            ("StereoRCA", &["RCA", "Stereo RCA", "STEREO_RCA"]),
            ("Parallel", &["PAR"]),
            ("ComponentVideo", &["Component", "component video"]),
        ] {
            for spelling in spellings {
                assert_eq!(port(spelling).map(KnownPort::name), Some(name), "{spelling}");
            }
        }
        assert!(PORT_NAMES.iter().all(|name| port(name).is_some()));
    }

    #[test]
    fn only_near_names_are_suggested() {
        assert_eq!(suggestion("paralel", PORT_NAMES), " Did you mean \"Parallel\"?");
        assert_eq!(suggestion("Airport", PORT_NAMES), "");
        assert_eq!(suggestion("Plate", ["plates", "plate"]), "");
        assert_eq!(suggestion("FRX", ["FRQ", "CAR", "FRK"]), " Did you mean \"FRQ\" or \"FRK\"?");
    }
}
