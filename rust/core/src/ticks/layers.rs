//! What ticks need of a world's layers.

use glam::IVec3;

use crate::layer::{Editable, Layer, LayerKey};
use crate::voxel::CellBox;

/// A cell's next state depends on no cell that is farther along these axes.
pub(super) const REACH: IVec3 = IVec3::new(8, 1, 8);

/// A layer of a world. Boxes are in world cells.
pub trait TickedLayer: Editable {
    /// What the caller knows a layer by.
    type Id;

    /// The id of this layer.
    fn layer_id(&self) -> Self::Id;

    /// Whether its grid has all that is in `cells`.
    fn has_loaded(&self, cells: CellBox) -> bool;

    /// How many areas it has loaded. A finite layer is one.
    fn loaded_count(&self) -> usize;

    /// Boxes around the cells of an endless layer, near `cells`, that its source did not make. None
    /// while they cannot be read.
    fn edits_near(&mut self, cells: CellBox) -> Option<Vec<CellBox>>;
}

/// The cells that `cells` depend on, which are also those that depend on them.
pub(super) fn surroundings(cells: CellBox) -> CellBox {
    CellBox { min: cells.min - REACH, max: cells.max + REACH }
}

/// Hidden layers neither tick nor stand in the way.
pub(super) fn visible<L: TickedLayer>(layers: &[L]) -> impl Iterator<Item = &L> + Clone {
    layers.iter().filter(|layer| layer.layer().placement().visible)
}

pub(super) fn with_key(layers: &mut [impl TickedLayer], key: LayerKey) -> Option<&mut Layer> {
    layers.iter_mut().map(Editable::layer_mut).find(|layer| layer.key() == key)
}

/// The visible layers besides `own` that have any voxel near `cells`.
pub(super) fn others_near<'a>(
    layers: &'a [impl TickedLayer],
    own: &Layer,
    cells: CellBox,
) -> Vec<&'a Layer> {
    let has_chunks = |layer: &&Layer| {
        !layer.grid().chunks_in(cells.translated(-layer.placement().position)).is_empty()
    };
    visible(layers)
        .map(Editable::layer)
        .filter(|layer| layer.key() != own.key())
        .filter(has_chunks)
        .collect()
}

/// Whether all that `cells` depend on is known.
pub(super) fn are_loaded(layers: &[impl TickedLayer], cells: CellBox) -> bool {
    visible(layers).all(|layer| layer.has_loaded(surroundings(cells)))
}

/// For each chunk of `layer` that touches `cells`, a box around its voxels.
pub(super) fn chunks_in(layer: &Layer, cells: CellBox) -> impl Iterator<Item = CellBox> {
    let (grid, position) = (layer.grid(), layer.placement().position);
    let chunks = grid.chunks_in(cells.translated(-position)).into_iter();
    chunks.filter_map(move |(coords, chunk)| {
        Some(chunk.bounds()?.translated(grid.size().cells_of(coords).min + position))
    })
}
