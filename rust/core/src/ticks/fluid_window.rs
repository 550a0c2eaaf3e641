//! The cells around a section as one fluid sees them, a bit each.

use std::array::from_fn;
use std::ops::{BitAnd, BitOr, Not};

use glam::IVec3;

use super::rules::{Kind, TickRules};
use crate::grid::ones;
use crate::layer::Layer;
use crate::voxel::{BlockId, CellBox};

/// A section, and a fluid's reach on each side.
const WIDTH: usize = 32;

/// Some cells of one height: a row along X for each Z.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Plane([u32; WIDTH]);

impl Plane {
    /// The columns of some of the window's cells.
    pub fn under(cells: CellBox) -> Self {
        let row = (u32::MAX >> (WIDTH as i32 - cells.size().x)) << cells.min.x;
        Self(from_fn(|z| if (cells.min.z..=cells.max.z).contains(&(z as i32)) { row } else { 0 }))
    }

    pub fn is_empty(&self) -> bool {
        self.0.iter().fold(0, |any, row| any | row) == 0
    }

    /// Moved by one cell to each of the four sides.
    pub fn shifts(self) -> [Self; 4] {
        let row = |z: usize| self.0.get(z).copied().unwrap_or(0);
        [
            self.0.map(|row| row << 1),
            self.0.map(|row| row >> 1),
            from_fn(|z| row(z + 1)),
            from_fn(|z| row(z.wrapping_sub(1))),
        ]
        .map(Self)
    }

    /// The cells beside its own.
    pub fn neighbors(self) -> Self {
        let [a, b, c, d] = self.shifts();
        a | b | c | d
    }

    /// At height 0.
    pub fn cells(self) -> impl Iterator<Item = IVec3> {
        self.0
            .into_iter()
            .zip(0..)
            .flat_map(|(row, z)| ones(row).map(move |x| IVec3::new(x as i32, 0, z)))
    }
}

impl BitAnd for Plane {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(from_fn(|z| self.0[z] & other.0[z]))
    }
}

impl BitOr for Plane {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(from_fn(|z| self.0[z] | other.0[z]))
    }
}

impl Not for Plane {
    type Output = Self;

    fn not(self) -> Self {
        Self(self.0.map(|row| !row))
    }
}

/// The planes of a [`Level`] after the eight for the fluid's own distances.
const SOLID: usize = 8;
const OTHER_SOURCE: usize = 9;
const OTHER_FLOW: usize = 10;
const OPEN: usize = 11;

/// The cells of one height, by what they hold in any layer.
#[derive(Clone, Default)]
pub(super) struct Level([Plane; OPEN + 1]);

impl Level {
    /// The fluid at a flow distance, also where another layer's block covers it.
    pub fn own(&self, distance: u8) -> Plane {
        self.0[usize::from(distance)]
    }

    pub fn own_flow(&self) -> Plane {
        self.0[1..SOLID].iter().fold(Plane::default(), |all, &plane| all | plane)
    }

    pub fn solid(&self) -> Plane {
        self.0[SOLID]
    }

    /// Other fluids, and the same one in other layers.
    pub fn other_sources(&self) -> Plane {
        self.0[OTHER_SOURCE]
    }

    pub fn other_flow(&self) -> Plane {
        self.0[OTHER_FLOW]
    }
}

/// A level for each height of the world cells `cells`, with their lowest corner at (0, 0). They may be
/// [`WIDTH`] wide.
pub(super) fn gather(
    own: &Layer,
    others: &[&Layer],
    rules: &TickRules,
    fluid: BlockId,
    cells: CellBox,
) -> Vec<Level> {
    let (mut levels, mut planes) = (vec![Level::default(); cells.size().y as usize], Vec::new());
    for layer in [own].iter().chain(others) {
        let (grid, local) = (layer.grid(), cells.translated(-layer.placement().position));
        for (coords, part) in grid.size().split(local) {
            let Some(chunk) = grid.chunk(coords) else { continue };
            planes.clear();
            planes.extend(chunk.table().iter().map(|slot| match rules.kind(slot.0) {
                Kind::Fluid(block, distance) if block == fluid && layer.key() == own.key() => {
                    distance.into()
                }
                Kind::Fluid(_, 0) => OTHER_SOURCE,
                Kind::Fluid(..) => OTHER_FLOW,
                Kind::Still | Kind::Falling => SOLID,
                Kind::Open => OPEN,
            }));
            let len = part.size().x as usize;
            for row in part.rows() {
                let (first, at) = (grid.size().index_of(row), (row - local.min).as_usizevec3());
                let mut add =
                    |slot: usize, bits: u32| levels[at.y].0[planes[slot]].0[at.z] |= bits << at.x;
                match chunk.indices().uniform_run(first, len) {
                    Some(slot) => add(slot, u32::MAX >> (WIDTH - len)),
                    None => (0..len).for_each(|x| add(chunk.indices().get(first + x), 1 << x)),
                }
            }
        }
    }
    levels
}
