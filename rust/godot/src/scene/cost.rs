//! Estimating the time of a step, so that one is begun only if it fits in the frame.

use std::time::Duration;

/// Few steps take longer than the mean by more than this factor.
const MARGIN: f64 = 1.3;
/// The weight of the latest step in the mean.
const WEIGHT: f64 = 0.1;

/// What one kind of step has lately taken for each unit of its size, such as a triangle.
pub struct Cost {
    seconds_per_unit: f64,
    /// What any step costs besides its units, in units.
    overhead: usize,
}

impl Cost {
    /// From a first guess.
    pub fn new(seconds_per_unit: f64, overhead: usize) -> Self {
        Self { seconds_per_unit, overhead }
    }

    pub fn estimate(&self, units: usize) -> Duration {
        Duration::from_secs_f64(MARGIN * self.seconds_per_unit * (units + self.overhead) as f64)
    }

    pub fn record(&mut self, units: usize, time: Duration) {
        let mean = &mut self.seconds_per_unit;
        // Capped, since the thread may have been preempted meanwhile.
        let latest = (time.as_secs_f64() / (units + self.overhead) as f64).min(3.0 * *mean);
        *mean += WEIGHT * (latest - *mean);
    }
}
