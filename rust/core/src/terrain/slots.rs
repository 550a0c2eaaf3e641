//! A small number for each kind of cell that a terrain holds, so that chunks are drawn in those.

use rustc_hash::FxHashMap;

use crate::voxel::{BlockId, Cell};

pub(super) type Slot = u32;
pub(super) const AIR: Slot = 0;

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
}
