//! The one state machine. It reads no clock and does no IO: the same inputs at the same times
//! always give the same outputs, live or in a replay.
//!
//! An input changes the `facts`. The `view` of each module that it touched is worked out afresh,
//! and the `publisher` pushes those that differ from the last.

mod announce;
mod attention;
mod clients;
mod duel;
mod event;
mod facts;
mod follow;
mod history;
mod hold_cue;
mod kept;
mod lead;
mod machine;
mod modules;
mod observed;
mod patch;
mod precedence;
mod progress;
mod publisher;
mod requests;
mod run;
mod settings;
mod solve;
mod step;
mod strike;
mod tally;
mod verdict;
mod view;
mod warnings;

pub use self::duel::{circle_of, duel};
pub use self::follow::Comparison;
pub use self::machine::Engine;
pub use self::settings::Settings;
pub use self::solve::solve_once;
pub use self::step::{Input, Step, WrongLog};

#[cfg(test)]
pub mod tests;
