//! The work before a physics step.

use godot::prelude::*;
use voxel_arena_core::glam::IVec3;
use voxel_arena_core::voxel::CellBox;
use voxel_arena_core::voxel::limits::MAX_COORDINATE;
use voxel_arena_core::world::BodyCells;

use super::body::Body;
use super::tracking::with_bodies;
use crate::convert::{self, ToCore};
use crate::handle::WorldHandle;
use crate::world::VoxelWorld;

/// A body of more cells gets ground only this far from its middle, and needs an observer.
const MAX_VOLUME: u64 = 1 << 21;
const MAX_REACH: i32 = 64;

/// Gives those of `worlds` that need it again.
pub fn before_physics(worlds: Vec<InstanceId>) -> Vec<InstanceId> {
    let node_of = |id| WorldHandle::find(id).filter(|handle| handle.is_in_tree())?.node();
    let mut worlds = Vec::from_iter(worlds.into_iter().filter_map(node_of));
    worlds.retain(may_lack_ground);
    with_bodies(|bodies| {
        let mut is_held = vec![false; bodies.len()];
        for world in &mut worlds {
            update_ground(&mut world.bind_mut(), bodies)
                .into_iter()
                .for_each(|index| is_held[index] = true);
        }
        bodies.iter_mut().zip(is_held).for_each(|(body, is_held)| body.set_held(is_held));
    });
    worlds.iter().filter(|world| world.is_instance_valid()).map(Gd::instance_id).collect()
}

fn may_lack_ground(world: &Gd<VoxelWorld>) -> bool {
    let world = world.bind();
    world.own_handle().refresh_resources();
    world.own_handle().lock().may_lack_ground(world.is_presented())
}

/// Gives the indices of the bodies whose ground is not there.
fn update_ground(world: &mut VoxelWorld, bodies: &[Body<'_>]) -> Vec<usize> {
    let Some(space) = world.base().get_world_3d().map(|space| space.instance_id()) else {
        return Vec::new();
    };
    let layer = world.solid_layers();
    let mut indices =
        Vec::from_iter((0..bodies.len()).filter(|&i| bodies[i].collides_with(space, layer)));
    if !indices.is_empty() && world.own_handle().lock().layers().any_endless() {
        let observers = world.interests(None);
        if !observers.is_empty() && !observers.iter().any(|observer| observer.collides()) {
            indices.clear();
        }
    }
    let to_local = convert::to_global(&world.base()).affine_inverse();
    let cells_of = |global: Aabb| {
        let (local, limit) = (to_local * global, IVec3::splat(MAX_COORDINATE - 2 * MAX_REACH));
        let [min, middle, max] = [local.position, local.center(), local.end()].map(|point| {
            (point / world.cell_size()).core().floor().as_ivec3().clamp(-limit, limit)
        });
        let is_too_large = (max - min + 16).as_dvec3().element_product() > MAX_VOLUME as f64;
        let reach = if is_too_large { MAX_REACH } else { MAX_COORDINATE };
        CellBox::new(min.max(middle - reach), max.min(middle + reach)).grown(1)
    };
    let cells = indices.iter().map(|&index| bodies[index].reach().map(cells_of));
    let cells = Vec::from_iter(cells.map(|[next_step, ahead]| BodyCells { next_step, ahead }));
    if !cells.is_empty() {
        world.prepare();
    }
    let is_presented = world.is_presented();
    let has_ground = world.presenter_mut().map(|p| p.update_ground(&cells, is_presented));
    indices
        .into_iter()
        .zip(has_ground.unwrap_or_default())
        .filter(|pair| !pair.1)
        .map(|pair| pair.0)
        .collect()
}
