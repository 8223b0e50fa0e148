//! One module's attempts at the tournament.
//!
//! `progress` holds a module's phase. An event first passes `reconcile`, which weighs clients
//! against the game's log, and then `transition`, which has a function for each kind of event.

pub mod event;
pub mod fanfare;
pub mod lead;
pub mod progress;
mod reconcile;
pub mod strike;
pub mod times;
mod transition;
