//! The world's layers, and reads of single cells through them.

use godot::classes::Engine;
use godot::global::Error;
use godot::prelude::*;
use voxel_arena_core::voxel::limits::check_cell;
use voxel_arena_core::voxel::{Cell, PackedVoxel};
use voxel_arena_core::world::stack;

use super::{SharedWorld, VoxelWorld};
use crate::convert::{self, ToCore};
use crate::layer::VoxelLayer;
use crate::report::{Failure, Report};

/// What the top visible layer has at `cell`, and that layer.
#[inline]
fn top(this: &Gd<VoxelWorld>, member: &str, cell: Vector3i) -> Option<(Cell, InstanceId)> {
    let shared = SharedWorld::for_call(this, member)?;
    let at = check_cell("cell", cell.core()).or_report(member)?;
    shared.find_from_top(|node, layer| Some((stack::shown_cell(layer, at)?, node.id)))
}

#[inline]
fn top_cell(this: &Gd<VoxelWorld>, member: &str, cell: Vector3i) -> Cell {
    top(this, member, cell).map_or(Cell::AIR, |(cell, _)| cell)
}

impl VoxelWorld {
    pub(super) fn new_layer(
        this: &mut Gd<Self>,
        name: &GString,
    ) -> Result<Gd<VoxelLayer>, Failure> {
        let mut layer = VoxelLayer::new_alloc();
        let name = if name.is_empty() { "Layer".into() } else { name.validate_node_name() };
        layer.set_name(&name);
        this.add_child_ex(&layer).force_readable_name(true).done();
        if layer.get_parent().is_none() {
            layer.free();
            let advice = "the world cannot take a layer while its children enter or leave the tree; \
                use call_deferred";
            return Err(Failure::new(Error::ERR_BUSY, advice));
        }
        if Engine::singleton().is_editor_hint() {
            let world = this.clone().upcast::<Node>();
            let edited =
                world.is_inside_tree().then(|| world.get_tree().get_edited_scene_root()).flatten();
            let edited = edited.filter(|root| root.is_ancestor_of(&layer));
            layer.set_owner(&edited.or_else(|| world.get_owner()).unwrap_or(world));
        }
        Ok(layer)
    }
}

#[godot_api(secondary)]
impl VoxelWorld {
    /// Adds an empty layer on top. If a child has that name already, a number is added to it. In
    /// the editor the layer is saved with the scene.
    #[func(gd_self)]
    fn add_layer(
        mut this: Gd<Self>,
        #[opt(default = "Layer")] name: GString,
    ) -> Option<Gd<VoxelLayer>> {
        const MEMBER: &str = "VoxelWorld.add_layer";
        SharedWorld::for_call(&this, MEMBER)?;
        Self::new_layer(&mut this, &name).map_err(|failure| failure.message).or_report(MEMBER)
    }

    /// Returns the layer with that name, or `null`.
    #[func(gd_self)]
    fn get_layer(this: Gd<Self>, name: GString) -> Option<Gd<VoxelLayer>> {
        let layers = SharedWorld::for_call(&this, "VoxelWorld.get_layer")?.layers();
        let name = name.validate_node_name().to_string();
        layers.iter().find(|layer| layer.name() == name)?.node()
    }

    /// Returns the layers in child order, the top one last.
    #[func(gd_self)]
    fn get_layers(this: Gd<Self>) -> Array<Gd<VoxelLayer>> {
        let layers =
            SharedWorld::for_call(&this, "VoxelWorld.get_layers").map(|shared| shared.layers());
        layers.iter().flatten().filter_map(|layer| layer.node()).collect()
    }

    /// Returns the block id of the top visible voxel in a cell, or 0.
    #[func(gd_self)]
    fn get_voxel(this: Gd<Self>, cell: Vector3i) -> i64 {
        convert::block_id(top_cell(&this, "VoxelWorld.get_voxel", cell))
    }

    /// Returns the top visible voxel in a cell as [PackedVoxel] packs it, or -1.
    #[func(gd_self)]
    fn get_packed(this: Gd<Self>, cell: Vector3i) -> i32 {
        PackedVoxel::to_script(top_cell(&this, "VoxelWorld.get_packed", cell).first())
    }

    /// Returns the second shape of the top visible voxel in a cell if that is merged, or -1.
    #[func(gd_self)]
    fn get_partner(this: Gd<Self>, cell: Vector3i) -> i32 {
        PackedVoxel::to_script(top_cell(&this, "VoxelWorld.get_partner", cell).partner())
    }

    /// Returns the top visible layer that has a voxel in a cell, or `null`.
    #[func(gd_self)]
    fn get_layer_at(this: Gd<Self>, cell: Vector3i) -> Option<Gd<VoxelLayer>> {
        Gd::try_from_instance_id(top(&this, "VoxelWorld.get_layer_at", cell)?.1).ok()
    }
}
