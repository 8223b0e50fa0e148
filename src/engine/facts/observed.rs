//! What a defuser saw light up on a module.

use crate::rules::{Board, Move, Position, ROUNDS, Serial};
use crate::wire::{Failure, Observation};

/// The winning move of each round whose opponent's move was seen.
pub type SeenMoves = [Option<Move>; ROUNDS];

/// What tells a module from another one that a person enters under the same name.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Identity {
    serial: Option<Serial>,
    positions: [Option<Position>; 3],
}

impl Identity {
    pub fn new(serial: Option<Serial>, board: Board) -> Self {
        Self { serial, positions: Move::ALL.map(|gesture| board.given()[gesture].position) }
    }

    /// Whether anything that is known of this one is different in the other, or unknown there.
    pub fn is_contradicted_by(self, other: Self) -> bool {
        if self.serial.is_some() && self.serial != other.serial {
            return true;
        }
        let mut positions = self.positions.into_iter().zip(other.positions);
        positions.any(|(own, other)| own.is_some() && own != other)
    }
}

#[derive(Default)]
pub struct Observed {
    pub moves: SeenMoves,
    /// The module on which it was seen.
    pub on: Identity,
    /// What the history was last told of how it contradicts the bomb.
    pub conflict: Option<String>,
}

impl Observed {
    /// The moves that were seen, or none if the name now stands for another module.
    pub fn moves_on(&self, module: Identity) -> SeenMoves {
        if self.on.is_contradicted_by(module) { SeenMoves::default() } else { self.moves }
    }

    /// Whether a new list lacks one of these sightings, or changes it.
    pub fn is_taken_back_by(&self, new: SeenMoves) -> bool {
        self.moves.into_iter().zip(new).any(|(old, new)| old.is_some() && old != new)
    }

    /// Adds what has since been learned of the module, which helps to tell it from the next one.
    pub fn refine_identity(&mut self, module: Identity) {
        if !self.on.is_contradicted_by(module) {
            self.on = module;
        }
    }
}

/// Converts a request's `observed` list, and refuses one that has a round twice.
pub fn seen_moves(observations: &[Observation]) -> Result<SeenMoves, Failure> {
    let mut moves = SeenMoves::default();
    for (index, Observation { round, opponent_move }) in observations.iter().enumerate() {
        let slot = &mut moves[usize::from(round.0) - 1];
        if slot.is_some() {
            return Err(Failure::invalid(
                &format!("observed[{index}].round"),
                format!("round {} is given twice", round.0),
            ));
        }
        *slot = Some(opponent_move.counter());
    }
    Ok(moves)
}
