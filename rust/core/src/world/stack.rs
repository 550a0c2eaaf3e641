//! Reads through a world's layers, which are always listed from the bottom up.

use glam::IVec3;

use super::{Compositing, Layer};
use crate::blocks::BlockTable;
use crate::voxel::{Cell, CellBox};

/// Whether `cell` hides what lower layers have in its place.
pub fn hides_below(cell: Cell, compositing: Compositing, blocks: &BlockTable) -> bool {
    match compositing {
        Compositing::Replace => !cell.is_air(),
        Compositing::Composite => cell.shapes().any(|s| blocks.block(s.block()).is_opaque_cube()),
    }
}

/// What `layer` shows at a world cell that is within, or just past, the coordinate limit.
#[inline]
pub fn shown_cell(layer: &Layer, at: IVec3) -> Option<Cell> {
    let placement = layer.placement();
    let cell = placement.visible.then(|| layer.grid().get(at - placement.position))?;
    (!cell.is_air()).then_some(cell)
}

/// What the layers show at a world cell, top first and with each one's place in `layers`, down to
/// the first that hides the rest.
pub fn composite<'a>(
    layers: &'a [&Layer],
    blocks: &'a BlockTable,
    at: IVec3,
) -> impl Iterator<Item = (usize, Cell)> + 'a {
    let mut hidden = false;
    let shown = (0..layers.len()).rev().filter_map(move |i| Some((i, shown_cell(layers[i], at)?)));
    shown.take_while(move |&(index, cell)| {
        let hides = hides_below(cell, layers[index].placement().compositing, blocks);
        !std::mem::replace(&mut hidden, hides)
    })
}

/// The tight box around the visible voxels, in world cells.
pub fn visible_bounds(layers: &[&Layer]) -> Option<CellBox> {
    CellBox::around(layers.iter().filter(|l| l.placement().visible).filter_map(|l| l.bounds()))
}

/// The world cells of each visible chunk.
pub fn visible_chunks<'a>(layers: &'a [&Layer]) -> impl Iterator<Item = CellBox> + 'a {
    layers.iter().filter(|layer| layer.placement().visible).flat_map(|layer| {
        let (size, position) = (layer.grid().size(), layer.placement().position);
        layer.grid().chunks().map(move |(coords, _)| size.cells_of(coords).translated(position))
    })
}
