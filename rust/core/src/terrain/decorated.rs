//! What a script adds to a terrain, from afar.

use std::sync::Arc;

use glam::{IVec3, Vec3Swizzles};

use super::SIZE;
use super::cache::squares;
use crate::grid::{Chunk, CoarseArea, CoarseLand, Run, Source};

/// A script has to see every chunk at the surface, which is too slow for wider columns.
const MAX_STEP: i32 = 4;
/// The most chunks by which something is followed upwards, past the terrain's own.
const MAX_CLIMB: i32 = 64;

/// Takes a chunk and its coordinates, and gives it with what it adds.
pub type Decorate<'a> = &'a mut dyn FnMut(IVec3, Option<Arc<Chunk>>) -> Option<Arc<Chunk>>;

/// Adds to `land`, which `source` made, the voxels that `decorate` puts on its surface.
pub fn add_decorations(
    source: &dyn Source,
    area: CoarseArea,
    land: &mut CoarseLand,
    decorate: Decorate<'_>,
) {
    if area.step > MAX_STEP {
        return;
    }
    let mut tops = [i32::MIN; CoarseArea::COLUMNS];
    for run in land.runs.iter().filter(|run| run.bottom == land.floor) {
        tops[run.column] = tops[run.column].max(run.top);
    }
    let mut added = Vec::new();
    for stack in squares([area.origin, area.end()], SIZE.side()) {
        let corner = stack * SIZE.side();
        let columns =
            || squares([corner, corner + SIZE.side() - 1], 1).filter_map(|at| area.column_at(at));
        let heights = || columns().map(|column| tops[column]);
        // The heights are rounded, and a ship lies on the water.
        let (lowest, highest) =
            (heights().min().unwrap_or(0) - area.step, heights().max().unwrap_or(0) + area.step);
        let last = highest >> SIZE.shift();
        for y in lowest >> SIZE.shift()..=last + MAX_CLIMB {
            let coords = stack.extend(y).xzy();
            let plain = source.generate(coords);
            let Some(chunk) = decorate(coords, plain.clone()) else {
                if y >= last { break } else { continue }
            };
            if plain.as_ref().is_some_and(|plain| Arc::ptr_eq(plain, &chunk)) {
                continue;
            }
            let is_new = |index, cell| plain.as_ref().is_none_or(|plain| plain.get(index) != cell);
            for (index, cell) in chunk.filled_cells().filter(|&(index, cell)| is_new(index, cell)) {
                let at = coords * SIZE.side() + SIZE.local_at(index);
                let run = |column| Run { column, bottom: at.y, top: at.y + 1, cell };
                added.extend(area.column_at(at.xz()).map(run));
            }
        }
    }
    land.runs.splice(..0, added);
}
