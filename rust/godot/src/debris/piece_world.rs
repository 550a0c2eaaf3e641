//! The world inside a body, and the layers of its piece.

use std::sync::Arc;

use godot::classes::geometry_instance_3d::GiMode;
use godot::prelude::*;
use voxel_arena_core::formats::piece::PieceLayer;
use voxel_arena_core::grid::Edits;
use voxel_arena_core::layer::Editable;
use voxel_arena_core::world::WorldLayer;

use crate::handle::{Revision, WorldHandle};
use crate::world::{VoxelWorld, arrange_layers};

/// The properties that a piece's world has as the one that it was cut from.
const COPIED: [&str; 11] = [
    "visible",
    "block_set",
    "cell_size",
    "chunk_size",
    "frame_budget_ms",
    "ambient_occlusion",
    "material_override",
    "cast_shadow",
    "gi_mode",
    "render_layers",
    "auto_detach",
];

/// A world that looks like `original`, and holds `layers`.
pub fn make(original: &Gd<VoxelWorld>, layers: &[PieceLayer]) -> Gd<VoxelWorld> {
    let mut world = VoxelWorld::new_alloc();
    COPIED.into_iter().for_each(|name| world.set(name, &original.get(name)));
    // What moves cannot be baked, and its body does the colliding.
    if original.bind().takes_baked_light() {
        world.bind_mut().set_gi_mode(GiMode::DYNAMIC.ord().into());
    }
    world.bind_mut().set_collision_enabled(false);
    let light_world = original.bind().drawn_light_world();
    world.bind_mut().set_light_world(light_world);
    write(&mut world, layers);
    world
}

/// Leaves it with just the voxels of `layers`. Only those that differ are meshed again.
pub fn write(world: &mut Gd<VoxelWorld>, layers: &[PieceLayer]) {
    let handle = VoxelWorld::handle(world);
    // A name that no node can have is in no piece that a world has made.
    arrange_layers(world, &Vec::from_iter(layers.iter().map(|layer| &layer.name[..])));
    handle.edit(|world| {
        for index in 0..world.layers().len() {
            let own = &mut world.layers_mut()[index];
            let Some(new) = layers.iter().find(|layer| layer.name == own.name()) else {
                own.clear();
                continue;
            };
            if own.grid().is_empty() || own.placement() != new.placement {
                // The layer that it comes from had these voxels in this place.
                _ = own.load(new.placement, &Edits::from(new.grid.clone()).into());
            } else {
                let changes = Edits::between(own.grid(), &new.grid.resized(own.grid().size()));
                own.overlay(&changes.erased, &changes.written);
            }
            let id = own.id();
            world.set_persistent(id, new.is_persistent);
        }
        world.layers_mut().take_removals();
    });
}

/// What it holds.
pub fn read(world: &WorldHandle) -> Arc<[PieceLayer]> {
    let copy = |l: &WorldLayer| PieceLayer::new(l.name(), l, l.is_persistent(), l.grid().clone());
    world.lock().layers().iter().filter(|layer| !layer.grid().is_empty()).map(copy).collect()
}

pub fn revision(world: &WorldHandle) -> Revision {
    let of_layer = |layer: &WorldLayer| (layer.key(), layer.revision(), layer.placement());
    world.lock().layers().iter().map(of_layer).collect()
}
