//! The three buttons on the 3×3 grid.

use super::gesture::{ByMove, Move};

/// Each pair of buttons, once.
pub(super) const PAIRS: [(Move, Move); 3] =
    [(Move::Rock, Move::Paper), (Move::Rock, Move::Scissors), (Move::Paper, Move::Scissors)];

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

/// A cell of the grid, in reading order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position(u8);

impl Position {
    pub const ALL: [Self; 9] =
        [Self(0), Self(1), Self(2), Self(3), Self(4), Self(5), Self(6), Self(7), Self(8)];

    pub const fn index(self) -> usize {
        self.0 as usize
    }

    pub const fn row(self) -> usize {
        self.index() / 3
    }

    pub const fn column(self) -> usize {
        self.index() % 3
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
}

/// What is known of one button.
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
        for (first, second) in PAIRS {
            if let Some(position) = buttons[first].position
                && buttons[second].position == Some(position)
            {
                return Err(BoardError::SamePosition(first, second, position));
            }
            if let Some(color) = buttons[first].color
                && buttons[second].color == Some(color)
            {
                return Err(BoardError::SameColor(first, second, color));
            }
        }
        Ok(Self(buttons))
    }

    /// The buttons as they were given. An implied colour is left out, so that it cannot
    /// conflict with a later correction.
    pub const fn given(self) -> ByMove<Button> {
        self.0
    }

    /// One button, with its colour filled in if the other two imply it.
    pub fn button(self, gesture: Move) -> Button {
        let mut button = self.0[gesture];
        if button.color.is_none() {
            button.color = self.implied_color(gesture);
        }
        button
    }

    /// The colour that neither of the other two buttons has.
    fn implied_color(self, gesture: Move) -> Option<Color> {
        let taken = [self.0[gesture.defeated_move()].color?, self.0[gesture.counter()].color?];
        Color::ALL.into_iter().find(|color| !taken.contains(color))
    }

    /// The button that has this colour, if that is known.
    pub(super) fn with_color(self, color: Color) -> Option<Move> {
        Move::ALL.into_iter().find(|&gesture| self.button(gesture).color == Some(color))
    }

    /// Where the buttons are, once that is known of all three.
    pub(super) fn positions(self) -> Option<ByMove<Position>> {
        let ByMove { rock, paper, scissors } = self.0;
        Some(ByMove { rock: rock.position?, paper: paper.position?, scissors: scissors.position? })
    }
}
