//! What is known of bombs and modules, kept by who said it.
//!
//! `store` has the data. `lifecycle`, `copies`, `dormancy` and `reports` each add one kind of
//! change to it.

pub mod active;
mod copies;
mod dormancy;
pub mod history;
pub mod kept;
pub mod life;
mod lifecycle;
pub mod modules;
pub mod observed;
pub mod precedence;
mod reports;
pub mod signs;
pub mod store;
pub mod verdict;
