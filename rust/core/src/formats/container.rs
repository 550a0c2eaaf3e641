//! The frame around every format: its magic, a checksum, its version and its parts.
//!
//! The checksum comes first because frames nest. A CRC over bytes that end in their own CRC is the
//! same whatever they hold, so an outer frame would not notice one record in place of another.

use super::FormatError;
use super::wire::{Reader, Writer};

pub(super) struct Container {
    /// What users call it.
    pub name: &'static str,
    pub magic: &'static [u8],
    /// The one that is written, and the newest that is read.
    pub version: u8,
}

impl Container {
    pub fn write(&self, parts: impl FnOnce(&mut Writer)) -> Vec<u8> {
        self.write_as(self.version, parts)
    }

    /// For data that an earlier version can hold.
    pub fn write_as(&self, version: u8, parts: impl FnOnce(&mut Writer)) -> Vec<u8> {
        let mut writer = Writer::default();
        writer.raw(self.magic);
        writer.raw(&[0; 4]);
        writer.byte(version);
        parts(&mut writer);
        let (sum, body) = writer.0[self.magic.len()..].split_at_mut(4);
        sum.copy_from_slice(&crc32fast::hash(body).to_le_bytes());
        writer.0
    }

    /// Whether a file that starts with `bytes` can be of this format.
    pub fn check_start(&self, bytes: &[u8]) -> Result<(), FormatError> {
        match bytes.iter().zip(self.magic).all(|(a, b)| a == b) {
            _ if bytes.is_empty() => Err(FormatError::Empty),
            true => Ok(()),
            false => Err(FormatError::Foreign(self.name)),
        }
    }

    /// The parts. The checksum is tested before the version, so damage is never taken for news.
    pub fn open<'a>(&self, bytes: &'a [u8]) -> Result<Reader<'a>, FormatError> {
        self.check_start(bytes)?;
        let framed = (bytes.get(self.magic.len()..).and_then(<[u8]>::split_first_chunk))
            .filter(|(sum, body)| crc32fast::hash(body).to_le_bytes() == **sum);
        let mut reader = Reader(framed.ok_or(FormatError::Checksum)?.1);
        match reader.byte()? {
            0 => Err(FormatError::Damaged("its version is 0")),
            version if version > self.version => Err(FormatError::NewerVersion(version)),
            _ => Ok(reader),
        }
    }
}
