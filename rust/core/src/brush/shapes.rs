//! The cells of each brush. None means too many, or past the coordinate limit.

use std::ops::RangeInclusive;

use glam::IVec3;

use super::Mask;
use crate::grid::{Line, Pattern};
use crate::layer::{Layer, stack};
use crate::voxel::limits::check_cell;
use crate::voxel::{CellBox, Face, Transform};

/// The most cells in one mask. More would hold the editor up for seconds.
pub const MAX_CELLS: u64 = 1 << 25;
/// The most rows that making one mask may write, for the same reason.
const MAX_ROWS: u64 = 1 << 22;

/// A cube or a ball, `size` cells across. One of even size reaches further up each axis.
#[derive(Clone, Copy, Debug)]
pub struct Tip {
    /// At least 1.
    pub size: i32,
    /// Whether it takes only the cells whose centres lie in the ball.
    pub is_round: bool,
}

impl Tip {
    fn runs(self) -> impl Iterator<Item = (IVec3, i32)> {
        let cube = CellBox::cube(IVec3::splat(-((self.size - 1) / 2)), self.size);
        cube.rows().filter_map(move |row| {
            if !self.is_round {
                return Some((row, self.size));
            }
            // In half cells, in which the centre is a whole number for every size.
            let across = (2 * row - cube.min - cube.max).with_x(0).length_squared();
            let reach = (self.size * self.size - across).checked_isqrt()?;
            let inset = (self.size - reach) / 2;
            Some((row + IVec3::X * inset, self.size - 2 * inset))
        })
    }
}

/// `tip` at each cell of the line between two cells.
pub fn sweep(from: IVec3, to: IVec3, tip: Tip) -> Option<Mask> {
    let line = Line::new(from, to).ok()?;
    let size = u64::try_from(tip.size).ok().filter(|size| (1..=1024).contains(size))?;
    let steps = u64::from((to - from).abs().max_element().cast_unsigned());
    if (steps + 1) * size * size > MAX_ROWS || (steps + size) * size * size > MAX_CELLS {
        return None;
    }
    let runs: Vec<_> = tip.runs().collect();
    let at = |cell| runs.iter().map(move |&(start, length)| (cell + start, length));
    Some(line.cells().flat_map(at).collect())
}

/// A box, or only its sides. A hollow one is open along an axis on which it is too thin to have an
/// inside, so a flat one is a frame.
pub fn cuboid(region: CellBox, is_hollow: bool) -> Option<Mask> {
    let size = region.within_limits("the box").ok()?.size();
    if region.volume() > MAX_CELLS {
        return None;
    }
    let inset = IVec3::from(size.cmpgt(IVec3::splat(2)));
    let inside = CellBox { min: region.min + inset, max: region.max - inset };
    // A bar or a single cell has nothing to hollow out.
    let is_hollow = is_hollow && inset.element_sum() >= 2;
    let runs = region.rows().flat_map(|row| {
        match is_hollow && inside.contains(row + inset.with_y(0).with_z(0)) {
            true => [(row, inset.x), (row.with_x(region.max.x), inset.x)],
            false => [(row, size.x), (row, 0)],
        }
    });
    Some(runs.collect())
}

/// The cells that `accepts` and that `steps` lead to from `start`, if they are at most `limit`.
/// `accepts` gives up the search by giving none.
fn spread(
    start: IVec3,
    steps: &[IVec3],
    limit: u64,
    accepts: impl Fn(IVec3) -> Option<bool>,
) -> Option<Mask> {
    let mut mask = Mask::default();
    let mut seeds = vec![check_cell("cell", start).ok()?];
    while let Some(cell) = seeds.pop() {
        if !mask.contains(cell) && accepts(cell)? {
            mask.insert_run(cell, 1);
            if mask.len() > limit.min(MAX_CELLS) {
                return None;
            }
            seeds.extend(steps.iter().map(|&step| cell + step).filter(|&c| !mask.contains(c)));
        }
    }
    Some(mask)
}

fn steps_in_plane(side: Face) -> [IVec3; 4] {
    let [u, v] = side.plane_axes().map(|axis| IVec3::AXES[axis]);
    [u, -u, v, -v]
}

fn is_open(layers: &[&Layer], cell: IVec3) -> bool {
    layers.iter().all(|layer| stack::shown_cell(layer, cell).is_none())
}

/// Whether a cell of `layer` has the block that `start` has.
fn is_alike(layer: &Layer, start: IVec3) -> impl Fn(IVec3) -> bool {
    let block_at = |cell| layer.get(cell).ok().and_then(|cell| cell.block());
    let block = block_at(start);
    move |cell| block.is_some() && block_at(cell) == block
}

/// The voxels of one block that are joined to `start` by faces.
pub fn flood(layer: &Layer, start: IVec3, limit: u64) -> Option<Mask> {
    let is_alike = is_alike(layer, start);
    spread(start, &Face::ALL.map(Face::normal), limit, |cell| Some(is_alike(cell)))
}

/// The flat stretch of one block around `start` whose `side` no voxel of `layer` covers.
pub fn face(layer: &Layer, start: IVec3, side: Face, limit: u64) -> Option<Mask> {
    let is_alike = is_alike(layer, start);
    let is_bare = |cell| layer.get(cell + side.normal()).is_ok_and(|cover| cover.is_air());
    spread(start, &steps_in_plane(side), limit, |cell| {
        Some(is_alike(cell) && (cell == start || is_bare(cell)))
    })
}

/// The air around `start` in the plane of `side`, if visible voxels fence it in.
pub fn enclosure(layers: &[&Layer], start: IVec3, side: Face, limit: u64) -> Option<Mask> {
    let visible = layers.iter().filter(|layer| layer.placement().visible);
    let reach = CellBox::around(
        visible.filter_map(|l| Some(l.grid().reach()?.translated(l.placement().position))),
    )?;
    spread(start, &steps_in_plane(side), limit, |cell| {
        reach.contains(cell).then(|| is_open(layers, cell))
    })
}

/// `mask` moved towards `side` by each of `steps`.
pub fn extrude(mask: &Mask, side: Face, steps: RangeInclusive<i16>) -> Option<Mask> {
    if mask.len() * steps.len() as u64 > MAX_CELLS {
        return None;
    }
    let moved = |step: i16| {
        mask.runs().map(move |(start, length)| (start + side.normal() * i32::from(step), length))
    };
    Some(steps.flat_map(moved).collect())
}

/// The cells that [`Layer::paste`] would write.
pub fn stamp(pattern: &Pattern, origin: IVec3, transform: Transform) -> Option<Mask> {
    let corner = check_cell("origin", origin).ok()?;
    let corner = corner + (-transform.offset(pattern.size() - 1)).max(IVec3::ZERO);
    let cells = pattern.grid().voxels().map(|(at, ..)| (corner + transform.offset(at), 1));
    (pattern.grid().voxel_count() <= MAX_CELLS).then(|| cells.collect())
}
