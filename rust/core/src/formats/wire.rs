//! Numbers, text and parts as bytes.

use glam::{IVec3, Vec3};

use super::FormatError;
use super::error::ensure;
use crate::layer::{Compositing, Placement};
use crate::voxel::limits::MAX_COORDINATE;

/// In a part's tag: a reader that does not know the part may pass over it.
const SKIPPABLE: u8 = 0x80;
const CUT_SHORT: FormatError = FormatError::Damaged("a part ends too soon");

#[derive(Default)]
pub(super) struct Writer(pub Vec<u8>);

impl Writer {
    pub fn raw(&mut self, bytes: &[u8]) {
        self.0.extend_from_slice(bytes);
    }

    pub fn byte(&mut self, byte: u8) {
        self.0.push(byte);
    }

    /// LEB128.
    pub fn number(&mut self, mut number: u32) {
        while number >= 0x80 {
            self.byte(number as u8 | 0x80);
            number >>= 7;
        }
        self.byte(number as u8);
    }

    pub fn vector(&mut self, vector: IVec3) {
        for value in vector.to_array() {
            self.number((value << 1 ^ value >> 31).cast_unsigned());
        }
    }

    pub fn float(&mut self, value: f32) {
        self.raw(&value.to_le_bytes());
    }

    pub fn point(&mut self, point: Vec3) {
        point.to_array().into_iter().for_each(|value| self.float(value));
    }

    /// With their length first.
    pub fn bytes(&mut self, bytes: &[u8]) {
        self.number(bytes.len() as u32);
        self.raw(bytes);
    }

    pub fn part(&mut self, tag: u8, write: impl FnOnce(&mut Self)) {
        let mut payload = Self::default();
        write(&mut payload);
        self.byte(tag);
        self.bytes(&payload.0);
    }
}

#[derive(Clone, Copy)]
pub(super) struct Reader<'a>(pub &'a [u8]);

impl<'a> Reader<'a> {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// All that is left.
    pub fn rest(&mut self) -> &'a [u8] {
        std::mem::take(&mut self.0)
    }

    pub fn raw(&mut self, len: usize) -> Result<&'a [u8], FormatError> {
        self.0.split_off(..len).ok_or(CUT_SHORT)
    }

    pub fn byte(&mut self) -> Result<u8, FormatError> {
        self.0.split_off_first().copied().ok_or(CUT_SHORT)
    }

    pub fn number(&mut self) -> Result<u32, FormatError> {
        let mut number = 0_u64;
        for shift in [0, 7, 14, 21, 28] {
            let byte = self.byte()?;
            number |= u64::from(byte & 0x7F) << shift;
            if let (0..0x80, Ok(number)) = (byte, u32::try_from(number)) {
                return ensure(byte != 0 || shift == 0, "a number is padded").map(|()| number);
            }
        }
        Err(FormatError::Damaged("a number is too long"))
    }

    /// One whose coordinates are at most `limit` in magnitude.
    pub fn vector(&mut self, limit: i32) -> Result<IVec3, FormatError> {
        let zigzag = [self.number()?, self.number()?, self.number()?];
        let values = zigzag.map(|n| (n >> 1).cast_signed() ^ -(n & 1).cast_signed());
        ensure(
            values.iter().all(|value| (-limit..=limit).contains(value)),
            "a position is past the limit",
        )?;
        Ok(values.into())
    }

    /// The vector that is all of this part.
    pub fn only_vector(mut self, limit: i32) -> Result<IVec3, FormatError> {
        let vector = self.vector(limit)?;
        self.finish().map(|()| vector)
    }

    fn finish(self) -> Result<(), FormatError> {
        ensure(self.is_empty(), "a part is too long")
    }

    /// A finite one.
    pub fn float(&mut self) -> Result<f32, FormatError> {
        let value = f32::from_le_bytes([self.byte()?, self.byte()?, self.byte()?, self.byte()?]);
        ensure(value.is_finite(), "a number is not finite").map(|()| value)
    }

    /// Three floats.
    pub fn point(&mut self) -> Result<Vec3, FormatError> {
        Ok(Vec3::new(self.float()?, self.float()?, self.float()?))
    }

    /// A position, a flag for visible, and the compositing.
    pub fn placement(&mut self) -> Result<Placement, FormatError> {
        Ok(Placement {
            position: self.vector(MAX_COORDINATE)?,
            visible: self.choice(&[false, true])?,
            compositing: self.choice(&Compositing::ALL)?,
        })
    }

    /// One of `options`, by its place.
    pub fn choice<T: Copy>(&mut self, options: &[T]) -> Result<T, FormatError> {
        options
            .get(usize::from(self.byte()?))
            .copied()
            .ok_or(FormatError::Damaged("a setting is unknown"))
    }

    pub fn bytes(&mut self) -> Result<&'a [u8], FormatError> {
        let len = self.number()?;
        self.raw(len as usize)
    }

    pub fn text(&mut self) -> Result<String, FormatError> {
        let text = str::from_utf8(self.bytes()?).ok().filter(|text| !text.contains('\0'));
        text.map(str::to_owned).ok_or(FormatError::Damaged("a name is not text"))
    }

    /// Reads values until nothing is left.
    pub fn repeated<T>(
        &mut self,
        read: impl Fn(&mut Self) -> Result<T, FormatError>,
    ) -> Result<Vec<T>, FormatError> {
        std::iter::from_fn(|| (!self.is_empty()).then(|| read(self))).collect()
    }

    /// Gives each remaining part with a tag in `known` to `read`, which must use all of it.
    pub fn parts(
        &mut self,
        known: &[u8],
        mut read: impl FnMut(u8, &mut Self) -> Result<(), FormatError>,
    ) -> Result<(), FormatError> {
        while !self.is_empty() {
            let (tag, mut payload) = (self.byte()?, Self(self.bytes()?));
            if known.contains(&tag) {
                read(tag, &mut payload)?;
                payload.finish()?;
            } else if tag & SKIPPABLE == 0 {
                return Err(FormatError::NewerPart(tag));
            }
        }
        Ok(())
    }

    /// The remaining parts with these tags, each of which may occur once.
    pub fn single_parts<const N: usize>(
        &mut self,
        tags: [u8; N],
    ) -> Result<[Option<Self>; N], FormatError> {
        let mut found = [None; N];
        self.parts(&tags, |tag, payload| {
            let place = tags.iter().position(|&known| known == tag).unwrap_or_default();
            ensure(found[place].replace(Self(payload.rest())).is_none(), "a part occurs twice")
        })?;
        Ok(found)
    }
}
