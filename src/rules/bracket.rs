//! Who meets whom. The serial alone decides it: round 4's winners are the player and the Wizard.

use super::circle::Winner;
use super::gesture::Move;
use super::key::{GUEST, Key, PLAYER, WIZARD};

pub const ROUNDS: usize = 5;

/// Where each round's contestants start in [`Bracket::seeds`].
const STARTS: [usize; ROUNDS + 1] = [0, 32, 48, 56, 60, 62];

/// A regular contestant's first three moves, by place in the alphabet: its ternary digits, lowest
/// first.
const HABITS: [[Move; 3]; 27] = {
    let mut habits = [[Move::Rock; 3]; 27];
    let mut place = 0;
    while place < 27 {
        habits[place] = [Move::ALL[place % 3], Move::ALL[place / 3 % 3], Move::ALL[place / 9]];
        place += 1;
    }
    habits
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bracket {
    pub key: Key,
    seeds: [u8; 62],
}

impl Bracket {
    pub(super) fn play(key: Key) -> Self {
        let mut bracket = Self { key, seeds: std::array::from_fn(|seed| seed as u8) };
        for round in 0..3 {
            for pair in (STARTS[round]..STARTS[round + 1]).step_by(2) {
                let (low, high) = (bracket.seeds[pair], bracket.seeds[pair + 1]);
                // The player comes first in a round and the Wizard last, and both always win.
                let low_wins = match (key.symbol(low), key.symbol(high)) {
                    (PLAYER, _) | (_, GUEST) => true,
                    (GUEST, _) | (_, WIZARD) => false,
                    (first, second) => {
                        habit(first, round).against(habit(second, round)) == Winner::First
                    }
                };
                bracket.seeds[32 + pair / 2] = if low_wins { low } else { high };
            }
        }
        bracket.seeds[STARTS[4]..].copy_from_slice(&[0, 31]);
        bracket
    }

    /// The seeds that enter a round, counted from 0. Neighbours play each other.
    pub fn seeds(&self, round: usize) -> &[u8] {
        &self.seeds[STARTS[round]..STARTS[round + 1]]
    }

    /// The symbols of those who enter a round.
    pub fn symbols(&self, round: usize) -> String {
        self.seeds(round).iter().map(|&seed| char::from(self.key.symbol(seed))).collect()
    }

    /// What the contestant at `place` plays in one of the first three rounds.
    pub(super) fn early_move(&self, round: usize, place: usize) -> Move {
        let symbol = |place: usize| self.key.symbol(self.seeds(round)[place]);
        // The others only ever meet regular contestants in these rounds.
        match symbol(place) {
            PLAYER | WIZARD => habit(symbol(place ^ 1), round).counter(),
            GUEST => habit(symbol(place ^ 1), round).prey(),
            regular => habit(regular, round),
        }
    }
}

fn habit(symbol: u8, round: usize) -> Move {
    // `#` sorts before the letters and counts as 0.
    HABITS[usize::from(symbol.saturating_sub(b'A' - 1))][round]
}
