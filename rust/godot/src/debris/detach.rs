//! The calls that blow voxels up, cut them loose and put them back.

use std::sync::Arc;

use godot::classes::RigidBody3D;
use godot::prelude::*;
use voxel_arena_core::debris::{Blast, DEFAULT_MAX_CELLS};
use voxel_arena_core::formats::detach::Detach;
use voxel_arena_core::formats::piece::Piece;
use voxel_arena_core::voxel::{CellBox, InputError};
use voxel_arena_core::world::Destruction;

use super::pose::Frame;
use super::source_world::SourceWorld;
use super::{VoxelDebris, collect, show};
use crate::convert::{self, ToCore};
use crate::handle::WorldHandle;
use crate::patch::VoxelPatch;
use crate::report::Report;
use crate::world::{VoxelWorld, find_or_add_layer};

const ONLY_AUTHORITY: &str = "in a multiplayer game only the authority changes debris";

fn with_destruction<T>(handle: &WorldHandle, work: impl FnOnce(Destruction<'_>) -> T) -> T {
    let blocks = handle.block_table();
    handle.edit(|world| work(world.destruction(&blocks)))
}

/// Whether it is the world inside a body on a multiplayer client.
fn is_replica(handle: &WorldHandle) -> bool {
    handle.debris().home().is_some_and(|(home, _)| home.lock().is_client())
}

/// `cut` is told whether the world is itself a piece.
fn cut_out(
    this: &Gd<VoxelWorld>,
    member: &str,
    cut: impl FnOnce(Destruction<'_>, bool) -> Result<Vec<Piece>, InputError>,
) -> Option<Array<Gd<RigidBody3D>>> {
    let handle = VoxelWorld::for_call(this, member)?;
    let source = if is_replica(&handle) { Err(ONLY_AUTHORITY) } else { SourceWorld::of(this) };
    let source = source.or_report(member)?;
    let pieces = with_destruction(&handle, |world| cut(world, source.is_debris()));
    Some(source.release(pieces.or_report(member)?).into_iter().map(Gd::upcast).collect())
}

fn detach(
    this: &Gd<VoxelWorld>,
    member: &str,
    [from, to]: [Vector3i; 2],
    with_box: impl FnOnce(CellBox) -> Detach,
) -> Array<Gd<RigidBody3D>> {
    let cut = |world: Destruction<'_>, is_body| {
        world.detach(with_box(convert::cell_box(from, to)?), is_body)
    };
    cut_out(this, member, cut).unwrap_or_default()
}

/// Does what `auto_detach` has yet to.
pub fn detach_unsupported(handle: &WorldHandle) {
    let has_removals = handle.lock().layers().has_removals();
    if let Some(world) = handle.node().filter(|_| has_removals) {
        if !is_replica(handle) {
            cut_out(&world, "VoxelWorld.auto_detach", |world, is_body| {
                world.detach_unsupported(is_body)
            });
        }
        // A refused cut must not be tried in every frame.
        handle.lock().layers_mut().take_removals();
    }
}

/// False if there is no room.
pub fn weld(body: &Gd<VoxelDebris>, max_lift: i32) -> Result<bool, String> {
    const NO_WORLD: &str = "this body is no piece of a living world";
    let voxels = body.bind().get_world().ok_or(NO_WORLD)?;
    let (home, id) = VoxelWorld::handle(&voxels).debris().home().ok_or(NO_WORLD)?;
    if home.lock().is_client() {
        return Err(ONLY_AUTHORITY.into());
    }
    if !home.debris().is_body_of(id, body.instance_id()) {
        return Ok(false);
    }
    collect::collect_one(&home, id);
    let mut world = home.node::<VoxelWorld>().ok_or(NO_WORLD)?;
    let (frame, own) =
        Frame::of(&world).zip(Frame::of(&voxels)).ok_or("it is scaled to nothing")?;
    let fitted = with_destruction(&home, |world| world.fit(id, frame.cells_from(&own), max_lift));
    let Some(fitted) = fitted.map_err(|cause| cause.to_string())? else { return Ok(false) };
    let layers = home.lock().pieces().get(id).map(|piece| piece.layers.clone());
    for layer in layers.as_deref().unwrap_or_default() {
        let name = home.lock().layers().present_name(&layer.name);
        find_or_add_layer(&mut world, &name).map_err(|failure| failure.message)?;
    }
    let is_welded = with_destruction(&home, |world| world.weld(id, fitted));
    show::show(&home);
    is_welded.map_err(|cause| cause.to_string())
}

fn explode(handle: &Arc<WorldHandle>, blast: Blast) -> Result<VoxelPatch, InputError> {
    if !handle.lock().layers().watches_removals() {
        let patch = with_destruction(handle, |world| world.explode(blast))?;
        return Ok(VoxelPatch::of_layers(patch, handle.lock().layers_mut()));
    }
    // What falls belongs to the patch too.
    detach_unsupported(handle);
    handle.with(|world| world.layers_mut().begin_patch())?;
    let outcome = with_destruction(handle, |world| world.explode(blast));
    detach_unsupported(handle);
    let patch = handle.with(|world| VoxelPatch::record(world.layers_mut()));
    outcome.map(|_| patch.unwrap_or_default())
}

#[godot_api(secondary)]
impl VoxelWorld {
    /// Erases the voxels of all visible layers that a blast destroys, and returns that edit. It also
    /// enters the patches that are being recorded.
    ///
    /// A voxel at a distance of `d` cells goes if `power * (1 - d / radius)` is above its
    /// [member VoxelBlock.blast_resistance], and no voxel that stays lies between it and
    /// [param center]. [param radius] is at most 128. Debris is not touched: call this on the
    /// [member VoxelDebris.world] of each piece that is to suffer.
    #[func(gd_self)]
    fn explode(this: Gd<Self>, center: Vector3i, radius: f64, power: f64) -> Gd<VoxelPatch> {
        const MEMBER: &str = "VoxelWorld.explode";
        let patch = Self::for_call(&this, MEMBER).and_then(|handle| {
            Blast::new(center.core(), radius, power)
                .and_then(|blast| explode(&handle, blast))
                .or_report(MEMBER)
        });
        Gd::from_object(patch.unwrap_or_default())
    }

    /// Cuts out what an edit in a box has left unsupported, however far that reaches. The pieces
    /// become [VoxelDebris] bodies beside this node, and are returned largest first, at most 1,024.
    ///
    /// A piece stays if it has a [member VoxelBlock.debris_anchor] block or more than
    /// [param max_cells] cells, touches land that is not loaded, or lies on the lowest filled level of
    /// a finite world. Blocks that are not collidable hold nothing. On the world of a [VoxelDebris],
    /// the largest part stays in that body.
    ///
    /// A multiplayer client asks the authority for the cut, and returns nothing.
    #[func(gd_self)]
    fn detach_around(
        this: Gd<Self>,
        from: Vector3i,
        to: Vector3i,
        #[opt(default = DEFAULT_MAX_CELLS)] max_cells: i64,
    ) -> Array<Gd<RigidBody3D>> {
        detach(&this, "VoxelWorld.detach_around", [from, to], |cells| Detach::Around {
            cells,
            max_cells,
        })
    }

    /// Cuts out the pieces that lie wholly inside a box and touch neither a voxel outside it nor
    /// [param anchor], which is measured in cells. Collidable voxels of all visible layers hold
    /// together where their cells share a face. After an edit, use [method detach_around] instead.
    ///
    /// The largest pieces, up to [param max_bodies] (at most 1,024), become [VoxelDebris] bodies beside
    /// this node, and are returned largest first. The rest stay, but those with fewer than
    /// [param min_voxels] vanish. The part of the box that has voxels may be as large as a cube of side 256.
    ///
    /// On the world of a [VoxelDebris], the new bodies go beside that body and keep its motion. A
    /// body that is still in one piece is left as it is. A multiplayer client asks the authority for
    /// the cut, and returns nothing.
    #[func(gd_self)]
    fn detach_islands(
        this: Gd<Self>,
        from: Vector3i,
        to: Vector3i,
        #[opt(default = Aabb::default())] anchor: Aabb,
        #[opt(default = 1)] min_voxels: i64,
        #[opt(default = 64)] max_bodies: i64,
    ) -> Array<Gd<RigidBody3D>> {
        let anchor = [anchor.position.core(), anchor.size.core()];
        detach(&this, "VoxelWorld.detach_islands", [from, to], |cells| Detach::Islands {
            cells,
            anchor,
            min_voxels,
            max_bodies,
        })
    }

    /// Returns the bodies of this world's debris, those that have broken off from others included.
    #[func(gd_self)]
    fn get_debris(this: Gd<Self>) -> Array<Gd<VoxelDebris>> {
        let Some(handle) = Self::for_call(&this, "VoxelWorld.get_debris") else {
            return Array::new();
        };
        show::show(&handle);
        let bodies = Vec::from_iter(handle.debris().bodies().values().map(|link| link.body));
        let bodies =
            bodies.into_iter().filter_map(|id| Gd::<VoxelDebris>::try_from_instance_id(id).ok());
        bodies.filter(|body| !body.is_queued_for_deletion()).collect()
    }
}
