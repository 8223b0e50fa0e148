//! The lines of a recording, and how they are read and written.

pub mod expectation;
pub mod lines;
pub mod reader;
pub mod writer;
