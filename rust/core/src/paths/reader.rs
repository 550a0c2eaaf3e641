//! Reading the cells of all layers as [`Space`]s.

use std::sync::Arc;

use glam::IVec3;
use rustc_hash::FxHashMap;

use super::space::Space;
use crate::blocks::BlockTable;
use crate::grid::{Chunk, ChunkSize};
use crate::layer::stack::hides_below;
use crate::layer::{Compositing, Placement};
use crate::voxel::{Cell, PackedVoxel};

/// What a layer has in place of a chunk.
pub enum Loaded<'a> {
    /// None is air.
    Yes(Option<&'a Arc<Chunk>>),
    /// Nothing is known of it.
    No,
}

/// The layers that a search reads, from the bottom up.
pub trait Land {
    /// Each one's placement, and the side of its chunks.
    fn layers(&self) -> impl Iterator<Item = (Placement, ChunkSize)>;
    /// The chunk at some coordinates of a layer.
    fn chunk(&self, layer: usize, coords: IVec3) -> Loaded<'_>;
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
    /// The tables of all known chunks: each entry's space, and whether it hides lower layers.
    table: Vec<(Space, bool)>,
    by_shapes: FxHashMap<[Option<PackedVoxel>; 2], (Space, bool)>,
    known: Vec<KnownChunk>,
    places: FxHashMap<IVec3, u32>,
    /// Recent entries of `places`, by the low bits of their coordinates.
    recent: [(IVec3, u32); 64],
}

impl LayerReader {
    #[inline(always)]
    fn get(&mut self, at: IVec3, land: &impl Land, blocks: &BlockTable) -> &(Space, bool) {
        let at = at - self.placement.position;
        let coords = self.size.chunk_of(at);
        let slot = (coords.x & 3 | (coords.y & 3) << 2 | (coords.z & 3) << 4) as usize;
        if self.recent[slot].0 != coords {
            self.recent[slot] = (coords, self.find(coords, land, blocks));
        }
        let KnownChunk { chunk, start } = &self.known[self.recent[slot].1 as usize];
        &self.table[start + chunk.as_ref().map_or(0, |c| c.indices().get(self.size.index_of(at)))]
    }

    #[inline(never)]
    fn find(&mut self, coords: IVec3, land: &impl Land, blocks: &BlockTable) -> u32 {
        *self.places.entry(coords).or_insert_with(|| {
            let (start, compositing) = (self.table.len(), self.placement.compositing);
            let mut describe = |cell: Cell, compositing: Compositing| {
                *self.by_shapes.entry([cell.first(), cell.partner()]).or_insert_with(|| {
                    (Space::of(cell, blocks), hides_below(cell, compositing, blocks))
                })
            };
            let chunk = match land.chunk(self.index, coords) {
                Loaded::Yes(Some(chunk)) => {
                    self.table.extend(chunk.table().iter().map(|s| describe(s.0, compositing)));
                    Some(chunk.clone())
                }
                Loaded::Yes(None) => {
                    self.table.push((Space::AIR, false));
                    None
                }
                Loaded::No => {
                    self.table.push((Space::FORBIDDEN, true));
                    None
                }
            };
            self.known.push(KnownChunk { chunk, start });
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
}

impl<L: Land> Reader<L> {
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
        Self { land, blocks, layers, width }
    }

    #[inline(always)]
    pub fn get(&mut self, at: IVec3) -> Space {
        match (&mut self.layers[..], self.width) {
            ([only], 1) => only.get(at, &self.land, &self.blocks).0,
            _ => self.get_all(at),
        }
    }

    #[inline(never)]
    fn get_all(&mut self, at: IVec3) -> Space {
        let (mut all, first) = (Space::AIR, -(self.width - 1) / 2);
        for z in first..first + self.width {
            for x in first..first + self.width {
                for layer in self.layers.iter_mut().rev() {
                    let &(space, hides) =
                        layer.get(at + IVec3::new(x, 0, z), &self.land, &self.blocks);
                    all = all.union(space);
                    if hides {
                        break;
                    }
                }
            }
        }
        all
    }
}
