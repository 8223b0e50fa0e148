//! Moments and lengths of time, in whole milliseconds. Their arithmetic saturates, so an earlier
//! moment minus a later one is zero.

use std::ops::{Add, AddAssign, Sub};
use std::time::Duration;

/// A moment on the daemon's clock.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Timestamp(u64);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct TimeSpan(u64);

impl Timestamp {
    pub const fn from_millis(millis: u64) -> Self {
        Self(millis)
    }

    pub const fn millis(self) -> u64 {
        self.0
    }

    /// This moment on another clock, which shows `to` when this one shows `from`.
    pub fn moved(self, from: Self, to: Self) -> Self {
        if to >= from { self + (to - from) } else { self - (from - to) }
    }
}

impl TimeSpan {
    pub const ZERO: Self = Self(0);

    pub const fn from_millis(millis: u64) -> Self {
        Self(millis)
    }

    pub const fn from_secs(seconds: u64) -> Self {
        Self(seconds * 1000)
    }

    pub const fn millis(self) -> u64 {
        self.0
    }

    pub fn scaled(self, factor: f64) -> Self {
        Self((self.0 as f64 * factor).round() as u64)
    }
}

/// Lets a [`TimeSpan`] be added to each of these types, and subtracted from it.
macro_rules! impl_span_arithmetic {
    ($($type:ty),+) => {$(
        impl Add<TimeSpan> for $type {
            type Output = Self;

            fn add(self, span: TimeSpan) -> Self {
                Self(self.0.saturating_add(span.0))
            }
        }

        impl AddAssign<TimeSpan> for $type {
            fn add_assign(&mut self, span: TimeSpan) {
                *self = *self + span;
            }
        }

        impl Sub<TimeSpan> for $type {
            type Output = Self;

            fn sub(self, span: TimeSpan) -> Self {
                Self(self.0.saturating_sub(span.0))
            }
        }
    )+};
}
impl_span_arithmetic!(Timestamp, TimeSpan);

impl Sub for Timestamp {
    type Output = TimeSpan;

    fn sub(self, earlier: Self) -> TimeSpan {
        TimeSpan(self.0.saturating_sub(earlier.0))
    }
}

impl From<TimeSpan> for Duration {
    fn from(span: TimeSpan) -> Self {
        Self::from_millis(span.0)
    }
}

impl From<Duration> for TimeSpan {
    fn from(duration: Duration) -> Self {
        Self(duration.as_millis().try_into().unwrap_or(u64::MAX))
    }
}
