//! Who meets whom, and what they play in the first three rounds. The serial alone decides it.

use super::gesture::Move;
use super::key::{GUEST, PLAYER, WIZARD, tournament_key};
use super::serial::Serial;

pub const ROUNDS: usize = 5;

/// The rounds in which regular contestants play by their letter.
pub(super) const EARLY_ROUNDS: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Contestant {
    pub seed: u8,
    pub symbol: char,
}

impl Contestant {
    /// A regular contestant plays the ternary digits of its place in the alphabet, lowest digit
    /// first. `#` has place 0.
    fn regular_move(self, round: usize) -> Move {
        let place = if self.symbol == '#' { 0 } else { self.symbol as usize - 'A' as usize + 1 };
        let digit = place / 3_usize.pow(round as u32) % 3;
        Move::ALL[digit]
    }

    /// The player and the Wizard always win, and a guest always loses. In the early rounds, their
    /// opponent is always a regular contestant.
    fn early_move(self, opponent: Self, round: usize) -> Move {
        match self.symbol {
            PLAYER | WIZARD => opponent.regular_move(round).counter(),
            GUEST => opponent.regular_move(round).defeated_move(),
            _ => self.regular_move(round),
        }
    }
}

/// The contestants of each round. Rounds count from 0.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Bracket {
    /// Who enters each round. Neighbours play each other.
    pub entrants: [Vec<Contestant>; ROUNDS],
    /// What each entrant plays, in the same order.
    pub early_moves: [Vec<Move>; EARLY_ROUNDS],
}

impl Bracket {
    pub(super) fn new(serial: Serial) -> Self {
        let mut bracket = Self::default();
        let key = tournament_key(serial);
        bracket.entrants[0] =
            key.chars().zip(0..).map(|(symbol, seed)| Contestant { seed, symbol }).collect();
        for round in 0..EARLY_ROUNDS {
            let moves = early_moves(&bracket.entrants[round], round);
            bracket.entrants[round + 1] = winners(&bracket.entrants[round], &moves);
            bracket.early_moves[round] = moves;
        }
        // Whatever the other two play in round 4, the player and the Wizard beat them.
        let player = bracket.entrants[3][0];
        let wizard = bracket.entrants[3][3];
        bracket.entrants[4] = vec![player, wizard];
        bracket
    }

    /// The symbols of those who enter a round. Those of the first are the tournament key.
    pub fn symbols(&self, round: usize) -> String {
        self.entrants[round].iter().map(|contestant| contestant.symbol).collect()
    }

    /// Whom the player meets in a round.
    pub fn opponent(&self, round: usize) -> Contestant {
        self.entrants[round][1]
    }
}

/// What each entrant plays in one of the early rounds.
fn early_moves(entrants: &[Contestant], round: usize) -> Vec<Move> {
    let mut moves = Vec::with_capacity(entrants.len());
    for pair in entrants.chunks(2) {
        moves.push(pair[0].early_move(pair[1], round));
        moves.push(pair[1].early_move(pair[0], round));
    }
    moves
}

/// The winner of each match. The higher seed goes through on a tie.
fn winners(entrants: &[Contestant], moves: &[Move]) -> Vec<Contestant> {
    let mut winners = Vec::with_capacity(entrants.len() / 2);
    for (pair, played) in entrants.chunks(2).zip(moves.chunks(2)) {
        let lower_seed_wins = played[0].defeated_move() == played[1];
        winners.push(if lower_seed_wins { pair[0] } else { pair[1] });
    }
    winners
}
