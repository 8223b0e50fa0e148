//! The messages of protocol 1. The doc comments on these types become the published schemas.

mod cue;
mod decode;
mod failure;
mod fields;
mod json;
mod macros;
mod names;
mod patch;
mod requests;
mod responses;
mod schedule;
mod times;
mod working;

pub use cue::{Action, Cue, CuePush, WaitReason};
pub use decode::{Refusal, decode, decode_bomb};
pub use failure::{ErrorCode, Failure};
pub use fields::{FramesPerSecond, Id, Milliseconds};
pub use json::read_json;
pub use names::*;
pub use patch::{Patch, TextOr};
pub use requests::*;
pub use responses::*;
pub use schedule::*;
pub use times::Time;
pub use working::{Basis, Working};

pub const PROTOCOL: u32 = 1;

/// The longest message that a client may send.
pub const MAX_MESSAGE_BYTES: usize = 64 * 1024;

#[cfg(test)]
pub mod generated;
