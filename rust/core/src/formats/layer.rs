//! The voxels that a layer keeps in its scene.

use super::FormatError;
use super::container::Container;
use super::grid::{self, Allowance};
use crate::world::Grid;

const LAYER: Container = Container { name: "layer", magic: b"VXAL", version: 1 };
const VOXELS: u8 = 1;

/// A grid with no voxels takes no bytes.
pub fn encode(voxels: &Grid) -> Vec<u8> {
    if voxels.is_empty() {
        return Vec::new();
    }
    LAYER.write(|layer| layer.part(VOXELS, |part| grid::write(part, voxels)))
}

/// The inverse of [`encode`].
pub fn decode(bytes: &[u8]) -> Result<Grid, FormatError> {
    if bytes.is_empty() {
        return Ok(Grid::default());
    }
    let [voxels] = LAYER.open(bytes)?.single_parts([VOXELS])?;
    let mut allowance = Allowance::UNLIMITED;
    grid::read(voxels, &mut allowance)
}
