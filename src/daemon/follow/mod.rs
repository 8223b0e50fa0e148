//! Following the game's log as it is written.

mod follower;
pub mod log_names;
mod places;
mod tail;

pub use self::follower::follow;
pub use self::places::default_log_paths;
