//! The lines of a recording, and how they are read and written.

pub mod lines;
pub mod reader;
pub mod release;
pub mod writer;
