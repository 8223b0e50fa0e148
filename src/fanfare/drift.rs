//! Unity ends each wait on the first frame at or after it is due, so a chain of waits runs late.

use std::ops::RangeInclusive;

use super::time::TimeSpan;

/// How far a wait overshoots on average, in thousandths of a frame, if frames vary by ±30%.
const OVERSHOOT_PER_MILLE: u64 = 515;
/// The standard deviation of that overshoot.
const DEVIATION_PER_MILLE: u64 = 310;
/// The slowest game that a schedule is planned for when the rate is unknown.
const FALLBACK_FPS: Fps = Fps(20);
/// A delay that needs a slower game than this is more likely a late report or a stall.
const SLOWEST_MEASURED_FPS: Fps = Fps(5);
const FASTEST_MEASURED_FPS: Fps = Fps(1000);

/// Frames per second.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Fps(u32);

impl Fps {
    pub const RANGE: RangeInclusive<u32> = 1..=10_000;
    /// Below this, no schedule is sure to win.
    pub const SLOWEST_SAFE: Self = Self(10);

    pub fn new(fps: u32) -> Option<Self> {
        if Self::RANGE.contains(&fps) { Some(Self(fps)) } else { None }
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
        divide_rounded(frames * 1000, fps)
    }

    fn mean_drift_ms(self, waits: &[u64]) -> u64 {
        self.frames_ms(OVERSHOOT_PER_MILLE * waits.len() as u64)
    }

    /// Three standard deviations of the drift, which grow with the root of the number of waits.
    fn three_deviations_ms(self, waits: &[u64]) -> u64 {
        let squared = (3 * DEVIATION_PER_MILLE).pow(2) * waits.len() as u64;
        self.frames_ms(squared.isqrt())
    }
}

/// What is known of the game's frame rate.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum FrameRate {
    #[default]
    Unknown,
    Given(Fps),
    /// Inferred from how late the checks came.
    Measured(Fps),
}

/// When a chain of waits ends, in milliseconds: the range that a hold has to cover.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Estimate {
    pub earliest: u64,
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
        let nominal_ms = waits.iter().sum();
        let drift_ms = elapsed_ms.checked_sub(nominal_ms)?.max(1);
        let overshoot_per_mille = OVERSHOOT_PER_MILLE * waits.len() as u64;
        let fps = Fps(divide_rounded(overshoot_per_mille, drift_ms) as u32);
        if fps < SLOWEST_MEASURED_FPS {
            return None;
        }
        Some(Self::Measured(fps.min(FASTEST_MEASURED_FPS)))
    }

    /// How long a chain of waits most likely takes.
    pub(super) fn expected(self, waits: &[u64]) -> TimeSpan {
        TimeSpan::from_millis(self.expected_ms(waits))
    }

    fn expected_ms(self, waits: &[u64]) -> u64 {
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
        let fps = self.fps().unwrap_or(FALLBACK_FPS);
        let drift = fps.mean_drift_ms(waits);
        let spread = fps.three_deviations_ms(waits);
        let expected = self.expected_ms(waits);
        Estimate {
            earliest: expected.min(nominal + drift.saturating_sub(spread)),
            latest: expected.max(nominal + drift + spread),
        }
    }
}

/// Divides to the nearest whole number.
const fn divide_rounded(dividend: u64, divisor: u64) -> u64 {
    (dividend + divisor / 2) / divisor
}
