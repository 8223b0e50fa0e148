//! What clients see. All of it is a pure function of the facts.

pub mod cue;
pub mod log;
pub mod schedule;
pub mod warnings;
