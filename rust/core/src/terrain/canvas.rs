//! A chunk that is being drawn.

use super::slots::{AIR, Slot, Slots};
use super::{SIDE, SIZE};
use crate::grid::{Chunk, ChunkBuilder};
use crate::voxel::Metadata;

/// A chunk's rows along X, with Y rising faster than Z.
pub(super) type ChunkSlots = [[Slot; SIDE]; SIDE * SIDE];

pub(super) struct Canvas {
    /// What all cells are while there are no `slots`. Most chunks never get any.
    background: Slot,
    slots: Option<Box<ChunkSlots>>,
    metadata: Vec<(usize, Metadata)>,
}

impl Canvas {
    pub(super) fn filled(background: Slot) -> Self {
        Self { background, slots: None, metadata: Vec::new() }
    }

    pub(super) fn of(slots: ChunkSlots) -> Self {
        Self { slots: Some(Box::new(slots)), ..Self::filled(AIR) }
    }

    /// Some until anything is drawn.
    pub(super) fn only_slot(&self) -> Option<Slot> {
        self.slots.is_none().then_some(self.background)
    }

    #[inline]
    fn slots(&mut self) -> &mut ChunkSlots {
        self.slots.get_or_insert_with(|| Box::new([[self.background; SIDE]; SIDE * SIDE]))
    }

    /// Draws the cell at a linear index.
    #[inline]
    pub(super) fn set(&mut self, index: usize, slot: Slot, metadata: Option<&Metadata>) {
        self.slots().as_flattened_mut()[index] = slot;
        self.metadata.extend(metadata.map(|value| (index, value.clone())));
    }

    /// The same, if it holds `old`.
    #[inline]
    pub(super) fn replace(
        &mut self,
        index: usize,
        old: Slot,
        slot: Slot,
        metadata: Option<&Metadata>,
    ) {
        if self.slots().as_flattened()[index] == old {
            self.set(index, slot, metadata);
        }
    }

    pub(super) fn into_chunk(mut self, slots: &Slots) -> Chunk {
        let mut builder = ChunkBuilder::new(SIZE);
        let (mut slot, mut count) = (AIR, 0);
        for row in self.slots().iter() {
            // Most rows only lengthen the run.
            if row.iter().fold(0, |differing, &next| differing | next ^ slot) == 0 {
                count += SIDE;
                continue;
            }
            for &next in row {
                if next != slot {
                    builder.push(slots.cell(slot), count);
                    (slot, count) = (next, 0);
                }
                count += 1;
            }
        }
        builder.push(slots.cell(slot), count);
        let mut chunk = builder.finish();
        for (index, value) in self.metadata {
            chunk.set(index, chunk.get(index), Some(value));
        }
        chunk
    }
}
