//! The worker's own copy of a world's layers.

use std::collections::VecDeque;
use std::sync::Arc;

use glam::IVec3;
use rustc_hash::FxHashMap;

use super::command::{ChunkId, ChunkUpdate, LayerInfo, Write};
use crate::blocks::BlockTable;
use crate::grid::{Chunk, ChunkSize};
use crate::layer::{LayerKey, Placement};
use crate::meshing::{Arena, CellSource, ChunkRef, holds_only};
use crate::voxel::{Cell, CellBox};

/// The most memory in arenas, though one is always allowed.
const ARENA_POOL_BYTES: usize = 4 << 20;

enum StoredChunk {
    /// The main thread's own chunk.
    Shared(Arc<Chunk>),
    Expanded(Box<Arena>),
    /// An arena that was packed again.
    Repacked(Box<Chunk>),
}

impl StoredChunk {
    fn view(&self) -> ChunkRef<'_> {
        match self {
            Self::Shared(chunk) => ChunkRef::Packed(chunk),
            Self::Repacked(chunk) => ChunkRef::Packed(chunk),
            Self::Expanded(arena) => ChunkRef::Expanded(arena),
        }
    }

    /// The memory that the main thread does not count.
    fn own_bytes(&self) -> usize {
        match self {
            Self::Shared(_) => 0,
            Self::Repacked(chunk) => chunk.bytes(),
            Self::Expanded(arena) => Arena::bytes(arena.size()),
        }
    }
}

pub(super) struct ReplicaLayer {
    info: LayerInfo,
    chunks: FxHashMap<IVec3, StoredChunk>,
}

impl ReplicaLayer {
    pub fn is_endless(&self) -> bool {
        self.info.is_endless
    }

    /// Reports the layer's own cells `local` as changed, in world cells, if it shows them.
    fn report(&self, local: CellBox, changed: &mut impl FnMut(CellBox)) {
        if self.info.placement.visible {
            changed(local.translated(self.info.placement.position));
        }
    }

    fn report_all(&self, changed: &mut impl FnMut(CellBox)) {
        self.chunks
            .keys()
            .for_each(|&coords| self.report(self.info.size.cells_of(coords), changed));
    }

    /// The cells of a chunk that may be filled.
    fn occupied(&self, coords: IVec3, stored: &StoredChunk) -> Option<CellBox> {
        let cells = self.info.size.cells_of(coords);
        match stored.view() {
            ChunkRef::Packed(chunk) => chunk.bounds().map(|bounds| bounds.translated(cells.min)),
            ChunkRef::Expanded(_) => Some(cells),
        }
    }
}

impl CellSource for &ReplicaLayer {
    fn key(&self) -> Option<LayerKey> {
        Some(self.info.key)
    }

    fn placement(&self) -> Placement {
        self.info.placement
    }

    fn chunk_size(&self) -> ChunkSize {
        self.info.size
    }

    fn chunk(&self, coords: IVec3) -> Option<ChunkRef<'_>> {
        self.chunks.get(&coords).map(StoredChunk::view)
    }
}

/// Each method that changes it reports the world cells that may look different to `changed`.
#[derive(Default)]
pub(super) struct Replica {
    layers: Vec<ReplicaLayer>,
    /// By chunk id.
    addresses: Vec<Option<(LayerKey, IVec3)>>,
    /// The expanded chunks, the one unused for longest first.
    arenas: VecDeque<ChunkId>,
    own_bytes: usize,
}

impl Replica {
    /// From the bottom up.
    pub fn layers(&self) -> &[ReplicaLayer] {
        &self.layers
    }

    pub fn bytes(&self) -> usize {
        let slots: usize = self.layers.iter().map(|layer| layer.chunks.capacity()).sum();
        self.own_bytes
            + size_of_val(&self.addresses[..])
            + slots * size_of::<(IVec3, StoredChunk)>()
    }

    /// Without the older of two arenas, which will take next to nothing once it is packed.
    pub fn bytes_with_one_arena(&mut self) -> usize {
        let older = self.arenas.front().copied().filter(|_| self.arenas.len() > 1);
        self.bytes() - older.map_or(0, |id| Arena::bytes(self.locate(id).0.info.size))
    }

    pub fn report_all(&self, changed: &mut impl FnMut(CellBox)) {
        self.layers.iter().for_each(|layer| layer.report_all(changed));
    }

    /// Reports each chunk's cells from one height to another, unless they are all air.
    pub fn report_filled_between(&self, low: i32, high: i32, changed: &mut impl FnMut(CellBox)) {
        for layer in &self.layers {
            layer.report_all(&mut |mut cells| {
                (cells.min.y, cells.max.y) = (cells.min.y.max(low), cells.max.y.min(high));
                if cells.min.y <= cells.max.y && !holds_only(&layer, cells, &Cell::is_air) {
                    changed(cells);
                }
            });
        }
    }

    pub fn report_finite(&self, changed: &mut impl FnMut(CellBox)) {
        self.layers.iter().filter(|l| !l.is_endless()).for_each(|layer| layer.report_all(changed));
    }

    pub fn set_layers(&mut self, infos: Vec<LayerInfo>, changed: &mut impl FnMut(CellBox)) {
        let mut old = std::mem::take(&mut self.layers);
        for gone in old.extract_if(.., |layer| infos.iter().all(|info| info.key != layer.info.key))
        {
            gone.report_all(changed);
            self.own_bytes -= gone.chunks.values().map(StoredChunk::own_bytes).sum::<usize>();
            self.addresses
                .iter_mut()
                .for_each(|address| _ = address.take_if(|a| a.0 == gone.info.key));
            self.arenas.retain(|id| self.addresses[id.0 as usize].is_some());
        }
        for info in infos {
            let place = old.iter().position(|layer| layer.info.key == info.key);
            let mut layer = place
                .map_or(ReplicaLayer { info, chunks: FxHashMap::default() }, |i| old.remove(i));
            // A layer that is not first in `old` has moved below another.
            if layer.info != info || place != Some(0) {
                layer.report_all(changed);
                layer.info = info;
                layer.report_all(changed);
            }
            self.layers.push(layer);
        }
    }

    fn locate(&mut self, id: ChunkId) -> (&mut ReplicaLayer, IVec3) {
        let (key, coords) =
            self.addresses[id.0 as usize].expect("a chunk is handed over before it is used");
        let layer = self.layers.iter_mut().find(|layer| layer.info.key == key);
        (layer.expect("a layer is announced before its chunks"), coords)
    }

    /// Replaces a chunk, or with none removes it, and gives the old one.
    fn swap(&mut self, id: ChunkId, stored: Option<StoredChunk>) -> Option<StoredChunk> {
        self.own_bytes += stored.as_ref().map_or(0, StoredChunk::own_bytes);
        let (layer, coords) = self.locate(id);
        let old = match stored {
            Some(stored) => layer.chunks.insert(coords, stored),
            None => layer.chunks.remove(&coords),
        };
        self.own_bytes -= old.as_ref().map_or(0, StoredChunk::own_bytes);
        if matches!(old, Some(StoredChunk::Expanded(_))) {
            self.arenas.retain(|&other| other != id);
        }
        old
    }

    pub fn receive(&mut self, update: ChunkUpdate, changed: &mut impl FnMut(CellBox)) {
        let ChunkUpdate { id, layer, coords, chunk, changed: cells } = update;
        let Some(chunk) = chunk else {
            return match cells {
                Some(_) => self.drop_chunk(id, changed),
                None => self.remove(id),
            };
        };
        let index = id.0 as usize;
        self.addresses.resize(self.addresses.len().max(index + 1), None);
        self.addresses[index] = Some((layer, coords));
        self.swap(id, Some(StoredChunk::Shared(chunk)));
        cells.inspect(|&cells| self.locate(id).0.report(cells, changed));
    }

    pub fn drop_chunk(&mut self, id: ChunkId, changed: &mut impl FnMut(CellBox)) {
        let (layer, coords) = self.locate(id);
        if let Some(cells) = layer.chunks.get(&coords).and_then(|old| layer.occupied(coords, old)) {
            layer.report(cells, changed);
        }
        self.remove(id);
    }

    fn remove(&mut self, id: ChunkId) {
        self.swap(id, None);
        self.addresses[id.0 as usize] = None;
    }

    pub fn write(
        &mut self,
        id: ChunkId,
        index: usize,
        write: Write,
        blocks: &BlockTable,
        changed: &mut impl FnMut(CellBox),
    ) {
        self.expand(id, blocks);
        let (layer, coords) = self.locate(id);
        if let Some(StoredChunk::Expanded(arena)) = layer.chunks.get_mut(&coords) {
            let old = arena.get(index);
            let cell = match write {
                Write::Voxel(voxel) => Cell::plain(voxel),
                Write::Partner(partner) => Cell::new([old.first(), partner], old.attributes()),
                Write::Attributes(attributes) => old.with_attributes(attributes),
            };
            arena.set(index, cell, blocks);
        }
        let size = layer.info.size;
        layer.report(CellBox::single(size.cells_of(coords).min + size.local_at(index)), changed);
    }

    /// Makes the chunk the most recently used arena.
    fn expand(&mut self, id: ChunkId, blocks: &BlockTable) {
        if self.arenas.back() == Some(&id) {
            return;
        }
        let (layer, coords) = self.locate(id);
        if let Some(ChunkRef::Packed(chunk)) = layer.chunks.get(&coords).map(StoredChunk::view) {
            let arena = Box::new(Arena::new(chunk, blocks));
            self.pack_arenas((ARENA_POOL_BYTES / Arena::bytes(arena.size())).saturating_sub(1));
            self.swap(id, Some(StoredChunk::Expanded(arena)));
        }
        self.arenas.retain(|&other| other != id);
        self.arenas.push_back(id);
    }

    /// Packs the arenas unused for longest, until at most `keep` are left.
    pub fn pack_arenas(&mut self, keep: usize) {
        while self.arenas.len() > keep
            && let Some(id) = self.arenas.pop_front()
        {
            let (layer, coords) = self.locate(id);
            if let Some(StoredChunk::Expanded(arena)) = layer.chunks.get(&coords) {
                let chunk = Box::new(arena.pack());
                self.swap(id, Some(StoredChunk::Repacked(chunk)));
            }
        }
    }
}
