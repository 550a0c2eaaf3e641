//! Delivering a client's last edits, after its world is gone.

use std::time::Duration;

use super::{Client, Host};

/// It gives up once nothing has arrived at the authority for this long.
const TIMEOUT: Duration = Duration::from_secs(3);

/// A client that only finishes sending. A transport drops what is under way when it closes, so it
/// must stay open until [`Self::is_over`].
pub struct Leaving {
    /// None once it is over.
    client: Option<Client>,
    /// How many pieces have arrived, and since when.
    progress: Option<(u32, Duration)>,
}

impl Leaving {
    /// Picks up the world's last edits.
    pub fn new(mut client: Client, host: &mut impl Host) -> Self {
        client.pick_up_edits(host);
        Self { client: Some(client), progress: None }
    }

    /// Takes the authority's packets, and gives those to send. `now` counts from any fixed moment.
    pub fn step(&mut self, packets: &[Vec<u8>], now: Duration) -> Vec<Vec<u8>> {
        let Some(client) = &mut self.client else { return Vec::new() };
        packets.iter().for_each(|packet| client.receive(packet));
        self.progress = client.send_remaining_edits().map(|arrived| {
            self.progress.filter(|before| before.0 == arrived).unwrap_or((arrived, now))
        });
        match self.progress {
            Some((_, since)) if now < since + TIMEOUT => client.take_packets(now),
            _ => self.end(),
        }
    }

    /// Gives all packets at once, for when no answer can be read.
    pub fn end(&mut self) -> Vec<Vec<u8>> {
        self.client.take().map(|mut client| client.last_packets()).unwrap_or_default()
    }

    /// Whether it has nothing more to send.
    pub fn is_over(&self) -> bool {
        self.client.is_none()
    }
}
