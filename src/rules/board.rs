//! The three buttons on the 3×3 grid, and the picks that are made from them.

use super::Ruleset;
use super::gesture::{ByMove, Move};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Color {
    Red,
    Yellow,
    Blue,
}

impl Color {
    pub const ALL: [Self; 3] = [Self::Red, Self::Yellow, Self::Blue];

    pub const fn name(self) -> &'static str {
        ["red", "yellow", "blue"][self as usize]
    }
}

/// The manual's Pick RYB of three numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pick(pub [i32; 3]);

impl Pick {
    /// The manual's frequent form, with -1 in the middle.
    pub(super) const fn between((red, blue): (i32, i32)) -> Self {
        Self([red, -1, blue])
    }

    /// The one case in which the manual and the module disagree.
    pub const fn is_all_equal(self) -> bool {
        self.0[0] == self.0[1] && self.0[1] == self.0[2]
    }

    pub fn color(self, rules: Ruleset) -> Color {
        let [red, yellow, blue] = self.0;
        if self.is_all_equal() {
            return match rules {
                Ruleset::Game => Color::Red,
                Ruleset::Manual => Color::Yellow,
            };
        }
        // The odd one out if two are equal, else the greatest.
        let is_picked = |own: i32, one: i32, other: i32| (one == other) | (own > one.max(other));
        Color::ALL[usize::from(is_picked(yellow, red, blue))
            + 2 * usize::from(is_picked(blue, red, yellow))]
    }
}

/// A cell of the grid, in reading order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position(u8);

impl Position {
    pub const ALL: [Self; 9] =
        [Self(0), Self(1), Self(2), Self(3), Self(4), Self(5), Self(6), Self(7), Self(8)];

    pub const fn index(self) -> usize {
        self.0 as usize
    }

    pub const fn name(self) -> &'static str {
        [
            "top-left",
            "top-middle",
            "top-right",
            "middle-left",
            "middle-middle",
            "middle-right",
            "bottom-left",
            "bottom-middle",
            "bottom-right",
        ][self.index()]
    }

    pub(super) const fn row(self) -> u8 {
        self.0 / 3
    }

    pub(super) const fn column(self) -> u8 {
        self.0 % 3
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Button {
    pub position: Option<Position>,
    pub color: Option<Color>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum BoardError {
    #[error("{} and {} would both be at {}; each button has a cell of its own", .0.name(), .1.name(), .2.name())]
    SamePosition(Move, Move, Position),
    #[error("{} and {} would both be {}; one button is red, one yellow and one blue", .0.name(), .1.name(), .2.name())]
    SameColor(Move, Move, Color),
}

/// What is known of the buttons. No two share a cell or a colour.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Board(ByMove<Button>);

impl Board {
    pub fn new(buttons: ByMove<Button>) -> Result<Self, BoardError> {
        use Move::{Paper, Rock, Scissors};
        for (first, second) in [(Rock, Paper), (Rock, Scissors), (Paper, Scissors)] {
            let (one, other) = (buttons[first], buttons[second]);
            if let Some(position) = one.position.filter(|_| one.position == other.position) {
                return Err(BoardError::SamePosition(first, second, position));
            }
            if let Some(color) = one.color.filter(|_| one.color == other.color) {
                return Err(BoardError::SameColor(first, second, color));
            }
        }
        Ok(Self(buttons))
    }

    /// The buttons as they were given. An implied colour is left out, so that it never stands in
    /// the way of a correction.
    pub const fn given(self) -> ByMove<Button> {
        self.0
    }

    /// One button. Two colours imply the third.
    pub fn button(self, gesture: Move) -> Button {
        let implied = || {
            let taken = [self.0[gesture.prey()].color?, self.0[gesture.counter()].color?];
            Color::ALL.into_iter().find(|color| !taken.contains(color))
        };
        Button { color: self.0[gesture].color.or_else(implied), ..self.0[gesture] }
    }

    /// The button of each colour, in the order of [`Color::ALL`].
    pub(super) fn by_color(self) -> [Option<Move>; 3] {
        let mut buttons = [None; 3];
        for gesture in Move::ALL {
            if let Some(color) = self.button(gesture).color {
                buttons[color as usize] = Some(gesture);
            }
        }
        buttons
    }

    pub(super) fn layout(self) -> Option<Layout> {
        let [rock, paper, scissors] = self.0.0;
        Some(Layout([rock.position?, paper.position?, scissors.position?]))
    }
}

/// All three positions, in the order of [`Move::ALL`].
#[derive(Clone, Copy, Debug)]
pub(super) struct Layout([Position; 3]);

impl Layout {
    /// The first button along an axis that shares its line with no other. `None` if all share one.
    pub fn furthest(self, line: fn(Position) -> u8) -> Option<Move> {
        let lines = ByMove(self.0.map(line));
        let alone = |&it: &Move| lines[it] != lines[it.prey()] && lines[it] != lines[it.counter()];
        Move::ALL.into_iter().filter(alone).min_by_key(|&it| lines[it])
    }

    /// Corners, five for the centre, edges.
    pub fn cell_kinds(self) -> Pick {
        let mut counts = [0; 3];
        for position in self.0 {
            match position.0 {
                4 => counts[1] += 5,
                0 | 2 | 6 | 8 => counts[0] += 1,
                _ => counts[2] += 1,
            }
        }
        Pick(counts)
    }

    /// Red if every button has a neighbour at its side, blue if diagonals make it so, else yellow.
    pub fn adjacency(self) -> Color {
        let [a, b, c] = self.0;
        let distances = [(a, b), (a, c), (b, c)].map(|(one, other)| {
            (one.row().abs_diff(other.row()), one.column().abs_diff(other.column()))
        });
        // Among three buttons, each has a neighbour exactly when two of the pairs touch.
        if distances.iter().filter(|(down, across)| down + across == 1).count() >= 2 {
            Color::Red
        } else if distances.iter().filter(|(down, across)| down.max(across) == &1).count() >= 2 {
            Color::Blue
        } else {
            Color::Yellow
        }
    }
}
