//! What is known of bombs and modules, kept by who said it.

pub mod active;
pub mod history;
pub mod kept;
pub mod modules;
pub mod observed;
pub mod precedence;
pub mod store;
pub mod tally;
pub mod verdict;
