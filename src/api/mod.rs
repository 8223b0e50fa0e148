//! The library's public API. It wraps the internal types, so that those stay free to change.

mod bomb;
mod engine;
mod error;
pub mod recordings;
mod replay;
#[cfg(target_arch = "wasm32")]
mod wasm;

pub use self::bomb::{Answer, Bomb};
pub use self::engine::{Client, Engine, Message};
pub use self::error::Error;
pub use self::replay::{Replay, Report, client_checks, replay, replay_strictly};
pub use crate::rules::Move;
