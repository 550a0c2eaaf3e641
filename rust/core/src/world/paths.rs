//! Paths through a world's layers.

use std::sync::Arc;

use glam::IVec3;

use super::{Layers, WorldLayer};
use crate::blocks::BlockTable;
use crate::executor::Executor;
use crate::grid::ChunkSize;
use crate::layer::{Editable, Placement};
use crate::paths::{ChunkSource, ChunkState, Search, SearchId, SearchQueue, SnapshotCache, Walker};
use crate::voxel::limits::{check_cell, check_range};
use crate::voxel::{CellSet, InputError};

/// Snapshots are followed for this many busy frames after the last search.
const KEPT_FRAMES: u32 = 600;
/// Each keeps old chunks alive, so a game that asks faster than the workers answer is stopped here.
const MAX_PENDING: i64 = 1 << 16;

/// What a world has while it searches on the workers.
pub(super) struct PathState {
    snapshots: SnapshotCache,
    queue: SearchQueue,
    unused_frames: u32,
}

/// A world, for its paths.
pub struct Paths<'a> {
    pub(super) layers: &'a mut Layers,
    pub(super) state: &'a mut Option<PathState>,
    pub(super) executor: &'a Executor,
}

impl ChunkSource for &[WorldLayer] {
    fn layers(&self) -> impl Iterator<Item = (Placement, ChunkSize)> {
        self.iter().map(|layer| (layer.placement(), layer.grid().size()))
    }

    fn chunk(&self, layer: usize, coords: IVec3) -> ChunkState<'_> {
        let layer = &self[layer];
        if layer.is_loaded(coords) {
            ChunkState::Loaded(layer.grid().chunk(coords))
        } else {
            ChunkState::Unloaded
        }
    }
}

fn check(walker: Walker, [from, to]: [IVec3; 2]) -> Result<(), InputError> {
    walker.checked().and(check_cell("from", from)).and(check_cell("to", to)).map(drop)
}

impl Paths<'_> {
    /// The cheapest way between two cells, with both; empty if there is none.
    pub fn find(
        self,
        blocks: Arc<BlockTable>,
        walker: Walker,
        ends: [IVec3; 2],
    ) -> Result<Vec<IVec3>, InputError> {
        check(walker, ends)?;
        Ok(Search::new(&self.layers.load_stored()[..], blocks, walker, ends).finish())
    }

    /// Has [`Self::take_path`] give what [`Self::find`] would give now.
    pub fn start(
        self,
        blocks: Arc<BlockTable>,
        walker: Walker,
        ends: [IVec3; 2],
    ) -> Result<SearchId, InputError> {
        check(walker, ends)?;
        let state = self.state.get_or_insert_with(|| PathState {
            snapshots: SnapshotCache::default(),
            queue: SearchQueue::new(self.executor.clone()),
            unused_frames: 0,
        });
        let pending = state.queue.pending() as i64 + 1;
        check_range::<i32>("the number of waiting searches", pending, 1..=MAX_PENDING)?;
        state.unused_frames = 0;
        state.snapshots.follow(&mut self.layers.load_stored().stack_mut());
        let nothing = CellSet::default();
        let loaded = self.layers.iter().map(|layer| match layer.endless() {
            Some(endless) => Some((endless.loaded(), endless.area_size())),
            None => layer.is_partial().then_some((&nothing, ChunkSize::DEFAULT)),
        });
        Ok(state.queue.start(state.snapshots.take(loaded), blocks, walker, ends))
    }

    /// The result of a search that has ended.
    pub fn take_path(self) -> Option<(SearchId, Vec<IVec3>)> {
        self.state.as_mut()?.queue.take_path()
    }

    /// To be called in each frame in which the world has changed, so that no snapshot keeps old
    /// chunks alive. Says whether any result is yet to be taken.
    pub fn follow_frame(self) -> bool {
        self.state
            .take_if(|state| state.queue.pending() == 0 && state.unused_frames >= KEPT_FRAMES);
        self.state.as_mut().is_some_and(|state| {
            state.unused_frames = state.unused_frames.saturating_add(1);
            state.snapshots.follow(&mut self.layers.stack_mut());
            state.queue.pending() > 0
        })
    }
}
