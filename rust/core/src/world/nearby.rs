//! Searches of one layer that spread from a cell, and load what they need.

use glam::IVec3;

use super::WorldLayer;
use crate::layer::{Layer, flood};
use crate::voxel::limits::{MAX_COORDINATE, check_cell, check_number};
use crate::voxel::{BlockId, CellBox, InputError};

/// The cell nearest to `center` with a shape of `block`, at most `radius` away. Of equally near
/// ones it is the first by Y, then Z, then X.
pub fn nearest(
    layer: &mut WorldLayer,
    center: IVec3,
    block: BlockId,
    radius: f64,
) -> Result<Option<IVec3>, InputError> {
    check_cell("cell", center)?;
    // No two cells are further apart than this.
    let longest = 4.0 * f64::from(MAX_COORDINATE);
    let radius = check_number("max_distance", radius, 0.0..=f64::INFINITY)?.min(longest);
    // It widens in steps, so that a near find loads little.
    let mut reach = radius.min(8.0);
    loop {
        let around = CellBox::single(center).grown(reach as i32);
        let region = around.intersection(CellBox::WORLD).unwrap_or(around);
        let found = nearest_in(layer.load_for_read(region)?, region, center, block, reach);
        if found.is_some() || reach == radius {
            return Ok(found);
        }
        reach = radius.min(reach * 1.5);
    }
}

fn nearest_in(
    layer: &Layer,
    region: CellBox,
    center: IVec3,
    block: BlockId,
    radius: f64,
) -> Option<IVec3> {
    let (size, position) = (layer.grid().size(), layer.placement().position);
    let (region, center) = (region.translated(-position), center - position);
    let squared = |cell: IVec3| (cell - center).as_i64vec3().length_squared();
    let chunks = layer.grid().chunks_in(region).into_iter();
    let chunks = chunks.filter(|(_, chunk)| chunk.distinct_cells().any(|s| s.0.holds(block)));
    let mut parts = Vec::from_iter(chunks.filter_map(|(coords, chunk)| {
        let part = size.cells_of(coords).intersection(region)?;
        Some((squared(center.clamp(part.min, part.max)), part, chunk))
    }));
    parts.sort_unstable_by_key(|part| part.0);
    let mut best: Option<(i64, [i32; 3])> = None;
    for (least, part, chunk) in parts {
        if (least as f64).sqrt() > radius || best.is_some_and(|best| best.0 < least) {
            break;
        }
        let found = part.cells().filter(|&at| chunk.get(size.index_of(at)).holds(block));
        best = found.map(|at| (squared(at), [at.y, at.z, at.x])).chain(best).min();
    }
    let (_, [y, z, x]) = best.filter(|best| (best.0 as f64).sqrt() <= radius)?;
    Some(IVec3::new(x, y, z) + position)
}

/// The cells that are joined to `start` by faces and hold its block, or air as it does. Empty if
/// they are more than `max_cells`.
pub fn connected(
    layer: &mut WorldLayer,
    start: IVec3,
    max_cells: i64,
) -> Result<Vec<IVec3>, InputError> {
    let is_closed = !layer.read_cell(start)?.is_air() || layer.is_endless();
    let reach = layer.grid().reach().map(|reach| reach.translated(layer.placement().position));
    // The flood takes a cell that cannot be read for a wall, and so ends once this is set.
    let mut failure = None;
    let cells = flood(start, max_cells, |cell| {
        check_cell("cell", cell)?;
        failure.clone().map_or(Ok(()), Err)?;
        // Air that gets past all of a finite layer has no end.
        let read = match is_closed || reach.is_some_and(|reach| reach.contains(cell)) {
            true => layer.read_cell(cell),
            false => Err(InputError::FloodTooLarge(max_cells.cast_unsigned())),
        };
        read.inspect_err(|cause| failure = Some(cause.clone()))
    });
    match failure.map_or(cells, Err) {
        Err(InputError::FloodTooLarge(_)) => Ok(Vec::new()),
        cells => Ok(cells?.iter().collect()),
    }
}
