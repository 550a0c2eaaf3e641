//! The layer's calls on single cells. None of them binds the node; see `handle`.

use godot::prelude::*;
use voxel_arena_core::glam::IVec3;
use voxel_arena_core::meshing;
use voxel_arena_core::voxel::limits::{MAX_COORDINATE, check_cell, check_range};
use voxel_arena_core::voxel::{
    Attributes, Cell, CellBox, InputError, PackedVoxel, PointType, Tile,
};

use voxel_arena_core::layer::Editable;

use super::arguments::{attribute, merged, unmerged, voxel_or_air};
use super::direct::CellCall;
use super::{VoxelLayer, metadata};
use crate::convert::ToCore;
use crate::handle::LayerHandle;
use crate::report::Report;

fn get(this: &Gd<VoxelLayer>, member: &str, cell: Vector3i) -> Cell {
    VoxelLayer::handle(this).read(member, |layer| layer.read_cell(cell.core())).unwrap_or_default()
}

#[inline(always)]
fn write(
    layer: &LayerHandle,
    member: &str,
    cell: &Vector3i,
    voxel: Result<Option<PackedVoxel>, InputError>,
) -> i64 {
    layer.write_voxel(member, cell, voxel);
    0
}

/// The calls that scripts make by the million. Their help is on the declarations below that are
/// never compiled, from which gdext takes it all the same.
pub static DIRECT_CALLS: [CellCall; 5] = [
    CellCall {
        name: "set_voxel",
        numbers: &["block_id", "transform"],
        optional: 1,
        returns_number: false,
        run: |layer, cell, block_id, transform| {
            write(layer, "VoxelLayer.set_voxel", cell, voxel_or_air(block_id, transform))
        },
    },
    CellCall {
        name: "erase_voxel",
        numbers: &[],
        optional: 0,
        returns_number: false,
        run: |layer, cell, _, _| write(layer, "VoxelLayer.erase_voxel", cell, Ok(None)),
    },
    CellCall {
        name: "get_voxel",
        numbers: &[],
        optional: 0,
        returns_number: true,
        run: |layer, cell, _, _| {
            layer
                .read_voxel("VoxelLayer.get_voxel", cell)
                .map_or(0, |voxel| voxel.block().get().into())
        },
    },
    CellCall {
        name: "set_packed",
        numbers: &["packed"],
        optional: 0,
        returns_number: false,
        run: |layer, cell, packed, _| {
            write(layer, "VoxelLayer.set_packed", cell, PackedVoxel::from_script(packed))
        },
    },
    CellCall {
        name: "get_packed",
        numbers: &[],
        optional: 0,
        returns_number: true,
        run: |layer, cell, _, _| {
            PackedVoxel::to_script(layer.read_voxel("VoxelLayer.get_packed", cell)).into()
        },
    },
];

fn update<T>(
    this: &Gd<VoxelLayer>,
    member: &str,
    cell: Vector3i,
    value: Result<T, InputError>,
    change: impl FnOnce(Cell, T) -> Cell,
) {
    VoxelLayer::handle(this).edit(member, |layer| {
        value.and_then(|value| layer.update(cell.core(), |old| change(old, value)))
    });
}

#[godot_api(secondary)]
impl VoxelLayer {
    /// Writes a block, in an orientation from [VoxelTransform]. It replaces all that the cell
    /// held: both shapes, the attributes and the metadata.
    #[func]
    #[cfg(false)]
    fn set_voxel(&self, cell: Vector3i, block_id: i64, #[opt(default = 0)] transform: i64) {}

    /// Removes all that the cell holds.
    #[func]
    #[cfg(false)]
    fn erase_voxel(&self, cell: Vector3i) {}

    /// Returns the cell's block id, or 0 for air. For a merged cell it is the first shape's.
    #[func]
    #[cfg(false)]
    fn get_voxel(&self, cell: Vector3i) -> i64 {}

    /// Like [method set_voxel], for a value from [PackedVoxel]. A negative one, or one of block 0,
    /// erases.
    #[func]
    #[cfg(false)]
    fn set_packed(&self, cell: Vector3i, packed: i64) {}

    /// Returns the cell's packed voxel, or -1. For a merged cell it is the smaller of the two.
    #[func]
    #[cfg(false)]
    fn get_packed(&self, cell: Vector3i) -> i64 {}

    /// Returns `true` if reading the cell costs no loading, as is always so without a [member source].
    /// Any other read of a cell or a box first loads it, and waits for that.
    #[func(gd_self)]
    fn is_loaded(this: Gd<Self>, cell: Vector3i) -> bool {
        let is_loaded = VoxelLayer::handle(&this).read("VoxelLayer.is_loaded", |layer| {
            let cell = check_cell("cell", cell.core())?;
            Ok(!layer.is_endless() || layer.is_cell_loaded(cell))
        });
        is_loaded.unwrap_or_default()
    }

    /// Returns the second packed voxel of a merged cell, or -1.
    #[func(gd_self)]
    fn get_partner(this: Gd<Self>, cell: Vector3i) -> i32 {
        PackedVoxel::to_script(get(&this, "VoxelLayer.get_partner", cell).partner())
    }

    /// Adds a second shape to a cell, and keeps its attributes and metadata. In air, or in a cell
    /// that is merged already, it leaves just the new voxel. Any pair can be stored, even one that
    /// overlaps; see [method can_merge].
    #[func(gd_self)]
    fn merge_voxel(
        this: Gd<Self>,
        cell: Vector3i,
        block_id: i64,
        #[opt(default = 0)] transform: i64,
    ) {
        update(&this, "VoxelLayer.merge_voxel", cell, voxel_or_air(block_id, transform), merged);
    }

    /// Returns `true` if the cell holds exactly one shape, and this one would not overlap it.
    #[func(gd_self)]
    fn can_merge(
        this: Gd<Self>,
        cell: Vector3i,
        block_id: i64,
        #[opt(default = 0)] transform: i64,
    ) -> bool {
        let fits =
            VoxelLayer::handle(&this).read_with_blocks("VoxelLayer.can_merge", |layer, blocks| {
                let held = layer.read_cell(cell.core())?;
                Ok(voxel_or_air(block_id, transform)?
                    .is_some_and(|voxel| blocks.can_merge(held, voxel)))
            });
        fits.unwrap_or_default()
    }

    /// Removes the shape [param packed] from the cell and keeps the other, if there is one.
    #[func(gd_self)]
    fn unmerge_voxel(this: Gd<Self>, cell: Vector3i, packed: i64) {
        update(&this, "VoxelLayer.unmerge_voxel", cell, PackedVoxel::from_script(packed), unmerged);
    }

    /// Sets the axes along which the voxel is smoothed, from [constant VoxelWord.POINT_NORMAL] to
    /// [constant VoxelWord.POINT_SMOOTH_XYZ]. On air it does nothing.
    #[func(gd_self)]
    fn set_point_type(this: Gd<Self>, cell: Vector3i, point_type: i64) {
        let set = attribute(Attributes::with_point_type);
        update(&this, "VoxelLayer.set_point_type", cell, PointType::new(point_type), set);
    }

    /// Returns what [method set_point_type] set, or 0.
    #[func(gd_self)]
    fn get_point_type(this: Gd<Self>, cell: Vector3i) -> i64 {
        get(&this, "VoxelLayer.get_point_type", cell).attributes().point_type().get().into()
    }

    /// Paints an atlas slot, from 0 to 4095, on every face of the voxel. Slot -1 gives it its
    /// block's tiles again. On air it does nothing.
    #[func(gd_self)]
    fn set_tile(this: Gd<Self>, cell: Vector3i, slot: i64) {
        update(
            &this,
            "VoxelLayer.set_tile",
            cell,
            Tile::or_none("slot", slot),
            attribute(Attributes::with_tile),
        );
    }

    /// Returns the slot painted on the voxel, or -1.
    #[func(gd_self)]
    fn get_tile(this: Gd<Self>, cell: Vector3i) -> i32 {
        Tile::to_script(get(&this, "VoxelLayer.get_tile", cell).attributes().tile())
    }

    /// Sets the game's own byte of the voxel, from 0 to 255. It is saved, and shaders can read it.
    /// On air it does nothing.
    #[func(gd_self)]
    fn set_user_data(this: Gd<Self>, cell: Vector3i, byte: i64) {
        let set = attribute(Attributes::with_user_data);
        update(&this, "VoxelLayer.set_user_data", cell, check_range("byte", byte, 0..=255), set);
    }

    /// Returns what [method set_user_data] set, or 0.
    #[func(gd_self)]
    fn get_user_data(this: Gd<Self>, cell: Vector3i) -> i64 {
        get(&this, "VoxelLayer.get_user_data", cell).attributes().user_data().into()
    }

    /// Attaches a copy of any value without objects to the voxel, such as a chest's contents, or
    /// with `null` removes it. It may take 64 KiB, and travels with scenes, saves, patches and
    /// patterns. On air it does nothing.
    #[func(gd_self)]
    fn set_cell_metadata(this: Gd<Self>, cell: Vector3i, value: Variant) {
        const MEMBER: &str = "VoxelLayer.set_cell_metadata";
        if let Some(metadata) = metadata::encode(&value).or_report(MEMBER) {
            VoxelLayer::handle(&this)
                .edit(MEMBER, |layer| layer.set_metadata(cell.core(), metadata));
        }
    }

    /// Returns a copy of the voxel's metadata, or `null`.
    #[func(gd_self)]
    fn get_cell_metadata(this: Gd<Self>, cell: Vector3i) -> Variant {
        const MEMBER: &str = "VoxelLayer.get_cell_metadata";
        let stored = VoxelLayer::handle(&this).read(MEMBER, |layer| {
            Ok(layer
                .load_for_read(CellBox::single(check_cell("cell", cell.core())?))?
                .metadata(cell.core())?
                .cloned())
        });
        stored
            .flatten()
            .and_then(|stored| metadata::decode(&stored).or_report(MEMBER))
            .unwrap_or_default()
    }

    /// Returns the cell's arena word, from 0 to 2^32 - 1, with the faces that would be visible if
    /// this were the only layer. See [VoxelWord].
    #[func(gd_self)]
    fn get_word(this: Gd<Self>, cell: Vector3i) -> i64 {
        let words =
            VoxelLayer::handle(&this).read_with_blocks("VoxelLayer.get_word", |layer, blocks| {
                let at = check_cell("cell", cell.core())? - layer.placement().position;
                // Its neighbours decide which faces are visible.
                let around = CellBox::single(cell.core())
                    .grown(1)
                    .intersection(CellBox::single(IVec3::ZERO).grown(MAX_COORDINATE));
                around.map(|cells| layer.load_for_read(cells)).transpose()?;
                Ok(meshing::words(layer.grid(), blocks, CellBox::single(at)))
            });
        words.map_or(0, |words| words[0].0.into())
    }
}
