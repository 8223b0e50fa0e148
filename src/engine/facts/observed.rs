//! What a defuser saw light up on a module.

use super::life::Identity;
use crate::rules::{Move, ROUNDS};
use crate::wire::{Failure, Observation};

/// The winning move of each round whose opponent's move was seen.
pub type SeenMoves = [Option<Move>; ROUNDS];

#[derive(Default)]
pub struct Observed {
    pub moves: SeenMoves,
    /// The module on which it was seen.
    pub on: Identity,
}

impl Observed {
    /// On another module under the same name, nothing has been seen.
    pub fn moves_on(&self, module: Identity) -> SeenMoves {
        if self.on.is_contradicted_by(module) { SeenMoves::default() } else { self.moves }
    }

    /// What is learned of the module later also tells it from the next.
    pub fn note_identity(&mut self, module: Identity) {
        if !self.on.is_contradicted_by(module) {
            self.on = module;
        }
    }
}

pub fn seen_moves(observations: &[Observation]) -> Result<SeenMoves, Failure> {
    let mut moves = SeenMoves::default();
    for (index, Observation { round, opponent_move }) in observations.iter().enumerate() {
        let winner = opponent_move.counter();
        if moves[usize::from(round.0) - 1].replace(winner).is_some() {
            return Err(Failure::invalid(
                &format!("observed[{index}].round"),
                format!("round {} is given twice", round.0),
            ));
        }
    }
    Ok(moves)
}
