//! Where one can look through a section.

use std::array::from_fn;

use glam::IVec3;
use smallvec::SmallVec;

use super::occupancy::Occupancy;
use super::section::SIDE;
use crate::voxel::{CellBox, Face};

/// Any further hollows count as one with the last.
const MAX_HOLLOWS: usize = 4;

/// A bit for each cell: X within a row, and rows by Y and then Z.
type Cells = [[u16; SIDE]; SIDE];

/// Each side of a section is cut into this many strips, which follow a slope more closely than one box.
const STRIPS: usize = 4;

/// The cells of a hollow that touch one side of its section. Each strip has a bit for each row that
/// has any. The rows of an upright side are its heights.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Opening([u16; STRIPS]);

impl Opening {
    const WHOLE: Self = Self([u16::MAX; STRIPS]);

    /// The axis along which a side's strips follow each other, and that along which its rows do.
    fn axes(side: Face) -> [usize; 2] {
        [[2, 1], [2, 0], [0, 1]][side.axis()]
    }

    fn of(side: Face, cells: &Cells) -> Self {
        let (level, width) = (if side.is_positive() { SIDE - 1 } else { 0 }, SIDE / STRIPS);
        let rows = |has: &dyn Fn(usize) -> bool| {
            (0..SIDE).fold(0, |rows, y| rows | u16::from(has(y)) << y)
        };
        Self(from_fn(|strip| {
            let planes = &cells[strip * width..][..width];
            match side.axis() {
                0 => rows(&|y| planes.iter().any(|plane| plane[y] >> level & 1 != 0)),
                1 => planes.iter().fold(0, |all, plane| all | plane[level]),
                _ => rows(&|y| cells[level][y] >> (strip * width) & ((1 << width) - 1) != 0),
            }
        }))
    }

    /// What it has in common with the opening of the next section that faces it.
    pub fn intersection(self, other: Self) -> Self {
        Self(from_fn(|strip| self.0[strip] & other.0[strip]))
    }

    /// Flat boxes around it, between the section's lattice points.
    pub fn boxes(self, side: Face) -> impl Iterator<Item = [IVec3; 2]> {
        let (count, [across, along]) =
            (if self.0 == [self.0[0]; STRIPS] { 1 } else { STRIPS }, Self::axes(side));
        self.0.into_iter().zip(0..count).filter(|&(rows, _)| rows != 0).map(move |(rows, strip)| {
            let mut corners = [IVec3::splat(if side.is_positive() { SIDE as i32 } else { 0 }); 2];
            (corners[0][along], corners[1][along]) =
                (rows.trailing_zeros() as i32, rows.ilog2() as i32 + 1);
            [corners[0][across], corners[1][across]] =
                [strip, strip + 1].map(|at| (at * SIDE / count) as i32);
            corners
        })
    }
}

/// A connected set of cells that one can see through, as its openings in the order of [`Face::ALL`].
pub type Hollow = [Opening; 6];

/// A section as far as sight is concerned.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Portals {
    /// Those that touch any side.
    pub hollows: SmallVec<[Hollow; 1]>,
    /// The lattice points around what it draws.
    pub drawn: CellBox,
    /// Whether any of its cubes may have moved corners.
    pub is_smoothed: bool,
}

impl Portals {
    /// That of a section in which nothing blocks the sight.
    pub const OPEN: Hollow = [Opening::WHOLE; 6];

    pub(super) fn hollows(opaque: &Occupancy) -> SmallVec<[Hollow; 1]> {
        let mut open: Cells =
            from_fn(|z| from_fn(|y| !(opaque.plane(2, z + 1)[y + 1] >> 1) as u16));
        let mut hollows = SmallVec::new();
        while let Some(seed) = first_on_border(&open) {
            let cells = if hollows.len() + 1 < MAX_HOLLOWS { flood(seed, &open) } else { open };
            open = from_fn(|z| from_fn(|y| open[z][y] & !cells[z][y]));
            hollows.push(Face::ALL.map(|side| Opening::of(side, &cells)));
        }
        hollows
    }
}

/// Only one row of it, whose cells are all connected.
fn first_on_border(open: &Cells) -> Option<Cells> {
    let mut rows = (0..SIDE).flat_map(|z| (0..SIDE).rev().map(move |y| (y, z)));
    rows.find_map(|(y, z)| {
        let is_inner = (1..SIDE - 1).contains(&y) && (1..SIDE - 1).contains(&z);
        let row = open[z][y] & if is_inner { 1 | 1 << (SIDE - 1) } else { u16::MAX };
        (row != 0).then(|| {
            let mut seed = Cells::default();
            seed[z][y] = row & !row.wrapping_add(row & row.wrapping_neg());
            seed
        })
    })
}

fn flood(mut cells: Cells, open: &Cells) -> Cells {
    loop {
        let before = cells;
        for z in (0..SIDE).chain((0..SIDE - 1).rev()) {
            let (own, behind, ahead) =
                (cells[z], cells[z.saturating_sub(1)], cells[(z + 1).min(SIDE - 1)]);
            let near = |y: usize| own[y] | own[y.saturating_sub(1)] | own[(y + 1).min(SIDE - 1)];
            cells[z] = from_fn(|y| {
                (near(y) | own[y] << 1 | own[y] >> 1 | behind[y] | ahead[y]) & open[z][y]
            });
        }
        if cells == before {
            return cells;
        }
    }
}
