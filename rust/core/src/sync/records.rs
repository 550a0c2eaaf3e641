//! A layer as peers share it, by records: all voxels of a finite one, the edits of an endless one.

use glam::IVec3;
use rustc_hash::FxHashSet;

use crate::blocks::BlockNames;
use crate::formats::{record, variant};
use crate::grid::{Change, Compared, Edits, Grid};
use crate::layer::{Editable, Layer, LayerPatch};
use crate::voxel::limits::MAX_COORDINATE;
use crate::voxel::{CellBox, InputError};
use crate::world::WorldLayer;

/// The checksum of a source that is still being sampled. It matches no other.
pub(super) const UNKNOWN_SOURCE: u32 = 0;

/// None if the layer is finite.
pub(super) fn source_checksum(layer: &mut WorldLayer, names: &BlockNames) -> Option<u32> {
    let checksum = layer.endless_mut()?.source_checksum(names);
    Some(checksum.map_or(UNKNOWN_SOURCE, |checksum| checksum.max(UNKNOWN_SOURCE + 1)))
}

/// The records that hold anything.
pub(super) fn list(layer: &mut WorldLayer) -> FxHashSet<IVec3> {
    if let Some(endless) = layer.endless_mut() {
        return endless.store().records().unwrap_or_default();
    }
    let grid = layer.grid();
    let parts = grid.chunks().flat_map(|(at, _)| record::SIZE.split(grid.size().cells_of(at)));
    parts.map(|(coords, _)| coords).collect()
}

/// The change that makes any peer's record the same as this one's. None while the database cannot be read.
pub(super) fn read(layer: &mut WorldLayer, coords: IVec3) -> Option<Change> {
    let stored = layer.endless_mut().map(|endless| endless.shared_edits(coords).ok());
    let edits = stored.unwrap_or_else(|| {
        (!layer.is_waiting_for_database()).then(|| loaded_cells(layer, coords).into())
    });
    edits.map(Change::reset_to)
}

fn loaded_cells(layer: &Layer, coords: IVec3) -> Grid {
    match layer.grid() {
        grid if grid.size() == record::SIZE => grid.only(coords),
        grid => grid.extract(record::SIZE.cells_of(coords), IVec3::ZERO, record::SIZE),
    }
}

/// In world cells, and none if it lies past the limit.
fn cells_of(layer: &Layer, coords: IVec3) -> Option<CellBox> {
    let cells = record::SIZE.cells_of(coords).translated(layer.placement().position);
    cells.intersection(CellBox::single(IVec3::ZERO).grown(MAX_COORDINATE))
}

fn fits(layer: &Layer, edits: &Edits) -> bool {
    [&edits.written, &edits.erased].iter().all(|grid| layer.check_overlay(grid).is_ok())
}

/// Makes the authority's changes on a client.
pub(super) fn apply_remote(layer: &mut WorldLayer, changes: Vec<(IVec3, Change)>) {
    let (mut edits, mut replaced) = (Edits::default(), Vec::new());
    for (coords, Change { resets, edits: new, .. }) in changes {
        let old = resets.then(|| read(layer, coords)).flatten().unwrap_or_default().edits;
        if old == new || !fits(layer, &new) {
            continue;
        }
        if !layer.is_endless() {
            edits = edits.then(&Edits::new(&old.written, Grid::default())).then(&new);
        } else if !resets || old.then(&new) == new {
            edits = edits.then(&new);
        } else {
            // Only here must the source be asked again.
            replaced.push((coords, new));
        }
    }
    layer.edit_remotely(|layer| {
        if let Some(endless) = layer.endless_mut().filter(|_| !replaced.is_empty()) {
            endless.change_store(|store| {
                let replace = |(coords, edits): (IVec3, Edits)| {
                    store.forget(coords);
                    store.add_all(&edits.into());
                    coords
                };
                replaced.into_iter().map(replace).collect()
            });
        }
        layer.overlay(&edits.erased, &edits.written);
    });
}

/// A client's changes as plain edits, unless no script could have made them here.
pub(super) fn resolve(layer: &mut WorldLayer, changes: &[(IVec3, &Change)]) -> Option<Edits> {
    let is_valid = |&(coords, change): &(IVec3, &Change)| {
        let mut metadata = change.edits.written.chunks().flat_map(|c| c.1.all_metadata());
        cells_of(layer, coords).is_some()
            && metadata.all(|(_, metadata)| metadata.value().is_none_or(variant::is_plain_value))
    };
    if layer.is_unreadable() || !changes.iter().all(is_valid) {
        return None;
    }
    let reset = Vec::from_iter(changes.iter().filter(|c| c.1.resets).map(|c| c.0));
    let generated = layer.endless_mut().map(|endless| endless.generated(reset)).unwrap_or_default();
    let mut edits = Edits::default();
    for &(coords, change) in changes {
        if !change.resets {
            if !change.before.is_empty() {
                layer.load_area(cells_of(layer, coords)?).ok()?;
            }
            edits = edits.then(&change.merged_into(&loaded_cells(layer, coords)));
            continue;
        }
        let [old, new] = [&read(layer, coords)?, change]
            .map(|change| change.edits.applied_to(generated.only(coords)));
        let (before, after) = old.differences(&new, Compared::AllButTicks);
        edits = edits.then(&Edits::new(&before, after));
    }
    fits(layer, &edits).then_some(edits)
}

/// What `edits` would change, if anything. It loads their records.
pub(super) fn preview(
    layer: &mut WorldLayer,
    edits: &Edits,
) -> Result<Option<LayerPatch>, InputError> {
    let mut old = Grid::new(record::SIZE);
    for coords in edits.chunks() {
        let cells = cells_of(layer, coords).expect("resolved edits are within the limit");
        layer.load_area(cells)?;
        old.put(coords, loaded_cells(layer, coords).chunk(coords).cloned());
    }
    let (before, after) = old.differences(&edits.applied_to(old.clone()), Compared::AllButTicks);
    Ok(LayerPatch::new(layer.placement().position, before, after))
}
