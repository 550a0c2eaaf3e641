use glam::IVec3;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::voxel::CellBox;

/// Past this many edits, handing the chunk over is cheaper than a command for each.
const MAX_LISTED_CELLS: usize = 64;

/// How one chunk changed.
#[derive(Clone, Debug)]
pub struct ChunkChange {
    /// A box around the changes, in the layer's own cells.
    pub bounds: CellBox,
    /// The linear index of each edit; none after a bulk edit or very many single ones.
    pub cells: Option<Vec<u32>>,
}

/// What changed in a layer since it was last asked. Its size follows the chunks, not the edits.
#[derive(Clone, Debug, Default)]
pub struct Journal {
    /// By chunk coordinates.
    pub chunks: FxHashMap<IVec3, ChunkChange>,
    /// The chunks that were loaded or unloaded, which is no edit.
    pub streamed: FxHashSet<IVec3>,
}

impl Journal {
    /// Notes the cells in `bounds`: the one at `index`, or with none, any of them.
    #[inline]
    pub(super) fn note(&mut self, coords: IVec3, bounds: CellBox, index: Option<usize>) {
        let change =
            self.chunks.entry(coords).or_insert(ChunkChange { bounds, cells: Some(Vec::new()) });
        change.bounds = change.bounds.union(bounds);
        match (&mut change.cells, index) {
            (Some(cells), Some(index)) if cells.len() < MAX_LISTED_CELLS => {
                cells.push(index as u32)
            }
            (cells, _) => *cells = None,
        }
    }
}
