//! What is known of bombs and modules. What clients said and what the log said are kept apart.
//!
//! `store` defines `Facts` and reads from it. `lifecycle`, `copies`, `dormancy` and `reports` each
//! add the methods for one kind of change. `protocol/lifecycle.md` defines the terms.

pub mod active;
pub mod change_times;
mod copies;
mod dormancy;
pub mod history;
pub mod kept;
pub mod life;
mod lifecycle;
pub mod limits;
pub mod modules;
pub mod observed;
pub mod precedence;
mod reports;
pub mod signs;
pub mod store;
pub mod verdict;
