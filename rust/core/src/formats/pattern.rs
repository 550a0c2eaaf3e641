//! The voxels that a pattern keeps in its resource.

use super::FormatError;
use super::container::Container;
use super::grid::{self, Allowance};
use crate::grid::Pattern;

const PATTERN: Container = Container { name: "pattern", magic: b"VXAT", version: 1 };
const SIZE: u8 = 1;
const VOXELS: u8 = 2;

/// The pattern as bytes.
pub fn encode(pattern: &Pattern) -> Vec<u8> {
    PATTERN.write(|writer| {
        writer.part(SIZE, |part| part.vector(pattern.size()));
        writer.part(VOXELS, |part| grid::write(part, pattern.grid()));
    })
}

/// The inverse of [`encode`].
pub fn decode(bytes: &[u8]) -> Result<Pattern, FormatError> {
    let [size, voxels] = PATTERN.open(bytes)?.single_parts([SIZE, VOXELS])?;
    let size = size.ok_or(FormatError::Damaged("it has no size"))?.only_vector(i32::MAX)?;
    Pattern::new(size, grid::read_edit(voxels, &mut Allowance::default())?)
        .ok_or(FormatError::Damaged("its size does not fit its voxels"))
}
