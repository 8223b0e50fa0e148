//! The tournament as the module plays it, from whatever is known of a bomb.
//!
//! Start at [`solve`], which follows the module's manual round by round. The code counts rounds
//! from 0, and the manual from 1.

mod board;
mod bracket;
mod circle;
mod edgework;
mod gesture;
mod key;
mod layout;
mod misreadings;
mod pick;
mod plate;
mod serial;
mod solution;
mod wizard;

pub use board::{Board, BoardError, Button, Color, Position};
pub use bracket::{Contestant, ROUNDS};
pub use circle::{Circle, Winner};
pub use edgework::{Edgework, EdgeworkUpdate, Indicator};
pub use gesture::{ByMove, Move};
pub use key::{SPELLINGS, tournament_key};
pub use misreadings::misreadings;
pub use pick::Ruleset;
pub use plate::{KnownPort, Plate, PlateKind, Port};
pub use serial::Serial;
pub use solution::{Need, Solution, solve};
pub use wizard::plates_agree;

#[cfg(test)]
mod tests;
