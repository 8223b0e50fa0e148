//! The options that an engine is started with.

use crate::fanfare::FrameRate;
use crate::wire::{FramesPerSecond, Rules};

/// Everything besides its inputs that the engine's behaviour depends on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Settings {
    pub rules: Rules,
    /// The frame rate of bombs for which none was given or measured.
    pub fps: Option<FramesPerSecond>,
}

impl Default for Settings {
    fn default() -> Self {
        Self { rules: Rules::Game, fps: None }
    }
}

pub(super) fn given_rate(fps: Option<FramesPerSecond>) -> FrameRate {
    fps.map_or(FrameRate::Unknown, |fps| FrameRate::Given(fps.0))
}
