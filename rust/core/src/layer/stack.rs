//! Reads through a world's layers, which are always listed from the bottom up.

use glam::IVec3;

use super::{Cause, Compositing, Cursor, Granularity, Layer, LayerKey, Placement};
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

/// A reader of the changes to all layers of a stack, by chunks.
#[derive(Debug, Default)]
pub struct StackCursor(Vec<(LayerKey, Placement, Cursor)>);

/// How a stack has changed.
pub struct StackChanges {
    /// How many layers it had. Those above them are new.
    pub old_layers: usize,
    /// The changes to those: each one's layer, and a box in that layer's own cells.
    pub boxes: Vec<(usize, CellBox)>,
}

impl StackCursor {
    /// Starts reading.
    pub fn new(layers: &mut [&mut Layer]) -> Self {
        let subscribe = |layer: &mut &mut Layer| {
            (layer.key(), layer.placement(), layer.subscribe(Cause::CHANGES, Granularity::Chunks))
        };
        Self(layers.iter_mut().map(subscribe).collect())
    }

    /// Whether nothing has changed.
    pub fn is_current(&self, layers: &[&Layer]) -> bool {
        layers.len() == self.0.len()
            && self.0.iter().zip(layers).all(|((key, placement, cursor), layer)| {
                (*key, *placement) == (layer.key(), layer.placement()) && !layer.has_changes(cursor)
            })
    }

    /// The changes since the last call. None if a layer was replaced, removed, moved or hidden.
    pub fn take(&mut self, layers: &mut [&mut Layer]) -> Option<StackChanges> {
        let (old_layers, known) = (self.0.len(), self.0.iter().map(|layer| (layer.0, layer.1)));
        if !layers.iter().take(old_layers).map(|l| (l.key(), l.placement())).eq(known) {
            *self = Self::new(layers);
            return None;
        }
        let mut boxes = Vec::new();
        for (index, (layer, (.., cursor))) in layers.iter_mut().zip(&self.0).enumerate() {
            boxes.extend(layer.take_changes(cursor).iter().map(|entry| (index, entry.bounds)));
        }
        self.0.extend(Self::new(&mut layers[old_layers..]).0);
        Some(StackChanges { old_layers, boxes })
    }
}
