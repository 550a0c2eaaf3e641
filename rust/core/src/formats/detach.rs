//! A call that cuts out loose voxels, as a client sends it to the authority.

use glam::Vec3;

use super::FormatError;
use super::wire::{Reader, Writer};
use crate::voxel::CellBox;
use crate::voxel::limits::MAX_COORDINATE;

/// The arguments are not checked yet.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs, reason = "`VoxelWorld` documents the arguments")]
pub enum Detach {
    /// `detach_around`.
    Around { cells: CellBox, max_cells: i64 },
    /// `detach_islands`. The anchor is a position and a size.
    Islands { cells: CellBox, anchor: [Vec3; 2], min_voxels: i64, max_bodies: i64 },
}

impl Detach {
    /// The box that it was called with.
    pub fn cells(&self) -> CellBox {
        let (Self::Around { cells, .. } | Self::Islands { cells, .. }) = self;
        *cells
    }

    pub(super) fn write(&self, writer: &mut Writer) {
        [self.cells().min, self.cells().max].into_iter().for_each(|corner| writer.vector(corner));
        match *self {
            Self::Around { max_cells, .. } => writer.number(max_cells as u32),
            Self::Islands { anchor, min_voxels, max_bodies, .. } => {
                [min_voxels, max_bodies].into_iter().for_each(|limit| writer.number(limit as u32));
                anchor.into_iter().for_each(|point| writer.point(point));
            }
        }
    }

    pub(super) fn read(reader: &mut Reader<'_>) -> Result<Self, FormatError> {
        let cells = CellBox::new(reader.vector(MAX_COORDINATE)?, reader.vector(MAX_COORDINATE)?);
        let limit = reader.number()?.into();
        if reader.is_empty() {
            return Ok(Self::Around { cells, max_cells: limit });
        }
        let (max_bodies, anchor) = (reader.number()?.into(), [reader.point()?, reader.point()?]);
        Ok(Self::Islands { cells, anchor, min_voxels: limit, max_bodies })
    }
}
