//! Which faces remain: those of cubes by the row, those of other shapes one by one.

use glam::IVec3;
use smallvec::SmallVec;

use super::contents::{Content, Piece};
use super::occupancy::{Masks, ones};
use super::padded::Padded;
use super::section::SIDE;
use crate::blocks::{BlockTable, Coverage, Facet, OrientedShape};
use crate::voxel::Face;

/// One direction's faces in one plane of a section's cells: bit `u` of row `v`.
pub(super) type FaceRows = [u32; SIDE];

const SECTION_BITS: u32 = (1 << SIDE) - 1;

/// The cells at `level` along a face's axis, seen from that side.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Slice {
    pub face: Face,
    pub level: usize,
}

impl Slice {
    pub fn all() -> impl Iterator<Item = Self> {
        Face::ALL.into_iter().flat_map(|face| (0..SIDE).map(move |level| Self { face, level }))
    }

    /// The padded coordinate of the cells in front of it.
    pub fn front(self) -> usize {
        if self.face.is_positive() { self.level + 2 } else { self.level }
    }

    /// The lattice coordinate of the plane in which its faces lie.
    pub fn plane(self) -> usize {
        self.level + usize::from(self.face.is_positive())
    }

    #[inline]
    fn at(self, level: usize, u: usize, v: usize) -> IVec3 {
        let [level, u, v] = [level as i32, u as i32, v as i32];
        match self.face.axis() {
            0 => IVec3::new(level, u, v),
            1 => IVec3::new(u, level, v),
            _ => IVec3::new(u, v, level),
        }
    }

    #[inline]
    pub fn cell(self, u: usize, v: usize) -> IVec3 {
        self.at(self.level, u, v)
    }

    #[inline]
    pub fn point(self, u: usize, v: usize) -> IVec3 {
        self.at(self.plane(), u, v)
    }

    /// Whether turning from `u` to `v` is clockwise seen from the front.
    pub fn is_clockwise(self) -> bool {
        self.face.is_positive() == (self.face.axis() == 1)
    }
}

/// What the faces are for, which decides what takes part and what hides what.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Purpose {
    Drawing,
    Collision,
}

impl Purpose {
    /// The flags of cells that are meshed as cubes, and of cells that hide every neighbour.
    fn flags(self) -> (u32, u32) {
        match self {
            Self::Drawing => (Content::CUBE, Content::OPAQUE),
            Self::Collision => (Content::SOLID, Content::SOLID),
        }
    }

    fn takes(self, piece: &Piece) -> bool {
        match self {
            Self::Drawing => piece.is_drawn,
            Self::Collision => piece.block.collidable,
        }
    }

    fn hides(self, cover: &Piece, piece: &Piece) -> bool {
        let is_wall = || cover.block.is_opaque() || cover.voxel.block() == piece.voxel.block();
        self.takes(cover) && (self == Self::Collision || is_wall())
    }
}

/// A gathered section, ready to be culled.
#[derive(Clone, Copy)]
pub(super) struct Culling<'a> {
    pub padded: &'a Padded,
    pub masks: &'a Masks,
    pub blocks: &'a BlockTable,
    pub purpose: Purpose,
    /// Only this many cells along each axis have faces: all, unless a smaller chunk is meshed.
    pub extent: usize,
}

impl<'a> Culling<'a> {
    /// The cube faces of `slice` that remain.
    #[inline(always)]
    pub fn cube_faces(self, slice: Slice) -> FaceRows {
        let (axis, (cube, wall)) = (slice.face.axis(), self.purpose.flags());
        let cubes = self.masks.with(cube).plane(axis, slice.level + 1);
        let walls = self.masks.with(wall).plane(axis, slice.front());
        let mut rows: FaceRows =
            std::array::from_fn(|v| (cubes[v + 1] & !walls[v + 1]) >> 1 & SECTION_BITS);
        if self.extent < SIDE {
            let kept = if slice.level < self.extent { self.extent } else { 0 };
            rows[..kept].iter_mut().for_each(|row| *row &= (1 << kept) - 1);
            rows[kept..].fill(0);
        }
        if !self.padded.contents.all_have(wall) {
            self.cull_by_shapes(slice, &mut rows);
        }
        rows
    }

    /// Removes the faces that a neighbour covers although it is no wall of itself.
    #[inline(never)]
    fn cull_by_shapes(self, slice: Slice, rows: &mut FaceRows) {
        let filled = self.masks.filled().plane(slice.face.axis(), slice.front());
        for (v, row) in rows.iter_mut().enumerate() {
            for u in ones(*row & filled[v + 1] >> 1) {
                let cell = slice.cell(u, v);
                let cube = self.padded.pieces(cell).iter().find(|piece| self.purpose.takes(piece));
                if cube.is_some_and(|cube| self.cover(cell, slice.face, cube) == Coverage::FULL) {
                    *row &= !(1 << u);
                }
            }
        }
    }

    fn shape(self, cell: IVec3, piece: &Piece) -> &'a OrientedShape {
        self.blocks.shape(&piece.block, piece.voxel, |side| {
            self.padded
                .pieces(cell + side.normal())
                .iter()
                .any(|other| piece.block.joins(&other.block))
        })
    }

    /// How much of a side of `cell` the neighbour there hides from `piece`.
    fn cover(self, cell: IVec3, side: Face, piece: &Piece) -> Coverage {
        let neighbour = cell + side.normal();
        let content = self.padded.content(neighbour);
        if content.has(self.purpose.flags().1) {
            return Coverage::FULL;
        }
        let covers =
            self.padded.contents.pieces(content).iter().filter(|p| self.purpose.hides(p, piece));
        covers.fold(Coverage::NONE, |all, cover| {
            all | self.shape(neighbour, cover).side(side.opposite())
        })
    }

    /// Visits each cell that is filled but not meshed as a cube.
    pub fn for_each_shaped_cell(self, mut visit: impl FnMut(IVec3)) {
        let cube = self.purpose.flags().0;
        if self.padded.contents.all_have(cube) {
            return;
        }
        for z in 0..self.extent {
            let filled = self.masks.filled().plane(2, z + 1);
            let cubes = self.masks.with(cube).plane(2, z + 1);
            for y in 0..self.extent {
                for x in ones((filled[y + 1] & !cubes[y + 1]) >> 1 & ((1 << self.extent) - 1)) {
                    visit(IVec3::new(x as i32, y as i32, z as i32));
                }
            }
        }
    }

    /// Visits the facets that remain of the shapes in `cell`.
    pub fn for_each_facet(self, cell: IVec3, mut visit: impl FnMut(&'a Piece, &'a Facet)) {
        let pieces = self.padded.pieces(cell).iter().filter(|piece| self.purpose.takes(piece));
        let shapes: SmallVec<[_; 4]> =
            pieces.map(|piece| (piece, self.shape(cell, piece))).collect();
        for (index, &(piece, shape)) in shapes.iter().enumerate() {
            let sides = Face::ALL.map(|side| match shape.touches(side) {
                true => self.cover(cell, side, piece),
                false => Coverage::NONE,
            });
            for facet in &shape.facets {
                let mut hidden = facet.side.map_or(Coverage::NONE, |side| sides[side.index()]);
                if let (Some(plane), true) = (facet.plane, shapes.len() > 1) {
                    for (other_index, &(other, other_shape)) in shapes.iter().enumerate() {
                        if other_index != index && self.purpose.hides(other, piece) {
                            hidden |= other_shape.on_plane(plane.reversed());
                            // Of two faces in one place, only the first is kept.
                            if other_index < index {
                                hidden |= other_shape.on_plane(plane);
                            }
                        }
                    }
                }
                if hidden == Coverage::NONE || !hidden.includes(facet.extent) {
                    visit(piece, facet);
                }
            }
        }
    }
}
