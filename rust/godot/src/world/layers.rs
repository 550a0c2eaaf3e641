//! The world's layer nodes, reads of single cells through them, and patches.

use std::sync::atomic::Ordering::Relaxed;

use godot::classes::Engine;
use godot::global::Error;
use godot::prelude::*;
use voxel_arena_core::layer::Direction;
use voxel_arena_core::voxel::{Cell, PackedVoxel};
use voxel_arena_core::world::LayerId;
use voxel_arena_core::world::PieceCells;

use super::VoxelWorld;
use crate::convert::{self, ToCore};
use crate::handle::{DebrisTask, layer_node};
use crate::layer::VoxelLayer;
use crate::patch::VoxelPatch;
use crate::report::{self, Failure, Report};

/// What the top visible layer has at `cell`, and that layer.
#[inline]
fn top(this: &Gd<VoxelWorld>, member: &str, cell: Vector3i) -> Option<(Cell, LayerId)> {
    let handle = VoxelWorld::for_call(this, member)?;
    handle.refresh_resources();
    let top = handle.lock().layers_mut().top(cell.core());
    top.or_report(member)?
}

#[inline]
fn top_cell(this: &Gd<VoxelWorld>, member: &str, cell: Vector3i) -> Cell {
    top(this, member, cell).map_or(Cell::AIR, |(cell, _)| cell)
}

pub(super) fn new_layer(
    this: &mut Gd<VoxelWorld>,
    name: &GString,
) -> Result<Gd<VoxelLayer>, Failure> {
    add_layer(this, VoxelLayer::new_alloc(), name)
}

/// It frees a layer that the world cannot take.
pub(super) fn add_layer(
    this: &mut Gd<VoxelWorld>,
    mut layer: Gd<VoxelLayer>,
    name: &GString,
) -> Result<Gd<VoxelLayer>, Failure> {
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

fn find_layer(world: &Gd<VoxelWorld>, name: &str) -> Option<Gd<VoxelLayer>> {
    layer_node(VoxelWorld::handle(world).with(|world| Some(world.layers_mut().named(name)?.id()))?)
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

pub fn find_or_add_layer(
    world: &mut Gd<VoxelWorld>,
    name: &str,
) -> Result<Gd<VoxelLayer>, Failure> {
    check_name(world, name)?;
    match find_layer(world, name) {
        Some(layer) if !layer.is_queued_for_deletion() => Ok(layer),
        namesake => {
            // It would take the voxels with it.
            namesake.inspect(|layer| world.remove_child(layer));
            new_layer(world, &name.into())
        }
    }
}

/// Adds the layers that a save file or a multiplayer authority names, and puts them in that order
/// with as few moves as it takes. Gives the failures.
pub fn arrange_layers(world: &mut Gd<VoxelWorld>, names: &[&str]) -> Vec<Failure> {
    let (mut layers, mut failures) = (Vec::new(), Vec::new());
    for &name in names {
        match find_or_add_layer(world, name) {
            Ok(layer) => layers.push(layer),
            // Every further layer would fail in the same way.
            Err(failure) if failure.code == Error::ERR_BUSY => return vec![failure],
            Err(failure) => failures.push(failure),
        }
    }
    layers.retain(Gd::is_instance_valid);
    for pair in layers.windows(2) {
        if pair[1].get_index() < pair[0].get_index() {
            world.move_child(&pair[1], pair[0].get_index());
        }
    }
    failures
}

fn play(
    this: &Gd<VoxelWorld>,
    member: &str,
    patch: Option<Gd<VoxelPatch>>,
    direction: Direction,
) -> Error {
    let Some(handle) = VoxelWorld::for_call(this, member) else { return Error::ERR_UNAVAILABLE };
    // The pieces that broke off from a piece belong to the world that all came from.
    let home = handle.debris().home().map_or(handle.clone(), |(home, _)| home);
    let played = patch.ok_or(Failure::new(Error::ERR_INVALID_PARAMETER, "patch is null"));
    let played = played.and_then(|patch| {
        let patch = patch.bind();
        let is_undo = direction == Direction::Revert;
        let is_history = patch.was_reverted.fetch_or(is_undo, Relaxed) || is_undo;
        let mut cells = patch.patch.clone();
        home.lock().pieces().leave_out_welded(&mut cells, &patch.debris);
        let of_pieces = PieceCells::new(&cells, &patch.debris);
        let leaves_pieces = handle.edit(|world| {
            let (keeps_changes, layers) = (is_history && world.is_shared(), world.layers_mut());
            patch.rename(&mut cells, layers);
            let leaves_pieces = is_history
                && of_pieces.leave_out_if_changed(layers, &mut cells, direction, keeps_changes)?;
            match keeps_changes {
                true => layers.play_unless_changed(&cells, direction),
                false if is_history => world.ticks().play_under_fallen(&cells, direction),
                false => layers.play(&cells, direction),
            }
            .map(|()| leaves_pieces)
        })?;
        if !patch.debris.is_empty() && !leaves_pieces && !home.lock().is_client() {
            home.run_debris_task(DebrisTask::Collect);
            home.edit(|world| world.pieces_mut().play(&patch.debris, direction));
        }
        Ok(())
    });
    home.run_debris_task(DebrisTask::Show);
    report::code(member, played)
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
        Self::for_call(&this, MEMBER)?;
        new_layer(&mut this, &name).map_err(|failure| failure.message).or_report(MEMBER)
    }

    /// Returns the layer with that name, or `null`.
    #[func(gd_self)]
    fn get_layer(this: Gd<Self>, name: GString) -> Option<Gd<VoxelLayer>> {
        Self::for_call(&this, "VoxelWorld.get_layer")?;
        find_layer(&this, &name.validate_node_name().to_string())
    }

    /// Returns the layers in child order, the top one last.
    #[func(gd_self)]
    fn get_layers(this: Gd<Self>) -> Array<Gd<VoxelLayer>> {
        let handle = Self::for_call(&this, "VoxelWorld.get_layers");
        let ids =
            handle.map(|handle| Vec::from_iter(handle.lock().layers().iter().map(|l| l.id())));
        ids.into_iter().flatten().filter_map(layer_node).collect()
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
        layer_node(top(&this, "VoxelWorld.get_layer_at", cell)?.1)
    }

    /// Starts recording the edits to all layers, until [method end_patch]. Recordings nest: an
    /// outer one also holds the edits of those inside it.
    #[func(gd_self)]
    fn begin_patch(this: Gd<Self>) {
        const MEMBER: &str = "VoxelWorld.begin_patch";
        if let Some(handle) = Self::for_call(&this, MEMBER) {
            handle.refresh_resources();
            handle.run_debris_task(DebrisTask::Detach);
            handle.with(|world| world.layers_mut().begin_patch()).or_report(MEMBER);
        }
    }

    /// Ends the newest recording, and returns the cells that changed during it. With none running
    /// it logs an error and returns an empty patch.
    #[func(gd_self)]
    fn end_patch(this: Gd<Self>) -> Gd<VoxelPatch> {
        const MEMBER: &str = "VoxelWorld.end_patch";
        let handle =
            Self::for_call(&this, MEMBER).inspect(|h| h.run_debris_task(DebrisTask::Detach));
        let patch = handle
            .and_then(|h| h.with(|world| VoxelPatch::record(world.layers_mut())).or_report(MEMBER));
        patch.map_or_else(VoxelPatch::new_gd, Gd::from_object)
    }

    /// Gives each cell of the patch its new contents. A layer that it was recorded on may be renamed;
    /// others go by name. If one is missing, nothing changes and the result is [constant @GlobalScope.ERR_DOES_NOT_EXIST].
    #[func(gd_self)]
    fn apply_patch(this: Gd<Self>, patch: Option<Gd<VoxelPatch>>) -> Error {
        play(&this, "VoxelWorld.apply_patch", patch, Direction::Apply)
    }

    /// Gives each cell of the patch its old contents, which undoes it, and frees the debris that it cut loose. See [method apply_patch].
    ///
    /// In a multiplayer game, cells that have changed since stay as they are, also in a redo.
    #[func(gd_self)]
    fn revert_patch(this: Gd<Self>, patch: Option<Gd<VoxelPatch>>) -> Error {
        play(&this, "VoxelWorld.revert_patch", patch, Direction::Revert)
    }
}
