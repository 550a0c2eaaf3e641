//! Drawn triangles without T-junctions.
//!
//! A quad gets a vertex wherever another quad's corner lies on its edge, and at every lattice
//! point on the section's border, so that sections meet exactly without knowing each other.

use glam::IVec3;

use super::greedy::Quad;
use super::section::{POINTS, SIDE};

/// How many lattice lines run along one axis.
const LINES: usize = POINTS * POINTS;

/// For lines along each axis, from one to the next along each other axis.
const STRIDES: [[usize; 3]; 3] = [[0, 1, POINTS], [1, 0, POINTS], [1, POINTS, 0]];

/// Room for all lines. A power of two, so that a mask can stand in for a bounds check.
const ROOM: usize = (3 * LINES).next_power_of_two();

const BORDER: [u32; ROOM] = {
    let mut lines = [1 | 1 << SIDE; _];
    let mut line = 0;
    while line < 3 * LINES {
        if (line % POINTS).is_multiple_of(SIDE) || (line / POINTS % POINTS).is_multiple_of(SIDE) {
            lines[line] = u32::MAX;
        }
        line += 1;
    }
    lines
};

/// The lattice points at which every quad that passes must have a vertex. Each is a bit in all
/// three lattice lines through it, so that one word tells about a whole edge.
#[derive(Debug)]
pub(super) struct Joints(Box<[u32; ROOM]>);

impl Default for Joints {
    fn default() -> Self {
        Self(Box::new(BORDER))
    }
}

/// The lines that a quad's edges lie on: the two along `u`, and the two along `v`.
#[inline(always)]
fn edge_lines(quad: &Quad) -> [[usize; 2]; 2] {
    let axes = quad.slice.plane_axes();
    let pair = |along: usize, across: usize| {
        let strides = &STRIDES[axes[along]];
        let first = axes[along] * LINES + quad.slice.plane() * strides[quad.slice.axis()];
        let line = |at: u8| (first + usize::from(at) * strides[axes[across]]) % ROOM;
        [line(quad.min[across]), line(quad.max[across])]
    };
    [pair(0, 1), pair(1, 0)]
}

impl Joints {
    /// Leaves those on the section's border.
    pub fn clear(&mut self) {
        *self.0 = BORDER;
    }

    pub fn add_quads(&mut self, quads: &[Quad]) {
        for quad in quads {
            quad.specialized(
                #[inline(always)]
                |quad| self.add_quad(quad),
            );
        }
    }

    #[inline(always)]
    fn add_quad(&mut self, quad: &Quad) {
        let lines = &mut *self.0;
        for (along, pair) in edge_lines(quad).into_iter().enumerate() {
            let ends = 1 << quad.min[along] | 1 << quad.max[along];
            pair.into_iter().for_each(|line| lines[line] |= ends);
        }
        let (first, bit) = (quad.slice.axis() * LINES, 1 << quad.slice.plane());
        for [u, v] in quad.corners() {
            lines[(first + usize::from(u) + usize::from(v) * POINTS) % ROOM] |= bit;
        }
    }

    pub fn add_cell(&mut self, cell: IVec3) {
        for (axis, strides) in STRIDES.into_iter().enumerate() {
            let first = axis * LINES + cell.as_usizevec3().dot(strides.into());
            for step in [0, 1, POINTS, POINTS + 1] {
                self.0[first + step] |= 0b11 << cell[axis];
            }
        }
    }

    /// Whether `quad` needs no vertices but its corners.
    #[inline(always)]
    pub fn is_plain(&self, quad: &Quad) -> bool {
        let lines = edge_lines(quad);
        let inner = |along: usize| {
            let between = (1 << quad.max[along]) - (2 << quad.min[along]);
            (self.0[lines[along][0]] | self.0[lines[along][1]]) & between
        };
        inner(0) | inner(1) == 0
    }

    /// The vertices of `quad`, whose corners have been added.
    #[inline(always)]
    pub fn outline(&self, quad: &Quad) -> Outline {
        let size = [0, 1].map(|axis| u32::from(quad.max[axis] - quad.min[axis]));
        let lines = edge_lines(quad);
        let edge = |along: usize, side: usize| {
            self.0[lines[along][side]] >> quad.min[along] & ((1 << size[along]) - 1)
        };
        let way = |first: usize| (edge(first, 0) | edge(1 - first, 1) << size[first]) & !1;
        Outline { size, ways: [way(0), way(1)] }
    }
}

/// The vertices around one quad.
#[derive(Clone, Copy, Debug)]
pub(super) struct Outline {
    size: [u32; 2],
    /// Those between the first corner and the far one, by their distance along the edges: on the
    /// way that starts along `u`, and on the one that starts along `v`.
    ways: [u32; 2],
}

/// A vertex of an outline.
#[derive(Clone, Copy, Debug)]
pub(super) struct OutlinePoint {
    /// From the first corner, along `u` and `v`.
    pub offset: [u32; 2],
    /// One of [`Quad::corners`] that it is, or that it shares an edge with.
    pub corner: usize,
}

impl Outline {
    pub fn triangle_count(self) -> usize {
        (self.ways[0].count_ones() + self.ways[1].count_ones()) as usize
    }

    /// Visits each vertex. From the third on, each completes a triangle with two earlier ones,
    /// which is wound as the corners are.
    ///
    /// It zips the two ways together. They share no line, so no triangle is flat.
    #[inline(always)]
    pub fn triangulate(self, mut visit: impl FnMut(OutlinePoint, Option<[usize; 3]>)) {
        let Self { size, ways: [mut ahead, mut behind] } = self;
        let point = |is_ahead: bool, distance: u32| {
            let turn = if is_ahead { size[0] } else { size[1] };
            let (first, second) = (distance.min(turn), distance.saturating_sub(turn));
            let (offset, corner) =
                if is_ahead { ([first, second], 1) } else { ([second, first], 3) };
            OutlinePoint { offset, corner: if distance < turn { 0 } else { corner } }
        };
        visit(OutlinePoint { offset: [0, 0], corner: 0 }, None);
        visit(point(true, ahead.trailing_zeros()), None);
        visit(point(false, behind.trailing_zeros()), Some([0, 1, 2]));
        (ahead, behind) = (ahead & (ahead - 1), behind & (behind - 1));
        let (mut last_ahead, mut last_behind, mut next) = (1, 2, 3);
        while ahead | behind != 0 {
            let distance = (ahead | behind).trailing_zeros();
            let taken_ahead = ahead & 1 << distance;
            visit(point(taken_ahead != 0, distance), Some([last_ahead, next, last_behind]));
            (ahead, behind) = (ahead ^ taken_ahead, behind ^ taken_ahead ^ 1 << distance);
            (last_ahead, last_behind) =
                if taken_ahead != 0 { (next, last_behind) } else { (last_ahead, next) };
            next += 1;
        }
        visit(OutlinePoint { offset: size, corner: 2 }, Some([last_ahead, next, last_behind]));
    }
}

/// The two triangles of a quad with no other points.
#[inline]
pub(super) const fn halves(cut_from_first_corner: bool) -> [[usize; 3]; 2] {
    if cut_from_first_corner { [[0, 1, 2], [0, 2, 3]] } else { [[0, 1, 3], [1, 2, 3]] }
}

/// [`halves`], each [`wound`]. The cut is as good as random, so this looks up and does not branch.
#[inline(always)]
pub(super) fn wound_halves(cut_from_first_corner: bool, is_clockwise: bool) -> [[u32; 3]; 2] {
    static TABLE: [[[u32; 3]; 2]; 4] = {
        let mut table = [[[0; 3]; 2]; 4];
        let mut entry = 0;
        while entry < 8 {
            let [a, b, c] = wound(halves(entry & 2 != 0)[entry & 1], entry & 4 != 0);
            table[entry / 2][entry & 1] = [a as u32, b as u32, c as u32];
            entry += 1;
        }
        table
    };
    TABLE[usize::from(cut_from_first_corner) + 2 * usize::from(is_clockwise)]
}

/// `triangle` with Godot's clockwise front, given whether it is clockwise already.
#[inline]
pub(super) const fn wound<T: Copy>([a, b, c]: [T; 3], is_clockwise: bool) -> [T; 3] {
    if is_clockwise { [a, b, c] } else { [a, c, b] }
}
