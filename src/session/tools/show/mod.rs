//! A recording as people want to read it: who said what, and what came of it.

mod entry;
mod sources;
mod story;

pub use self::entry::{Entry, Kind};
pub use self::story::tell;
