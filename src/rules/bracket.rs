//! Who meets whom. The serial alone decides it: round 4's winners are the player and the Wizard.

use super::circle::Winner;
use super::gesture::Move;
use super::key::{GUEST, Key, PLAYER, WIZARD};

pub const ROUNDS: usize = 5;

/// Where each round's contestants start in [`Bracket::seeds`].
const STARTS: [usize; ROUNDS + 1] = [0, 32, 48, 56, 60, 62];

/// The first three rounds follow from the serial.
const EARLY_ROUNDS: usize = 3;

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

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bracket {
    pub key: Key,
    seeds: [u8; 62],
}

impl Bracket {
    pub(super) fn play(key: Key) -> Self {
        let mut bracket = Self { key, seeds: std::array::from_fn(|seed| seed as u8) };
        for (round, plays) in PLAYS.iter().enumerate() {
            for pair in STARTS[round] / 2..STARTS[round + 1] / 2 {
                let seeds = [bracket.seeds[2 * pair], bracket.seeds[2 * pair + 1]];
                let [low, high] = seeds.map(|seed| plays[usize::from(key.symbol(seed))]);
                let low_wins = LOW_SEED_WINS >> (5 * low + high) & 1 == 1;
                bracket.seeds[32 + pair] =
                    std::hint::select_unpredictable(low_wins, seeds[0], seeds[1]);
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
    #[inline(always)]
    pub(super) fn early_move(&self, round: usize, place: usize) -> Move {
        let plays =
            |place: usize| PLAYS[round][usize::from(self.key.symbol(self.seeds(round)[place]))];
        // The others only ever meet regular contestants in these rounds.
        let opponents = || Move::ALL[usize::from(plays(place ^ 1))];
        match plays(place) {
            WINS => opponents().counter(),
            LOSES => opponents().prey(),
            own => Move::ALL[usize::from(own)],
        }
    }
}
