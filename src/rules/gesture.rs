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

    const fn along(self, steps: usize) -> Self {
        Self::CIRCLE[(self.place() + steps) % 3]
    }

    pub const fn against(self, other: Self) -> Winner {
        resolve(3, self.place(), other.place())
    }

    /// The move that loses to this one.
    pub const fn prey(self) -> Self {
        const PREY: [Move; 3] =
            [Move::Rock.along(1), Move::Paper.along(1), Move::Scissors.along(1)];
        PREY[self as usize]
    }

    /// The move that beats this one.
    pub const fn counter(self) -> Self {
        const COUNTER: [Move; 3] =
            [Move::Rock.along(2), Move::Paper.along(2), Move::Scissors.along(2)];
        COUNTER[self as usize]
    }

    /// The manual's condense, for 1, 2, 4 or 8 moves. Unknown if any of them is.
    #[inline(always)]
    pub fn condense(moves: &[Option<Self>]) -> Option<Self> {
        // Two give the same move if they agree, else the third: minus their sum. So each halving
        // negates the sum of all, and -1 is 2 modulo 3.
        let sum = moves.iter().try_fold(0, |sum, it| Some(sum + (*it)? as usize))?;
        Some(Self::ALL[sum * moves.len() % 3])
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
