use std::time::{Duration, Instant, SystemTime};

use crate::session::{TimeKind, map_times};

/// The runtime's timers can be this late on Windows, and 2 ms elsewhere. A thread's sleep is far
/// more exact on both, so it takes over for the last stretch.
const TIMER_SLACK: Duration = Duration::from_millis(18);
/// Waking takes time too, so we wake this much early and serve others until the moment comes.
const WAKING: Duration = Duration::from_millis(1);

/// Unix milliseconds at start-up, and monotonic from then on: setting the wall clock moves no beat.
#[derive(Clone, Copy, Debug)]
pub struct Clock {
    pub origin_ms: u64,
    origin: Instant,
    /// Other than 1 only while a recording is played.
    speed: f64,
}

impl Clock {
    pub fn start() -> Self {
        let since_epoch = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
        // Counting from the whole millisecond keeps our ticks in step with the system's.
        let (now, fraction) = (Instant::now(), u64::from(since_epoch.subsec_nanos() % 1_000_000));
        let origin = now.checked_sub(Duration::from_nanos(fraction)).unwrap_or(now);
        Self { origin_ms: since_epoch.as_millis() as u64, origin, speed: 1.0 }
    }

    pub const fn at_speed(self, speed: f64) -> Self {
        Self { speed, ..self }
    }

    pub fn now(&self) -> u64 {
        self.origin_ms + self.origin.elapsed().mul_f64(self.speed).as_millis() as u64
    }

    /// How far this clock moves in `real_ms`.
    pub(super) fn scaled(&self, real_ms: u64) -> u64 {
        (real_ms as f64 * self.speed) as u64
    }

    pub(super) async fn sleep_until(&self, at: u64) {
        let elapsed = Duration::from_millis(at.saturating_sub(self.origin_ms)).div_f64(self.speed);
        let origin = self.origin;
        let left = move |margin| elapsed.saturating_sub(origin.elapsed() + margin);
        if !left(TIMER_SLACK).is_zero() {
            tokio::time::sleep(left(TIMER_SLACK)).await;
        }
        if !left(WAKING).is_zero() {
            tokio::select! {
                _ = tokio::task::spawn_blocking(move || std::thread::sleep(left(WAKING))) => {}
                // In case every thread is taken.
                () = tokio::time::sleep(left(WAKING)) => {}
            }
        }
        while !left(Duration::ZERO).is_zero() {
            tokio::task::yield_now().await;
        }
    }

    /// Restates a message's times in real time, which is what clients animate in.
    pub(super) fn in_real_time(&self, text: String) -> String {
        if self.speed == 1.0 {
            return text;
        }
        let Ok(mut message) = serde_json::from_str(&text) else { return text };
        map_times(&mut message, &|kind, time| {
            let base = if kind == TimeKind::Moment { self.origin_ms as f64 } else { 0.0 };
            (base + ((time as f64 - base) / self.speed).round()) as u64
        });
        message.to_string()
    }
}
