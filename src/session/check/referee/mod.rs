//! The referee finds a bridge's bugs, and needs no expectations. It asks three questions:
//!
//! 1. Could the game have produced the bridge's account? `course` and `run` ask that, and never look
//!    at the log, so following the log only ever adds findings.
//! 2. Do that account and the log's agree, place by place? See `agreement` and `descriptions`.
//! 3. Would a player who obeyed the bridge alone have won? See `timing`.
//!
//! It never guesses: what a stall, a pause or a reconnection could explain is no fault.

mod agreement;
mod course;
mod descriptions;
mod finding;
mod judge;
mod module;
mod moves;
mod run;
mod timing;

pub use self::finding::{Fault, Finding, Place};
pub use self::judge::Referee;
