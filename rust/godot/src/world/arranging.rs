//! Giving a world the layers that a save file or a multiplayer authority names.

use std::sync::Arc;

use godot::global::Error;
use godot::prelude::*;
use voxel_arena_core::formats::message::Listing;
use voxel_arena_core::world::Edits;

use super::{SharedWorld, VoxelWorld};
use crate::layer::{SharedLayer, VoxelLayer};
use crate::report::Failure;

impl VoxelWorld {
    /// Adds, places and orders layers as a multiplayer authority has them, as far as it can.
    pub fn arrange_layers(this: &mut Gd<Self>, listings: &[Listing]) -> Vec<Failure> {
        let (shared, mut order) = (SharedWorld::of(this), Vec::new());
        let arrange = |Listing { name, placement, .. }: &Listing| -> Result<(), Failure> {
            check_name(this, name)?;
            let layer = find_or_add_layer(this, name)?;
            order.push(layer.id);
            let mut state = layer.lock();
            state.unreadable = None;
            // Voxels that do not fit there are none of the authority's.
            let placed = state.layer.set_placement(*placement);
            Ok(placed.or_else(|_| state.load(*placement, &Edits::default()))?)
        };
        let failures = listings.iter().map(arrange).filter_map(Result::err).collect();
        restack(this, &order);
        shared.wake();
        failures
    }
}

pub(super) fn find_or_add_layer(
    world: &mut Gd<VoxelWorld>,
    name: &str,
) -> Result<Arc<SharedLayer>, Failure> {
    let namesake = SharedWorld::of(world).layers().into_iter().find(|layer| layer.name() == name);
    if let Some(layer) = namesake.and_then(|layer| layer.node()) {
        if !layer.is_queued_for_deletion() {
            return Ok(SharedLayer::of(&layer));
        }
        // It would take the voxels with it.
        world.remove_child(&layer);
    }
    Ok(SharedLayer::of(&VoxelWorld::new_layer(world, &name.into())?))
}

/// Refuses a name that no layer of this world can have.
pub(super) fn check_name(world: &Gd<VoxelWorld>, name: &str) -> Result<(), Failure> {
    let name = GString::from(name);
    if name.validate_node_name() != name {
        return Err(Failure::new(
            Error::ERR_FILE_CORRUPT,
            format_args!("no node can have its layer name '{name}'"),
        ));
    }
    let namesake = world.get_node_or_null(&NodePath::from(&name));
    if namesake.is_some_and(|node| node.try_cast::<VoxelLayer>().is_err()) {
        let cause = format!(
            "it has a layer '{name}', but the world's child of that name is no VoxelLayer; rename that"
        );
        return Err(Failure::new(Error::ERR_ALREADY_EXISTS, cause));
    }
    Ok(())
}

/// Puts some layers in the given order, moving as few as it takes.
pub(super) fn restack(world: &mut Gd<VoxelWorld>, order: &[InstanceId]) {
    let nodes: Vec<Gd<Node>> =
        order.iter().filter_map(|&id| Gd::try_from_instance_id(id).ok()).collect();
    for pair in nodes.windows(2) {
        if pair[1].get_index() < pair[0].get_index() {
            world.move_child(&pair[1], pair[0].get_index());
        }
    }
}
