//! Recording and playing patches.

use godot::global::Error;
use godot::prelude::*;
use voxel_arena_core::voxel::InputError;
use voxel_arena_core::world::{Direction, Patch};

use super::{SharedWorld, VoxelWorld};
use crate::layer::LayerState;
use crate::patch::VoxelPatch;
use crate::report::{self, Failure};

/// Each running recording slows every edit, so a missing `end_patch` must not go unnoticed.
const MAX_RECORDINGS: usize = 256;

fn play(
    this: &Gd<VoxelWorld>,
    member: &str,
    patch: Option<Gd<VoxelPatch>>,
    direction: Direction,
) -> Error {
    let Some(shared) = SharedWorld::for_call(this, member) else { return Error::ERR_UNAVAILABLE };
    let attempt = || {
        let patch = patch.ok_or(Failure::new(Error::ERR_INVALID_PARAMETER, "patch is null"))?;
        let patch = &patch.bind().patch;
        let nodes = shared.layers();
        nodes.iter().for_each(|layer| layer.refresh_source());
        let names: Vec<_> = nodes.iter().map(|layer| layer.name()).collect();
        let is_patched = |name: &String| patch.layers.iter().any(|layer| layer.0 == *name);
        if nodes
            .iter()
            .zip(&names)
            .any(|(layer, name)| is_patched(name) && layer.lock().unreadable.is_some())
        {
            return Err(Failure::new(Error::ERR_LOCKED, LayerState::LOCKED));
        }
        let played = shared.edit_layers(|layers| {
            let mut named: Vec<_> =
                names.iter().zip(layers).map(|(name, layer)| (&name[..], &mut **layer)).collect();
            patch.play(&mut named, direction)
        });
        shared.wake();
        played.map_err(|cause| match cause {
            InputError::MissingLayer(_) => Failure::new(Error::ERR_DOES_NOT_EXIST, cause),
            _ => Failure::new(Error::ERR_PARAMETER_RANGE_ERROR, cause),
        })
    };
    report::code(member, attempt())
}

#[godot_api(secondary)]
impl VoxelWorld {
    /// Starts recording the edits to all layers, until [method end_patch]. Recordings nest: an
    /// outer one also holds the edits of those inside it.
    #[func(gd_self)]
    fn begin_patch(this: Gd<Self>) {
        const MEMBER: &str = "VoxelWorld.begin_patch";
        let Some(shared) = SharedWorld::for_call(&this, MEMBER) else { return };
        match shared.recordings() {
            MAX_RECORDINGS => report::error(
                MEMBER,
                format_args!("{MAX_RECORDINGS} recordings are running; call end_patch for each"),
            ),
            count => shared.set_recordings(count + 1),
        }
    }

    /// Ends the newest recording, and returns the cells that changed during it. With none running
    /// it logs an error and returns an empty patch.
    #[func(gd_self)]
    fn end_patch(this: Gd<Self>) -> Gd<VoxelPatch> {
        const MEMBER: &str = "VoxelWorld.end_patch";
        let Some(shared) = SharedWorld::for_call(&this, MEMBER) else {
            return VoxelPatch::new_gd();
        };
        let Some(count) = shared.recordings().checked_sub(1) else {
            report::error(MEMBER, "no patch is being recorded; call begin_patch first");
            return VoxelPatch::new_gd();
        };
        let changes = shared.layers().into_iter().filter_map(|layer| {
            let changes = layer.lock().layer.end_recording()?;
            Some((layer.name(), changes))
        });
        let patch = Patch { layers: changes.collect() };
        shared.set_recordings(count);
        Gd::from_object(VoxelPatch { patch })
    }

    /// Gives each cell of the patch its new contents. Layers go by name: if one is missing, nothing
    /// changes and the result is [constant @GlobalScope.ERR_DOES_NOT_EXIST].
    #[func(gd_self)]
    fn apply_patch(this: Gd<Self>, patch: Option<Gd<VoxelPatch>>) -> Error {
        play(&this, "VoxelWorld.apply_patch", patch, Direction::Apply)
    }

    /// Gives each cell of the patch its old contents, which undoes it. See [method apply_patch].
    #[func(gd_self)]
    fn revert_patch(this: Gd<Self>, patch: Option<Gd<VoxelPatch>>) -> Error {
        play(&this, "VoxelWorld.revert_patch", patch, Direction::Revert)
    }
}
