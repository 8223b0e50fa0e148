//! Rock, paper and scissors.

use std::ops::{Index, IndexMut};

/// A gesture, and the button that shows it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Move {
    Rock,
    Paper,
    Scissors,
}

// The library exports `Move`, but none of these.
impl Move {
    /// In the order of their ternary digits.
    pub(crate) const ALL: [Self; 3] = [Self::Rock, Self::Paper, Self::Scissors];

    pub(crate) const fn name(self) -> &'static str {
        ["rock", "paper", "scissors"][self as usize]
    }

    /// The move that loses to this one.
    pub(crate) const fn defeated_move(self) -> Self {
        match self {
            Self::Rock => Self::Scissors,
            Self::Paper => Self::Rock,
            Self::Scissors => Self::Paper,
        }
    }

    /// The move that beats this one.
    pub(crate) const fn counter(self) -> Self {
        self.defeated_move().defeated_move()
    }

    /// The manual's Condense, for 1, 2, 4 or 8 moves. Two equal moves give that move, and two
    /// different ones give the third. The result is unknown if any of the moves is.
    pub(crate) fn condense(moves: &[Option<Self>]) -> Option<Self> {
        if let [only] = moves {
            return *only;
        }
        let (left, right) = moves.split_at(moves.len() / 2);
        let pair = [Self::condense(left)?, Self::condense(right)?];
        if pair[0] == pair[1] {
            return Some(pair[0]);
        }
        Self::ALL.into_iter().find(|gesture| !pair.contains(gesture))
    }
}

/// One value per move.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ByMove<T> {
    pub rock: T,
    pub paper: T,
    pub scissors: T,
}

impl<T> ByMove<T> {
    pub fn from_fn(value_of: impl FnMut(Move) -> T) -> Self {
        let [rock, paper, scissors] = Move::ALL.map(value_of);
        Self { rock, paper, scissors }
    }
}

impl<T> Index<Move> for ByMove<T> {
    type Output = T;

    fn index(&self, gesture: Move) -> &T {
        match gesture {
            Move::Rock => &self.rock,
            Move::Paper => &self.paper,
            Move::Scissors => &self.scissors,
        }
    }
}

impl<T> IndexMut<Move> for ByMove<T> {
    fn index_mut(&mut self, gesture: Move) -> &mut T {
        match gesture {
            Move::Rock => &mut self.rock,
            Move::Paper => &mut self.paper,
            Move::Scissors => &mut self.scissors,
        }
    }
}
