//! The tournament as the module plays it, from whatever is known of a bomb.

mod board;
mod bracket;
mod circle;
mod edgework;
mod gesture;
mod key;
mod layout;
mod pick;
mod plate;
mod serial;
mod solution;
mod wizard;

pub use board::{Board, BoardError, Button, Color, Position};
pub use bracket::ROUNDS;
pub use circle::{Circle, Winner};
pub use edgework::{Edgework, EdgeworkUpdate, Indicator};
pub use gesture::{ByMove, Move};
pub use key::{Key, SPELLINGS};
pub use plate::{KnownPort, Plate, Port};
pub use serial::Serial;
pub use solution::{Need, Solution, solve};
pub use wizard::Entry;

/// Whose word counts where the printed manual and the module disagree.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Ruleset {
    #[default]
    Game,
    Manual,
}
