//! The table behind a job's cells: each distinct word and its shapes, with their blocks looked up.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::blocks::{Block, BlockTable, BuiltInShape, ShapeId};
use crate::voxel::{Attributes, BlockId, Cell, Face, PackedVoxel, PointType, Tile, Word};

/// One shape in a cell.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Piece {
    pub voxel: PackedVoxel,
    pub attributes: Attributes,
    pub block: Block,
    /// False inside an opaque cube, where it could only flicker through the sides.
    pub is_drawn: bool,
}

impl Piece {
    /// Whether it is fluid that may not fill its cell.
    #[inline]
    pub fn is_flowing(&self) -> bool {
        self.attributes.flow_distance() > 0
            && self.block.motion.fluid_reach > 0
            && self.block.is_cube()
    }

    /// Whether its tiles depend on where it is. A painted tile overrules that.
    #[inline(always)]
    pub fn has_tile_rules(&self) -> bool {
        self.block.tile_rules.is_some() && self.attributes.tile().is_none()
    }

    /// The tile on a face of the unturned block, but for its rules.
    #[inline]
    pub fn tile(&self, face: Face) -> Option<Tile> {
        self.attributes.tile().or(self.block.tile_of(face))
    }
}

/// Names the shapes of a cell within one job. The low byte has flags, so that masks can be made
/// without a lookup.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Content(pub u32);

impl Content {
    pub const AIR: Self = Self(0);
    /// How many flags there are.
    pub const FLAGS: usize = 8;
    /// Its word is filled.
    pub const FILLED: u32 = Word::FILLED;
    /// What is drawn is a single cube.
    pub const CUBE: u32 = 1 << 1;
    /// It holds an opaque cube.
    pub const OPAQUE: u32 = 1 << 2;
    /// It holds a collidable cube.
    pub const SOLID: u32 = 1 << 3;
    /// It holds a collidable shape of any kind.
    pub const COLLIDES: u32 = 1 << 4;
    /// It holds nothing but a cube, whose point type lets corners move.
    pub const SMOOTH: u32 = 1 << 5;
    /// It holds nothing but the first, or the second, see-through cube that the job met. These
    /// hide their own kind by the row; any further ones do so cell by cell.
    pub const KINDS: [u32; 2] = [1 << 6, 1 << 7];

    pub fn has(self, flags: u32) -> bool {
        self.0 & flags == flags
    }

    pub fn index(self) -> usize {
        (self.0 >> Self::FLAGS) as usize
    }
}

type Pieces = SmallVec<[Piece; 2]>;

/// The distinct contents of one job's cells.
#[derive(Debug, Default)]
pub(crate) struct Contents {
    /// From index 1, since air has none; top layer first.
    pieces: Vec<Pieces>,
    /// The top layer's, likewise.
    words: Vec<Word>,
    cells: FxHashMap<Cell, Content>,
    stacks: FxHashMap<(Content, Content), Content>,
    /// The blocks of [`Content::KINDS`].
    kinds: [Option<BlockId>; 2],
    /// The flags that some content has.
    present: u32,
    /// For each flag, the others that some content has without it, or lacks with it.
    disagreeing: [u32; Content::FLAGS],
    has_tile_rules: bool,
}

impl Contents {
    pub fn clear(&mut self) {
        self.pieces.clear();
        self.pieces.push(Pieces::new());
        self.words.clear();
        self.words.push(Word::EMPTY);
        self.cells.clear();
        self.stacks.clear();
        (self.kinds, self.present, self.disagreeing, self.has_tile_rules) = Default::default();
    }

    pub fn len(&self) -> usize {
        self.pieces.len()
    }

    pub fn pieces(&self, content: Content) -> &[Piece] {
        &self.pieces[content.index()]
    }

    /// The piece whose faces are drawn, of a content that is a [`Content::CUBE`].
    pub fn cube(&self, content: Content) -> &Piece {
        let pieces = self.pieces(content);
        pieces.iter().find(|piece| piece.is_drawn).unwrap_or(&pieces[0])
    }

    /// Whether any piece has.
    pub fn has_tile_rules(&self) -> bool {
        self.has_tile_rules
    }

    /// Those of each content, by its index.
    pub fn all_pieces(&self) -> impl Iterator<Item = &[Piece]> {
        self.pieces.iter().map(|pieces| &pieces[..])
    }

    #[inline]
    pub fn word(&self, content: Content) -> Word {
        self.words[content.index()]
    }

    /// Whether the same cells have two flags.
    #[inline]
    pub fn agree(&self, flag: u32, other: u32) -> bool {
        self.disagreeing[flag.trailing_zeros() as usize] & other == 0
    }

    #[inline]
    pub fn any_has(&self, flag: u32) -> bool {
        self.present & flag != 0
    }

    /// The content of one layer's cell.
    #[cold]
    pub fn of_cell(&mut self, cell: Cell, blocks: &BlockTable) -> Content {
        if cell.is_air() {
            return Content::AIR;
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
        let content = self.add(blocks.word(cell), cell.shapes().map(piece).collect());
        self.cells.insert(cell, content);
        content
    }

    /// The content of a cell in which `upper` does not hide `lower`.
    pub fn stacked(&mut self, upper: Content, lower: Content) -> Content {
        if let Some(&known) = self.stacks.get(&(upper, lower)) {
            return known;
        }
        let pieces = self.pieces(upper).iter().chain(self.pieces(lower)).copied().collect();
        let content = self.add(self.word(upper), pieces);
        self.stacks.insert((upper, lower), content);
        content
    }

    fn add(&mut self, word: Word, mut pieces: Pieces) -> Content {
        let filler =
            pieces.iter().position(|piece| piece.block.is_opaque_cube() && !piece.is_flowing());
        for (index, piece) in pieces.iter_mut().enumerate() {
            // A user's mesh may reach out of its cell.
            let may_protrude = matches!(piece.block.shape, ShapeId::Mesh(_));
            piece.is_drawn = may_protrude || filler.is_none_or(|filler| filler == index);
        }
        let drawn = pieces.iter().filter(|piece| piece.is_drawn).map(|piece| piece.block.shape);
        let is_cube = drawn.eq([ShapeId::BuiltIn(BuiltInShape::CUBE)])
            && !pieces.iter().any(|piece| piece.is_drawn && piece.is_flowing());
        let is_solid = pieces.iter().any(|piece| piece.block.is_cube() && piece.block.collidable);
        let collides = pieces.iter().any(|piece| piece.block.collidable);
        let is_lone_cube = is_cube && pieces.len() == 1;
        let is_smooth = is_lone_cube && word.point_type() != PointType::NORMAL;
        let is_see_through = is_lone_cube && filler.is_none();
        let flags = u32::from(word.is_filled()) * Content::FILLED
            + u32::from(is_cube) * Content::CUBE
            + u32::from(filler.is_some()) * Content::OPAQUE
            + u32::from(is_solid) * Content::SOLID
            + u32::from(collides) * Content::COLLIDES
            + u32::from(is_smooth) * Content::SMOOTH
            + if is_see_through { self.kind_of(pieces[0].voxel.block()) } else { 0 };
        self.present |= flags;
        self.has_tile_rules |= pieces.iter().any(Piece::has_tile_rules);
        for (bit, others) in self.disagreeing.iter_mut().enumerate() {
            *others |= if flags >> bit & 1 == 1 { !flags } else { flags };
        }
        self.pieces.push(pieces);
        self.words.push(word);
        Content((self.pieces.len() as u32 - 1) << Content::FLAGS | flags)
    }

    /// The block's flag among [`Content::KINDS`], or 0 if they are taken.
    fn kind_of(&mut self, block: BlockId) -> u32 {
        let place = self.kinds.iter_mut().position(|kind| *kind.get_or_insert(block) == block);
        place.map_or(0, |place| Content::KINDS[place])
    }
}
