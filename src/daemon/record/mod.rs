//! Recording the session as it happens.

pub mod folder;
mod recorder;

pub use self::recorder::{Recorder, RecordingFile};
