//! Puts the three questions to a session, step by step.

mod clients;
mod pending;
mod state;
mod steps;
mod unjudged;

pub use self::state::Referee;
