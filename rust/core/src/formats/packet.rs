//! What the network carries between two peers. `docs/multiplayer.md` specifies it.

use super::FormatError;
use super::error::ensure;
use super::wire::{Reader, Writer};

/// The most bytes of a message in one packet.
pub const PIECE_BYTES: usize = 8 << 10;

/// Any may be lost, but none overtakes another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the variants say it")]
pub enum Packet<'a> {
    /// A client asks to start afresh. Every version has this and `Welcome` in the same form.
    Join { version: u8, session: u32 },
    /// The authority's reply.
    Welcome { version: u8, session: u32 },
    /// With the lowest byte of its session's number.
    InSession(u8, Body<'a>),
}

/// Pieces are counted from 0 in each direction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the variants say it")]
pub enum Body<'a> {
    /// Either side ends the session.
    Close,
    /// So many pieces have arrived. With `has_gap`, the next is lost.
    Receipt { count: u32, has_gap: bool },
    /// So many pieces have been sent. It asks for a receipt.
    Probe(u32),
    /// Some of a message.
    Piece { index: u32, bytes: &'a [u8], is_last: bool },
}

impl<'a> Packet<'a> {
    /// Its bytes.
    pub fn encode(self) -> Vec<u8> {
        let (start, number, bytes) = match self {
            Self::Join { version, session } => ([0, version], Some(session), None),
            Self::Welcome { version, session } => ([1, version], Some(session), None),
            Self::InSession(session, body) => match body {
                Body::Close => ([2, session], None, None),
                Body::Probe(count) => ([3, session], Some(count), None),
                Body::Piece { index, bytes, is_last } => {
                    ([4 + u8::from(is_last), session], Some(index), Some(bytes))
                }
                Body::Receipt { count, has_gap } => {
                    ([6 + u8::from(has_gap), session], Some(count), None)
                }
            },
        };
        let mut writer = Writer(start.into());
        number.into_iter().for_each(|number| writer.number(number));
        writer.raw(bytes.unwrap_or_default());
        writer.0
    }

    /// The inverse of [`Self::encode`].
    pub fn decode(bytes: &'a [u8]) -> Result<Self, FormatError> {
        let mut reader = Reader(bytes);
        let (kind, second) = (reader.byte()?, reader.byte()?);
        let number = if kind == 2 { 0 } else { reader.number()? };
        let piece = |bytes| Body::Piece { index: number, bytes, is_last: kind == 5 };
        let packet = match kind {
            0 => Self::Join { version: second, session: number },
            1 => Self::Welcome { version: second, session: number },
            2 => Self::InSession(second, Body::Close),
            3 => Self::InSession(second, Body::Probe(number)),
            _ if reader.0.len() > PIECE_BYTES => {
                return Err(FormatError::TooLarge("a packet has over 8 KiB"));
            }
            4 => Self::InSession(second, piece(reader.raw(PIECE_BYTES)?)),
            5 => Self::InSession(second, piece(reader.rest())),
            6 | 7 => Self::InSession(second, Body::Receipt { count: number, has_gap: kind == 7 }),
            _ => return Err(FormatError::Damaged("a packet is of no known kind")),
        };
        ensure(reader.is_empty(), "a packet is too long").map(|()| packet)
    }
}
