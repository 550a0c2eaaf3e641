/// Ticks that are later than this many seconds are dropped, so that a slow spell is not made up for.
const MAX_LAG: f64 = 0.25;

/// Turns the time of frames into ticks.
#[derive(Debug, Default)]
pub struct TickClock {
    owed: f64,
}

impl TickClock {
    /// Lets some time pass.
    pub fn advance(&mut self, seconds: f64, ticks_per_second: f64) {
        self.owed = (self.owed + seconds * ticks_per_second).min(1.0 + MAX_LAG * ticks_per_second);
    }

    /// Says whether a tick is due, and if so counts it as begun.
    pub fn take_tick(&mut self) -> bool {
        // Three frames of a sixtieth must make a twentieth.
        let is_due = self.owed > 1.0 - 1e-6;
        self.owed -= f64::from(is_due);
        is_due
    }
}
