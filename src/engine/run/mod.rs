//! One module's attempts at the tournament.

pub mod event;
pub mod fanfare;
pub mod lead;
pub mod progress;
pub mod strike;
pub mod times;
