//! Telling the far view of a world's layers and their changes.

use super::{Layers, WorldLayer};
use crate::far::{Change, FarLayer};
use crate::grid::Grid;
use crate::layer::{Cause, Cursor, Editable, Granularity, LayerKey, Placement};
use crate::voxel::CellBox;
use crate::voxel::limits::MAX_COORDINATE;

/// A change to any of it has the far view start over with that layer.
type LayerState = (LayerKey, u64, Placement);

struct Known {
    state: LayerState,
    cursor: Cursor,
    /// See [`reach`].
    reach: Option<CellBox>,
}

/// The visible layers as the far view knows them, from the top.
#[derive(Default)]
pub(super) struct FarFeed(Vec<Known>);

fn state_of(layer: &WorldLayer) -> LayerState {
    (layer.key(), layer.edition(), layer.placement())
}

pub(super) fn visible(layers: &Layers) -> impl Iterator<Item = &WorldLayer> + Clone {
    layers.iter().rev().filter(|layer| layer.placement().visible)
}

/// The world cells in which a layer may have voxels.
pub(super) fn reach(layer: &WorldLayer) -> Option<CellBox> {
    match layer.is_endless() {
        true => Some(CellBox::single(glam::IVec3::ZERO).grown(MAX_COORDINATE)),
        false => Some(layer.grid().reach()?.translated(layer.placement().position)),
    }
}

/// Whether all that it shows from afar comes from its grid.
fn is_read_from_grid(layer: &WorldLayer) -> bool {
    layer.endless().is_none_or(|endless| !endless.source().has_coarse())
}

impl FarFeed {
    /// Whether [`Self::take`] would give nothing.
    pub fn is_current(&self, layers: &Layers) -> bool {
        self.0.iter().map(|known| known.state).eq(visible(layers).map(state_of))
            && self
                .0
                .iter()
                .zip(visible(layers))
                .all(|(known, layer)| !layer.has_changes(&known.cursor))
    }

    /// The changes since the last call, and the world cells in which they are.
    pub fn take(&mut self, layers: &mut Layers) -> (Vec<Change>, Vec<CellBox>) {
        let (mut changes, mut boxes, mut numbers) = (Vec::new(), Vec::new(), Vec::new());
        let (old_count, mut old) = (self.0.len(), Vec::from_iter(self.0.drain(..).map(Some)));
        for layer in layers.iter_mut().rev().filter(|layer| layer.placement().visible) {
            let (state, reach) = (state_of(layer), reach(layer));
            let mut found = old.iter_mut().enumerate();
            let found = found
                .find_map(|(number, old)| Some((number, old.take_if(|old| old.state == state)?)));
            let (number, cursor) =
                found.map(|(number, old)| (number, old.cursor)).unwrap_or_else(|| {
                    let (cursor, copy) = subscribe(layer);
                    changes.push(Change::Add(Box::new(copy)));
                    boxes.extend(reach);
                    old.push(None);
                    (old.len() - 1, cursor)
                });
            take_changes(number, layer, &cursor, &mut changes, &mut boxes);
            // The upper of two layers gives a column its colour, so a change of their order counts.
            boxes.extend(
                reach.filter(|_| numbers.iter().any(|above| (number..old_count).contains(above))),
            );
            numbers.push(number);
            self.0.push(Known { state, cursor, reach });
        }
        boxes.extend(old.into_iter().flatten().filter_map(|gone| gone.reach));
        changes.push(Change::Keep(numbers));
        (changes, boxes)
    }
}

fn subscribe(layer: &mut WorldLayer) -> (Cursor, FarLayer) {
    let (position, has_grid) = (layer.placement().position, is_read_from_grid(layer));
    let cursor = layer
        .layer_mut()
        .subscribe(if has_grid { Cause::ALL } else { Cause::CHANGES }, Granularity::Chunks);
    let grid = if has_grid { layer.grid().clone() } else { Grid::default() };
    let endless =
        layer.endless_mut().map(|endless| (endless.source().clone(), endless.store().clone()));
    let endless = endless.as_ref().map(|(source, store)| (source, store));
    (cursor, FarLayer::new(position, grid, endless))
}

fn take_changes(
    index: usize,
    layer: &mut WorldLayer,
    cursor: &Cursor,
    changes: &mut Vec<Change>,
    boxes: &mut Vec<CellBox>,
) {
    // The far view reads an endless layer's edits from there.
    layer.store();
    for entry in layer.layer_mut().take_changes(cursor) {
        let chunk = layer.grid().chunk(entry.coords).cloned();
        changes.push(match entry.cause {
            _ if !layer.is_endless() => Change::Chunk(index, entry.coords, chunk),
            Cause::Load if chunk.is_none() => continue,
            Cause::Load => Change::Chunk(index, entry.coords, chunk),
            _ => Change::Edit(index, entry.bounds),
        });
        boxes.push(entry.bounds.translated(layer.placement().position));
    }
}
