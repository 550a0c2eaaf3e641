//! Triangles without T-junctions.
//!
//! A quad gets a vertex wherever another quad's corner lies on its edge, and at every lattice
//! point on the section's border, so that sections meet exactly without knowing each other.

use glam::IVec3;

use super::greedy::Quad;
use super::section::SIDE;
use crate::voxel::CellBox;

pub(super) const POINTS: usize = SIDE + 1;
pub(super) const LATTICE: usize = POINTS * POINTS * POINTS;
const STRIDES: [usize; 3] = [1, POINTS, POINTS * POINTS];

const BORDER: [bool; LATTICE] = {
    let mut border = [false; LATTICE];
    let mut index = 0;
    while index < LATTICE {
        let [x, y, z] = [index % POINTS, index / POINTS % POINTS, index / POINTS / POINTS];
        border[index] = x % SIDE == 0 || y % SIDE == 0 || z % SIDE == 0;
        index += 1;
    }
    border
};

/// Where a lattice point, from 0 to `SIDE` on each axis, lies in an array of them all.
#[inline]
pub(super) fn point_index(point: IVec3) -> usize {
    point.as_usizevec3().dot(STRIDES.into())
}

/// The lattice points at which every quad that passes must have a vertex.
#[derive(Debug)]
pub(super) struct Joints(Box<[bool; LATTICE]>);

impl Default for Joints {
    fn default() -> Self {
        Self(Box::new(BORDER))
    }
}

/// Where a quad's points lie in the lattice: `base + u * strides[0] + v * strides[1]`.
#[inline]
fn addressing(quad: &Quad) -> (usize, [usize; 2]) {
    let face = quad.slice.face;
    (quad.slice.plane() * STRIDES[face.axis()], face.plane_axes().map(|axis| STRIDES[axis]))
}

impl Joints {
    /// Leaves those on the border of a cube of side `extent`.
    pub fn clear(&mut self, extent: usize) {
        *self.0 = BORDER;
        if extent < SIDE {
            let points = CellBox::cube(IVec3::ZERO, extent as i32 + 1).cells();
            let far = points.filter(|point| point.max_element() == extent as i32);
            far.for_each(|point| self.0[point_index(point)] = true);
        }
    }

    pub fn add_quads(&mut self, quads: &[Quad]) {
        for quad in quads {
            let (base, [du, dv]) = addressing(quad);
            for [u, v] in quad.corners() {
                self.0[base + usize::from(u) * du + usize::from(v) * dv] = true;
            }
        }
    }

    pub fn add_cell(&mut self, cell: IVec3) {
        CellBox::cube(cell, 2).cells().for_each(|point| self.0[point_index(point)] = true);
    }

    /// Fills `outline` with the vertices of `quad`, and counts them.
    #[inline]
    pub fn trace(&self, quad: &Quad, outline: &mut Outline) -> usize {
        let (base, [du, dv]) = addressing(quad);
        let ([u0, v0], [u1, v1]) = (quad.min, quad.max);
        let mut len = 0;
        let mut visit = |u: u8, v: u8, side: u8| {
            outline.points[len] = OutlinePoint { u, v, side };
            len += usize::from(self.0[base + usize::from(u) * du + usize::from(v) * dv]);
            len
        };
        (u0..u1).for_each(|u| _ = visit(u, v0, 0));
        let far = (v0..v1).fold(0, |_, v| visit(u1, v, 1));
        (u0..u1).rev().for_each(|u| _ = visit(u + 1, v1, 2));
        let end = (v0..v1).rev().fold(0, |_, v| visit(u0, v + 1, 3));
        (outline.far, outline.len) = (far, end);
        end
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct OutlinePoint {
    pub u: u8,
    pub v: u8,
    /// It is this corner of the quad, or lies on the edge after it.
    pub side: u8,
}

/// The vertices around one quad, starting at its first corner.
#[derive(Debug)]
pub(super) struct Outline {
    points: [OutlinePoint; 4 * SIDE],
    len: usize,
    /// Where the corner opposite the first one is.
    far: usize,
}

impl Default for Outline {
    fn default() -> Self {
        Self { points: [OutlinePoint::default(); _], len: 0, far: 0 }
    }
}

impl Outline {
    #[inline]
    pub fn points(&self) -> &[OutlinePoint] {
        &self.points[..self.len]
    }

    /// Visits triangles that use every point, wound as the points are.
    ///
    /// It zips together the two ways from the first corner to the far one. Between those corners
    /// the two ways share no line, so no triangle is flat.
    #[inline]
    pub fn triangulate(&self, mut visit: impl FnMut([usize; 3])) {
        let progress = |index: usize| self.points[index].u + self.points[index].v;
        let (mut ahead, mut behind) = (1, self.len - 1);
        visit([0, ahead, behind]);
        while behind - ahead > 2 {
            if behind - 1 == self.far
                || ahead + 1 != self.far && progress(ahead + 1) <= progress(behind - 1)
            {
                visit([ahead, ahead + 1, behind]);
                ahead += 1;
            } else {
                visit([ahead, behind - 1, behind]);
                behind -= 1;
            }
        }
        visit([ahead, self.far, behind]);
    }
}

/// The two triangles of a quad with no other points.
#[inline]
pub(super) fn halves(cut_from_first_corner: bool) -> [[usize; 3]; 2] {
    if cut_from_first_corner { [[0, 1, 2], [0, 2, 3]] } else { [[0, 1, 3], [1, 2, 3]] }
}

/// `triangle` with Godot's clockwise front, given whether it is clockwise already.
#[inline]
pub(super) fn wound<T>([a, b, c]: [T; 3], is_clockwise: bool) -> [T; 3] {
    if is_clockwise { [a, b, c] } else { [a, c, b] }
}
