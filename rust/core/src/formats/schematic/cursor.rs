//! Taking values from the front of some bytes.

use super::{Result, SchematicError};

#[derive(Clone, Copy)]
pub(super) struct Cursor<'a>(pub &'a [u8]);

impl<'a> Cursor<'a> {
    pub fn take(&mut self, count: usize) -> Result<&'a [u8]> {
        let Some(taken) = self.0.split_off(..count) else { return Err(SchematicError::Truncated) };
        Ok(taken)
    }

    pub fn array<const N: usize>(&mut self) -> Result<[u8; N]> {
        Ok(self.take(N)?.as_chunks().0[0])
    }

    pub fn byte(&mut self) -> Result<u8> {
        Ok(self.take(1)?[0])
    }

    pub fn u16_be(&mut self) -> Result<u16> {
        self.array().map(u16::from_be_bytes)
    }

    pub fn u32_le(&mut self) -> Result<u32> {
        self.array().map(u32::from_le_bytes)
    }

    /// The bytes after a big-endian length of 16 bits.
    pub fn text(&mut self) -> Result<&'a [u8]> {
        let length = self.u16_be()?;
        self.take(length.into())
    }
}
