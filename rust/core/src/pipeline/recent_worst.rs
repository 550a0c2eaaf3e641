//! What to expect of a section that the main thread would mesh.

use std::time::Duration;

/// The longest time that a section has lately taken.
#[derive(Clone, Copy)]
pub(super) struct RecentWorst(Duration);

impl Default for RecentWorst {
    /// That of random cells.
    fn default() -> Self {
        Self(Duration::from_millis(1))
    }
}

impl RecentWorst {
    pub fn get(self) -> Duration {
        self.0
    }

    /// Earlier times count for less, by the factor `decay`.
    pub fn record(&mut self, time: Duration, decay: f32) {
        self.0 = time.max(self.0.mul_f32(decay));
    }
}
