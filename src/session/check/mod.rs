//! The checks of `roshambo replay`.
//!
//! `replay` checks the daemon, by comparing its outputs with the recorded ones. `clients` checks
//! whoever talked to it, with the `referee` and with expectations.

pub mod bless;
pub mod clients;
pub mod compare;
pub mod diff;
pub mod differences;
pub mod expectation;
pub mod referee;
pub mod replay;
pub mod report;
pub mod times;
