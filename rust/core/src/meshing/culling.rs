//! Which faces remain: those of cubes by the row, those of other shapes one by one.

use glam::IVec3;
use smallvec::SmallVec;

use super::CellSource;
use super::contents::{Content, Piece};
use super::occupancy::{Masks, Occupancy};
use super::padded::{Padded, STRIDES, index_of};
use super::section::SIDE;
use super::slice::{FaceRows, Slice, for_each_face};
use crate::blocks::{BlockTable, Coverage, Facet, OrientedShape, ShapeId};
use crate::grid::ones;
use crate::voxel::{CellBox, Face};

/// The section's own part of a padded plane.
#[inline(always)]
fn inner(plane: impl Fn(usize) -> u32) -> FaceRows {
    std::array::from_fn(|v| (plane(v + 1) >> 1) as u16)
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

    /// The flag of cells with a piece that it takes.
    fn taken(self) -> u32 {
        match self {
            Self::Drawing => Content::FILLED,
            Self::Collision => Content::COLLIDES,
        }
    }

    fn takes(self, piece: &Piece) -> bool {
        match self {
            Self::Drawing => piece.is_drawn,
            Self::Collision => piece.block.collidable,
        }
    }

    fn hides(self, cover: &Piece, piece: &Piece) -> bool {
        let occludes = || {
            cover.block.is_opaque() && !cover.is_flowing()
                || cover.voxel.block() == piece.voxel.block()
        };
        self.takes(cover) && (self == Self::Collision || occludes())
    }
}

/// A copy of one section's cells, with their masks. Its buffers are reused for the next section.
#[derive(Debug, Default)]
pub(super) struct SectionCells {
    padded: Padded,
    masks: Masks,
}

impl SectionCells {
    /// Copies the world cells `wanted`, around the section-sized cube at `origin`.
    pub fn gather<'a>(
        &'a mut self,
        layers: &[impl CellSource],
        blocks: &'a BlockTable,
        origin: IVec3,
        wanted: CellBox,
    ) -> Culling<'a> {
        let Self { padded, masks } = self;
        padded.gather(layers, blocks, origin, wanted);
        masks.refill(padded);
        Culling { padded, masks, blocks, purpose: Purpose::Drawing, extent: SIDE }
    }

    /// Whether it last gathered any cube whose corners may move.
    pub fn has_smooth(&self) -> bool {
        self.padded.contents.any_has(Content::SMOOTH)
    }

    /// The opaque cubes that it last gathered.
    pub fn opaque(&self) -> &Occupancy {
        self.masks.with(Content::OPAQUE)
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
    /// Visits each slice in which cube faces remain, with those faces.
    #[inline(always)]
    pub fn for_each_slice(self, mut visit: impl FnMut(Slice, FaceRows)) {
        let (cube, occluder) = self.purpose.flags();
        let (cubes, occluders) = (self.masks.with(cube), self.masks.with(occluder));
        let all_occlude = self.padded.contents.agree(self.purpose.taken(), occluder);
        let within = inner(|v| if v <= self.extent { (2 << self.extent) - 1 } else { 0 });
        for face in Face::ALL {
            for slice in (0..self.extent).map(|level| Slice::new(face, level)) {
                let cubes = cubes.plane(face.axis(), slice.level() + 1);
                let occluders = occluders.plane(face.axis(), slice.front());
                // Most are empty, which shows soonest before the rows are narrowed.
                if (1..=SIDE).fold(0, |any, v| any | cubes[v] & !occluders[v]) >> 1 & 0xFFFF == 0 {
                    continue;
                }
                let open = inner(|v| cubes[v] & !occluders[v]);
                let mut rows = std::array::from_fn(|v| open[v] & within[v]);
                if !all_occlude && !self.cull_by_others(slice, &mut rows) {
                    continue;
                }
                visit(slice, rows);
            }
        }
    }

    /// Removes the faces that a neighbour covers although it is not a full occluder, and says
    /// whether any are left.
    #[inline(never)]
    fn cull_by_others(self, slice: Slice, rows: &mut FaceRows) -> bool {
        let plane = |flag, level| self.masks.with(flag).plane(slice.axis(), level);
        let taken = plane(self.purpose.taken(), slice.front());
        let mut to_check = inner(|v| taken[v]);
        if self.purpose == Purpose::Drawing {
            for kind in Content::KINDS.into_iter().filter(|&k| self.padded.contents.any_has(k)) {
                let (own, front) = (plane(kind, slice.level() + 1), plane(kind, slice.front()));
                let (hidden, settled) = (inner(|v| own[v] & front[v]), inner(|v| front[v]));
                *rows = std::array::from_fn(|v| rows[v] & !hidden[v]);
                to_check = std::array::from_fn(|v| to_check[v] & !settled[v]);
            }
        }
        for_each_face(std::array::from_fn(|v| rows[v] & to_check[v]), |u, v| {
            let cell = slice.cell(u, v);
            let content = self.padded.content(cell);
            let is_covered = || {
                let mut pieces = self.padded.contents.pieces(content).iter();
                let cube = pieces.find(|piece| self.purpose.takes(piece));
                cube.is_some_and(|cube| self.cover(cell, slice.face(), cube) == Coverage::FULL)
            };
            if content == self.padded.content(cell + slice.face().normal()) || is_covered() {
                rows[v] &= !(1 << u);
            }
        });
        *rows != [0; SIDE]
    }

    fn shape(self, cell: IVec3, piece: &Piece) -> &'a OrientedShape {
        if self.purpose == Purpose::Collision && matches!(piece.block.shape, ShapeId::Mesh(_)) {
            return self.blocks.collision_shape(&piece.block, piece.voxel, |_| false);
        }
        self.blocks.shape(&piece.block, piece.voxel, |side| {
            self.padded
                .pieces(cell + side.normal())
                .iter()
                .any(|other| piece.block.joins(&other.block))
        })
    }

    /// How much of a side of `cell` the neighbour there hides from `piece`.
    pub fn cover(self, cell: IVec3, side: Face, piece: &Piece) -> Coverage {
        let neighbour = cell + side.normal();
        let content = self.padded.content(neighbour);
        if content.has(self.purpose.flags().1) {
            return Coverage::FULL;
        }
        let covers =
            self.padded.contents.pieces(content).iter().filter(|p| self.purpose.hides(p, piece));
        covers.fold(Coverage::NONE, |all, cover| {
            let shape = self.shape(neighbour, cover);
            all | match cover.block.shape {
                same @ ShapeId::BuiltIn(_) if same == piece.block.shape => {
                    shape.side_against_same(side.opposite())
                }
                _ => shape.side(side.opposite()),
            }
        })
    }

    /// Visits each cell that takes part but is not meshed as a cube.
    pub fn for_each_shaped_cell(self, mut visit: impl FnMut(IVec3)) {
        let (taken, cube) = (self.purpose.taken(), self.purpose.flags().0);
        if self.padded.contents.agree(taken, cube) {
            return;
        }
        for z in 0..self.extent {
            let filled = self.masks.with(taken).plane(2, z + 1);
            let cubes = self.masks.with(cube).plane(2, z + 1);
            for y in 0..self.extent {
                for x in ones((filled[y + 1] & !cubes[y + 1]) >> 1 & ((1 << self.extent) - 1)) {
                    visit(IVec3::new(x as i32, y as i32, z as i32));
                }
            }
        }
    }

    /// Visits the shapes in `cell`.
    #[inline(always)]
    pub fn for_each_shape(self, cell: IVec3, mut visit: impl FnMut(&CulledShape<'_, 'a>)) {
        let pieces = self.padded.pieces(cell).iter().filter(|piece| self.purpose.takes(piece));
        let mut shapes = SmallVec::<[_; 4]>::new();
        pieces.for_each(|piece| shapes.push((piece, self.shape(cell, piece))));
        let at = index_of(cell);
        let neighbours: [_; 6] = std::array::from_fn(|side| {
            self.padded.cells
                [if side % 2 == 0 { at + STRIDES[side / 2] } else { at - STRIDES[side / 2] }]
        });
        let sides =
            |flag| (0..6).fold(0, |bits, side| bits | u8::from(neighbours[side].has(flag)) << side);
        let open = if shapes.len() == 1 { !sides(self.purpose.taken()) } else { 0 };
        let occluded = sides(self.purpose.flags().1);
        for (index, &(piece, shape)) in shapes.iter().enumerate() {
            visit(&CulledShape {
                piece,
                shape,
                culling: &self,
                cell,
                shapes: &shapes,
                index,
                open,
                occluded,
            });
        }
    }

    /// Visits the facets that remain of the shapes in `cell`.
    pub fn for_each_facet(self, cell: IVec3, mut visit: impl FnMut(&'a Facet)) {
        self.for_each_shape(cell, |culled| culled.facets().for_each(&mut visit));
    }
}

/// One shape of a cell, and what surrounds it.
pub(super) struct CulledShape<'s, 'a> {
    pub piece: &'a Piece,
    pub shape: &'a OrientedShape,
    culling: &'s Culling<'a>,
    cell: IVec3,
    /// All in the cell, of which this is number `index`.
    shapes: &'s [(&'a Piece, &'a OrientedShape)],
    index: usize,
    /// A bit for each side on which nothing can hide a facet, and a seventh for the inside.
    open: u8,
    /// Likewise where all are hidden.
    occluded: u8,
}

impl<'a> CulledShape<'_, 'a> {
    /// The facets that remain.
    pub fn facets(&self) -> impl Iterator<Item = &'a Facet> {
        let all = self.shape.facets.iter().enumerate();
        all.filter(|(number, facet)| self.shows(*number, facet.side)).map(|(_, facet)| facet)
    }

    /// Whether facet `number` remains. Its `side` mostly settles that, without a look at the facet.
    #[inline(always)]
    pub fn shows(&self, number: usize, side: Option<Face>) -> bool {
        let bit = 1 << side.map_or(6, Face::index);
        self.open & bit != 0
            || self.occluded & bit == 0 && !self.is_covered(&self.shape.facets[number])
    }

    fn is_covered(&self, facet: &Facet) -> bool {
        let mut hidden = facet
            .side
            .map_or(Coverage::NONE, |side| self.culling.cover(self.cell, side, self.piece));
        for (index, &(other, shape)) in self.shapes.iter().enumerate() {
            if index != self.index
                && self.culling.purpose.hides(other, self.piece)
                && let Some(plane) = facet.plane
            {
                hidden |= shape.on_plane(plane.reversed());
                // Of two faces in one place, only the first is kept.
                if index < self.index {
                    hidden |= shape.on_plane(plane);
                }
            }
        }
        hidden != Coverage::NONE && hidden.includes(facet.extent)
    }
}
