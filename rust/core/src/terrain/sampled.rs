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

/// What a search has found in one column.
#[derive(Clone, Copy)]
struct Found {
    lowest: i32,
    highest: i32,
    highest_opaque: Option<i32>,
}

/// The heights of the surfaces, sea beds and undersides in one stack of cubes around an area's middle,
/// from about `from` upwards.
fn search(
    area: CoarseArea,
    (step, from): (i32, i32),
    sample: Sampler<'_>,
    opacity: &dyn Fn(Cell) -> u8,
) -> Option<Range<i32>> {
    let height = SIDE * step;
    let origin = area.origin + (area.step * CoarseArea::SIDE - height) / 2;
    let floor = from.div_euclid(height) * height;
    let (mut all, mut bottom) = (vec![None::<Found>; (SIDE * SIDE) as usize], floor);
    let reaches = |all: &[Option<Found>], y| all.iter().flatten().any(|f| f.highest + step == y);
    while bottom < SEARCH_HEIGHT || bottom < MAX_HEIGHT && reaches(&all, bottom) {
        let cube = sample(origin.extend(bottom).xzy(), SIDE, step);
        for (cube, (at, found)) in cube.iter().cycle().zip(columns().zip(&mut all)) {
            for (y, cell) in column(cube, at).filter(|(_, cell)| !cell.is_air()) {
                let y = bottom + y * step;
                let found =
                    found.get_or_insert(Found { lowest: y, highest: y, highest_opaque: None });
                (found.lowest, found.highest) = (found.lowest.min(y), found.highest.max(y));
                if found.highest_opaque < Some(y) && opacity(cell) == 255 {
                    found.highest_opaque = Some(y);
                }
            }
        }
        bottom += height;
    }
    let low = all.iter().flatten().map(|found| match found.lowest == floor {
        true => found.highest_opaque.unwrap_or(found.highest),
        false => found.lowest,
    });
    let high = all.iter().flatten().map(|found| found.highest);
    Some(low.min()? - step..high.max()? + 3 * step)
}

/// The heights to sample. A wide search finds the ground, and a fine one any thin roof above it.
fn surface_heights(
    area: CoarseArea,
    sample: Sampler<'_>,
    opacity: &dyn Fn(Cell) -> u8,
) -> Range<i32> {
    let wide = search(area, (SEARCH_STEPS * area.step, -SEARCH_HEIGHT), sample, opacity);
    let from = wide.as_ref().map_or(-SEARCH_HEIGHT, |wide| wide.end);
    let found = search(area, (area.step, from), sample, opacity).into_iter().chain(wide);
    found.reduce(|a, b| a.start.min(b.start)..a.end.max(b.end)).unwrap_or(-1..1)
}

/// The highest cell from `found` up to the sample above it, which is air. So seas keep their levels,
/// and the ground has its top block.
fn exact_top(
    mut found: (IVec3, Cell),
    step: i32,
    sample: Sampler<'_>,
    opacity: &dyn Fn(Cell) -> u8,
) -> (i32, Cell) {
    for shift in (0..step.ilog2()).rev() {
        let at = found.0 + IVec3::Y * (1 << shift);
        let cell = sample(at, 1, 1).map(|cube| cube.get(0)).filter(|&cell| opacity(cell) > 0);
        found = cell.map_or(found, |cell| (at, cell));
    }
    (found.0.y + 1, found.1)
}

/// See [`Source::generate_coarse`](crate::grid::Source::generate_coarse).
pub fn sample_coarse(
    area: CoarseArea,
    sample: Sampler<'_>,
    opacity: &dyn Fn(Cell) -> u8,
) -> CoarseLand {
    let step = if area.step == 2 { 1 } else { area.step };
    let (heights, side) = (surface_heights(area, sample, opacity), SIDE * step);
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
                    _ if opacity(cell) == 0 => {}
                    Some(_) => runs.push(Run { column: index, bottom: y, top: y + step, cell }),
                    None => {
                        let (top, cell) =
                            exact_top((place.extend(y).xzy(), cell), step, sample, opacity);
                        runs.push(Run { column: index, bottom: y, top, cell });
                    }
                }
            }
        }
    }
    CoarseLand { runs, floor: first * side }
}
