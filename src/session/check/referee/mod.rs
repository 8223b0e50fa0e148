//! The referee finds reports that the real game cannot produce. It needs no expectations.
//!
//! It never guesses: what a stall, a pause, a late report or a reconnect could explain is no fault.

mod agreement;
mod course;
mod descriptions;
mod finding;
mod judge;
mod moves;
mod outcomes;
mod run;

pub use self::finding::{Fault, Finding, Place};
pub use self::judge::Referee;
