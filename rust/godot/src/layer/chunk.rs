use std::collections::BTreeMap;
use std::sync::Arc;

use godot::prelude::*;
use voxel_arena_core::glam::IVec3;
use voxel_arena_core::grid::{Chunk, ChunkSize};
use voxel_arena_core::layer::Layer;
use voxel_arena_core::meshing;
use voxel_arena_core::voxel::limits::check_range;
use voxel_arena_core::voxel::{Cell, CellBox, InputError, PackedVoxel, Word};

use crate::convert::{self, ToEngine};
use crate::handle::LayerHandle;
use crate::report::Report;

/// A live, read-only view of one chunk of a [VoxelLayer].
///
/// Get one from [method VoxelLayer.get_chunk]. Local coordinates run from 0 to `size - 1`. It reads
/// as empty once its voxels or its layer are gone, or the world has another chunk size.
#[derive(GodotClass)]
#[class(tool, no_init, base = RefCounted)]
pub struct VoxelChunk {
    /// The chunk's X coordinate in its layer, counted in chunks.
    #[var(no_set)]
    cx: i32,
    /// The chunk's Y coordinate in its layer, counted in chunks.
    #[var(no_set)]
    cy: i32,
    /// The chunk's Z coordinate in its layer, counted in chunks.
    #[var(no_set)]
    cz: i32,
    /// The chunk's side in cells.
    #[var(get, no_set)]
    size: PhantomVar<i32>,
    /// How many cells are filled. A merged cell counts once.
    #[var(get, no_set)]
    voxel_count: PhantomVar<i64>,

    layer: InstanceId,
    chunk_size: ChunkSize,
    bounds: Option<(CellBox, VarDictionary)>,
}

impl VoxelChunk {
    pub fn view(layer: InstanceId, coords: IVec3, chunk_size: ChunkSize) -> Gd<Self> {
        let IVec3 { x: cx, y: cy, z: cz } = coords;
        let (size, voxel_count) = Default::default();
        Gd::from_object(Self { cx, cy, cz, size, voxel_count, layer, chunk_size, bounds: None })
    }

    fn coords(&self) -> IVec3 {
        IVec3::new(self.cx, self.cy, self.cz)
    }

    fn chunk_in<'a>(&self, layer: &'a Layer) -> Option<&'a Arc<Chunk>> {
        layer.grid().chunk(self.coords()).filter(|chunk| chunk.size() == self.chunk_size)
    }

    fn chunk(&self, member: &str) -> Option<Arc<Chunk>> {
        LayerHandle::find(self.layer)?.read(member, |layer| Ok(self.chunk_in(layer).cloned()))?
    }

    fn index(&self, [lx, ly, lz]: [i64; 3]) -> Result<usize, InputError> {
        let local = |name, value| check_range(name, value, 0..=(self.chunk_size.side() - 1).into());
        Ok(self.chunk_size.index_of(IVec3::new(
            local("lx", lx)?,
            local("ly", ly)?,
            local("lz", lz)?,
        )))
    }

    fn cell(&self, member: &str, local: [i64; 3]) -> Cell {
        let cell =
            self.index(local).or_report(member).and_then(|i| Some(self.chunk(member)?.get(i)));
        cell.unwrap_or_default()
    }
}

#[godot_api]
impl VoxelChunk {
    #[func]
    fn get_size(&self) -> i32 {
        self.chunk_size.side()
    }

    #[func]
    fn get_voxel_count(&self) -> i64 {
        self.chunk("VoxelChunk.voxel_count").map_or(0, |chunk| chunk.voxel_count().into())
    }

    /// Returns `true` if the chunk has no voxel.
    #[func]
    fn is_empty(&self) -> bool {
        self.chunk("VoxelChunk.is_empty").is_none()
    }

    /// Returns a new `{block_id, transform}`, with `partner` in the same form if the cell is
    /// merged, or `null` for air.
    #[func]
    fn get_at(&self, lx: i64, ly: i64, lz: i64) -> Variant {
        convert::cell_entry(self.cell("VoxelChunk.get_at", [lx, ly, lz]))
    }

    /// Returns the cell's packed voxel, or -1.
    #[func]
    fn get_packed_at(&self, lx: i64, ly: i64, lz: i64) -> i32 {
        PackedVoxel::to_script(self.cell("VoxelChunk.get_packed_at", [lx, ly, lz]).first())
    }

    /// Returns the second packed voxel of a merged cell, or -1.
    #[func]
    fn get_partner_at(&self, lx: i64, ly: i64, lz: i64) -> i32 {
        PackedVoxel::to_script(self.cell("VoxelChunk.get_partner_at", [lx, ly, lz]).partner())
    }

    /// Like [method get_packed_at], but with bit 7 set if the cell is merged.
    #[func]
    fn stored_at(&self, lx: i64, ly: i64, lz: i64) -> i32 {
        self.cell("VoxelChunk.stored_at", [lx, ly, lz]).stored()
    }

    /// Returns `[index, entry]` for each filled cell by rising index, with entries as from
    /// [method get_at].
    #[func]
    fn entries(&self) -> VarArray {
        let chunk = self.chunk("VoxelChunk.entries");
        let cells = chunk.iter().flat_map(|chunk| chunk.filled_cells());
        cells
            .map(|(index, cell)| varray![index as i64, &convert::cell_entry(cell)].to_variant())
            .collect()
    }

    /// Returns `Vector3i(index, packed, partner or -1)` for each filled cell, by rising index.
    #[func]
    fn packed_entries(&self) -> Array<Vector3i> {
        let chunk = self.chunk("VoxelChunk.packed_entries");
        let entry = |(index, cell): (usize, Cell)| {
            Vector3i::new(
                index as i32,
                PackedVoxel::to_script(cell.first()),
                PackedVoxel::to_script(cell.partner()),
            )
        };
        chunk.iter().flat_map(|chunk| chunk.filled_cells()).map(entry).collect()
    }

    /// Returns `lx + ly * size + lz * size * size`, or -1 on an error.
    #[func]
    fn linear_index(&self, lx: i64, ly: i64, lz: i64) -> i64 {
        self.index([lx, ly, lz])
            .or_report("VoxelChunk.linear_index")
            .map_or(-1, |index| index as i64)
    }

    /// Returns the local coordinates of a linear index.
    #[func]
    #[allow(clippy::wrong_self_convention, reason = "the name is the API's")]
    fn from_linear_index(&self, index: i64) -> Vector3i {
        let index = check_range("index", index, 0..=self.chunk_size.volume() as i64 - 1);
        self.chunk_size
            .local_at(index.or_report("VoxelChunk.from_linear_index").unwrap_or_default())
            .engine()
    }

    /// Returns how many shapes of each block id the chunk holds. The dictionary is read-only.
    #[func]
    fn count_blocks(&self) -> VarDictionary {
        let mut counts = BTreeMap::new();
        self.chunk("VoxelChunk.count_blocks").inspect(|chunk| chunk.count_blocks(&mut counts));
        convert::block_counts(counts).into_read_only()
    }

    /// Returns the inclusive local corners of the box around the voxels as a read-only
    /// `{min, max}`, or `null` if there are none. It is cached until the chunk changes.
    #[func]
    fn content_bounds(&mut self) -> Variant {
        let Some(bounds) = self.chunk("VoxelChunk.content_bounds").and_then(|chunk| chunk.bounds())
        else {
            return Variant::nil();
        };
        self.bounds.take_if(|cached| cached.0 != bounds);
        let corners = || vdict! { "min" => bounds.min.engine(), "max" => bounds.max.engine() };
        self.bounds.get_or_insert_with(|| (bounds, corners().into_read_only())).1.to_variant()
    }

    /// Returns the arena word of each cell by linear index, with all edits so far applied. Words
    /// with a user byte above 127 are negative here; [VoxelWord] takes them as they are.
    #[func]
    fn get_words(&self) -> PackedInt32Array {
        let words = LayerHandle::find(self.layer).and_then(|layer| {
            layer.read_with_blocks("VoxelChunk.get_words", |layer, blocks| {
                let cells = self.chunk_size.cells_of(self.coords());
                Ok(self.chunk_in(layer).map(|_| meshing::words(layer.grid(), blocks, cells)))
            })?
        });
        let words = words.unwrap_or_else(|| vec![Word::EMPTY; self.chunk_size.volume()]);
        words.into_iter().map(|word| word.0.cast_signed()).collect()
    }
}
