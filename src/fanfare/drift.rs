//! Unity ends each wait on the first frame at or after it is due, so a chain of waits runs late.

use std::ops::RangeInclusive;

use super::time::TimeSpan;

/// With frames that vary by ±30%, a wait overshoots by 51.5% of a frame on average...
const OVERSHOOT_PER_MILLE: u64 = 515;
/// ...with a standard deviation of 31%.
const DEVIATION_PER_MILLE: u64 = 310;
/// The slowest game that a schedule is planned for when the rate is unknown.
const BLIND_FPS: Fps = Fps(20);
/// A delay that needs a slower game than this is more likely a late report or a hitch.
const SLOWEST_MEASURED_FPS: Fps = Fps(5);

/// Frames per second.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Fps(u32);

impl Fps {
    pub const RANGE: RangeInclusive<u32> = 1..=10_000;
    /// Below this, no schedule is sure to win.
    pub const SLOWEST_SAFE: Self = Self(10);

    pub fn new(fps: u32) -> Option<Self> {
        Self::RANGE.contains(&fps).then_some(Self(fps))
    }

    pub const fn get(self) -> u32 {
        self.0
    }

    /// `per_mille` thousandths of a frame, in milliseconds.
    const fn frames_ms(self, per_mille: u64) -> u64 {
        per_mille / self.0 as u64
    }

    /// The length of a chain of waits when every frame is equally long.
    fn steady_ms(self, waits: &[u64]) -> u64 {
        let fps = u64::from(self.0);
        let frames: u64 = waits.iter().map(|wait| (wait * fps).div_ceil(1000)).sum();
        (frames * 1000 + fps / 2) / fps
    }

    fn mean_drift_ms(self, waits: &[u64]) -> u64 {
        self.frames_ms(OVERSHOOT_PER_MILLE * waits.len() as u64)
    }

    fn three_deviations_ms(self, waits: &[u64]) -> u64 {
        self.frames_ms(((3 * DEVIATION_PER_MILLE).pow(2) * waits.len() as u64).isqrt())
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum FrameRate {
    #[default]
    Unknown,
    Given(Fps),
    /// Inferred from how late the checks came.
    Measured(Fps),
}

/// When a chain of waits ends, in milliseconds: the best estimate, and the range that a hold has to cover.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Estimate {
    pub earliest: u64,
    pub best: u64,
    pub latest: u64,
}

impl FrameRate {
    pub const fn fps(self) -> Option<Fps> {
        match self {
            Self::Unknown => None,
            Self::Given(fps) | Self::Measured(fps) => Some(fps),
        }
    }

    /// The rate at which `waits` take `elapsed_ms`, if a game could be running at it.
    pub(super) fn measure(waits: &[u64], elapsed_ms: u64) -> Option<Self> {
        let drift = elapsed_ms.checked_sub(waits.iter().sum())?.max(1);
        let fps = Fps(((OVERSHOOT_PER_MILLE * waits.len() as u64 + drift / 2) / drift) as u32);
        (fps >= SLOWEST_MEASURED_FPS).then_some(Self::Measured(fps.min(Fps(1000))))
    }

    pub(super) fn best(self, waits: &[u64]) -> TimeSpan {
        TimeSpan::from_millis(self.best_ms(waits))
    }

    fn best_ms(self, waits: &[u64]) -> u64 {
        let nominal: u64 = waits.iter().sum();
        match self {
            Self::Unknown => nominal,
            Self::Given(fps) => fps.steady_ms(waits),
            // The inverse of `measure`, so that the next run is expected where this one fell.
            Self::Measured(fps) => nominal + fps.mean_drift_ms(waits),
        }
    }

    pub(super) fn estimate(self, waits: &[u64]) -> Estimate {
        let nominal: u64 = waits.iter().sum();
        let fps = self.fps().unwrap_or(BLIND_FPS);
        let (drift, spread) = (fps.mean_drift_ms(waits), fps.three_deviations_ms(waits));
        let best = self.best_ms(waits);
        Estimate {
            earliest: best.min(nominal + drift.saturating_sub(spread)),
            best,
            latest: best.max(nominal + drift + spread),
        }
    }
}
