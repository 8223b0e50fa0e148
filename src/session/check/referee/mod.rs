//! The referee finds reports that the real game cannot produce. It needs no expectations.
//!
//! It never guesses: what a stall, a pause, a late report or a reconnect could explain is no fault.

mod account;
mod finding;
mod logged_bombs;
mod logged_events;
mod moves;
mod outcomes;
mod rulings;
mod run;

pub use self::finding::{Fault, Finding, Place};
pub use self::rulings::Referee;
