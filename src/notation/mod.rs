//! Text as people write and read it, as values.

mod canonical;
mod encoding;
pub mod words;

pub use canonical::{edgework_text, twitch_moves};
pub use encoding::{Transcoder, is_unprintable, printable};
