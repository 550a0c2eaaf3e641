//! Where edits took away voxels that held others.
//!
//! The change log cannot tell: it merges the building of a pillar with its removal in the same frame.

use std::sync::Arc;

use glam::IVec3;

use crate::blocks::{BlockTable, Support};
use crate::grid::Chunk;
use crate::voxel::{Cell, CellBox};

/// More boxes than this become one, so that a world which gets no turn does not fill memory.
const MAX_BOXES: usize = 1 << 20;

#[derive(Debug)]
pub(super) struct Removals {
    blocks: Arc<BlockTable>,
    /// In the layer's own cells.
    boxes: Vec<CellBox>,
}

fn is_removal(old: Support, new: Support) -> bool {
    old >= Support::Solid && new < old
}

impl Removals {
    /// It goes on from `older`.
    pub fn new(blocks: Arc<BlockTable>, older: Option<Box<Self>>) -> Self {
        Self { blocks, boxes: older.map(|older| older.boxes).unwrap_or_default() }
    }

    pub fn is_empty(&self) -> bool {
        self.boxes.is_empty()
    }

    pub fn take(&mut self) -> Vec<CellBox> {
        std::mem::take(&mut self.boxes)
    }

    pub fn note_cell(&mut self, at: IVec3, old: Cell, new: Cell) {
        if is_removal(Support::of(old, &self.blocks), Support::of(new, &self.blocks)) {
            self.add(CellBox::single(at));
        }
    }

    /// The chunks differ only within `changed`.
    pub fn note_chunk(&mut self, changed: CellBox, old: &Chunk, new: Option<&Chunk>) {
        let (size, air) = (old.size(), Chunk::uniform(old.size(), Cell::AIR));
        let new = new.unwrap_or(&air);
        let [before, after] = [old, new].map(|chunk| {
            Vec::from_iter(chunk.table().iter().map(|slot| Support::of(slot.0, &self.blocks)))
        });
        let is_removed =
            |index| is_removal(before[old.indices().get(index)], after[new.indices().get(index)]);
        if before.len() == 1 && after.len() == 1 {
            if is_removed(0) {
                self.add(changed);
            }
            return;
        }
        for row in changed.rows().filter(|_| before.iter().any(|&old| old >= Support::Solid)) {
            let first = size.index_of(row);
            for step in (0..changed.size().x).filter(|&step| is_removed(first + step as usize)) {
                self.add(CellBox::single(row + IVec3::X * step));
            }
        }
    }

    fn add(&mut self, cells: CellBox) {
        if self.boxes.len() == MAX_BOXES {
            self.boxes = Vec::from_iter(CellBox::around(self.take()));
        }
        match self.boxes.last_mut() {
            Some(last)
                if last.max + IVec3::X == cells.max
                    && last.min.with_x(cells.max.x) == cells.min =>
            {
                last.max = cells.max
            }
            _ => self.boxes.push(cells),
        }
    }
}
