//! Recording the session as it happens.

pub mod folder;
pub mod live_file;
mod read_budget;
mod recorder;

pub use self::recorder::{Recorder, RecordingFile, RecordingLimits};
