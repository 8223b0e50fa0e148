//! Reads the text that people type about a bomb, and writes text for them to read.

mod buttons;
mod canonical;
mod cursor;
mod edgework;
mod printable;
mod tokens;
mod typed;
pub mod words;

pub use buttons::read_buttons;
pub use canonical::{edgework_text, initials};
pub use edgework::read_edgework;
pub use printable::{is_unprintable, printable, printable_path};
pub use typed::Typed;
