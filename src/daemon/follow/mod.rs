//! Following the game's log as it is written.

mod candidates;
mod follower;
pub mod log_names;
mod places;
mod tail;

pub use self::follower::{FollowedPlace, follow};
pub use self::places::LogPlace;
