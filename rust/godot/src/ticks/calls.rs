//! What a tick calls on a block, and what a script asks of a layer.

use godot::prelude::*;
use voxel_arena_core::ticks::{BlockCall, CallKind};
use voxel_arena_core::voxel::limits::check_range;
use voxel_arena_core::world::LayerId;

use crate::blocks::VoxelBlock;
use crate::convert::{ToCore, ToEngine};
use crate::handle::layer_node;
use crate::layer::VoxelLayer;
use crate::report::Report;
use crate::script_call::call_virtual;

/// The world must be neither locked nor bound.
pub(super) fn call_block(
    layer: LayerId,
    BlockCall { script, cell, kind }: BlockCall,
) -> Option<()> {
    let id = InstanceId::try_from_i64(script.0.cast_signed())?;
    let (mut block, layer) =
        (Gd::<Object>::try_from_instance_id(id).ok()?, layer_node::<Object>(layer)?);
    match kind {
        CallKind::Random => call_virtual(&mut block, "_random_tick", vslice![layer, cell.engine()]),
        CallKind::Scheduled => {
            call_virtual(&mut block, "_scheduled_tick", vslice![layer, cell.engine()])
        }
        CallKind::Neighbor(other) => call_virtual(
            &mut block,
            "_neighbor_changed",
            vslice![layer, cell.engine(), other.engine()],
        ),
    }
    Some(())
}

#[godot_api(secondary)]
#[allow(unused_variables, dead_code, reason = "the names are what scripts see")]
impl VoxelBlock {
    /// Called on the main thread when a tick draws a cell of this block; see
    /// [member VoxelWorld.random_ticks]. It may edit, and its edits stay out of a running patch.
    #[func(virtual, gd_self)]
    fn random_tick(this: Gd<Self>, layer: Gd<VoxelLayer>, cell: Vector3i) {}

    /// Like [method _random_tick], when the delay of [method VoxelLayer.schedule_tick] is over.
    #[func(virtual, gd_self)]
    fn scheduled_tick(this: Gd<Self>, layer: Gd<VoxelLayer>, cell: Vector3i) {}

    /// Like [method _random_tick], at the tick after one of the six cells beside [param cell] has changed
    /// in any visible layer. A fluid also gets it when it arrives beside another fluid.
    #[func(virtual, gd_self)]
    fn neighbor_changed(this: Gd<Self>, layer: Gd<VoxelLayer>, cell: Vector3i, neighbor: Vector3i) {
    }
}

#[godot_api(secondary)]
impl VoxelLayer {
    /// Returns 0 if the cell has no fluid, [member VoxelBlock.fluid_reach] plus 1 for a source, and one
    /// less for each cell that the fluid has flowed. Fluid that falls has its reach as its level.
    #[func(gd_self)]
    fn get_fluid_level(this: Gd<Self>, cell: Vector3i) -> i64 {
        let handle = Self::handle(&this);
        let held = handle.read("VoxelLayer.get_fluid_level", |layer| layer.read_cell(cell.core()));
        held.map_or(0, |held| handle.world().lock().ticks().rules().fluid_level(held).into())
    }

    /// Has the voxel's [method VoxelBlock._scheduled_tick] called [param delay] ticks from now; with 0, at
    /// the next. A voxel waits for one tick at a time, and the sooner one counts.
    ///
    /// The tick is saved with the voxel, and goes when the cell is written, so write the cell first. On
    /// air, and on a multiplayer client, it does nothing.
    #[func(gd_self)]
    fn schedule_tick(this: Gd<Self>, cell: Vector3i, delay: i64) {
        const MEMBER: &str = "VoxelLayer.schedule_tick";
        let handle = Self::handle(&this);
        if handle.world().may_call(MEMBER) {
            let schedule = |delay| {
                handle.world().edit(|world| world.ticks().schedule(handle.id(), cell.core(), delay))
            };
            check_range("delay", delay, 0..=i32::MAX.into()).and_then(schedule).or_report(MEMBER);
        }
    }
}
