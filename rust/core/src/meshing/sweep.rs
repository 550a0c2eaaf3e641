//! Triangles for all the faces of a slice, with no vertices but the given ones.
//!
//! A line sweeps the lattice rows. Behind it, over each run of faces, a *front* of vertices with
//! rising `u` divides what has triangles from what has none yet. Each new vertex is joined to the
//! front beneath it, and where the faces end, the rest is filled in.

use super::section::{POINTS, SIDE};
use super::slice::FaceRows;
use crate::grid::ones;

/// Lattice points in one plane: bit `u` of row `v`.
pub(super) type PointRows = [u32; POINTS];

/// A lattice point's `u` and `v`.
pub(super) type Point = [usize; 2];

/// The fronts of all runs. They never share a `u`.
struct Front {
    columns: u32,
    heights: [usize; POINTS],
}

impl Front {
    #[inline(always)]
    fn vertex(&self, u: usize) -> Point {
        [u, self.heights[u]]
    }

    #[inline(always)]
    fn before(&self, u: usize) -> Point {
        self.vertex((self.columns & ((1 << u) - 1) | 1).ilog2() as usize)
    }

    #[inline(always)]
    fn after(&self, u: usize) -> Point {
        self.vertex((self.columns & !1 << u).trailing_zeros() as usize)
    }

    /// Lifts the front to a point that touches the row of faces `below`.
    #[inline(always)]
    fn lift(&mut self, point @ [u, v]: Point, below: u32, visit: &mut impl FnMut([Point; 3])) {
        if self.columns >> u & 1 == 0 {
            visit([self.before(u), self.after(u), point]);
        } else {
            if below << 1 >> u & 1 != 0 {
                visit([self.before(u), self.vertex(u), point]);
            }
            if below >> u & 1 != 0 {
                visit([self.vertex(u), self.after(u), point]);
            }
        }
        self.columns |= 1 << u;
        self.heights[u] = v;
    }

    /// Fills the hollow between two vertices of the sweeping line, by cutting off its corners.
    #[inline(always)]
    fn close(&mut self, from: usize, to: usize, visit: &mut impl FnMut([Point; 3])) {
        let mut middle = self.after(from);
        while middle[0] != to {
            let corner = [self.before(middle[0]), middle, self.after(middle[0])];
            middle = corner[2];
            if turns_left(corner) {
                visit(corner);
                self.columns ^= 1 << corner[1][0];
                if corner[0][0] != from {
                    middle = corner[0];
                }
            }
        }
    }
}

#[inline(always)]
fn turns_left(corner: [Point; 3]) -> bool {
    let [a, b, c] = corner.map(|point| point.map(|at| at as isize));
    (b[0] - a[0]) * (c[1] - b[1]) > (b[1] - a[1]) * (c[0] - b[0])
}

/// Visits triangles that cover `faces`, each turning from `u` to `v` and none of them flat. Their
/// vertices are the `joints` on the faces' outline, which must include every corner of it.
#[inline(always)]
pub(super) fn triangulate(faces: &FaceRows, joints: &PointRows, mut visit: impl FnMut([Point; 3])) {
    let mut rows = [0; POINTS + 1];
    (0..SIDE).for_each(|v| rows[v + 1] = u32::from(faces[v]));
    let touching = |row: u32| row | row << 1;
    let points: PointRows = std::array::from_fn(|v| {
        let (any, both) = (rows[v] | rows[v + 1], rows[v] & rows[v + 1]);
        joints[v] & touching(any) & !(both & both << 1)
    });
    let used = (0..POINTS).fold(0, |used, v| used | if points[v] != 0 { 1 << v } else { 0 });

    let mut front = Front { columns: 0, heights: [0; _] };
    for v in ones(used) {
        let (below, above) = (rows[v], rows[v + 1]);
        let mut previous = 0;
        for u in ones(points[v] & touching(below)) {
            front.lift([u, v], below, &mut visit);
            if (below & !above) << 1 >> u & 1 != 0 {
                front.close(previous, u, &mut visit);
            }
            previous = u;
        }
        ones(points[v] & !touching(below)).for_each(|u| front.heights[u] = v);
        front.columns = (front.columns | points[v]) & touching(above);
    }
}
