//! The land from afar, for a source that can only be asked for cubes of samples.

use std::ops::Range;
use std::sync::Arc;

use glam::{IVec2, IVec3, Vec3Swizzles};

use super::SIZE;
use crate::grid::{Chunk, CoarseArea, CoarseLand, Run};
use crate::voxel::Cell;

const SIDE: i32 = SIZE.side();
/// Land is looked for from this far below 0 to this far above, and higher while there is any.
const SEARCH_HEIGHT: i32 = 1024;
const MAX_HEIGHT: i32 = 16_384;
/// That search has samples this many columns apart.
const SEARCH_STEPS: i32 = 4;

/// Takes an origin, a size and a step, and gives that many samples cubed; none for air. The size is
/// 1 or that of a chunk.
pub type Sampler<'a> = &'a mut dyn FnMut(IVec3, i32, i32) -> Option<Arc<Chunk>>;

/// The samples of a column of a cube, from the top, each with its Y in samples.
fn column(cube: &Chunk, at: IVec2) -> impl Iterator<Item = (i32, Cell)> {
    (0..SIDE).rev().map(move |y| (y, cube.get(SIZE.index_of(IVec3::new(at.x, y, at.y)))))
}

fn columns() -> impl Iterator<Item = IVec2> {
    (0..SIDE * SIDE).map(|index| IVec2::new(index % SIDE, index / SIDE))
}

/// The heights between which the surface lies, in the area and around it, and any underside.
fn surface_heights(area: CoarseArea, sample: Sampler<'_>) -> Range<i32> {
    let step = SEARCH_STEPS * area.step;
    let (origin, height) = (area.origin - area.step * CoarseArea::SIDE / 2, SIDE * step);
    let lowest = (-SEARCH_HEIGHT).div_euclid(height) * height;
    let (mut filled, mut bottom) = (vec![None::<[i32; 2]>; (SIDE * SIDE) as usize], lowest);
    let reaches =
        |filled: &[Option<[i32; 2]>], y| filled.iter().flatten().any(|&[_, top]| top + step == y);
    while bottom < SEARCH_HEIGHT || bottom < MAX_HEIGHT && reaches(&filled, bottom) {
        let cube = sample(origin.extend(bottom).xzy(), SIDE, step);
        for (cube, (at, filled)) in cube.iter().cycle().zip(columns().zip(&mut filled)) {
            for y in
                column(cube, at).filter(|(_, cell)| !cell.is_air()).map(|(y, _)| bottom + y * step)
            {
                *filled = Some(filled.map_or([y; 2], |[low, high]| [low.min(y), high.max(y)]));
            }
        }
        bottom += height;
    }
    let spans = filled.iter().flatten();
    let low = spans.clone().map(|&[low, high]| if low == lowest { high } else { low }).min();
    let high = spans.map(|span| span[1]).max();
    low.unwrap_or(0) - step..high.unwrap_or(0) + 3 * step
}

/// The highest cell from `found` up to the sample above it, which is air. So seas keep their levels,
/// and the ground has its top block.
fn exact_top(
    mut found: (IVec3, Cell),
    step: i32,
    sample: Sampler<'_>,
    shows: &dyn Fn(Cell) -> bool,
) -> (i32, Cell) {
    for shift in (0..step.ilog2()).rev() {
        let at = found.0 + IVec3::Y * (1 << shift);
        let cell = sample(at, 1, 1).map(|cube| cube.get(0)).filter(|&cell| shows(cell));
        found = cell.map_or(found, |cell| (at, cell));
    }
    (found.0.y + 1, found.1)
}

/// See [`Source::generate_coarse`](crate::grid::Source::generate_coarse).
pub fn sample_coarse(
    area: CoarseArea,
    sample: Sampler<'_>,
    shows: &dyn Fn(Cell) -> bool,
) -> CoarseLand {
    let step = if area.step == 2 { 1 } else { area.step };
    let (heights, side) = (surface_heights(area, sample), SIDE * step);
    let (first, last) = (heights.start.div_euclid(side), heights.end.div_euclid(side));
    let (cubes, mut runs) = (CoarseArea::SIDE * area.step / side, Vec::new());
    for corner in
        (0..cubes * cubes).map(|at| area.origin + IVec2::new(at % cubes, at / cubes) * side)
    {
        let stack = (first..=last)
            .rev()
            .filter_map(|y| Some((y * side, sample(corner.extend(y * side).xzy(), SIDE, step)?)));
        let stack = Vec::from_iter(stack);
        for at in columns() {
            let (place, start) = (corner + at * step, runs.len());
            let Some(index) = area.column_at(place) else { continue };
            let samples = stack.iter().flat_map(|(bottom, cube)| {
                column(cube, at).map(move |(y, cell)| (bottom + y * step, cell))
            });
            for (y, cell) in samples.filter(|(_, cell)| !cell.is_air()) {
                match runs[start..].last_mut() {
                    Some(Run { bottom, cell: above, .. })
                        if (*bottom, *above) == (y + step, cell) =>
                    {
                        *bottom = y
                    }
                    _ if !shows(cell) => {}
                    Some(_) => runs.push(Run { column: index, bottom: y, top: y + step, cell }),
                    None => {
                        let (top, cell) =
                            exact_top((place.extend(y).xzy(), cell), step, sample, shows);
                        runs.push(Run { column: index, bottom: y, top, cell });
                    }
                }
            }
        }
    }
    CoarseLand { runs, floor: first * side }
}
