//! The commands that read a recording or make one.

pub mod convert;
pub mod cut;
pub mod import;
pub mod recorder;
pub mod selection;
pub mod show;
