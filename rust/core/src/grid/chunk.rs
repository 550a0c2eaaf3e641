use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use glam::IVec3;

use super::indices::ones;
use super::palette::Palette;
use super::{ChunkSize, Indices};
use crate::blocks::IdMap;
use crate::voxel::{BlockId, Cell, CellBox, Metadata, PackedVoxel};

/// A cube of cells: a table of the distinct ones, and an index into it for each cell.
#[derive(Clone, Debug)]
pub struct Chunk {
    size: ChunkSize,
    voxel_count: u32,
    palette: Palette,
    indices: Indices,
    /// By linear index, and only on filled cells.
    metadata: BTreeMap<usize, Metadata>,
    bounds: OnceLock<Option<CellBox>>,
}

impl Chunk {
    /// A chunk of one value, which needs no array.
    pub fn uniform(size: ChunkSize, cell: Cell) -> Self {
        Self::from_parts(size, vec![(cell, size.volume() as u32)], Indices::default())
    }

    /// From a table of distinct cells; none if an index points past it.
    pub fn from_table(size: ChunkSize, table: &[Cell], indices: Indices) -> Option<Self> {
        let mut slots: Vec<_> = table.iter().map(|&cell| (cell, 0)).collect();
        let side = size.side() as usize;
        for row in (0..size.volume()).step_by(side) {
            match indices.uniform_run(row, side) {
                Some(slot) => slots.get_mut(slot)?.1 += side as u32,
                None => {
                    for index in row..row + side {
                        slots.get_mut(indices.get(index))?.1 += 1;
                    }
                }
            }
        }
        Some(Self::from_parts(size, slots, indices))
    }

    fn from_parts(size: ChunkSize, slots: Vec<(Cell, u32)>, indices: Indices) -> Self {
        Self {
            size,
            voxel_count: slots.iter().filter(|slot| !slot.0.is_air()).map(|slot| slot.1).sum(),
            palette: Palette::from_slots(slots),
            indices,
            metadata: BTreeMap::new(),
            bounds: OnceLock::new(),
        }
    }

    /// Its side.
    pub fn size(&self) -> ChunkSize {
        self.size
    }

    /// How many cells are filled.
    pub fn voxel_count(&self) -> u32 {
        self.voxel_count
    }

    /// Whether every cell is filled.
    pub fn is_full(&self) -> bool {
        self.voxel_count as usize == self.size.volume()
    }

    /// The cell at a linear index.
    #[inline]
    pub fn get(&self, index: usize) -> Cell {
        self.palette.slots()[self.indices.get(index)].0
    }

    /// The table that [`Self::indices`] point into, with each entry's count. Some may count 0.
    pub fn table(&self) -> &[(Cell, u32)] {
        self.palette.slots()
    }

    /// Each cell's place in [`Self::table`].
    pub fn indices(&self) -> &Indices {
        &self.indices
    }

    /// The cells that occur, air included, with their counts.
    pub fn distinct_cells(&self) -> impl Iterator<Item = (Cell, u32)> {
        self.table().iter().copied().filter(|slot| slot.1 > 0)
    }

    /// What every cell is, if they are all the same and none has metadata.
    pub fn only_cell(&self) -> Option<Cell> {
        (self.indices.width() == 0 && self.metadata.is_empty()).then(|| self.get(0))
    }

    /// The filled cells, by rising index.
    pub fn filled_cells(&self) -> impl Iterator<Item = (usize, Cell)> {
        (0..self.size.volume()).map(|index| (index, self.get(index))).filter(|(_, c)| !c.is_air())
    }

    /// Adds each shape's block to `counts`.
    pub fn count_blocks(&self, counts: &mut BTreeMap<BlockId, u64>) {
        for (cell, count) in self.distinct_cells() {
            for shape in cell.shapes() {
                *counts.entry(shape.block()).or_default() += u64::from(count);
            }
        }
    }

    /// The same cells with other block ids.
    pub fn with_ids(self: Arc<Self>, ids: &IdMap) -> Arc<Self> {
        let new_id = |shape: PackedVoxel| ids.get(&shape.block()).copied();
        if !self.distinct_cells().any(|(cell, _)| cell.shapes().any(|s| new_id(s).is_some())) {
            return self;
        }
        let renumber = |s| Some(new_id(s).map_or(s, |id| PackedVoxel::new(id, s.transform())));
        let table = Vec::from_iter(self.table().iter().map(|slot| slot.0.map_shapes(renumber)));
        // Built anew, since two blocks may become one.
        let mut builder = ChunkBuilder::new(self.size);
        builder
            .extend(&Vec::from_iter((0..self.size.volume()).map(|i| table[self.indices.get(i)])));
        Arc::new(Self { metadata: self.metadata.clone(), ..builder.finish() })
    }

    /// The box around the filled cells, in local coordinates. It is cached until the next change.
    pub fn bounds(&self) -> Option<CellBox> {
        *self.bounds.get_or_init(|| {
            if self.is_full() {
                return Some(self.size.cells_of(IVec3::ZERO));
            }
            let side = self.size.side() as usize;
            CellBox::around((0..self.size.volume()).step_by(side).filter_map(|row| {
                if self.indices.uniform_run(row, side).is_some() && self.get(row).is_air() {
                    return None;
                }
                let mut filled = (row..row + side).filter(|&index| !self.get(index).is_air());
                let first = filled.next()?;
                let last = filled.next_back().unwrap_or(first);
                Some(CellBox::new(self.size.local_at(first), self.size.local_at(last)))
            }))
        })
    }

    /// The metadata at a linear index.
    #[inline]
    pub fn metadata(&self, index: usize) -> Option<&Metadata> {
        if self.metadata.is_empty() { None } else { self.metadata.get(&index) }
    }

    /// All metadata, by rising index.
    pub fn all_metadata(&self) -> impl ExactSizeIterator<Item = (usize, &Metadata)> {
        self.metadata.iter().map(|(&index, metadata)| (index, metadata))
    }

    /// Whether a cell and its metadata are exactly these.
    #[inline(always)]
    pub fn holds(&self, index: usize, cell: Cell, metadata: Option<&Metadata>) -> bool {
        self.get(index) == cell && self.metadata(index) == metadata
    }

    /// Replaces a cell and its metadata, and says whether that changed anything.
    #[inline]
    pub fn set(&mut self, index: usize, cell: Cell, metadata: Option<Metadata>) -> bool {
        let metadata = metadata.filter(|_| !cell.is_air());
        if self.holds(index, cell, metadata.as_ref()) {
            return false;
        }
        self.fill(index..index + 1, cell);
        if let Some(metadata) = metadata {
            self.metadata.insert(index, metadata);
        }
        true
    }

    /// Exchanges cells, with their metadata: for each bit of `row`, those that far past the two `starts`.
    #[inline]
    pub fn swap(&mut self, starts: [usize; 2], row: u16) {
        self.indices.swap(starts, row);
        self.bounds.take();
        if !self.metadata.is_empty() {
            for [a, b] in ones(row.into()).map(|step| starts.map(|start| start + step)) {
                let moved = [(b, self.metadata.remove(&a)), (a, self.metadata.remove(&b))];
                self.metadata
                    .extend(moved.into_iter().filter_map(|(to, value)| Some((to, value?))));
            }
        }
    }

    /// Writes `cell` over a range of indices, and says whether that changed anything.
    #[inline(always)]
    pub fn fill(&mut self, range: Range<usize>, cell: Cell) -> bool {
        if range.is_empty() {
            return false;
        }
        let had_metadata = !self.metadata.is_empty()
            && self.metadata.extract_if(range.clone(), |_, _| true).count() > 0;
        let slot = self.palette.acquire(cell, range.len() as u32);
        if slot >> self.indices.width() != 0 {
            self.widen();
        }
        let mut changed = false;
        for index in range {
            let old = self.indices.get(index);
            self.voxel_count += u32::from(!cell.is_air());
            self.voxel_count -= u32::from(!self.table()[old].0.is_air());
            self.palette.release(old);
            self.indices.set(index, slot);
            changed |= old != slot;
        }
        if changed {
            self.bounds.take();
            if self.table()[slot].1 as usize == self.size.volume() {
                self.compact();
            }
        }
        changed || had_metadata
    }

    #[cold]
    fn widen(&mut self) {
        let width = Indices::width_for(self.table().len());
        self.indices = self.indices.remapped(self.size.volume(), width, |slot| slot as u32);
    }

    /// Gives back the room of cells that no longer occur.
    #[cold]
    pub fn compact(&mut self) {
        let width = Indices::width_for(self.distinct_cells().count());
        if width < self.indices.width() {
            let mut kept = Vec::new();
            let renumber = |&slot: &(Cell, u32)| {
                let number = kept.len() as u32;
                kept.extend((slot.1 > 0).then_some(slot));
                number
            };
            let numbers: Vec<u32> = self.table().iter().map(renumber).collect();
            self.indices = self.indices.remapped(self.size.volume(), width, |slot| numbers[slot]);
            self.palette = Palette::from_slots(kept);
        }
        self.palette.shrink();
    }

    /// The memory that it takes.
    pub fn bytes(&self) -> usize {
        let metadata = (self.metadata.values())
            .map(|m| m.value().map_or(0, <[u8]>::len) + size_of::<(usize, Metadata)>());
        size_of::<Self>()
            + self.palette.heap_bytes()
            + size_of_val(self.indices.words())
            + metadata.sum::<usize>()
    }
}

impl PartialEq for Chunk {
    fn eq(&self, other: &Self) -> bool {
        self.size == other.size
            && self.metadata == other.metadata
            && (0..self.size.volume()).all(|index| self.get(index) == other.get(index))
    }
}

/// Makes chunks from their cells in order, faster than setting them one by one.
#[derive(Debug)]
pub struct ChunkBuilder {
    size: ChunkSize,
    palette: Palette,
    /// Each one's slot and length.
    runs: Vec<(u32, u32)>,
}

impl ChunkBuilder {
    /// Can make any number of chunks of `size`, one after the other.
    pub fn new(size: ChunkSize) -> Self {
        Self { size, palette: Palette::default(), runs: Vec::new() }
    }

    /// Appends `count` cells.
    #[inline]
    pub fn push(&mut self, cell: Cell, count: usize) {
        if count > 0 {
            self.runs.push((self.palette.acquire(cell, count as u32) as u32, count as u32));
        }
    }

    /// Appends `cells`.
    pub fn extend(&mut self, cells: &[Cell]) {
        for run in cells.chunk_by(|a, b| a == b) {
            self.push(run[0], run.len());
        }
    }

    /// The chunk, once exactly its volume has been appended.
    pub fn finish(&mut self) -> Chunk {
        let slots = std::mem::take(&mut self.palette).slots().to_vec();
        debug_assert_eq!(
            slots.iter().map(|slot| slot.1 as usize).sum::<usize>(),
            self.size.volume()
        );
        let indices =
            Indices::pack_runs(&self.runs, self.size.volume(), Indices::width_for(slots.len()));
        self.runs.clear();
        Chunk::from_parts(self.size, slots, indices)
    }
}
