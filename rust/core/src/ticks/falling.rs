//! Blocks that fall, one cell at each tick.

use glam::IVec3;

use super::range::SECTION;
use super::rules::{Kind, TickRules};
use super::writer::CellWriter;
use crate::grid::ones;
use crate::layer::{Layer, stack};
use crate::voxel::{Cell, CellBox};

const SIDE: usize = SECTION.side() as usize;
const SIDEWAYS: [IVec3; 4] = [IVec3::X, IVec3::NEG_X, IVec3::Z, IVec3::NEG_Z];

/// Some cells of one height of a section: a row along X for each Z.
pub(super) type Rows = [u16; SIDE];
/// Some cells of a section, by height.
pub(super) type Mask = [Rows; SIDE];

/// Counted from the section's corner.
pub(super) fn cells_of(mask: &Mask) -> impl Iterator<Item = IVec3> {
    let rows = mask.as_flattened().iter().zip(0..);
    rows.flat_map(|(&row, index)| {
        ones(row.into())
            .map(move |x| IVec3::new(x as i32, index / SIDE as i32, index % SIDE as i32))
    })
}

/// The falling blocks among some world cells that their own layer does not hold up.
pub(super) fn unsupported(layer: &Layer, rules: &TickRules, cells: CellBox) -> Vec<IVec3> {
    let (grid, position, mut found) = (layer.grid(), layer.placement().position, Vec::new());
    for (coords, part) in grid.size().split(cells.translated(-position)) {
        let Some(chunk) = grid.chunk(coords) else { continue };
        let kinds = Vec::from_iter(chunk.table().iter().map(|slot| rules.kind(slot.0)));
        if !kinds.contains(&Kind::Falling) {
            continue;
        }
        let kind = |at| kinds[chunk.indices().get(grid.size().index_of(at))];
        for at in part.cells().filter(|&at| kind(at) == Kind::Falling) {
            let below = at - IVec3::Y;
            let below = if at.y > part.min.y { kind(below) } else { rules.kind(grid.get(below)) };
            found.extend((!below.is_solid()).then_some(at + position));
        }
    }
    found
}

/// Dropping one layer's blocks in one section.
pub(super) struct Fall<'a, 'w> {
    pub writer: &'a mut CellWriter<'w>,
    /// The other layers that have any voxel near.
    pub others: &'a [&'a Layer],
    pub rules: &'a TickRules,
}

impl Fall<'_, '_> {
    /// Drops those of `cells` that can fall, and the falling blocks that stand on them, but none that is
    /// at `floor` or below. It leaves those in `cells` that have moved.
    pub fn drop_section(&mut self, section: IVec3, cells: &mut Mask, floor: i32) {
        let (corner, mut vacated) = (SECTION.cells_of(section).min, Rows::default());
        for (rows, y) in cells.iter_mut().zip(corner.y..) {
            *rows = std::array::from_fn(|z| if y > floor { rows[z] | vacated[z] } else { 0 });
            if *rows != Rows::default() {
                for (row, z) in rows.iter_mut().zip(corner.z..).filter(|row| *row.0 != 0) {
                    *row = self.drop_row(IVec3::new(corner.x, y, z), *row);
                }
            }
            vacated = *rows;
        }
    }

    /// Gives those of the cells in `row`, counted from `first`, that have moved.
    #[inline]
    fn drop_row(&mut self, first: IVec3, row: u16) -> u16 {
        if self.others.is_empty()
            && let Some(moved) = self.writer.drop_through_air(first, row, self.rules)
        {
            return moved;
        }
        let cells = ones(row.into()).map(|x| x as i32);
        cells.filter(|&x| self.drop_cell(first + IVec3::X * x)).fold(0, |moved, x| moved | 1 << x)
    }

    /// Says whether it has moved.
    fn drop_cell(&mut self, at: IVec3) -> bool {
        let (cell, below) = (self.writer.get(at), at - IVec3::Y);
        if self.rules.kind(cell) != Kind::Falling {
            return false;
        }
        let displaced = self.writer.get(below);
        if self.rules.kind(displaced).is_solid() || self.is_blocked(below) {
            return false;
        }
        let rising = self.may_rise(displaced, at).then(|| (displaced, self.writer.metadata(below)));
        let (metadata, (left, left_metadata)) =
            (self.writer.metadata(at), rising.unwrap_or((Cell::AIR, None)));
        self.writer.set(at, left, left_metadata);
        self.writer.set(below, cell, metadata);
        true
    }

    /// Whether another layer has a solid block there.
    fn is_blocked(&self, at: IVec3) -> bool {
        let mut cells = self.others.iter().filter_map(|other| stack::shown_cell(other, at));
        cells.any(|cell| self.rules.kind(cell).is_solid())
    }

    /// Whether a displaced cell takes the place `at` of the block that sinks into it. A source does,
    /// unless it would spill from there: lifted above a sea, it would pour for ever.
    fn may_rise(&mut self, displaced: Cell, at: IVec3) -> bool {
        let source @ Kind::Fluid(_, 0) = self.rules.kind(displaced) else { return false };
        let around = SIDEWAYS.map(|side| match self.is_blocked(at + side) {
            true => Kind::Still,
            false => self.rules.kind(self.writer.get(at + side)),
        });
        around.contains(&source) || around.into_iter().all(Kind::is_solid)
    }
}
