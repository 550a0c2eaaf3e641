//! Messages of any size over ordered packets, of which only few are under way.
//!
//! Even a reliable transport loses packets: a WebSocket whose buffer is full, or a peer whose level
//! is not loaded. So a piece is kept until its receipt comes, and is sent again after a gap.

use std::collections::VecDeque;
use std::time::Duration;

use super::Fault;
use crate::formats::message::Message;
use crate::formats::packet::{Body, PIECE_BYTES, Packet};

/// With one more piece, this fits the 64 KiB buffers that a WebSocket has by default.
const WINDOW: usize = 32 << 10;
const RECEIPT_EVERY: usize = 8 << 10;
/// What a packet counts as besides its bytes, which bounds the number of small ones.
const PACKET_OVERHEAD: usize = 32;
/// How often a probe finds out what is lost and whether the session lives.
const PROBE_INTERVAL: Duration = Duration::from_millis(500);

#[derive(Default)]
pub(super) struct Link {
    session: u8,
    outgoing: VecDeque<Vec<u8>>,
    /// Of the first outgoing message.
    sent: usize,
    backlog: usize,
    /// The packets of the pieces from index `confirmed` on, and how many of them are under way.
    unconfirmed: VecDeque<Vec<u8>>,
    confirmed: u32,
    under_way: usize,
    unconfirmed_bytes: usize,
    next_probe: Duration,
    is_leaving: bool,
    incoming: Vec<u8>,
    longest_incoming: usize,
    received: u32,
    unreported: usize,
    /// Whether the next piece is lost, and how many the other side is known to have sent.
    lacks_next: bool,
    announced: u32,
}

impl Link {
    pub fn new(session: u32, longest_incoming: usize) -> Self {
        Self { session: session as u8, longest_incoming, ..Self::default() }
    }

    pub fn is_of(&self, session: u8) -> bool {
        self.session == session
    }

    /// The packet that ends its session.
    pub fn close(self) -> Vec<u8> {
        self.packet(Body::Close)
    }

    fn packet(&self, body: Body<'_>) -> Vec<u8> {
        Packet::InSession(self.session, body).encode()
    }

    pub fn send(&mut self, message: &Message<&[u8]>) {
        let bytes = message.encode();
        self.backlog += bytes.len();
        self.outgoing.push_back(bytes);
    }

    /// Lets all that waits go at once, since no receipt will be read.
    pub fn open_window(&mut self) {
        self.is_leaving = true;
    }

    /// How many pieces are known to have arrived.
    pub fn confirmed(&self) -> u32 {
        self.confirmed
    }

    pub fn is_all_confirmed(&self) -> bool {
        self.backlog == 0 && self.unconfirmed.is_empty()
    }

    /// The bytes that wait to be sent.
    pub fn backlog(&self) -> usize {
        self.backlog
    }

    /// Whether more could be sent at once.
    pub fn has_room(&self) -> bool {
        self.backlog + self.unconfirmed_bytes < WINDOW
    }

    /// Whether a piece is known to be lost, and has not come again.
    pub fn has_gap(&self) -> bool {
        self.is_ahead(self.announced)
    }

    /// Gives the message that a packet completes.
    pub fn receive(&mut self, body: Body<'_>) -> Result<Option<Vec<u8>>, Fault> {
        match body {
            Body::Close => return Err(Fault::OutOfTurn),
            Body::Receipt { count, has_gap } => {
                let arrived = count.wrapping_sub(self.confirmed) as usize;
                if arrived > self.unconfirmed.len() {
                    return Err(Fault::OutOfTurn);
                }
                let sizes = self.unconfirmed.drain(..arrived).map(|p| p.len() + PACKET_OVERHEAD);
                self.unconfirmed_bytes -= sizes.sum::<usize>();
                self.confirmed = count;
                self.under_way = if has_gap { 0 } else { self.under_way.saturating_sub(arrived) };
            }
            Body::Probe(count) => {
                (self.announced, self.unreported) = (count, RECEIPT_EVERY);
                self.lacks_next = self.has_gap();
            }
            Body::Piece { index, bytes, is_last } if index == self.received => {
                if self.incoming.len() + bytes.len() > self.longest_incoming {
                    return Err(Fault::TooLarge(self.longest_incoming));
                }
                self.incoming.extend(bytes);
                (self.received, self.lacks_next) = (index.wrapping_add(1), false);
                self.unreported += bytes.len() + PACKET_OVERHEAD;
                return Ok(is_last.then(|| std::mem::take(&mut self.incoming)));
            }
            Body::Piece { index, .. } if self.is_ahead(index) && !self.lacks_next => {
                (self.lacks_next, self.unreported) = (true, RECEIPT_EVERY);
                if index.wrapping_sub(self.announced).cast_signed() >= 0 {
                    self.announced = index.wrapping_add(1);
                }
            }
            Body::Piece { .. } => {}
        }
        Ok(None)
    }

    fn is_ahead(&self, index: u32) -> bool {
        index.wrapping_sub(self.received).cast_signed() > 0
    }

    /// The next packet that may go now.
    pub fn next_packet(&mut self, now: Duration) -> Option<Vec<u8>> {
        if self.unreported >= RECEIPT_EVERY {
            self.unreported = 0;
            return Some(
                self.packet(Body::Receipt { count: self.received, has_gap: self.lacks_next }),
            );
        }
        let count = self.confirmed.wrapping_add(self.unconfirmed.len() as u32);
        if self.under_way == self.unconfirmed.len() {
            self.cut_piece(count);
        }
        let Some(piece) = self.unconfirmed.get(self.under_way).cloned() else {
            let is_due = now >= self.next_probe;
            is_due.then(|| self.next_probe = now + PROBE_INTERVAL)?;
            return Some(self.packet(Body::Probe(count)));
        };
        self.under_way += 1;
        Some(piece)
    }

    fn cut_piece(&mut self, index: u32) {
        let Some(message) =
            self.outgoing.front().filter(|_| self.is_leaving || self.unconfirmed_bytes < WINDOW)
        else {
            return;
        };
        let rest = &message[self.sent..];
        let (length, is_last) = (rest.len().min(PIECE_BYTES), rest.len() <= PIECE_BYTES);
        let packet = self.packet(Body::Piece { index, bytes: &rest[..length], is_last });
        self.sent += length;
        self.backlog -= length;
        self.unconfirmed_bytes += packet.len() + PACKET_OVERHEAD;
        self.unconfirmed.push_back(packet);
        if is_last {
            self.outgoing.pop_front();
            self.sent = 0;
        }
    }
}
