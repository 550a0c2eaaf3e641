//! From a section's lattice points to vertex positions.

use std::array::from_fn;

use glam::{IVec3, Vec3, Vec3A};

use super::section::POINTS;
use super::slice::Slice;
use super::surface::{Frame, frame};

/// What each lattice coordinate along one axis adds to a position.
type Steps = [Vec3A; POINTS];

/// A point gets the same bits whichever way it is asked for, and from every section.
#[derive(Debug)]
pub(super) struct Space {
    from_anchor: IVec3,
    pub cell_size: Vec3,
    steps: [Steps; 3],
}

impl Space {
    pub fn new(from_anchor: IVec3, cell_size: Vec3) -> Self {
        let diagonal: Steps =
            from_fn(|at| (from_anchor + at as i32).as_vec3a() * Vec3A::from(cell_size));
        let steps = from_fn(|axis| from_fn(|at| diagonal[at] * Vec3A::AXES[axis]));
        Self { from_anchor, cell_size, steps }
    }

    #[inline]
    pub fn position(&self, point: IVec3, offset: Vec3) -> Vec3 {
        (((self.from_anchor + point).as_vec3a() + Vec3A::from(offset))
            * Vec3A::from(self.cell_size))
        .into()
    }

    /// [`Self::position`] with no offset, from tables: that makes packing vertices a sixth faster.
    #[inline(always)]
    pub fn point(&self, point: IVec3) -> [f32; 3] {
        from_fn(|axis| self.steps[axis][point[axis] as usize][axis])
    }

    /// Packs a normal and a tangent that are given for cells of side 1.
    #[inline]
    pub fn frame(&self, normal: Vec3, tangent: Vec3, mirrored: bool) -> Frame {
        frame(normal / self.cell_size, tangent * self.cell_size, mirrored)
    }

    /// The plane in which the faces of `slice` lie.
    #[inline(always)]
    pub fn plane(&self, slice: Slice) -> Plane<'_> {
        let [u, v] = slice.plane_axes();
        let origin = self.steps[slice.axis()][slice.plane()];
        Plane { origin, steps: [&self.steps[u], &self.steps[v]] }
    }
}

/// One plane of the lattice.
#[derive(Clone, Copy)]
pub(super) struct Plane<'a> {
    origin: Vec3A,
    steps: [&'a Steps; 2],
}

impl Plane<'_> {
    #[inline(always)]
    pub fn position(self, u: usize, v: usize) -> Vec3 {
        (self.origin + self.steps[0][u] + self.steps[1][v]).into()
    }
}
