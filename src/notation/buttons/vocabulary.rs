//! The single words that describe a button.

use crate::notation::cursor::Cursor;
use crate::notation::tokens::{Kind, Token};
use crate::notation::words;
use crate::rules::{Color, Move, Position};

/// One thing that is said of a button.
#[derive(Clone, Copy)]
pub enum Fact {
    Gesture(Move),
    Position(Position),
    Color(Color),
}

/// Reads one or two words. By itself, `r` is rock.
pub fn fact(cursor: &mut Cursor<'_>) -> Option<Fact> {
    if is_filler(cursor.peek()?) {
        return None;
    }
    cursor.take_name(fact_named)
}

fn fact_named(name: &str) -> Option<Fact> {
    let is_initial_of = |word: &str| name.eq_ignore_ascii_case(&word[..1]);
    let gesture_by_initial = Move::ALL.into_iter().find(|gesture| is_initial_of(gesture.name()));
    if let Some(gesture) = words::gesture(name).or(gesture_by_initial) {
        return Some(Fact::Gesture(gesture));
    }
    let color_by_initial = Color::ALL.into_iter().find(|color| is_initial_of(color.name()));
    if let Some(color) = words::color(name).or(color_by_initial) {
        return Some(Fact::Color(color));
    }
    let position =
        words::position(name).or_else(|| short_position(name)).or_else(|| compass_point(name))?;
    Some(Fact::Position(position))
}

/// A cell's number from 1 to 9 in reading order, or an edge, which stands for its middle cell.
pub fn short_position(word: &str) -> Option<Position> {
    const EDGES: [(&str, usize); 4] = [("top", 2), ("left", 4), ("right", 6), ("bottom", 8)];
    let number = match word.as_bytes() {
        [digit @ b'1'..=b'9'] => usize::from(digit - b'0'),
        _ => {
            let &(_, number) = EDGES.iter().find(|(edge, _)| word.eq_ignore_ascii_case(edge))?;
            number
        }
    };
    Some(Position::ALL[number - 1])
}

/// North is the top. A single letter is not read, because `s` is scissors.
fn compass_point(name: &str) -> Option<Position> {
    const POINTS: [(&str, usize); 12] = [
        ("northwest", 1),
        ("nw", 1),
        ("north", 2),
        ("northeast", 3),
        ("ne", 3),
        ("west", 4),
        ("east", 6),
        ("southwest", 7),
        ("sw", 7),
        ("south", 8),
        ("southeast", 9),
        ("se", 9),
    ];
    // `s e` is more likely scissors in the east than the south-east.
    if name.len() == 3 {
        return None;
    }
    let number = words::look_up(name, POINTS)?;
    Some(Position::ALL[number - 1])
}

/// Whether these words could be the first half of a position, as `top` is of `top left`.
pub fn may_be_half(read: &[Token]) -> bool {
    matches!(read, [word] if word.is("top left right bottom middle centre center north south"))
}

/// Punctuation, and words that say nothing about a button.
pub fn is_filler(token: &Token) -> bool {
    token.is("the button buttons is and at in on it then also ok okay done")
        || !matches!(token.kind, Kind::Word | Kind::Quoted)
}

/// The spellings to suggest for a mistyped word.
pub fn names() -> impl Iterator<Item = &'static str> {
    let gestures = Move::ALL.map(Move::name);
    let colors = Color::ALL.map(Color::name);
    let edges = ["top", "bottom", "left", "right", "middle", "centre"];
    let compass = ["north", "south", "east", "west"];
    let positions = Position::ALL.map(Position::name);
    gestures.into_iter().chain(colors).chain(edges).chain(compass).chain(positions)
}
