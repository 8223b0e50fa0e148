//! A recording as people want to read it: who said what, and what came of it.

mod entry;
mod inputs;
mod news;
mod timeline;

pub use self::entry::{Entry, Kind};
pub use self::timeline::tell;
