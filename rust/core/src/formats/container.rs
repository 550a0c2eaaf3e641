//! The frame around every format: its magic, its version, its parts and a checksum.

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
        let mut writer = Writer::default();
        writer.raw(self.magic);
        writer.byte(self.version);
        parts(&mut writer);
        writer.raw(&crc32fast::hash(&writer.0).to_le_bytes());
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
        let framed = bytes
            .split_last_chunk()
            .filter(|(body, sum)| crc32fast::hash(body).to_le_bytes() == **sum);
        let mut reader = Reader(framed.ok_or(FormatError::Checksum)?.0);
        reader.raw(self.magic.len())?;
        match reader.byte()? {
            0 => Err(FormatError::Damaged("its version is 0")),
            version if version > self.version => Err(FormatError::NewerVersion(version)),
            _ => Ok(reader),
        }
    }
}
