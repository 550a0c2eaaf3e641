//! Reading the cells of all layers as [`CellProfile`]s.

use std::sync::Arc;

use glam::IVec3;
use rustc_hash::FxHashMap;

use super::cell_profile::CellProfile;
use crate::blocks::BlockTable;
use crate::grid::{Chunk, ChunkSize, Indices};
use crate::layer::Placement;
use crate::layer::stack::hides_below;
use crate::voxel::{Cell, PackedVoxel};

/// What a layer has in place of a chunk.
pub enum ChunkState<'a> {
    /// None is air.
    Loaded(Option<&'a Arc<Chunk>>),
    /// Nothing is known of it.
    Unloaded,
}

/// The layers that a search reads, from the bottom up.
pub trait ChunkSource {
    /// Each one's placement, and the side of its chunks.
    fn layers(&self) -> impl Iterator<Item = (Placement, ChunkSize)>;
    /// The chunk at some coordinates of a layer.
    fn chunk(&self, layer: usize, coords: IVec3) -> ChunkState<'_>;
}

/// An entry of a chunk's table.
#[derive(Clone, Copy)]
struct Entry {
    profile: CellProfile,
    /// Whether it hides what lower layers have in its cell.
    hides: bool,
    /// [`AIR`], [`CUBE`] or [`OTHER`]. The first two are the bits of [`Reader::cubes`].
    kind: u8,
}

const AIR: u8 = 0;
/// At the default cost.
const CUBE: u8 = 1;
const OTHER: u8 = 2;

impl Entry {
    fn new(profile: CellProfile, hides: bool) -> Self {
        let kind = match profile {
            CellProfile::AIR if !hides => AIR,
            CellProfile::CUBE => CUBE,
            _ => OTHER,
        };
        Self { profile, hides, kind }
    }
}

/// A chunk that has been read.
struct KnownChunk {
    /// None if all of its cells are alike.
    chunk: Option<Arc<Chunk>>,
    /// Where its table begins in [`LayerReader::table`].
    start: usize,
}

struct LayerReader {
    index: usize,
    placement: Placement,
    size: ChunkSize,
    /// The tables of all known chunks.
    table: Vec<Entry>,
    by_shapes: FxHashMap<[Option<PackedVoxel>; 2], Entry>,
    known: Vec<KnownChunk>,
    places: FxHashMap<IVec3, u32>,
    /// Recent entries of `places`, by the low bits of their coordinates.
    recent: [(IVec3, u32); 64],
}

impl LayerReader {
    #[inline(always)]
    fn get(&mut self, at: IVec3, land: &impl ChunkSource, blocks: &BlockTable) -> Entry {
        let at = at - self.placement.position;
        let index = self.size.index_of(at);
        let (indices, table) = self.chunk_at(at, land, blocks);
        table[indices.map_or(0, |indices| indices.get(index))]
    }

    /// See [`Reader::cubes`].
    #[inline(always)]
    fn cubes(
        &mut self,
        at: IVec3,
        count: i32,
        land: &impl ChunkSource,
        blocks: &BlockTable,
    ) -> Option<u32> {
        let (size, mut at) = (self.size, at - self.placement.position);
        let (mut cubes, mut kinds, mut done) = (0, 0, 0);
        while done < count {
            let run = (count - done).min(size.side() - (at.y & (size.side() - 1)));
            let ((indices, table), mut index) =
                (self.chunk_at(at, land, blocks), size.index_of(at));
            for bit in done..done + run {
                let kind = table[indices.map_or(0, |indices| indices.get(index))].kind;
                (cubes, kinds) = (cubes | u32::from(kind) << bit, kinds | kind);
                index += size.side() as usize;
            }
            (at.y, done) = (at.y + run, done + run);
        }
        (kinds < OTHER).then_some(cubes)
    }

    /// `at` is one of the layer's own cells.
    #[inline(always)]
    fn chunk_at(
        &mut self,
        at: IVec3,
        land: &impl ChunkSource,
        blocks: &BlockTable,
    ) -> (Option<&Indices>, &[Entry]) {
        let coords = self.size.chunk_of(at);
        let slot = (coords.x & 3 | (coords.y & 3) << 2 | (coords.z & 3) << 4) as usize;
        if self.recent[slot].0 != coords {
            self.recent[slot] = (coords, self.find(coords, land, blocks));
        }
        let KnownChunk { chunk, start } = &self.known[self.recent[slot].1 as usize];
        (chunk.as_ref().map(|chunk| chunk.indices()), &self.table[*start..])
    }

    #[inline(never)]
    fn find(&mut self, coords: IVec3, land: &impl ChunkSource, blocks: &BlockTable) -> u32 {
        *self.places.entry(coords).or_insert_with(|| {
            let (start, compositing) = (self.table.len(), self.placement.compositing);
            let describe = |&(cell, _): &(Cell, u32)| {
                *self.by_shapes.entry([cell.first(), cell.partner()]).or_insert_with(|| {
                    Entry::new(
                        CellProfile::of(cell, blocks),
                        hides_below(cell, compositing, blocks),
                    )
                })
            };
            let mut chunk = None;
            match land.chunk(self.index, coords) {
                ChunkState::Loaded(Some(filled)) => {
                    self.table.extend(chunk.insert(filled).table().iter().map(describe));
                }
                ChunkState::Loaded(None) => self.table.push(Entry::new(CellProfile::AIR, false)),
                ChunkState::Unloaded => self.table.push(Entry::new(CellProfile::FORBIDDEN, true)),
            }
            self.known.push(KnownChunk { chunk: chunk.cloned(), start });
            self.known.len() as u32 - 1
        })
    }
}

/// Reads all the cells under a walker's width as one.
pub(super) struct Reader<L> {
    land: L,
    blocks: Arc<BlockTable>,
    /// The visible ones.
    layers: Vec<LayerReader>,
    width: i32,
    reads: u64,
}

impl<L: ChunkSource> Reader<L> {
    pub fn new(land: L, blocks: Arc<BlockTable>, width: i32) -> Self {
        let visible = land.layers().enumerate().filter(|(_, (placement, _))| placement.visible);
        let layers = Vec::from_iter(visible.map(|(index, (placement, size))| LayerReader {
            index,
            placement,
            size,
            table: Vec::with_capacity(128),
            by_shapes: FxHashMap::default(),
            known: Vec::with_capacity(32),
            places: FxHashMap::with_capacity_and_hasher(32, Default::default()),
            recent: [(IVec3::MAX, 0); _],
        }));
        Self { land, blocks, layers, width, reads: 0 }
    }

    /// How many cells have been read.
    pub fn reads(&self) -> u64 {
        self.reads
    }

    #[inline(always)]
    pub fn get(&mut self, at: IVec3) -> CellProfile {
        self.reads += (self.width * self.width) as u64;
        match (&mut self.layers[..], self.width) {
            ([only], 1) => only.get(at, &self.land, &self.blocks).profile,
            _ => self.get_all(at),
        }
    }

    /// A bit for each of up to 32 cells from `at` upwards, which is set for a cube. None unless all
    /// are air or cubes at the default cost, and the width is 1.
    #[inline(always)]
    pub fn cubes(&mut self, at: IVec3, count: i32) -> Option<u32> {
        let Self { land, blocks, layers, width: 1, reads } = self else { return None };
        *reads += count as u64;
        let mut all = 0;
        for layer in layers {
            all |= layer.cubes(at, count, land, blocks)?;
        }
        Some(all)
    }

    #[inline(never)]
    fn get_all(&mut self, at: IVec3) -> CellProfile {
        let (mut all, first) = (CellProfile::AIR, -(self.width - 1) / 2);
        for z in first..first + self.width {
            for x in first..first + self.width {
                for layer in self.layers.iter_mut().rev() {
                    let Entry { profile, hides, .. } =
                        layer.get(at + IVec3::new(x, 0, z), &self.land, &self.blocks);
                    all = all.union(profile);
                    if hides {
                        break;
                    }
                }
            }
        }
        all
    }
}
