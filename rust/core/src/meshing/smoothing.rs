//! Moving lattice corners, which turns steps into slopes.

use std::array::from_fn;
use std::sync::LazyLock;

use glam::{IVec3, Vec3};

use super::contents::Content;
use super::occupancy::{Masks, Occupancy};
use super::padded::Padded;
use super::section::POINTS;
use super::slice::{FaceRows, Slice};
use super::weld::halves;
use crate::blocks::BlockTable;
use crate::grid::ones;
use crate::voxel::{Face, PackedVoxel, PointType};

const LATTICE: usize = POINTS * POINTS * POINTS;

/// Where a lattice point lies in an array of them all.
#[inline]
fn point_index(point: IVec3) -> usize {
    point.as_usizevec3().dot([1, POINTS, POINTS * POINTS].into())
}

/// Where a lattice corner goes.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Shift {
    pub offset: Vec3,
    /// Away from the filled cells; zero where they balance.
    pub normal: Vec3,
    /// Which of the eight cells are filled. It decides the normal, and is 0 if nothing moves.
    pub filled: u8,
}

/// One of the eight cells around a corner, from 0 to 1 on each axis.
fn octant(index: usize) -> IVec3 {
    IVec3::splat(index as i32) >> IVec3::new(0, 1, 2) & 1
}

/// By which octants are filled: the mean of the midpoints between each and its empty neighbours.
static SHIFTS: LazyLock<[Shift; 256]> = LazyLock::new(|| {
    from_fn(|filled| {
        let centre = |index| octant(index).as_vec3() - 0.5;
        let (mut sum, mut outward, mut count) = (Vec3::ZERO, Vec3::ZERO, 0.0_f32);
        for inside in ones(filled as u32) {
            for outside in
                [1, 2, 4].map(|axis| inside ^ axis).into_iter().filter(|o| filled >> o & 1 == 0)
            {
                sum += centre(inside).midpoint(centre(outside));
                outward += centre(outside) - centre(inside);
                count += 1.0;
            }
        }
        Shift {
            offset: sum / count.max(1.0),
            normal: outward.normalize_or_zero(),
            filled: filled as u8,
        }
    })
});

/// How the corner at the low end of cell `point` moves, if it does. `allowed` gives none for an
/// empty cell, and for a filled one the axes that it allows.
#[inline]
pub(crate) fn shift_of(
    point: IVec3,
    allowed: impl Fn(IVec3) -> Option<PointType>,
) -> Option<Shift> {
    let (mut filled, mut axes) = (0, PointType::SMOOTH_XYZ);
    for index in 0..8 {
        if let Some(point_type) = allowed(point - 1 + octant(index)) {
            filled |= 1 << index;
            axes = axes.shared_with(point_type);
        }
    }
    let shift @ Shift { offset, .. } = SHIFTS[filled];
    let offset = Vec3::select([0, 1, 2].map(|axis| axes.allows(axis)).into(), offset, Vec3::ZERO);
    (offset != Vec3::ZERO).then_some(Shift { offset, ..shift })
}

/// What [`shift_of`] asks about a cell, from all the shapes that show in it.
pub(crate) fn allowed_by(
    mut shapes: impl Iterator<Item = (PackedVoxel, PointType)>,
    blocks: &BlockTable,
) -> Option<PointType> {
    let (voxel, point_type) = shapes.next()?;
    let is_plain = shapes.next().is_none() && blocks.block(voxel.block()).is_cube();
    Some(if is_plain { point_type } else { PointType::NORMAL })
}

/// One side of the unit cell, once each of its corners has moved by its `offset`.
pub(crate) fn smoothed_side(side: Face, offset: impl Fn(IVec3) -> Vec3) -> [[Vec3; 3]; 2] {
    let (points, offsets) = (side.corners(), side.corners().map(offset));
    fold(points, offsets).map(|half| half.map(|at| points[at].as_vec3() + offsets[at]))
}

/// The two triangles of a face whose corners have moved.
#[inline]
pub(super) fn fold(points: [IVec3; 4], offsets: [Vec3; 4]) -> [[usize; 3]; 2] {
    halves(folds_from_first_corner(points, offsets))
}

/// A smoothed face is cut along its shorter diagonal, or else the one that passes the lowest lattice
/// point. So the mesh, the collider and raycasts all get the same triangles.
#[inline]
pub(super) fn folds_from_first_corner(points: [IVec3; 4], offsets: [Vec3; 4]) -> bool {
    let diagonal = |a: usize| {
        ((points[a + 2] - points[a]).as_vec3() + (offsets[a + 2] - offsets[a])).length_squared()
    };
    let starts_lowest = points[0].element_sum() != points[2].element_sum();
    let difference = diagonal(1) - diagonal(0);
    if difference.abs() < 1e-4 { starts_lowest } else { difference > 0.0 }
}

/// The corners of one section that move.
#[derive(Debug)]
pub(super) struct Smoothing {
    is_active: bool,
    /// By lattice coordinates.
    moved: Occupancy,
    /// Zero where nothing moved.
    shifts: Vec<Shift>,
    touched: Vec<usize>,
}

impl Default for Smoothing {
    fn default() -> Self {
        let shifts = vec![Shift::default(); LATTICE];
        Self { is_active: false, moved: Occupancy::default(), shifts, touched: Vec::new() }
    }
}

impl Smoothing {
    pub fn refill(&mut self, padded: &Padded, masks: &Masks) {
        self.touched.drain(..).for_each(|index| self.shifts[index] = Shift::default());
        self.is_active = padded.contents.any_has(Content::SMOOTH);
        if !self.is_active {
            return;
        }
        let allowed = |cell: IVec3| {
            let word = padded.word(cell);
            word.is_filled().then(|| word.point_type())
        };
        self.moved.refill(|y, z| {
            let candidates = if y < POINTS && z < POINTS { movable(masks, y, z) } else { 0 };
            ones(candidates).fold(0, |row, x| {
                let point = IVec3::new(x as i32, y as i32, z as i32);
                let Some(shift) = shift_of(point, allowed) else { return row };
                self.shifts[point_index(point)] = shift;
                self.touched.push(point_index(point));
                row | 1 << x
            })
        });
    }

    /// The lattice points of a face's corners, in the order of `Quad::corners`, and how each moves.
    #[inline(always)]
    pub fn corners(&self, slice: Slice, u: usize, v: usize) -> ([IVec3; 4], [Shift; 4]) {
        let (first, [du, dv]) = (slice.point(u, v), slice.plane_axes().map(|a| IVec3::AXES[a]));
        let points = [first, first + du, first + du + dv, first + dv];
        (points, from_fn(|i| self.shifts[point_index(points[i])]))
    }

    /// Removes from `rows` the faces with a corner that moves, and gives them.
    #[inline(always)]
    pub fn take_moved(&self, slice: Slice, rows: &mut FaceRows) -> FaceRows {
        if !self.is_active {
            return [0; _];
        }
        let moved = self.moved.plane(slice.axis(), slice.plane());
        let taken = from_fn(|v| {
            let corners = moved[v] | moved[v + 1];
            rows[v] & (corners | corners >> 1) as u16
        });
        *rows = from_fn(|v| rows[v] & !taken[v]);
        taken
    }
}

/// The lattice points along X that lie on the surface and touch only smooth cubes.
fn movable(masks: &Masks, y: usize, z: usize) -> u32 {
    let (mut some_filled, mut all_filled, mut some_blocky) = (0, u32::MAX, 0);
    for (y, z) in [(y, z), (y + 1, z), (y, z + 1), (y + 1, z + 1)] {
        let filled = masks.with(Content::FILLED).plane(2, z)[y];
        some_filled |= filled;
        all_filled &= filled;
        some_blocky |= filled & !masks.with(Content::SMOOTH).plane(2, z)[y];
    }
    let on_surface = (some_filled | some_filled >> 1) & !(all_filled & all_filled >> 1);
    on_surface & !(some_blocky | some_blocky >> 1) & ((1 << POINTS) - 1)
}
