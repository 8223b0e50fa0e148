//! Who meets whom. The serial alone decides it: round 4's winners are the player and the Wizard.

use super::circle::Winner;
use super::gesture::Move;
use super::key::{GUEST, Key, PLAYER, WIZARD};

pub const ROUNDS: usize = 5;

/// The first three rounds follow from the serial.
pub(super) const EARLY_ROUNDS: usize = 3;

/// Besides the three moves, a contestant can bring certain victory or certain defeat.
const WINS: u8 = 3;
const LOSES: u8 = 4;

/// What each symbol brings to each early round. A regular contestant plays the ternary digits of
/// its place in the alphabet, lowest first; `#` counts as 0. Tables spare the bracket its branches,
/// which no processor can predict.
const PLAYS: [[u8; 256]; EARLY_ROUNDS] = {
    let mut plays = [[0; 256]; EARLY_ROUNDS];
    let mut index = 0;
    while index < EARLY_ROUNDS * 256 {
        let (round, symbol) = (index / 256, index as u8);
        plays[round][symbol as usize] = match symbol {
            PLAYER | WIZARD => WINS,
            GUEST => LOSES,
            _ => symbol.saturating_sub(b'A' - 1) / 3_u8.pow(round as u32) % 3,
        };
        index += 1;
    }
    plays
};

/// Bit `5 * low + high` says whether the lower seed goes through. It does not on a tie.
const LOW_SEED_WINS: u32 = {
    let (mut bits, mut index) = (0, 0);
    while index < 25 {
        let wins = match (index / 5, index % 5) {
            (WINS, _) | (_, LOSES) => true,
            (LOSES, _) | (_, WINS) => false,
            (low, high) => {
                matches!(Move::ALL[low as usize].against(Move::ALL[high as usize]), Winner::First)
            }
        };
        bits |= (wins as u32) << index;
        index += 1;
    }
    bits
};

/// An answer rests on 15 of the matches, so the others are played only when asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bracket {
    pub key: Key,
    /// The seeds that the player meets.
    pub opponents: [u8; ROUNDS],
}

impl Bracket {
    #[inline(always)]
    pub(super) fn new(key: Key) -> Self {
        let opponents = [1, seed(&key, 1, 1), seed(&key, 2, 1), seed(&key, 3, 1), 31];
        Self { key, opponents }
    }

    /// The seeds that enter a round, counted from 0. Neighbours play each other.
    pub fn seeds(&self, round: usize) -> impl Iterator<Item = u8> {
        (0..32 >> round).map(move |place| seed(&self.key, round, place))
    }

    /// The symbols of those who enter a round.
    pub fn symbols(&self, round: usize) -> String {
        self.seeds(round).map(|seed| char::from(self.key.symbol(seed))).collect()
    }

    /// What the contestant at `place` plays in one of the early rounds.
    pub(super) fn early_move(&self, round: usize, place: u8) -> Move {
        let [own, opponents] =
            [place, place ^ 1].map(|it| play(&self.key, round, seed(&self.key, round, it)));
        // The others only ever meet regular contestants in these rounds.
        match own {
            WINS => Move::ALL[usize::from(opponents)].counter(),
            LOSES => Move::ALL[usize::from(opponents)].prey(),
            own => Move::ALL[usize::from(own)],
        }
    }

    /// What the player and the Wizard play in one of the early rounds.
    #[inline(always)]
    pub(super) fn finalists_moves(&self, round: usize) -> (Move, Move) {
        let beat = |seed| Move::ALL[usize::from(play(&self.key, round, seed))].counter();
        (beat(self.opponents[round]), beat(seed(&self.key, round, (32 >> round) - 2)))
    }
}

#[inline(always)]
fn play(key: &Key, round: usize, seed: u8) -> u8 {
    PLAYS[round][usize::from(key.symbol(seed))]
}

#[inline(always)]
fn winner(key: &Key, round: usize, low: u8, high: u8) -> u8 {
    let low_wins = LOW_SEED_WINS >> (5 * play(key, round, low) + play(key, round, high)) & 1 == 1;
    std::hint::select_unpredictable(low_wins, low, high)
}

/// Who enters a round at `place`.
#[inline(always)]
fn seed(key: &Key, round: usize, place: u8) -> u8 {
    let of_two = |place| winner(key, 0, 2 * place, 2 * place + 1);
    let of_four = |place| winner(key, 1, of_two(2 * place), of_two(2 * place + 1));
    match round {
        0 => place,
        1 => of_two(place),
        2 => of_four(place),
        3 => winner(key, 2, of_four(2 * place), of_four(2 * place + 1)),
        _ => 31 * place,
    }
}
