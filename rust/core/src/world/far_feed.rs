//! Telling the far view of a world's layers and their changes.

use std::time::Duration;

use super::{Layers, WorldLayer};
use crate::far::{Change, FarLayer, FarView};
use crate::grid::Grid;
use crate::layer::{Cause, Cursor, Editable, Granularity, LayerKey, Placement};
use crate::streaming::Interest;
use crate::voxel::CellBox;

/// Changes are sent at most this often, since each has a whole tile made again.
const SEND_INTERVAL: Duration = Duration::from_millis(200);
/// A finite world that is narrower, such as a prop, is always drawn in full.
const MIN_WIDTH: i32 = 128;

/// A change to any of it has the far view start over with that layer.
type LayerState = (LayerKey, u64, Placement);

#[derive(Default)]
pub(super) struct FarFeed {
    /// The visible layers, from the top. None until they are first sent.
    layers: Option<Vec<(LayerState, Cursor)>>,
    next_send: Duration,
}

fn state_of(layer: &WorldLayer) -> LayerState {
    (layer.key(), layer.edition(), layer.placement())
}

fn visible(layers: &Layers) -> impl Iterator<Item = &WorldLayer> + Clone {
    layers.iter().rev().filter(|layer| layer.placement().visible)
}

/// Whether all that it shows from afar comes from its grid.
fn is_read_from_grid(layer: &WorldLayer) -> bool {
    layer.endless().is_none_or(|endless| !endless.source().has_coarse())
}

/// Around the voxels of a finite world; none for an endless one.
pub(super) fn bounds(layers: &Layers) -> Option<CellBox> {
    let reach =
        |layer: &WorldLayer| Some(layer.grid().reach()?.translated(layer.placement().position));
    CellBox::around(visible(layers).filter_map(reach)).filter(|_| !layers.any_endless())
}

/// Whether a world has a far view for these observers.
pub(super) fn is_wanted(layers: &Layers, observers: &[Interest]) -> bool {
    let is_wide = |cells: CellBox| cells.size().x.max(cells.size().z) >= MIN_WIDTH;
    observers.iter().any(|observer| observer.far() > 0)
        && (layers.any_endless() || bounds(layers).is_some_and(is_wide))
}

impl FarFeed {
    fn has_same_layers(&self, layers: &Layers) -> bool {
        self.layers.as_ref().is_some_and(|known| {
            known.iter().map(|known| known.0).eq(visible(layers).map(state_of))
        })
    }

    /// Whether the far view has been told of every change.
    pub fn is_current(&self, layers: &Layers) -> bool {
        let mut known = self.layers.iter().flatten().zip(visible(layers));
        self.has_same_layers(layers) && known.all(|((_, cursor), layer)| !layer.has_changes(cursor))
    }

    pub fn update(&mut self, layers: &mut Layers, far: &mut FarView, now: Duration) {
        if now < self.next_send {
            return;
        }
        let has_same_layers = self.has_same_layers(layers);
        let visible = layers.iter_mut().rev().filter(|layer| layer.placement().visible);
        if let Some(known) = self.layers.as_ref().filter(|_| has_same_layers) {
            let (mut changes, mut boxes) = (Vec::new(), far.take_unread());
            for (index, (layer, (_, cursor))) in visible.zip(known).enumerate() {
                take_changes(index, layer, cursor, &mut changes, &mut boxes);
            }
            if boxes.is_empty() {
                return;
            }
            far.send(changes, Some(boxes));
        } else {
            let (known, copies) = visible.map(subscribe).unzip();
            self.layers = Some(known);
            far.send(vec![Change::Layers(copies)], None);
        }
        self.next_send = now + SEND_INTERVAL;
    }
}

fn subscribe(layer: &mut WorldLayer) -> ((LayerState, Cursor), FarLayer) {
    let (state, has_grid) = (state_of(layer), is_read_from_grid(layer));
    let cursor = layer
        .layer_mut()
        .subscribe(if has_grid { Cause::ALL } else { Cause::CHANGES }, Granularity::Chunks);
    let grid = if has_grid { layer.grid().clone() } else { Grid::default() };
    let endless =
        layer.endless_mut().map(|endless| (endless.source().clone(), endless.store().clone()));
    let endless = endless.as_ref().map(|(source, store)| (source, store));
    ((state, cursor), FarLayer::new(state.2.position, grid, endless))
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
