use rustc_hash::FxHashMap;

use crate::voxel::Cell;

/// Up to this many slots, a scan beats a hash map.
const SCANNED_SLOTS: usize = 16;

/// The distinct cells of a chunk, each with how often it occurs. A slot that counts 0 is free.
#[derive(Clone, Debug, Default)]
pub(super) struct Palette {
    slots: Vec<(Cell, u32)>,
    /// Exists only while a large palette is being edited.
    lookup: Option<Box<Lookup>>,
}

#[derive(Clone, Debug, Default)]
struct Lookup {
    used: FxHashMap<Cell, usize>,
    free: Vec<usize>,
}

impl Palette {
    pub(super) fn from_slots(slots: Vec<(Cell, u32)>) -> Self {
        Self { slots, lookup: None }
    }

    pub(super) fn slots(&self) -> &[(Cell, u32)] {
        &self.slots
    }

    /// Counts `cell` another `count` times, and gives its slot.
    #[inline]
    pub(super) fn acquire(&mut self, cell: Cell, count: u32) -> usize {
        let found = if self.slots.len() <= SCANNED_SLOTS {
            let equal = self.slots.iter().position(|slot| slot.0 == cell);
            equal.or_else(|| self.slots.iter().position(|slot| slot.1 == 0))
        } else {
            Some(self.look_up(cell))
        };
        let slot = found.unwrap_or(self.slots.len());
        match self.slots.get_mut(slot) {
            Some(entry) => *entry = (cell, entry.1 + count),
            None => self.slots.push((cell, count)),
        }
        slot
    }

    fn look_up(&mut self, cell: Cell) -> usize {
        let slots = &self.slots;
        let Lookup { used, free } = &mut **self.lookup.get_or_insert_with(|| {
            let (used, free): (Vec<_>, _) = (0..slots.len()).partition(|&slot| slots[slot].1 > 0);
            let used = used.into_iter().map(|slot| (slots[slot].0, slot)).collect();
            Box::new(Lookup { used, free })
        });
        *used.entry(cell).or_insert_with(|| free.pop().unwrap_or(slots.len()))
    }

    /// Counts the cell in `slot` once less.
    #[inline]
    pub(super) fn release(&mut self, slot: usize) {
        let (cell, count) = &mut self.slots[slot];
        *count -= 1;
        if *count == 0
            && let Some(lookup) = &mut self.lookup
        {
            lookup.used.remove(cell);
            lookup.free.push(slot);
        }
    }

    /// Gives back what only editing needs.
    pub(super) fn shrink(&mut self) {
        self.lookup = None;
        self.slots.shrink_to_fit();
    }

    pub(super) fn heap_bytes(&self) -> usize {
        let lookup = self.lookup.as_ref().map_or(0, |lookup| lookup.used.capacity());
        self.slots.capacity() * size_of::<(Cell, u32)>() + lookup * size_of::<(Cell, usize)>()
    }
}
