use std::cell::RefCell;
use std::collections::HashMap;
use std::sync::Arc;

use godot::prelude::*;
use voxel_arena_core::grid::{ChunkSize, Pattern, Sphere};
use voxel_arena_core::terrain::SourceChunk;
use voxel_arena_core::voxel::limits::check_range;
use voxel_arena_core::voxel::{
    Attributes, BlockId, Cell, CellBox, InputError, PackedVoxel, PointType, Tile, Transform,
};

use crate::convert::{self, ToCore, ToEngine};
use crate::layer::arguments::{attribute, block_or_air, merged, unmerged, voxel_or_air};
use crate::layer::metadata;
use crate::pattern::VoxelPattern;
use crate::report::Report;

/// The patterns that a script exports, with the ids that their blocks have in the world.
pub(super) type Patterns = HashMap<InstanceId, Pattern>;

thread_local! {
    /// The cells of the object that this thread's script is decorating. They are not in the object,
    /// since each bind of that would cost a system call.
    static CURRENT: RefCell<Option<(InstanceId, SourceChunk)>> = const { RefCell::new(None) };
}

/// The cube of cells that [method VoxelSource._decorate] adds to.
///
/// It has the methods of a [VoxelLayer], and takes the same cells as the source does: the layer's
/// own, which are the world's unless the layer is moved. Cells outside the cube read as air, and
/// writes to them are left out. So each chunk can draw the whole of a shape that crosses it.
///
/// It can be used only during that call.
#[derive(GodotClass)]
#[class(tool, no_init, base = RefCounted)]
pub struct VoxelSourceChunk {
    /// Its lowest cell.
    #[var(no_set)]
    origin: Vector3i,
    /// How many cells each of its sides has.
    #[var(no_set)]
    size: i32,
    /// How many of its cells are filled. Most chunks are empty or full.
    #[var(get, no_set)]
    voxel_count: PhantomVar<i64>,

    patterns: Arc<Patterns>,
    base: Base<RefCounted>,
}

impl VoxelSourceChunk {
    /// Lets `decorate` edit `chunk` through a new object.
    pub(super) fn lend<T>(
        chunk: SourceChunk,
        patterns: Arc<Patterns>,
        decorate: impl FnOnce(Gd<Self>) -> T,
    ) -> (SourceChunk, T) {
        let object = Gd::from_init_fn(|base| Self {
            origin: chunk.cells().min.engine(),
            size: ChunkSize::DEFAULT.side(),
            voxel_count: PhantomVar::default(),
            patterns,
            base,
        });
        let outer = CURRENT.replace(Some((object.instance_id_unchecked(), chunk)));
        let result = decorate(object);
        (CURRENT.replace(outer).expect("it was put there").1, result)
    }
}

/// None means that an error was logged.
fn with<T>(
    this: &Gd<VoxelSourceChunk>,
    member: &str,
    work: impl FnOnce(&mut SourceChunk) -> Result<T, InputError>,
) -> Option<T> {
    let result = CURRENT.with_borrow_mut(|current| {
        let own = current.as_mut().filter(|current| current.0 == this.instance_id_unchecked());
        own.map(|own| work(&mut own.1))
    });
    let cause = "a chunk can be used only during the call of _decorate that it was given to";
    result.ok_or(cause).or_report(member)?.or_report(member)
}

fn get(this: &Gd<VoxelSourceChunk>, member: &str, cell: Vector3i) -> Cell {
    with(this, member, |chunk| Ok(chunk.get(cell.core()))).unwrap_or_default()
}

fn update<T>(
    this: &Gd<VoxelSourceChunk>,
    member: &str,
    cell: Vector3i,
    value: Result<T, InputError>,
    change: impl FnOnce(Cell, T) -> Cell,
) {
    with(this, member, |chunk| {
        value.and_then(|value| chunk.update(cell.core(), |old| change(old, value)))
    });
}

/// A box that is cut to the chunk may reach past the world's limit.
fn unlimited(from: Vector3i, to: Vector3i) -> CellBox {
    CellBox::new(from.core(), to.core())
}

#[godot_api]
impl VoxelSourceChunk {
    /// As [method VoxelLayer.set_voxel].
    #[func(gd_self)]
    fn set_voxel(
        this: Gd<Self>,
        cell: Vector3i,
        block_id: i64,
        #[opt(default = 0)] transform: i64,
    ) {
        with(&this, "VoxelSourceChunk.set_voxel", |chunk| {
            chunk.write(cell.core(), Cell::plain(voxel_or_air(block_id, transform)?))
        });
    }

    /// As [method VoxelLayer.erase_voxel].
    #[func(gd_self)]
    fn erase_voxel(this: Gd<Self>, cell: Vector3i) {
        with(&this, "VoxelSourceChunk.erase_voxel", |chunk| chunk.write(cell.core(), Cell::AIR));
    }

    /// As [method VoxelLayer.get_voxel].
    #[func(gd_self)]
    fn get_voxel(this: Gd<Self>, cell: Vector3i) -> i64 {
        convert::block_id(get(&this, "VoxelSourceChunk.get_voxel", cell))
    }

    /// As [method VoxelLayer.set_packed].
    #[func(gd_self)]
    fn set_packed(this: Gd<Self>, cell: Vector3i, packed: i64) {
        with(&this, "VoxelSourceChunk.set_packed", |chunk| {
            chunk.write(cell.core(), Cell::plain(PackedVoxel::from_script(packed)?))
        });
    }

    /// As [method VoxelLayer.get_packed].
    #[func(gd_self)]
    fn get_packed(this: Gd<Self>, cell: Vector3i) -> i32 {
        PackedVoxel::to_script(get(&this, "VoxelSourceChunk.get_packed", cell).first())
    }

    /// As [method VoxelLayer.get_partner].
    #[func(gd_self)]
    fn get_partner(this: Gd<Self>, cell: Vector3i) -> i32 {
        PackedVoxel::to_script(get(&this, "VoxelSourceChunk.get_partner", cell).partner())
    }

    /// As [method VoxelLayer.merge_voxel].
    #[func(gd_self)]
    fn merge_voxel(
        this: Gd<Self>,
        cell: Vector3i,
        block_id: i64,
        #[opt(default = 0)] transform: i64,
    ) {
        update(
            &this,
            "VoxelSourceChunk.merge_voxel",
            cell,
            voxel_or_air(block_id, transform),
            merged,
        );
    }

    /// As [method VoxelLayer.unmerge_voxel].
    #[func(gd_self)]
    fn unmerge_voxel(this: Gd<Self>, cell: Vector3i, packed: i64) {
        update(
            &this,
            "VoxelSourceChunk.unmerge_voxel",
            cell,
            PackedVoxel::from_script(packed),
            unmerged,
        );
    }

    /// As [method VoxelLayer.set_point_type].
    #[func(gd_self)]
    fn set_point_type(this: Gd<Self>, cell: Vector3i, point_type: i64) {
        update(
            &this,
            "VoxelSourceChunk.set_point_type",
            cell,
            PointType::new(point_type),
            attribute(Attributes::with_point_type),
        );
    }

    /// As [method VoxelLayer.get_point_type].
    #[func(gd_self)]
    fn get_point_type(this: Gd<Self>, cell: Vector3i) -> i64 {
        get(&this, "VoxelSourceChunk.get_point_type", cell).attributes().point_type().get().into()
    }

    /// As [method VoxelLayer.set_tile].
    #[func(gd_self)]
    fn set_tile(this: Gd<Self>, cell: Vector3i, slot: i64) {
        update(
            &this,
            "VoxelSourceChunk.set_tile",
            cell,
            Tile::or_none("slot", slot),
            attribute(Attributes::with_tile),
        );
    }

    /// As [method VoxelLayer.get_tile].
    #[func(gd_self)]
    fn get_tile(this: Gd<Self>, cell: Vector3i) -> i32 {
        Tile::to_script(get(&this, "VoxelSourceChunk.get_tile", cell).attributes().tile())
    }

    /// As [method VoxelLayer.set_user_data].
    #[func(gd_self)]
    fn set_user_data(this: Gd<Self>, cell: Vector3i, byte: i64) {
        update(
            &this,
            "VoxelSourceChunk.set_user_data",
            cell,
            check_range("byte", byte, 0..=255),
            attribute(Attributes::with_user_data),
        );
    }

    /// As [method VoxelLayer.get_user_data].
    #[func(gd_self)]
    fn get_user_data(this: Gd<Self>, cell: Vector3i) -> i64 {
        get(&this, "VoxelSourceChunk.get_user_data", cell).attributes().user_data().into()
    }

    /// As [method VoxelLayer.set_cell_metadata].
    #[func(gd_self)]
    fn set_cell_metadata(this: Gd<Self>, cell: Vector3i, value: Variant) {
        let member = "VoxelSourceChunk.set_cell_metadata";
        if let Some(value) = metadata::encode(&value).or_report(member) {
            with(&this, member, |chunk| chunk.set_metadata(cell.core(), value));
        }
    }

    /// As [method VoxelLayer.get_cell_metadata].
    #[func(gd_self)]
    fn get_cell_metadata(this: Gd<Self>, cell: Vector3i) -> Variant {
        let member = "VoxelSourceChunk.get_cell_metadata";
        let stored =
            with(&this, member, |chunk| Ok(chunk.metadata(cell.core()).cloned())).flatten();
        stored.and_then(|stored| metadata::decode(&stored).or_report(member)).unwrap_or_default()
    }

    /// As [method VoxelLayer.fill_box].
    #[func(gd_self)]
    fn fill_box(this: Gd<Self>, from: Vector3i, to: Vector3i, block_id: i64) {
        with(&this, "VoxelSourceChunk.fill_box", |chunk| {
            chunk.fill_box(unlimited(from, to), block_or_air(block_id)?)
        });
    }

    /// As [method VoxelLayer.fill_sphere].
    #[func(gd_self)]
    fn fill_sphere(this: Gd<Self>, center: Vector3i, radius: f64, block_id: i64) {
        with(&this, "VoxelSourceChunk.fill_sphere", |chunk| {
            chunk.fill_sphere(Sphere::new(center.core(), radius)?, block_or_air(block_id)?)
        });
    }

    /// As [method VoxelLayer.fill_line].
    #[func(gd_self)]
    fn fill_line(this: Gd<Self>, from: Vector3i, to: Vector3i, block_id: i64) {
        with(&this, "VoxelSourceChunk.fill_line", |chunk| {
            chunk.fill_line(from.core(), to.core(), block_or_air(block_id)?)
        });
    }

    /// As [method VoxelLayer.replace_block].
    #[func(gd_self)]
    fn replace_block(
        this: Gd<Self>,
        from: Vector3i,
        to: Vector3i,
        old_id: i64,
        new_id: i64,
    ) -> i64 {
        let count = with(&this, "VoxelSourceChunk.replace_block", |chunk| {
            let (old, new) =
                (BlockId::or_air("old_id", old_id)?, BlockId::or_air("new_id", new_id)?);
            chunk.replace_block(unlimited(from, to), old, new)
        });
        count.unwrap_or_default().cast_signed()
    }

    /// As [method VoxelLayer.smooth_box].
    #[func(gd_self)]
    fn smooth_box(this: Gd<Self>, from: Vector3i, to: Vector3i, point_type: i64) {
        with(&this, "VoxelSourceChunk.smooth_box", |chunk| {
            chunk.smooth_box(unlimited(from, to), PointType::new(point_type)?)
        });
    }

    /// As [method VoxelLayer.set_box].
    #[func(gd_self)]
    fn set_box(this: Gd<Self>, from: Vector3i, to: Vector3i, ids: PackedInt32Array) {
        with(&this, "VoxelSourceChunk.set_box", |chunk| {
            chunk.set_box(convert::cell_box(from, to)?, ids.as_slice())
        });
    }

    /// As [method VoxelLayer.get_box].
    #[func(gd_self)]
    fn get_box(this: Gd<Self>, from: Vector3i, to: Vector3i) -> PackedInt32Array {
        let ids = with(&this, "VoxelSourceChunk.get_box", |chunk| {
            chunk.get_box(convert::cell_box(from, to)?)
        });
        PackedInt32Array::from(&ids.unwrap_or_default()[..])
    }

    /// As [method VoxelLayer.find_cells].
    #[func(gd_self)]
    fn find_cells(this: Gd<Self>, from: Vector3i, to: Vector3i, block_id: i64) -> Array<Vector3i> {
        let cells = with(&this, "VoxelSourceChunk.find_cells", |chunk| {
            chunk.find_cells(unlimited(from, to), BlockId::new("block_id", block_id)?)
        });
        convert::cell_array(cells.unwrap_or_default())
    }

    /// As [method VoxelLayer.paste]. A pattern with [member VoxelPattern.blocks] must be in an exported
    /// variable of the script, so that the world can add those beforehand.
    #[func(gd_self)]
    fn paste(
        this: Gd<Self>,
        pattern: Option<Gd<VoxelPattern>>,
        origin: Vector3i,
        #[opt(default = 0)] transform: i64,
    ) {
        let member = "VoxelSourceChunk.paste";
        let Some(pattern) = pattern.ok_or("pattern is null").or_report(member) else { return };
        let (patterns, id, pattern) =
            (this.bind().patterns.clone(), pattern.instance_id(), pattern.bind());
        let own = if pattern.get_blocks().is_empty() {
            Some(pattern.pattern())
        } else {
            patterns.get(&id)
        };
        let cause =
            "a pattern that brings its own blocks must be in an @export variable of the script";
        let Some(pattern) = own.ok_or(cause).or_report(member) else { return };
        with(&this, member, |chunk| {
            let transform = Transform::new("transform", transform)?;
            chunk.paste(pattern, origin.core(), transform);
            Ok(())
        });
    }

    /// As [method VoxelLayer.count_blocks].
    #[func(gd_self)]
    fn count_blocks(this: Gd<Self>) -> VarDictionary {
        let counts = with(&this, "VoxelSourceChunk.count_blocks", |chunk| Ok(chunk.count_blocks()));
        convert::block_counts(counts.unwrap_or_default())
    }

    #[func]
    fn get_voxel_count(&self) -> i64 {
        let count = |chunk: &mut SourceChunk| {
            Ok(chunk.chunk().map_or(0, |chunk| chunk.voxel_count().into()))
        };
        with(&self.to_gd(), "VoxelSourceChunk.voxel_count", count).unwrap_or_default()
    }
}
