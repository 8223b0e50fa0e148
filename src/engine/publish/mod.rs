//! Who is told what, and when.

pub mod announce;
pub mod clients;
pub mod publisher;
mod settle;
