//! The core's brushes, for the editor plugin alone.

use godot::prelude::*;
use voxel_arena_core::brush::shapes::{self, Tip};
use voxel_arena_core::brush::{self, Action, Mask, Mirror, Mix};
use voxel_arena_core::glam::{BVec3, IVec3};
use voxel_arena_core::voxel::limits::{check_cell, check_range};
use voxel_arena_core::voxel::{
    BlockId, CellBox, Face, InputError, PackedVoxel, PointType, Tile, Transform,
};

use crate::convert::{self, ToCore};
use crate::layer::VoxelLayer;
use crate::patch::VoxelPatch;
use crate::pattern::VoxelPattern;
use crate::world::VoxelWorld;

/// The cells of one dab of a brush. The static functions give `null` where there would be too many.
#[derive(GodotClass)]
#[class(internal, tool, no_init, base = RefCounted)]
pub(super) struct VoxelArenaBrush {
    mask: Mask,
}

impl VoxelArenaBrush {
    pub(super) fn mask(&self) -> &Mask {
        &self.mask
    }
}

fn brush_of(mask: Option<Mask>) -> Option<Gd<VoxelArenaBrush>> {
    mask.map(|mask| Gd::from_object(VoxelArenaBrush { mask }))
}

fn side_of(normal: Vector3i) -> Option<Face> {
    Face::ALL.into_iter().find(|side| side.normal() == normal.core())
}

/// `kind` counts as `Action` does in the plugin's `tool_settings.gd`.
fn action_of(kind: i64, value: i64) -> Result<Action, InputError> {
    let voxel = || {
        let block = BlockId::new("the block", value >> 8)?;
        Ok(PackedVoxel::new(block, Transform::from_bits(value as u32)))
    };
    match check_range("action", kind, 0..=5)? {
        0_u8 => voxel().map(Action::Place),
        1 => Ok(Action::Erase),
        2 => voxel().map(Action::Replace),
        3 => voxel().map(Action::Merge),
        4 => Tile::or_none("the tile", value).map(Action::Tile),
        _ => PointType::new(value).map(Action::Smooth),
    }
}

/// `values` has each value of [`action_of`] followed by its weight.
pub(super) fn mix_of(kind: i64, values: &PackedInt64Array) -> Result<Mix<Action>, InputError> {
    let mut actions = Vec::new();
    for &[value, weight] in values.as_slice().as_chunks().0 {
        actions
            .push((action_of(kind, value)?, check_range("a weight", weight, 0..=u16::MAX.into())?));
    }
    Mix::new(actions).ok_or(InputError::OutOfRange {
        name: "a weight",
        value: 0,
        range: 1..=u16::MAX.into(),
    })
}

/// `axes` has bit 0 for X.
pub(super) fn mirror_of(axes: u8, sum: Vector3i) -> Result<Mirror, InputError> {
    let axes = BVec3::from([1, 2, 4].map(|bit| axes & bit != 0));
    let sum = IVec3::select(axes, sum.core(), IVec3::ZERO);
    check_cell("the mirror", sum / 2).map(|_| Mirror { axes, sum })
}

#[godot_api]
impl VoxelArenaBrush {
    #[func]
    fn sweep(from: Vector3i, to: Vector3i, size: i32, is_round: bool) -> Option<Gd<Self>> {
        brush_of(shapes::sweep(from.core(), to.core(), Tip { size, is_round }))
    }

    #[func]
    fn cuboid(from: Vector3i, to: Vector3i, is_hollow: bool) -> Option<Gd<Self>> {
        brush_of(shapes::cuboid(CellBox::new(from.core(), to.core()), is_hollow))
    }

    #[func]
    fn flood(layer: Gd<VoxelLayer>, cell: Vector3i, limit: u32) -> Option<Gd<Self>> {
        brush_of(VoxelLayer::handle(&layer).with(|l| shapes::flood(l, cell.core(), limit.into()))?)
    }

    #[func]
    fn face(
        layer: Gd<VoxelLayer>,
        cell: Vector3i,
        normal: Vector3i,
        limit: u32,
    ) -> Option<Gd<Self>> {
        let (handle, side) = (VoxelLayer::handle(&layer), side_of(normal)?);
        brush_of(handle.with(|layer| shapes::face(layer, cell.core(), side, limit.into()))?)
    }

    #[func]
    fn enclosure(
        world: Gd<VoxelWorld>,
        cell: Vector3i,
        normal: Vector3i,
        limit: u32,
    ) -> Option<Gd<Self>> {
        let (handle, side) = (VoxelWorld::handle(&world), side_of(normal)?);
        brush_of(handle.read(|stack| shapes::enclosure(stack, cell.core(), side, limit.into())))
    }

    #[func]
    fn stamp(pattern: Gd<VoxelPattern>, origin: Vector3i, transform: u32) -> Option<Gd<Self>> {
        let transform = Transform::from_bits(transform);
        brush_of(shapes::stamp(pattern.bind().pattern(), origin.core(), transform))
    }

    /// The memory that an undo step holds, which Godot's own counters do not see.
    #[func]
    fn patch_bytes(patch: Gd<VoxelPatch>) -> i64 {
        let layers = &patch.bind().patch.layers;
        layers.iter().map(|(_, layer)| (layer.before.bytes() + layer.after.bytes()) as i64).sum()
    }

    #[func]
    fn extruded(&self, normal: Vector3i, first: i16, last: i16) -> Option<Gd<Self>> {
        brush_of(shapes::extrude(&self.mask, side_of(normal)?, first..=last))
    }

    #[func]
    fn has_cell(&self, cell: Vector3i) -> bool {
        self.mask.contains(cell.core())
    }

    #[func]
    fn get_count(&self) -> i64 {
        self.mask.len().cast_signed()
    }

    #[func]
    fn get_bounds(&self) -> Aabb {
        convert::aabb(self.mask.bounds(), Vector3::ONE)
    }

    /// `values` has each packed voxel, tile or point type followed by its weight.
    #[func]
    fn paint(
        &self,
        layer: Gd<VoxelLayer>,
        action: i64,
        values: PackedInt64Array,
        mirror_axes: u8,
        mirror_sum: Vector3i,
    ) {
        let handle = VoxelLayer::handle(&layer);
        let blocks = handle.world().block_table();
        handle.edit("The voxel brush", |layer| {
            let (mix, mirror) = (mix_of(action, &values)?, mirror_of(mirror_axes, mirror_sum)?);
            brush::paint(layer, &self.mask, mix, mirror, &blocks)
        });
    }
}
