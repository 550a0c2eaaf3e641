//! A small number for each kind of cell that a terrain holds, so that chunks are drawn in those.

use rustc_hash::FxHashMap;

use super::{SIDE, SIZE};
use crate::grid::{Chunk, ChunkBuilder};
use crate::voxel::{BlockId, Cell};

pub(super) type Slot = u32;
pub(super) const AIR: Slot = 0;

/// A chunk's rows along X, with Y rising faster than Z.
pub(super) type ChunkSlots = [[Slot; SIDE]; SIDE * SIDE];

#[derive(Debug)]
pub(super) struct Slots {
    cells: Vec<Cell>,
    numbers: FxHashMap<Cell, Slot>,
}

impl Slots {
    pub(super) fn new() -> Self {
        Self { cells: vec![Cell::AIR], numbers: [(Cell::AIR, AIR)].into_iter().collect() }
    }

    pub(super) fn of(&mut self, cell: Cell) -> Slot {
        *self.numbers.entry(cell).or_insert_with(|| {
            self.cells.push(cell);
            self.cells.len() as Slot - 1
        })
    }

    pub(super) fn of_block(&mut self, id: i64) -> Slot {
        self.of(Cell::of_block(BlockId::new("", id).ok()))
    }

    pub(super) fn cell(&self, slot: Slot) -> Cell {
        self.cells[slot as usize]
    }

    pub(super) fn chunk(&self, drawn: &ChunkSlots) -> Chunk {
        let mut builder = ChunkBuilder::new(SIZE);
        let (mut slot, mut count) = (AIR, 0);
        for row in drawn {
            // Most rows only lengthen the run.
            if row.iter().fold(0, |differing, &next| differing | next ^ slot) == 0 {
                count += SIDE;
                continue;
            }
            for &next in row {
                if next != slot {
                    builder.push(self.cell(slot), count);
                    (slot, count) = (next, 0);
                }
                count += 1;
            }
        }
        builder.push(self.cell(slot), count);
        builder.finish()
    }
}
