//! What a client may ask of the authority. A [`Client`](super::Client) keeps to these by itself.

use std::time::Duration;

/// The most bytes in one message from a client.
pub const MAX_EDIT_BYTES: usize = 1 << 20;
/// The most edits of one client that may wait for an answer.
pub const MAX_UNANSWERED: usize = 32;
/// The shortest time between two joins of one peer.
pub const JOIN_INTERVAL: Duration = Duration::from_secs(1);

/// The least that a cut counts as, since its search can go far past its box.
pub(super) const MIN_DETACH_RECORDS: u64 = 32;

const RECORDS_PER_SECOND: u32 = 512;
/// How much work a client that has been quiet may ask for at once.
const BURST: Duration = Duration::from_secs(1);

/// Spreads one client's edits over time.
#[derive(Default)]
pub(super) struct RateLimit {
    paid_until: Duration,
}

impl RateLimit {
    pub fn allows(&self, now: Duration) -> bool {
        self.paid_until < now + BURST
    }

    /// An edit counts as at least four records, and as one for every 2 KiB.
    pub fn charge(&mut self, now: Duration, records: usize, bytes: usize) {
        let cost = records.max(4).max(bytes >> 11) as u32;
        self.paid_until =
            self.paid_until.max(now) + Duration::from_secs(cost.into()) / RECORDS_PER_SECOND;
    }
}
