use glam::IVec3;

use crate::voxel::limits::MAX_EDIT_CHUNKS;
use crate::voxel::{CellBox, InputError};

/// The side of a chunk: a power of two from 4 to 64.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct ChunkSize {
    shift: u8,
}

impl Default for ChunkSize {
    fn default() -> Self {
        Self::DEFAULT
    }
}

impl ChunkSize {
    /// Side 16.
    pub const DEFAULT: Self = Self { shift: 4 };

    /// A caller's side.
    pub fn new(side: i64) -> Result<Self, InputError> {
        Self::all().find(|size| i64::from(size.side()) == side).ok_or(InputError::ChunkSize(side))
    }

    /// Every size, smallest first.
    pub fn all() -> impl Iterator<Item = Self> {
        (2..=6).map(|shift| Self { shift })
    }

    /// The base-two logarithm of the side.
    pub const fn shift(self) -> u32 {
        self.shift as u32
    }

    /// In cells.
    pub const fn side(self) -> i32 {
        1 << self.shift
    }

    /// How many cells a chunk has.
    pub const fn volume(self) -> usize {
        1 << (3 * self.shift)
    }

    /// The coordinates of the chunk that holds `cell`.
    #[inline]
    pub fn chunk_of(self, cell: IVec3) -> IVec3 {
        cell >> self.shift()
    }

    /// The linear index of `cell` within its chunk.
    #[inline]
    pub fn index_of(self, cell: IVec3) -> usize {
        let local = cell & (self.side() - 1);
        (local.x | (local.y | local.z << self.shift) << self.shift) as usize
    }

    /// The local coordinates of a linear index.
    #[inline]
    pub fn local_at(self, index: usize) -> IVec3 {
        let index = index as i32;
        IVec3::new(index, index >> self.shift, index >> (2 * self.shift)) & (self.side() - 1)
    }

    /// The cells of the chunk at `coords`.
    pub fn cells_of(self, coords: IVec3) -> CellBox {
        CellBox::cube(coords << self.shift(), self.side())
    }

    /// Each chunk that `region` touches, with the part of `region` inside it.
    pub fn split(self, region: CellBox) -> impl Iterator<Item = (IVec3, CellBox)> {
        let chunks = region.coarsened(self.shift()).cells();
        chunks.filter_map(move |coords| Some((coords, self.cells_of(coords).intersection(region)?)))
    }

    /// Refuses an edit that is too large, given how many chunks of any size it would touch.
    pub fn check_edit(self, chunks_touched: impl Fn(Self) -> u64) -> Result<(), InputError> {
        let fits = |size: Self| {
            let most = MAX_EDIT_CHUNKS >> (3 * (size.shift - Self::DEFAULT.shift));
            chunks_touched(size) <= most
        };
        if fits(self.max(Self::DEFAULT)) { Ok(()) } else { Err(InputError::EditTooLarge) }
    }

    /// Refuses an edit of all of `region` that is too large.
    pub fn check_box(self, region: CellBox) -> Result<(), InputError> {
        self.check_edit(|size| region.coarsened(size.shift()).volume())
    }
}
