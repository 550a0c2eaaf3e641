//! `VoxelDebris`, the body of a piece that has come loose, and the calls that make it.
//!
//! The core keeps each world's pieces. `collect` tells it of the bodies, and `show` does the reverse.

mod body;
mod collect;
mod cutaway;
mod detach;
mod piece_world;
mod pose;
mod shapes;
mod show;
mod source_world;
mod transition;

pub use body::VoxelDebris;

use godot::prelude::*;

use crate::handle::{DebrisTask, WorldHandle};

pub fn run_task(world: &WorldHandle, task: DebrisTask) {
    match task {
        DebrisTask::Collect => _ = collect::collect(world, true),
        DebrisTask::Show => show::show(world),
        DebrisTask::Detach => detach::detach_unsupported(world),
        DebrisTask::Leave => collect::leave(world),
    }
}

/// One frame's work, which must come before the world saves. Says whether it needs another frame.
pub fn update(world: &WorldHandle) -> bool {
    detach::detach_unsupported(world);
    // Those that the core has changed first, or their bodies would change them back.
    show::show(world);
    let is_moving = collect::collect(world, false);
    cutaway::follow_slice(world);
    show::follow_authority(world) || is_moving
}

/// Whether the world's work since [`update`] has left more for it.
pub fn is_due(world: &WorldHandle) -> bool {
    let has_parent = || world.node::<Node>().is_some_and(|node| node.get_parent().is_some());
    world.with(|world| world.layers().has_removals() || world.pieces().has_unshown())
        && has_parent()
}
