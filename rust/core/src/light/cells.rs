//! What one section's cells do to light.

use std::array::from_fn;
use std::sync::{Arc, LazyLock};

use glam::IVec3;

use super::mask::{Mask, Plane, SIDE};
use super::sides::{Coverages, Sides};
use crate::blocks::{BlockLight, BlockTable, Coverage};
use crate::meshing::{
    CellSource, Content, MeshSettings, Padded, Piece, Section, holds_only, index_of,
};
use crate::voxel::{Cell, CellBox, Face};

/// The cells that emit alike.
#[derive(Debug, PartialEq)]
pub(super) struct Lamps {
    /// Red, green and blue.
    pub levels: [u8; 3],
    pub cells: Mask,
    pub bounds: CellBox,
    /// Whether they cover any of their own sides, through which they shine all the same.
    pub have_sides: bool,
}

/// All visible layers together.
#[derive(Debug, Default, PartialEq)]
pub(super) struct LightCells {
    /// Those that absorb nothing.
    pub clear: Mask,
    /// Those that absorb less than all.
    pub open: Mask,
    /// The open ones that are not clear, by what they absorb.
    pub absorbers: Vec<(u8, Mask)>,
    pub lamps: Vec<Lamps>,
    pub sides: Option<Arc<Sides>>,
    /// Whether its faces may reach into the sections around it.
    pub overhangs: bool,
}

static AIR: LazyLock<Arc<LightCells>> = LazyLock::new(|| {
    Arc::new(LightCells { clear: Mask::FULL, open: Mask::FULL, ..LightCells::default() })
});
static OPAQUE: LazyLock<Arc<LightCells>> = LazyLock::new(Arc::default);

/// What one cell does to light.
#[derive(Default, PartialEq)]
struct Kind {
    absorption: u8,
    levels: [u8; 3],
    sides: Coverages,
}

impl Kind {
    fn of(pieces: &[Piece], blocks: &BlockTable) -> Self {
        let mut kind = Self::default();
        for Piece { block, voxel, .. } in pieces.iter().filter(|piece| piece.is_drawn) {
            kind.absorption = kind.absorption.max(block.light_absorption());
            kind.levels = from_fn(|i| kind.levels[i].max(block.light.levels()[i]));
            // A cube stops light by its absorption alone, so that a game can let some through.
            if block.is_opaque() && !block.is_cube() {
                let shape = blocks.shape(block, *voxel, |_| false);
                kind.sides = Face::ALL.map(|face| kind.sides[face.index()] | shape.side(face));
            }
        }
        kind
    }

    fn has_sides(&self) -> bool {
        self.sides != [Coverage::NONE; 6]
    }
}

/// The shared value of a section that is plainly all air or all opaque cubes, as most are.
fn plain(
    layers: &[impl CellSource],
    blocks: &BlockTable,
    cells: CellBox,
) -> Option<&'static Arc<LightCells>> {
    let mut visible = layers.iter().rev().filter(|layer| layer.placement().visible);
    let Some(top) = visible.find(|layer| !holds_only(*layer, cells, &Cell::is_air)) else {
        return Some(&AIR);
    };
    let is_opaque = |cell: Cell| {
        let block = cell.block().filter(|_| cell.partner().is_none()).map(|id| blocks.block(id));
        block.is_some_and(|block| block.is_opaque_cube() && block.light == BlockLight::default())
    };
    holds_only(top, cells, &is_opaque).then(|| &*OPAQUE)
}

impl LightCells {
    /// `buffer` is only worked in.
    pub fn of(
        layers: &[impl CellSource],
        settings: &MeshSettings,
        section: Section,
        buffer: &mut Padded,
    ) -> Arc<Self> {
        let (cells, blocks) = (section.cells(), &*settings.blocks);
        if let Some(plain) = plain(layers, blocks, cells) {
            return plain.clone();
        }
        buffer.gather(layers, blocks, cells.min, cells);
        let overhangs = buffer.contents.any_has(Content::SMOOTH)
            || buffer
                .contents
                .all_pieces()
                .flatten()
                .any(|piece| blocks.overhang(&piece.block) > 0);
        let cells = Self { overhangs, ..Self::from_kinds(&sort_by_kind(buffer, blocks)) };
        if cells == **AIR { AIR.clone() } else { Arc::new(cells) }
    }

    fn from_kinds(kinds: &[(Kind, Mask)]) -> Self {
        let mut all = Self::default();
        for (kind, cells) in kinds {
            match kind.absorption {
                0 => all.clear.add(cells),
                BlockLight::MAX => {}
                absorption => all.absorbers.push((absorption, *cells)),
            }
            if kind.absorption < BlockLight::MAX {
                all.open.add(cells);
            }
            if let Some(bounds) = (kind.levels != [0; 3]).then(|| cells.bounds()).flatten() {
                let (levels, have_sides) = (kind.levels, kind.has_sides());
                all.lamps.push(Lamps { levels, cells: *cells, bounds, have_sides });
            }
        }
        let shapes = kinds.iter().filter(|(kind, _)| kind.has_sides());
        let shapes = Vec::from_iter(shapes.map(|(kind, cells)| (&kind.sides, cells)));
        Self { sides: (!shapes.is_empty()).then(|| Arc::new(Sides::new(&shapes))), ..all }
    }

    /// Whether it does nothing to light.
    pub fn is_air(self: &Arc<Self>) -> bool {
        Arc::ptr_eq(self, &AIR)
    }

    pub fn absorption(&self, cell: IVec3) -> u8 {
        let found = self.absorbers.iter().find(|(_, cells)| cells.contains(cell));
        found.map_or(if self.clear.contains(cell) { 0 } else { BlockLight::MAX }, |found| found.0)
    }

    /// The cells that the sky reaches with no loss, if it enters the columns `top`.
    pub fn under_sky(&self, top: Plane) -> Mask {
        let mut lit = self.clear;
        if let Some(sides) = &self.sides {
            let closed = Sides::closed(Some(sides), None, 1);
            lit.0.iter_mut().zip(closed.0).for_each(|(plane, closed)| *plane = *plane & !closed);
        }
        let mut columns = top;
        for plane in lit.0.iter_mut().rev() {
            columns = columns & *plane;
            *plane = columns;
        }
        lit
    }
}

fn sort_by_kind(gathered: &Padded, blocks: &BlockTable) -> Vec<(Kind, Mask)> {
    let mut kinds = Vec::<(Kind, Mask)>::new();
    let place_of = |pieces| {
        let kind = Kind::of(pieces, blocks);
        kinds.iter().position(|known| known.0 == kind).unwrap_or_else(|| {
            kinds.push((kind, Mask::EMPTY));
            kinds.len() - 1
        })
    };
    let places = Vec::from_iter(gathered.contents.all_pieces().map(place_of));
    for (y, z) in (0..SIDE * SIDE).map(|row| (row % SIDE, row / SIDE)) {
        let row = &gathered.cells[index_of(IVec3::new(0, y as i32, z as i32))..];
        let (row, mut left) = (row.first_chunk::<SIDE>().expect("rows are whole"), u16::MAX);
        if row.iter().fold(0, |bits, content| bits | content.0 ^ row[0].0) == 0 {
            (kinds[places[row[0].index()]].1.0[y].0[z], left) = (u16::MAX, 0);
        }
        while left != 0 {
            let content = row[left.trailing_zeros() as usize];
            let mut same = 0;
            for (x, cell) in row.iter().enumerate() {
                same |= if *cell == content { 1 << x } else { 0 };
            }
            kinds[places[content.index()]].1.0[y].0[z] |= same;
            left &= !same;
        }
    }
    kinds
}
