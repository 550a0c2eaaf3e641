//! Estimating the time to build a shape, so that one is begun only if it fits in the frame.

use std::time::Duration;

/// What any shape costs besides its triangles, in triangles.
const OVERHEAD: usize = 128;
/// Few shapes take longer than the mean by more than this factor.
const MARGIN: f64 = 1.3;
/// The weight of the latest shape in the mean.
const WEIGHT: f64 = 0.1;

pub struct BuildCost {
    seconds_per_triangle: f64,
}

impl Default for BuildCost {
    fn default() -> Self {
        Self { seconds_per_triangle: 2e-6 }
    }
}

impl BuildCost {
    pub fn estimate(&self, triangles: usize) -> Duration {
        Duration::from_secs_f64(MARGIN * self.seconds_per_triangle * (triangles + OVERHEAD) as f64)
    }

    pub fn record(&mut self, triangles: usize, time: Duration) {
        let mean = &mut self.seconds_per_triangle;
        // Capped, since the thread may have been preempted meanwhile.
        let latest = (time.as_secs_f64() / (triangles + OVERHEAD) as f64).min(3.0 * *mean);
        *mean += WEIGHT * (latest - *mean);
    }
}
