use std::time::{Duration, Instant, SystemTime};

/// Unix milliseconds at start-up, and monotonic from then on: setting the wall clock moves no beat.
#[derive(Clone, Copy, Debug)]
pub struct Clock {
    pub origin_ms: u64,
    origin: Instant,
}

impl Clock {
    pub fn start() -> Self {
        let since_epoch = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
        // Counting from the whole millisecond keeps our ticks in step with the system's.
        let (now, fraction) = (Instant::now(), u64::from(since_epoch.subsec_nanos() % 1_000_000));
        let origin = now.checked_sub(Duration::from_nanos(fraction)).unwrap_or(now);
        Self { origin_ms: since_epoch.as_millis() as u64, origin }
    }

    pub fn now(&self) -> u64 {
        self.origin_ms + self.origin.elapsed().as_millis() as u64
    }

    pub async fn sleep_until(&self, at: u64) {
        let elapsed = Duration::from_millis(at.saturating_sub(self.origin_ms));
        tokio::time::sleep(elapsed.saturating_sub(self.origin.elapsed())).await;
    }
}
