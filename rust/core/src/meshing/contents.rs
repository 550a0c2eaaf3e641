//! What a job keeps beside the words: the shapes in each cell, with their blocks looked up.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::blocks::{Block, BlockTable, BuiltInShape, ShapeId};
use crate::voxel::{Attributes, Cell, PackedVoxel, PointType, Word};

/// One shape in a cell.
#[derive(Clone, Copy, Debug)]
pub(super) struct Piece {
    pub voxel: PackedVoxel,
    pub attributes: Attributes,
    pub block: Block,
    /// False inside an opaque cube, where it could only flicker through the sides.
    pub is_drawn: bool,
}

/// Names the shapes of a cell within one job. The low byte has flags, so that masks can be made
/// without a lookup.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Content(pub u32);

impl Content {
    pub const AIR: Self = Self(0);
    /// What is drawn is a single cube.
    pub const CUBE: u32 = 1;
    /// It holds an opaque cube.
    pub const OPAQUE: u32 = 1 << 1;
    /// It holds a collidable cube.
    pub const SOLID: u32 = 1 << 2;
    /// It holds nothing but a cube, whose point type lets corners move.
    pub const SMOOTH: u32 = 1 << 3;

    pub fn has(self, flags: u32) -> bool {
        self.0 & flags == flags
    }

    pub fn index(self) -> usize {
        (self.0 >> 8) as usize
    }
}

type Pieces = SmallVec<[Piece; 2]>;

/// The distinct contents of one job's cells.
#[derive(Debug, Default)]
pub(super) struct Contents {
    /// From index 1, since air has none; top layer first.
    pieces: Vec<Pieces>,
    cells: FxHashMap<Cell, (Word, Content)>,
    stacks: FxHashMap<(Content, Content), Content>,
    /// The flags that some content has, and those that some content lacks.
    present: u32,
    absent: u32,
}

impl Contents {
    pub fn clear(&mut self) {
        self.pieces.clear();
        self.pieces.push(Pieces::new());
        self.cells.clear();
        self.stacks.clear();
        (self.present, self.absent) = (0, 0);
    }

    pub fn len(&self) -> usize {
        self.pieces.len()
    }

    pub fn pieces(&self, content: Content) -> &[Piece] {
        &self.pieces[content.index()]
    }

    /// Whether every filled cell has all of `flags`.
    pub fn all_have(&self, flags: u32) -> bool {
        self.absent & flags == 0
    }

    pub fn any_has(&self, flag: u32) -> bool {
        self.present & flag != 0
    }

    /// The word and the content of one layer's cell.
    #[cold]
    pub fn of_cell(&mut self, cell: Cell, blocks: &BlockTable) -> (Word, Content) {
        if cell.is_air() {
            return (Word::EMPTY, Content::AIR);
        }
        if let Some(&known) = self.cells.get(&cell) {
            return known;
        }
        let attributes = cell.attributes();
        let piece = |voxel: PackedVoxel| Piece {
            voxel,
            attributes,
            block: blocks.block(voxel.block()),
            is_drawn: true,
        };
        let entry = (blocks.word(cell), self.add(cell.shapes().map(piece).collect()));
        self.cells.insert(cell, entry);
        entry
    }

    /// The content of a cell in which `upper` does not hide `lower`.
    pub fn stacked(&mut self, upper: Content, lower: Content) -> Content {
        if let Some(&known) = self.stacks.get(&(upper, lower)) {
            return known;
        }
        let content =
            self.add(self.pieces(upper).iter().chain(self.pieces(lower)).copied().collect());
        self.stacks.insert((upper, lower), content);
        content
    }

    fn add(&mut self, mut pieces: Pieces) -> Content {
        let filler = pieces.iter().position(|piece| piece.block.is_opaque_cube());
        for (index, piece) in pieces.iter_mut().enumerate() {
            // A user's mesh may reach out of its cell.
            let may_protrude = matches!(piece.block.shape, ShapeId::Mesh(_));
            piece.is_drawn = may_protrude || filler.is_none_or(|filler| filler == index);
        }
        let drawn = pieces.iter().filter(|piece| piece.is_drawn).map(|piece| piece.block.shape);
        let is_cube = drawn.eq([ShapeId::BuiltIn(BuiltInShape::CUBE)]);
        let is_solid = pieces.iter().any(|piece| piece.block.is_cube() && piece.block.collidable);
        let is_smooth =
            is_cube && pieces.len() == 1 && pieces[0].attributes.point_type() != PointType::NORMAL;
        let flags = u32::from(is_cube) * Content::CUBE
            + u32::from(filler.is_some()) * Content::OPAQUE
            + u32::from(is_solid) * Content::SOLID
            + u32::from(is_smooth) * Content::SMOOTH;
        self.present |= flags;
        self.absent |= !flags;
        self.pieces.push(pieces);
        Content((self.pieces.len() as u32 - 1) << 8 | flags)
    }
}
