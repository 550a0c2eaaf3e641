use std::num::NonZeroU32;

use super::Transform;
use super::limits::{InputError, check_range};

/// A kind of block. Air has no id.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct BlockId(NonZeroU32);

impl BlockId {
    /// The largest id.
    pub const MAX: u32 = (1 << 23) - 1;

    /// A caller's id, which may not be air.
    #[inline]
    pub fn new(name: &'static str, id: i64) -> Result<Self, InputError> {
        let id = check_range(name, id, 1..=Self::MAX.into())?;
        Ok(Self(NonZeroU32::new(id).unwrap_or(NonZeroU32::MIN)))
    }

    /// A caller's id, where 0 is air.
    #[inline]
    pub fn or_air(name: &'static str, id: i64) -> Result<Option<Self>, InputError> {
        Ok(NonZeroU32::new(check_range(name, id, 0..=Self::MAX.into())?).map(Self))
    }

    /// The id as a number.
    pub const fn get(self) -> u32 {
        self.0.get()
    }
}

/// A block in an orientation: the transform in bits 0-6 and the id in bits 8-30.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct PackedVoxel(NonZeroU32);

impl PackedVoxel {
    /// What scripts get where there is no voxel.
    pub const ABSENT: i32 = -1;
    /// Set in the *stored* value of a merged cell, and never in a `PackedVoxel`.
    pub const MERGED_FLAG: u32 = 1 << 7;

    /// Keeps the transform's code as given.
    #[inline]
    pub fn new(block: BlockId, transform: Transform) -> Self {
        const BLOCK_UNIT: NonZeroU32 = NonZeroU32::new(1 << 8).unwrap();
        Self(block.0.saturating_mul(BLOCK_UNIT) | u32::from(transform.code()))
    }

    /// The voxel in the low 31 bits, without the merged flag; none for block 0.
    #[inline]
    pub fn from_bits(bits: u32) -> Option<Self> {
        let block = BlockId(NonZeroU32::new((bits >> 8) & BlockId::MAX)?);
        Some(Self::new(block, Transform::from_bits(bits)))
    }

    /// A caller's packed value; none for a negative one or for block 0.
    #[inline]
    pub fn from_script(packed: i64) -> Result<Option<Self>, InputError> {
        check_range("packed", packed.max(0), 0..=i32::MAX.into()).map(Self::from_bits)
    }

    /// What scripts get for `voxel`.
    #[inline]
    pub fn to_script(voxel: Option<Self>) -> i32 {
        voxel.map_or(Self::ABSENT, |voxel| voxel.0.get().cast_signed())
    }

    /// The inverse of [`Self::from_bits`].
    #[inline]
    pub fn to_bits(voxel: Option<Self>) -> u32 {
        voxel.map_or(0, |voxel| voxel.0.get())
    }

    /// Which block it is.
    #[inline]
    pub fn block(self) -> BlockId {
        BlockId(NonZeroU32::new(self.0.get() >> 8).unwrap_or(NonZeroU32::MIN))
    }

    /// How it is oriented.
    #[inline]
    pub fn transform(self) -> Transform {
        Transform::from_bits(self.0.get())
    }

    /// The same block, with `transform` applied after its own.
    pub fn turned(self, transform: Transform) -> Self {
        Self::new(self.block(), self.transform().then(transform))
    }
}

impl From<BlockId> for PackedVoxel {
    fn from(block: BlockId) -> Self {
        Self::new(block, Transform::IDENTITY)
    }
}
