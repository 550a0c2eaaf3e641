//! The sides of cells that opaque shapes cover, which light cannot cross.

use glam::IVec3;

use super::mask::{Mask, SIDE};
use crate::blocks::Coverage;
use crate::voxel::Face;

const LAST: i32 = SIDE as i32 - 1;

/// What one cell's shapes cover, in the order of [`Face::ALL`].
pub(super) type Coverages = [Coverage; 6];

/// Those of one section.
#[derive(Debug, PartialEq)]
pub(super) struct Sides {
    /// By face: the cells that cover it alone.
    full: [Mask; 6],
    /// By axis: the cells whose upper side is closed, as far as this section tells.
    closed: [Mask; 3],
    /// By face: the cells on that border of the section that cover a part of it.
    partial: [Vec<(IVec3, Coverage)>; 6],
}

fn order(cell: IVec3) -> [i32; 3] {
    cell.to_array()
}

impl Sides {
    /// From each kind of shape, and the cells that have it.
    pub fn new(kinds: &[(&Coverages, &Mask)]) -> Self {
        let mut sides =
            Self { full: [Mask::EMPTY; 6], closed: [Mask::EMPTY; 3], partial: Default::default() };
        let index = |cell: IVec3| cell.dot(IVec3::new(1, 16, 256)) as usize;
        let mut by_cell = vec![&[Coverage::NONE; 6]; SIDE.pow(3)];
        for &(coverages, cells) in kinds {
            cells.cells().for_each(|cell| by_cell[index(cell)] = coverages);
        }
        for (cell, face) in kinds.iter().flat_map(|k| k.1.cells()).flat_map(with_faces) {
            let (own, next) = (by_cell[index(cell)][face.index()], cell + face.normal());
            let is_inner = (0..=LAST).contains(&next[face.axis()]);
            let other = if is_inner {
                by_cell[index(next)][face.opposite().index()]
            } else {
                Coverage::NONE
            };
            if own == Coverage::FULL {
                sides.full[face.index()].insert(cell);
            } else if own != Coverage::NONE && !is_inner {
                sides.partial[face.index()].push((cell, own));
            }
            if own | other == Coverage::FULL && (is_inner || face.is_positive()) {
                sides.closed[face.axis()].insert(cell.min(next));
            }
        }
        sides.partial.iter_mut().for_each(|list| list.sort_unstable_by_key(|one| order(one.0)));
        sides
    }

    /// Whether a cell's own shapes cover all of a side.
    pub fn covers(&self, cell: IVec3, face: Face) -> bool {
        self.full[face.index()].contains(cell)
    }

    /// The cells of `lower` whose upper side along `axis` is closed. `upper` is the next section.
    pub fn closed(lower: Option<&Self>, upper: Option<&Self>, axis: usize) -> Mask {
        let mut closed = lower.map_or(Mask::EMPTY, |lower| lower.closed[axis]);
        let Some(upper) = upper else { return closed };
        let [out, back] = [true, false].map(|positive| Face::on_axis(axis, positive).index());
        let across = IVec3::AXES[axis] * LAST;
        let on_border = upper.full[back].cells().filter(|cell| cell[axis] == 0);
        on_border.for_each(|cell| closed.insert(cell + across));
        for &(cell, own) in lower.iter().flat_map(|lower| &lower.partial[out]) {
            let others = &upper.partial[back];
            let found = others.binary_search_by_key(&order(cell - across), |other| order(other.0));
            if found.is_ok_and(|at| own | others[at].1 == Coverage::FULL) {
                closed.insert(cell);
            }
        }
        closed
    }
}

fn with_faces(cell: IVec3) -> [(IVec3, Face); 6] {
    Face::ALL.map(|face| (cell, face))
}
