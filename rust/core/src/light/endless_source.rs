//! Reading an endless layer's cells where it is not loaded.

use std::sync::{Arc, Weak};

use glam::IVec3;

use crate::formats::record;
use crate::grid::{ChunkSize, Grid, SourceLease};
use crate::layer::{Layer, LayerKey, Placement};
use crate::meshing::{CellSource, ChunkRef, Section};
use crate::storage::Store;
use crate::voxel::{CellBox, CellSet};

/// Where the cells of a visible endless layer come from.
#[derive(Clone, Debug)]
pub struct EndlessSource {
    key: LayerKey,
    /// Changes when its edits do in ways that its log does not hold.
    edition: u64,
    placement: Placement,
    /// The world Y above which its source has nothing.
    top: i32,
    source: Arc<SourceLease>,
    store: Weak<Store>,
}

impl PartialEq for EndlessSource {
    fn eq(&self, other: &Self) -> bool {
        (self.key, self.edition, self.placement) == (other.key, other.edition, other.placement)
            && Arc::ptr_eq(&self.source, &other.source)
    }
}

/// What was read, and whether that is all. A database that cannot be read leaves out its edits.
pub(super) struct Read<T> {
    pub value: T,
    pub is_whole: bool,
}

/// Some records of one layer.
pub(super) struct Records(LayerKey, Grid);

impl EndlessSource {
    /// `store` must get the layer's edits before the workers do. Its source has nothing above `max_height`.
    pub fn new(
        (layer, edition): (&Layer, u64),
        (source, max_height): (Arc<SourceLease>, i32),
        store: &Arc<Store>,
    ) -> Self {
        let (key, placement, store) = (layer.key(), layer.placement(), Arc::downgrade(store));
        Self { key, edition, placement, top: max_height + placement.position.y, source, store }
    }

    /// Its source.
    pub fn lease(&self) -> &SourceLease {
        &self.source
    }

    pub(super) fn top(&self) -> i32 {
        self.top
    }

    /// The world cells of each edited record. None once the layer is gone.
    pub(super) fn edited_cells(&self) -> Option<Read<Vec<CellBox>>> {
        let store = self.store.upgrade()?;
        let records = store.retry_until_timeout(|| store.records());
        let to_world = |at| record::SIZE.cells_of(at).translated(self.placement.position);
        let is_whole = records.is_ok();
        Some(Read { value: records.into_iter().flatten().map(to_world).collect(), is_whole })
    }

    /// Those that touch some sections. None once the layer has taken back its source.
    pub(super) fn records(&self, sections: impl Iterator<Item = Section>) -> Option<Read<Records>> {
        let (store, mut all, mut is_whole) = (self.store.upgrade()?, Grid::new(record::SIZE), true);
        let cells = sections.map(|section| section.cells().translated(-self.placement.position));
        let mut seen = CellSet::default();
        for (coords, _) in cells.flat_map(|cells| record::SIZE.split(cells)) {
            if seen.insert(coords) {
                let row = store.retry_until_timeout(|| store.read(coords));
                is_whole &= row.is_ok();
                let row = row.unwrap_or_default();
                let generate = || self.source.with(|source| source.generate(coords));
                all.put(coords, row.frozen.map(Some).or_else(generate)?);
                if !row.edits.is_empty() {
                    all = row.edits.applied_to(all);
                }
            }
        }
        Some(Read { value: Records(self.key, all), is_whole })
    }
}

/// A layer, or in its place the records that were read for it.
pub(super) struct WithRecords<'a, L>(&'a L, Option<&'a Grid>);

impl<'a, L: CellSource> WithRecords<'a, L> {
    pub fn new(layer: &'a L, records: &'a [Records]) -> Self {
        Self(layer, records.iter().find(|own| Some(own.0) == layer.key()).map(|own| &own.1))
    }
}

impl<L: CellSource> CellSource for WithRecords<'_, L> {
    fn placement(&self) -> Placement {
        self.0.placement()
    }

    fn chunk_size(&self) -> ChunkSize {
        self.1.map_or(self.0.chunk_size(), Grid::size)
    }

    fn chunk(&self, coords: IVec3) -> Option<ChunkRef<'_>> {
        match self.1 {
            Some(records) => records.chunk(coords).map(|chunk| ChunkRef::Packed(chunk)),
            None => self.0.chunk(coords),
        }
    }
}
