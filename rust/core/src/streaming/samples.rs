//! Telling sources apart by what they make. A script's cells may depend on more than its settings.

use glam::IVec3;
use rustc_hash::FxHashMap;

use super::load_queue::{LoadQueue, Request, Task};
use crate::blocks::BlockNames;
use crate::formats::record;
use crate::grid::Grid;
use crate::voxel::BlockId;

/// The records at these X and Z are sampled.
const COLUMNS: [[i32; 2]; 3] = [[0, 0], [-2, 1], [3, -4]];
/// Most are where ground usually is.
const HEIGHTS: [i32; 10] = [0, -1, 1, -2, 2, -3, 3, 4, -8, 8];

#[derive(Default)]
pub(super) struct Samples {
    is_requested: bool,
    count: usize,
    cells: Grid,
    /// Once all have come: the blocks in them, and a checksum of which cells have which of those.
    summary: Option<(Vec<BlockId>, u32)>,
}

fn records() -> impl Iterator<Item = IVec3> {
    COLUMNS.into_iter().flat_map(|[x, z]| HEIGHTS.map(|y| IVec3::new(x, y, z)))
}

impl Samples {
    /// Asks for them unless it has, and says whether any is still to come.
    pub fn request(&mut self, queue: &LoadQueue) -> bool {
        if !std::mem::replace(&mut self.is_requested, true) {
            let request = |area| Request { area, chunk_size: record::SIZE, task: Task::Sample };
            queue.edit(|waiting| waiting.extend(records().map(request)));
        }
        self.summary.is_none()
    }

    /// To be called when the queue has dropped its requests.
    pub fn forget_requests(&mut self) {
        if self.summary.is_none() {
            *self = Self::default();
        }
    }

    pub fn add(&mut self, coords: IVec3, cells: &Grid) {
        self.cells.put(coords, cells.chunk(coords).cloned());
        self.count += 1;
        if self.count == COLUMNS.len() * HEIGHTS.len() {
            self.summary = Some(summary(&std::mem::take(&mut self.cells)));
        }
    }

    /// None until all have come. Blocks go by name, since peers may have other ids for them.
    pub fn checksum(&self, names: &BlockNames) -> Option<u32> {
        let (blocks, layout) = self.summary.as_ref()?;
        let mut hasher = crc32fast::Hasher::new_with_initial(*layout);
        for &id in blocks {
            let named = names.stored(names.has_id(id).then_some(id)).pop();
            hasher
                .update(named.map_or_else(|| id.get().to_string(), |block| block.name).as_bytes());
        }
        Some(hasher.finalize())
    }
}

fn summary(cells: &Grid) -> (Vec<BlockId>, u32) {
    let (mut blocks, mut numbers) = (Vec::new(), FxHashMap::default());
    let mut number_of = |block| {
        *numbers.entry(block).or_insert_with(|| {
            blocks.push(block);
            blocks.len() as u8
        })
    };
    let all = records().flat_map(|coords| record::SIZE.cells_of(coords).cells());
    let layout = Vec::from_iter(all.map(|at| cells.get(at).block().map_or(0, &mut number_of)));
    (blocks, crc32fast::hash(&layout))
}
