//! The layer's calls on many cells at once.

use godot::prelude::*;
use voxel_arena_core::glam::IVec3;
use voxel_arena_core::grid::{Line, Pattern, Sphere};
use voxel_arena_core::layer::Editable;
use voxel_arena_core::voxel::limits::MAX_COORDINATE;
use voxel_arena_core::voxel::{BlockId, InputError, PointType, Transform};

use super::arguments::block_or_air;
use super::{VoxelChunk, VoxelLayer};
use crate::convert::{self, ToCore, cell_box};
use crate::executor::EXECUTOR;
use crate::handle::WorldBlocks;
use crate::pattern::VoxelPattern;
use crate::report::Report;

#[godot_api(secondary)]
impl VoxelLayer {
    /// Writes a block to every cell of a box.
    #[func(gd_self)]
    fn fill_box(this: Gd<Self>, from: Vector3i, to: Vector3i, block_id: i64) {
        VoxelLayer::handle(&this).edit("VoxelLayer.fill_box", |layer| {
            layer.fill_box(cell_box(from, to)?, block_or_air(block_id)?)
        });
    }

    /// Writes a block to every cell whose offset from [param center] is at most [param radius]
    /// long.
    #[func(gd_self)]
    fn fill_sphere(this: Gd<Self>, center: Vector3i, radius: f64, block_id: i64) {
        VoxelLayer::handle(&this).edit("VoxelLayer.fill_sphere", |layer| {
            layer.fill_sphere(Sphere::new(center.core(), radius)?, block_or_air(block_id)?)
        });
    }

    /// Writes a block along a straight line, one cell thick, with both ends.
    #[func(gd_self)]
    fn fill_line(this: Gd<Self>, from: Vector3i, to: Vector3i, block_id: i64) {
        VoxelLayer::handle(&this).edit("VoxelLayer.fill_line", |layer| {
            layer.fill_line(Line::new(from.core(), to.core())?, block_or_air(block_id)?)
        });
    }

    /// Writes a block over [param cell] and all cells of the same block, or of air, that are
    /// joined to it by faces. Returns how many. If they are more than [param max_cells], it logs an
    /// error, changes nothing and returns 0.
    #[func(gd_self)]
    fn flood_fill(
        this: Gd<Self>,
        cell: Vector3i,
        block_id: i64,
        #[opt(default = 1_000_000)] max_cells: i64,
    ) -> i64 {
        let count = VoxelLayer::handle(&this).edit("VoxelLayer.flood_fill", |layer| {
            layer.flood_fill(cell.core(), BlockId::or_air("block_id", block_id)?, max_cells)
        });
        count.unwrap_or_default() as i64
    }

    /// Turns each shape of one block within a box into another, and returns how many cells
    /// changed. Either id may be 0. The cells keep their orientation, attributes and metadata.
    #[func(gd_self)]
    fn replace_block(
        this: Gd<Self>,
        from: Vector3i,
        to: Vector3i,
        old_id: i64,
        new_id: i64,
    ) -> i64 {
        let count = VoxelLayer::handle(&this).edit("VoxelLayer.replace_block", |layer| {
            let (old, new) =
                (BlockId::or_air("old_id", old_id)?, BlockId::or_air("new_id", new_id)?);
            layer.replace_block(cell_box(from, to)?, old, new)
        });
        count.unwrap_or_default().cast_signed()
    }

    /// Does [method set_point_type] on every voxel of a box.
    #[func(gd_self)]
    fn smooth_box(this: Gd<Self>, from: Vector3i, to: Vector3i, point_type: i64) {
        VoxelLayer::handle(&this).edit("VoxelLayer.smooth_box", |layer| {
            layer.smooth_box(cell_box(from, to)?, PointType::new(point_type)?)
        });
    }

    /// Writes a block id to each cell of a box, from its lowest corner: X fastest, then Y, then Z.
    /// [constant KEEP] leaves a cell as it is. This is the fastest way to write many cells.
    #[func(gd_self)]
    fn set_box(this: Gd<Self>, from: Vector3i, to: Vector3i, ids: PackedInt32Array) {
        VoxelLayer::handle(&this).edit("VoxelLayer.set_box", |layer| {
            layer.set_box(cell_box(from, to)?, ids.as_slice(), &EXECUTOR)
        });
    }

    /// Returns the block ids of a box, in the order of [method set_box].
    #[func(gd_self)]
    fn get_box(this: Gd<Self>, from: Vector3i, to: Vector3i) -> PackedInt32Array {
        let ids = VoxelLayer::handle(&this).read("VoxelLayer.get_box", |layer| {
            let cells = cell_box(from, to)?;
            layer.load_for_read(cells)?.get_box(cells)
        });
        PackedInt32Array::from(&ids.unwrap_or_default()[..])
    }

    /// Returns the cells of a box that hold a shape of a block.
    #[func(gd_self)]
    fn find_cells(this: Gd<Self>, from: Vector3i, to: Vector3i, block_id: i64) -> Array<Vector3i> {
        let cells = VoxelLayer::handle(&this).read("VoxelLayer.find_cells", |layer| {
            let (cells, block) = (cell_box(from, to)?, BlockId::new("block_id", block_id)?);
            layer.load_for_read(cells)?.find_cells(cells, block)
        });
        convert::cell_array(cells.unwrap_or_default())
    }

    /// Returns the filled cells among those that [method fill_sphere] would write.
    #[func(gd_self)]
    fn get_cells_in_sphere(this: Gd<Self>, center: Vector3i, radius: f64) -> Array<Vector3i> {
        let cells = VoxelLayer::handle(&this).read("VoxelLayer.get_cells_in_sphere", |layer| {
            let sphere = Sphere::new(center.core(), radius)?;
            layer.load_for_read(sphere.bounds())?.cells_in_sphere(sphere)
        });
        convert::cell_array(cells.unwrap_or_default())
    }

    /// Returns every filled cell. Of an endless layer, it covers what is loaded.
    #[func(gd_self)]
    fn get_used_cells(this: Gd<Self>) -> Array<Vector3i> {
        let cells =
            VoxelLayer::handle(&this).read("VoxelLayer.get_used_cells", |layer| layer.used_cells());
        convert::cell_array(cells.unwrap_or_default())
    }

    /// Returns the cells of a box as a pattern, or `null` on an error.
    #[func(gd_self)]
    fn copy(this: Gd<Self>, from: Vector3i, to: Vector3i) -> Option<Gd<VoxelPattern>> {
        VoxelLayer::handle(&this)
            .edit("VoxelLayer.copy", |layer| layer.copy(cell_box(from, to)?))
            .map(VoxelPattern::of)
    }

    /// Writes the voxels of a pattern, but not its air. [param transform] turns the box and each
    /// shape in it, and [param origin] is the lowest corner of the turned box. Those of its
    /// [member VoxelPattern.blocks] that the world lacks are added, as by [method VoxelWorld.import_model].
    #[func(gd_self)]
    fn paste(
        this: Gd<Self>,
        pattern: Option<Gd<VoxelPattern>>,
        origin: Vector3i,
        #[opt(default = 0)] transform: i64,
    ) {
        const MEMBER: &str = "VoxelLayer.paste";
        let Some(pattern) = pattern.ok_or("pattern is null").or_report(MEMBER) else { return };
        let (pattern, blocks) = (pattern.bind(), pattern.bind().get_blocks());
        let handle = VoxelLayer::handle(&this);
        let paste = |pattern: &Pattern| {
            handle.edit(MEMBER, |layer| {
                layer.paste(pattern, origin.core(), Transform::new("transform", transform)?)
            })
        };
        if blocks.is_empty() {
            paste(pattern.pattern());
        } else if handle.read(MEMBER, |_| Ok(())).is_some() {
            let matched =
                WorldBlocks::of(handle.world()).match_blocks(blocks.iter_shared().flatten());
            if let Some((ids, missing)) = matched.or_report(MEMBER)
                && paste(&pattern.pattern().with_ids(&ids)).is_some()
            {
                handle.world().add_blocks(missing);
            }
        }
    }

    /// Erases every voxel. An endless layer forgets its edits instead. With a database, what was
    /// painted on an endless layer in the editor stays.
    #[func(gd_self)]
    fn clear(this: Gd<Self>) {
        VoxelLayer::handle(&this).change("VoxelLayer.clear", |layer| {
            layer.clear();
            Ok::<_, InputError>(())
        });
    }

    /// Returns how many shapes of each block id the layer holds. Both of a merged cell count.
    #[func(gd_self)]
    fn count_blocks(this: Gd<Self>) -> VarDictionary {
        let counts = VoxelLayer::handle(&this)
            .read("VoxelLayer.count_blocks", |layer| Ok(layer.grid().count_blocks()));
        convert::block_counts(counts.unwrap_or_default())
    }

    /// Returns the box around the voxels, in cells and before [member position]. It has no size if
    /// the layer is empty.
    #[func(gd_self)]
    fn local_bounds(this: Gd<Self>) -> Aabb {
        let bounds = VoxelLayer::handle(&this)
            .read("VoxelLayer.local_bounds", |layer| Ok(layer.grid().bounds()));
        convert::aabb(bounds.flatten(), Vector3::ONE)
    }

    /// Returns a view of the chunk at [param coords], or `null` if it has no voxel. The chunk's
    /// lowest cell is `coords * chunk_size + position`.
    #[func(gd_self)]
    fn get_chunk(this: Gd<Self>, coords: Vector3i) -> Option<Gd<VoxelChunk>> {
        let size = VoxelLayer::handle(&this).read("VoxelLayer.get_chunk", |layer| {
            let (size, limit) =
                (layer.grid().size(), 2 * MAX_COORDINATE / layer.grid().size().side());
            if coords.core().clamp(IVec3::splat(-limit), IVec3::splat(limit)) == coords.core() {
                let cells = size.cells_of(coords.core()).translated(layer.placement().position);
                cells.within_limits("").ok().map(|cells| layer.load_for_read(cells)).transpose()?;
            }
            Ok(layer.grid().chunk(coords.core()).map(|chunk| chunk.size()))
        })??;
        Some(VoxelChunk::view(this.instance_id(), coords.core(), size))
    }

    /// Returns a view of each chunk that has a voxel.
    #[func(gd_self)]
    fn get_chunks(this: Gd<Self>) -> Array<Gd<VoxelChunk>> {
        let chunks = VoxelLayer::handle(&this).read("VoxelLayer.get_chunks", |layer| {
            let chunks = layer.grid().sorted_chunks().into_iter();
            Ok(Vec::from_iter(chunks.map(|(coords, chunk)| (coords, chunk.size()))))
        });
        let view = |(coords, size)| VoxelChunk::view(this.instance_id(), coords, size);
        chunks.into_iter().flatten().map(view).collect()
    }
}
