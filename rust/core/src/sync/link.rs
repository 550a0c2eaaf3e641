//! Messages of any size over reliable, ordered packets, of which only few are under way.

use std::collections::VecDeque;

use super::Fault;
use crate::formats::message::{Message, PIECE_BYTES, Packet};

/// With one more piece, this fits the 64 KiB buffers that a WebSocket has by default.
const WINDOW: usize = 32 << 10;
const RECEIPT_EVERY: usize = 8 << 10;
/// What a piece counts as besides its bytes, which bounds the number of small ones.
const PIECE_OVERHEAD: usize = 32;

pub(super) struct Link {
    outgoing: VecDeque<Vec<u8>>,
    /// Of the first outgoing message.
    sent: usize,
    backlog: usize,
    under_way: usize,
    incoming: Vec<u8>,
    longest_incoming: usize,
    unreported: usize,
}

impl Link {
    pub fn new(longest_incoming: usize) -> Self {
        let (outgoing, sent, backlog, under_way, incoming, unreported) = Default::default();
        Self { outgoing, sent, backlog, under_way, incoming, longest_incoming, unreported }
    }

    pub fn send(&mut self, message: &Message<&[u8]>) {
        let bytes = message.encode();
        self.backlog += bytes.len();
        self.outgoing.push_back(bytes);
    }

    /// The bytes that wait to be sent.
    pub fn backlog(&self) -> usize {
        self.backlog
    }

    /// Whether more could be sent at once.
    pub fn has_room(&self) -> bool {
        self.backlog + self.under_way < WINDOW
    }

    /// Takes a piece or a receipt, and gives the message that it completes.
    pub fn receive(&mut self, packet: Packet<'_>) -> Result<Option<Vec<u8>>, Fault> {
        match packet {
            Packet::Receipt(amount)
                if (RECEIPT_EVERY..=self.under_way).contains(&(amount as _)) =>
            {
                self.under_way -= amount as usize;
                Ok(None)
            }
            Packet::Piece { bytes, is_last } => {
                if self.incoming.len() + bytes.len() > self.longest_incoming {
                    return Err(Fault::TooLarge(self.longest_incoming));
                }
                self.incoming.extend(bytes);
                self.unreported += bytes.len() + PIECE_OVERHEAD;
                Ok(is_last.then(|| std::mem::take(&mut self.incoming)))
            }
            _ => Err(Fault::OutOfTurn),
        }
    }

    /// The next packet that may go now.
    pub fn next_packet(&mut self) -> Option<Vec<u8>> {
        if self.unreported >= RECEIPT_EVERY {
            return Some(Packet::Receipt(std::mem::take(&mut self.unreported) as u32).encode());
        }
        let rest = &self.outgoing.front().filter(|_| self.under_way < WINDOW)?[self.sent..];
        let (length, is_last) = (rest.len().min(PIECE_BYTES), rest.len() <= PIECE_BYTES);
        let packet = Packet::Piece { bytes: &rest[..length], is_last }.encode();
        self.sent += length;
        self.backlog -= length;
        self.under_way += length + PIECE_OVERHEAD;
        if is_last {
            self.outgoing.pop_front();
            self.sent = 0;
        }
        Some(packet)
    }
}
