//! The format's primitive values, read in place. No count from a file ever sizes an allocation.

use std::str::FromStr;

/// A cursor over little-endian fields. Each read gives `None` if the bytes run out.
#[derive(Clone, Copy)]
pub(super) struct Fields<'a>(&'a [u8]);

impl<'a> Fields<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self(bytes)
    }

    pub fn rest(self) -> &'a [u8] {
        self.0
    }

    pub fn word(&mut self) -> Option<[u8; 4]> {
        self.bytes(4)?.try_into().ok()
    }

    pub fn u32(&mut self) -> Option<u32> {
        self.word().map(u32::from_le_bytes)
    }

    pub fn f32(&mut self) -> Option<f32> {
        self.word().map(f32::from_le_bytes)
    }

    pub fn bytes(&mut self, len: u32) -> Option<&'a [u8]> {
        self.0.split_off(..len as usize)
    }

    /// A count, then that many four-byte items.
    pub fn words(&mut self) -> Option<&'a [[u8; 4]]> {
        let len = self.u32()?.checked_mul(4)?;
        Some(self.bytes(len)?.as_chunks().0)
    }

    pub fn dict(&mut self) -> Option<Dict<'a>> {
        let count = self.u32()?;
        let start = self.0;
        for _ in 0..count {
            self.entry()?;
        }
        Some(Dict(&start[..start.len() - self.0.len()]))
    }

    fn entry(&mut self) -> Option<(&'a [u8], &'a [u8])> {
        Some((self.string()?, self.string()?))
    }

    fn string(&mut self) -> Option<&'a [u8]> {
        let len = self.u32()?;
        self.bytes(len)
    }
}

/// Pairs of strings. They stay bytes because the format does not fix the encoding of names.
#[derive(Clone, Copy, Default)]
pub(super) struct Dict<'a>(&'a [u8]);

impl<'a> Dict<'a> {
    pub fn get(self, key: &str) -> Option<&'a [u8]> {
        let mut fields = Fields(self.0);
        std::iter::from_fn(|| fields.entry())
            .find_map(|(name, value)| (name == key.as_bytes()).then_some(value))
    }

    /// `None` if the key is absent or its value is not a `T`.
    pub fn number<T: FromStr>(self, key: &str) -> Option<T> {
        parse_number(self.get(key)?)
    }

    pub fn flag(self, key: &str) -> bool {
        self.get(key) == Some(b"1")
    }
}

pub(super) fn parse_number<T: FromStr>(text: &[u8]) -> Option<T> {
    str::from_utf8(text).ok()?.trim().parse().ok()
}
