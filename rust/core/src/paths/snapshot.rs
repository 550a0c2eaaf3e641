//! The layers as they were at one moment, for searches on the workers.

use std::sync::Arc;

use glam::IVec3;
use rustc_hash::FxHashMap;

use super::{ChunkSource, ChunkState};
use crate::grid::{Chunk, ChunkSize, Grid};
use crate::layer::{Cause, Cursor, Granularity, Layer, LayerKey, Placement};
use crate::voxel::CellSet;

/// Chunks are kept in groups of 8 by 8 by 8, so that an edit copies one group's list and not all.
const GROUP_SHIFT: i32 = 3;

/// Cheap to copy.
#[derive(Clone)]
struct LayerSnapshot {
    placement: Placement,
    size: ChunkSize,
    groups: Arc<FxHashMap<IVec3, Arc<Grid>>>,
    /// The loaded areas and their side, unless all of the layer is loaded.
    loaded: Option<(Arc<CellSet>, ChunkSize)>,
}

impl LayerSnapshot {
    fn put(&mut self, coords: IVec3, chunk: Option<&Arc<Chunk>>) {
        let (groups, key) = (Arc::make_mut(&mut self.groups), coords >> GROUP_SHIFT);
        let group = Arc::make_mut(groups.entry(key).or_insert_with(|| Grid::new(self.size).into()));
        group.put(coords, chunk.cloned());
        if group.is_empty() {
            groups.remove(&key);
        }
    }
}

/// Later edits leave it as it is.
pub struct Snapshot(Vec<LayerSnapshot>);

impl ChunkSource for Snapshot {
    fn layers(&self) -> impl Iterator<Item = (Placement, ChunkSize)> {
        self.0.iter().map(|layer| (layer.placement, layer.size))
    }

    fn chunk(&self, layer: usize, coords: IVec3) -> ChunkState<'_> {
        let LayerSnapshot { size, groups, loaded, .. } = &self.0[layer];
        match loaded {
            Some((areas, side)) if !areas.contains(side.chunk_of(size.cells_of(coords).min)) => {
                ChunkState::Unloaded
            }
            _ => ChunkState::Loaded(
                groups.get(&(coords >> GROUP_SHIFT)).and_then(|g| g.chunk(coords)),
            ),
        }
    }
}

/// Follows the change logs, so that a snapshot costs only as much as has changed since the last.
#[derive(Default)]
pub struct SnapshotCache(Vec<(LayerKey, Cursor, LayerSnapshot)>);

impl SnapshotCache {
    /// Takes up the changes to the layers.
    pub fn follow(&mut self, layers: &mut [&mut Layer]) {
        let mut old = std::mem::take(&mut self.0);
        for layer in layers {
            let place = old.iter().position(|known| known.0 == layer.key());
            let known = place.map(|place| old.swap_remove(place));
            let (key, cursor, mut snapshot) = known.unwrap_or_else(|| Self::copy(layer));
            for entry in layer.take_changes(&cursor) {
                snapshot.put(entry.coords, layer.grid().chunk(entry.coords));
            }
            snapshot.placement = layer.placement();
            self.0.push((key, cursor, snapshot));
        }
    }

    fn copy(layer: &mut Layer) -> (LayerKey, Cursor, LayerSnapshot) {
        let (placement, size) = (layer.placement(), layer.grid().size());
        let mut snapshot = LayerSnapshot { placement, size, groups: Arc::default(), loaded: None };
        layer.grid().chunks().for_each(|(coords, chunk)| snapshot.put(coords, Some(chunk)));
        (layer.key(), layer.subscribe(Cause::ALL, Granularity::Chunks), snapshot)
    }

    /// The layers as they were last followed. `loaded` has each one's loaded areas and their side,
    /// or none if all of it is loaded.
    pub fn take<'a>(
        &mut self,
        loaded: impl Iterator<Item = Option<(&'a CellSet, ChunkSize)>>,
    ) -> Snapshot {
        for ((.., snapshot), loaded) in self.0.iter_mut().zip(loaded) {
            if snapshot.loaded.as_ref().map(|(areas, side)| (&**areas, *side)) != loaded {
                snapshot.loaded = loaded.map(|(areas, side)| (areas.clone().into(), side));
            }
        }
        Snapshot(self.0.iter().map(|known| known.2.clone()).collect())
    }
}
