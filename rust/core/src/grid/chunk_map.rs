use std::collections::BTreeMap;
use std::sync::Arc;

use glam::IVec3;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Chunk, ChunkBuilder, ChunkSize, Indices};
use crate::voxel::{BlockId, Cell, CellBox, InputError, Metadata};

/// An unbounded field of cells, as the chunks that hold any voxel.
///
/// Copies share their chunks until one of them is changed.
#[derive(Clone, Debug, Default)]
pub struct Grid {
    size: ChunkSize,
    chunks: FxHashMap<IVec3, Arc<Chunk>>,
    voxel_count: u64,
    reach: Option<CellBox>,
}

impl Grid {
    /// All air.
    pub fn new(size: ChunkSize) -> Self {
        Self { size, ..Self::default() }
    }

    /// All air but for one chunk.
    pub fn of_chunk(size: ChunkSize, coords: IVec3, chunk: Option<Arc<Chunk>>) -> Self {
        let mut grid = Self::new(size);
        grid.put(coords, chunk);
        grid
    }

    /// The side of its chunks.
    pub fn size(&self) -> ChunkSize {
        self.size
    }

    /// How many cells are filled.
    pub fn voxel_count(&self) -> u64 {
        self.voxel_count
    }

    /// Whether it is all air.
    pub fn is_empty(&self) -> bool {
        self.chunks.is_empty()
    }

    /// The chunk at `coords`, unless it is all air.
    #[inline]
    pub fn chunk(&self, coords: IVec3) -> Option<&Arc<Chunk>> {
        self.chunks.get(&coords)
    }

    /// Every chunk, in no useful order.
    pub fn chunks(&self) -> impl ExactSizeIterator<Item = (IVec3, &Arc<Chunk>)> {
        self.chunks.iter().map(|(&coords, chunk)| (coords, chunk))
    }

    /// The chunks that touch `region`, by Z, then Y, then X. The time follows the smaller of the
    /// region and the grid.
    pub fn chunks_in(&self, region: CellBox) -> Vec<(IVec3, &Arc<Chunk>)> {
        let range = region.coarsened(self.size.shift());
        if range.volume() <= self.chunks.len() as u64 {
            return range
                .cells()
                .filter_map(|coords| Some((coords, self.chunk(coords)?)))
                .collect();
        }
        let mut found: Vec<_> =
            self.chunks().filter(|(coords, _)| range.contains(*coords)).collect();
        found.sort_unstable_by_key(|(coords, _)| [coords.z, coords.y, coords.x]);
        found
    }

    /// Every chunk, in the order of [`Self::chunks_in`].
    pub fn sorted_chunks(&self) -> Vec<(IVec3, &Arc<Chunk>)> {
        self.reach.map(|reach| self.chunks_in(reach)).unwrap_or_default()
    }

    /// The cell at `at`.
    #[inline]
    pub fn get(&self, at: IVec3) -> Cell {
        self.chunk(self.size.chunk_of(at)).map_or(Cell::AIR, |c| c.get(self.size.index_of(at)))
    }

    /// The metadata at `at`.
    pub fn metadata(&self, at: IVec3) -> Option<&Metadata> {
        self.chunk(self.size.chunk_of(at))?.metadata(self.size.index_of(at))
    }

    /// Every filled cell with its position and metadata, chunk by chunk.
    pub fn voxels(&self) -> impl Iterator<Item = (IVec3, Cell, Option<&Metadata>)> {
        self.sorted_chunks().into_iter().flat_map(|(coords, chunk)| {
            let (size, origin) = (self.size, self.size.cells_of(coords).min);
            chunk
                .filled_cells()
                .map(move |(i, cell)| (origin + size.local_at(i), cell, chunk.metadata(i)))
        })
    }

    /// Replaces a cell and its metadata, and says whether that changed anything.
    #[inline]
    pub fn set(&mut self, at: IVec3, cell: Cell, metadata: Option<Metadata>) -> bool {
        let (coords, index) = (self.size.chunk_of(at), self.size.index_of(at));
        let Some(shared) = self.chunks.get_mut(&coords) else {
            return !cell.is_air() && self.start_chunk(at, cell, metadata);
        };
        // Checked first, so that a write of what is there does not unshare the chunk.
        if shared.holds(index, cell, metadata.as_ref()) {
            return false;
        }
        let chunk = Arc::make_mut(shared);
        self.voxel_count -= u64::from(chunk.voxel_count());
        let changed = chunk.set(index, cell, metadata);
        self.voxel_count += u64::from(chunk.voxel_count());
        if chunk.voxel_count() == 0 {
            self.put(coords, None);
        }
        changed
    }

    #[cold]
    fn start_chunk(&mut self, at: IVec3, cell: Cell, metadata: Option<Metadata>) -> bool {
        let mut chunk = Chunk::uniform(self.size, Cell::AIR);
        let changed = chunk.set(self.size.index_of(at), cell, metadata);
        self.put(self.size.chunk_of(at), Some(Arc::new(chunk)));
        changed
    }

    /// Replaces a whole chunk, which must be of this grid's size.
    pub fn put(&mut self, coords: IVec3, chunk: Option<Arc<Chunk>>) {
        let old = match chunk.filter(|chunk| chunk.voxel_count() > 0) {
            Some(chunk) => {
                debug_assert_eq!(chunk.size(), self.size);
                self.voxel_count += u64::from(chunk.voxel_count());
                self.reach =
                    CellBox::around(self.reach.into_iter().chain([self.size.cells_of(coords)]));
                self.chunks.insert(coords, chunk)
            }
            None => self.chunks.remove(&coords),
        };
        self.voxel_count -= old.map_or(0, |old| u64::from(old.voxel_count()));
        if self.chunks.is_empty() {
            *self = Self::new(self.size);
        } else if self.chunks.capacity() > 8 * self.chunks.len().max(64) {
            self.chunks.shrink_to_fit();
        }
    }

    /// A box that holds every voxel, and maybe more. Unlike [`Self::bounds`] it costs nothing.
    pub fn reach(&self) -> Option<CellBox> {
        self.reach
    }

    /// The tight box around the voxels.
    pub fn bounds(&self) -> Option<CellBox> {
        CellBox::around(self.chunks().filter_map(|(coords, chunk)| {
            Some(chunk.bounds()?.translated(self.size.cells_of(coords).min))
        }))
    }

    /// How many shapes of each block it holds.
    pub fn count_blocks(&self) -> BTreeMap<BlockId, u64> {
        let mut counts = BTreeMap::new();
        self.chunks.values().for_each(|chunk| chunk.count_blocks(&mut counts));
        counts
    }

    /// The memory that it takes, counting shared chunks in full.
    pub fn bytes(&self) -> usize {
        self.chunks.capacity() * size_of::<(IVec3, Arc<Chunk>)>()
            + self.chunks.values().map(|chunk| chunk.bytes()).sum::<usize>()
    }

    /// How many chunks of `size` its own chunks touch.
    pub fn chunk_count_at(&self, size: ChunkSize) -> u64 {
        match size.shift().checked_sub(self.size.shift()) {
            Some(steps) => {
                self.chunks.keys().map(|&c| c >> steps).collect::<FxHashSet<_>>().len() as u64
            }
            None => (self.chunks.len() * (self.size.volume() / size.volume())) as u64,
        }
    }

    /// Refuses to write this to a layer with chunks of `size`, if that edit is too large.
    pub fn check_as_edit(&self, size: ChunkSize) -> Result<(), InputError> {
        size.check_edit(|size| self.chunk_count_at(size))
    }

    /// Refuses a chunk size at which a sparse or a vast grid would take gigabytes more.
    pub fn check_resize(&self, size: ChunkSize) -> Result<(), InputError> {
        let fits = size == self.size || self.bytes_at(size) <= (2 << 30) + 4 * self.bytes() as u64;
        if fits { Ok(()) } else { Err(InputError::ResizeTooLarge(size.side())) }
    }

    /// About the memory that [`Self::resized`] would take.
    fn bytes_at(&self, size: ChunkSize) -> u64 {
        let bytes_with = |kinds: usize| {
            let array = size.volume() * Indices::width_for(kinds.min(size.volume())) as usize / 8;
            (size_of::<(IVec3, Arc<Chunk>)>()
                + if kinds > 1 { size_of::<Chunk>() + array } else { 0 }) as u64
        };
        let Some(steps) = size.shift().checked_sub(self.size.shift()) else {
            let parts = (self.size.volume() / size.volume()) as u64;
            return self.chunks.values().map(|chunk| parts * bytes_with(chunk.table().len())).sum();
        };
        let mut kinds: FxHashMap<IVec3, FxHashSet<Cell>> = FxHashMap::default();
        for (coords, chunk) in self.chunks() {
            let cells = chunk.distinct_cells().map(|(cell, _)| cell);
            kinds.entry(coords >> steps).or_default().extend(cells.chain([Cell::AIR]));
        }
        kinds.values().map(|kinds| bytes_with(kinds.len())).sum()
    }

    /// Gives back the room that editing cell by cell leaves in chunks.
    pub fn compact(&mut self) {
        self.chunks.values_mut().filter_map(Arc::get_mut).for_each(Chunk::compact);
    }

    /// The same voxels in chunks of another size.
    pub fn resized(&self, size: ChunkSize) -> Self {
        match self.reach {
            Some(_) if size == self.size => self.clone(),
            Some(reach) => self.extract(reach, IVec3::ZERO, size),
            None => Self::new(size),
        }
    }

    /// The voxels in `region`, moved by `offset`, in chunks of `size`.
    pub fn extract(&self, region: CellBox, offset: IVec3, size: ChunkSize) -> Self {
        let targets: FxHashSet<IVec3> = (self.chunks_in(region).into_iter())
            .filter_map(|(coords, _)| self.size.cells_of(coords).intersection(region))
            .flat_map(|part| part.translated(offset).coarsened(size.shift()).cells())
            .collect();
        let (mut grid, mut builder) = (Self::new(size), ChunkBuilder::new(size));
        let mut uniform = FxHashMap::default();
        for coords in targets {
            let source = size.cells_of(coords).translated(-offset);
            let chunk = self.cut_chunk(source, region, size, &mut builder);
            let chunk = match chunk.only_cell() {
                Some(cell) => uniform.entry(cell).or_insert_with(|| Arc::new(chunk)).clone(),
                None => Arc::new(chunk),
            };
            grid.put(coords, Some(chunk));
        }
        grid
    }

    /// The cube `source` as one chunk, with air outside `region`.
    fn cut_chunk(
        &self,
        source: CellBox,
        region: CellBox,
        size: ChunkSize,
        builder: &mut ChunkBuilder,
    ) -> Chunk {
        let Some(wanted) = source.intersection(region) else {
            return Chunk::uniform(size, Cell::AIR);
        };
        let only_cell = |(coords, _)| self.chunk(coords).and_then(|chunk| chunk.only_cell());
        let first = self.get(source.min);
        if wanted == source && self.size.split(source).all(|part| only_cell(part) == Some(first)) {
            return Chunk::uniform(size, first);
        }
        let mut cells = vec![Cell::AIR; size.volume()];
        let mut metadata = Vec::new();
        for (coords, part) in self.size.split(wanted) {
            let Some(chunk) = self.chunk(coords) else { continue };
            for row in part.rows() {
                let (from, to) = (self.size.index_of(row), source.index_of(row));
                let cells = &mut cells[to..][..part.size().x as usize];
                if chunk.all_metadata().len() == 0
                    && chunk.indices().uniform_run(from, cells.len()).is_some()
                {
                    cells.fill(chunk.get(from));
                    continue;
                }
                for (step, cell) in cells.iter_mut().enumerate() {
                    *cell = chunk.get(from + step);
                    metadata.extend(chunk.metadata(from + step).map(|m| (to + step, m.clone())));
                }
            }
        }
        builder.extend(&cells);
        let mut chunk = builder.finish();
        for (index, metadata) in metadata {
            chunk.set(index, cells[index], Some(metadata));
        }
        chunk
    }
}

impl PartialEq for Grid {
    /// Compares the voxels, whatever the chunk sizes.
    fn eq(&self, other: &Self) -> bool {
        self.voxel_count == other.voxel_count && self.chunks == other.resized(self.size).chunks
    }
}
