use std::ops::{Index, IndexMut};

use super::circle::{Winner, resolve};

/// A gesture, and the button that shows it. The discriminant is its ternary digit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Move {
    Rock,
    Paper,
    Scissors,
}

impl Move {
    pub const ALL: [Self; 3] = [Self::Rock, Self::Paper, Self::Scissors];
    /// The circle runs against the ternary digits.
    const CIRCLE: [Self; 3] = [Self::Rock, Self::Scissors, Self::Paper];

    pub const fn name(self) -> &'static str {
        ["rock", "paper", "scissors"][self as usize]
    }

    const fn place(self) -> usize {
        [0, 2, 1][self as usize]
    }

    pub const fn against(self, other: Self) -> Winner {
        resolve(3, self.place(), other.place())
    }

    /// The move that loses to this one.
    pub const fn prey(self) -> Self {
        Self::CIRCLE[(self.place() + 1) % 3]
    }

    /// The move that beats this one.
    pub const fn counter(self) -> Self {
        self.prey().prey()
    }

    /// The manual's condense, for 1, 2, 4 or 8 moves. Unknown if any of them is.
    pub fn condense(moves: &[Option<Self>]) -> Option<Self> {
        if let [only] = moves {
            return *only;
        }
        let (left, right) = moves.split_at(moves.len() / 2);
        // The same move if both agree, else the third: minus their sum.
        let sum = Self::condense(left)? as usize + Self::condense(right)? as usize;
        Some(Self::ALL[(6 - sum) % 3])
    }
}

/// One value per move.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ByMove<T>(pub [T; 3]);

impl<T> Index<Move> for ByMove<T> {
    type Output = T;

    fn index(&self, gesture: Move) -> &T {
        &self.0[gesture as usize]
    }
}

impl<T> IndexMut<Move> for ByMove<T> {
    fn index_mut(&mut self, gesture: Move) -> &mut T {
        &mut self.0[gesture as usize]
    }
}
