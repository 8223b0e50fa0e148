//! What each address of the port answers.

pub mod overlays;
pub mod requests;
pub mod response;
