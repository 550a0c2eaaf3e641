//! What the observers see: its meshes, and how much of it is drawn.

use godot::classes::{Engine, RenderingServer};
use godot::prelude::*;
use voxel_arena_core::far::{Colors, FarView};
use voxel_arena_core::streaming::Interest;
use voxel_arena_core::world::{WaitId, World};

use super::VoxelWorld;
use crate::blocks::own_colors;
use crate::report;
use crate::scene::Drawing;

/// As `GridMap.get_meshes` gives them.
pub(super) fn mesh_list(drawings: Vec<&Drawing>) -> VarArray {
    drawings.into_iter().flat_map(|d| [d.local.to_variant(), d.mesh.to_variant()]).collect()
}

impl VoxelWorld {
    /// Whether all that was delivered is drawn, streamed sections too.
    pub fn is_joined(&self) -> bool {
        self.presenter().is_none_or(|presenter| presenter.sections().instances.is_joined())
    }

    /// The signal of a wait that `begin` makes, which is given the first frame in which it may end.
    pub fn begin_wait(&mut self, member: &str, begin: fn(&mut World, u64) -> WaitId) -> Signal {
        let wait = report::may_call(member, true).then(|| {
            let frame = Engine::singleton().get_process_frames();
            self.own_handle().set_awaited(true);
            self.own_handle().edit(|world| begin(world, frame + 1))
        });
        self.frame_state().add_wait(wait)
    }

    /// Gives a far view its settings. The atlas is averaged only once there is one.
    pub fn prepare_far_view(&mut self, observers: &[Interest]) {
        let Some(needs_settings) = self.own_handle().lock().far().map(FarView::needs_settings)
        else {
            return;
        };
        if needs_settings {
            let (settings, tiles) = (self.mesh_settings(), self.blocks().materials.tile_colors());
            let renderer = RenderingServer::singleton().get_current_rendering_method();
            let colors = Colors {
                tiles,
                blocks: own_colors(&self.blocks()).collect(),
                blends_srgb: renderer == "gl_compatibility",
            };
            if let Some(far) = self.own_handle().lock().far_mut() {
                far.set_settings(settings, colors);
            }
        }
        if !Engine::singleton().is_editor_hint() {
            self.warn_of_clipping(
                observers.iter().map(|observer| observer.far()).max().unwrap_or(0),
            );
        }
    }

    fn warn_of_clipping(&mut self, far: i32) {
        let Some(camera) = self.base().get_viewport().and_then(|port| port.get_camera_3d()) else {
            return;
        };
        let axes = self.cells_to_global().matrix3;
        let needed = f64::from(far) * axes.x_axis.length().max(axes.z_axis.length());
        let has = f64::from(camera.get_far());
        if has < 0.999 * needed && self.frame_state().note_clipping_camera(camera.instance_id()) {
            godot_warn!(
                "VoxelObserver.far_distance: the camera '{}' clips the view at {has:.0}; set its far to at least {needed:.0}.",
                camera.get_name()
            );
        }
    }
}

#[godot_api(secondary)]
impl VoxelWorld {
    /// Returns the meshes of the far view, in the form of [method get_meshes]. Together with those
    /// they show each place once. See [member VoxelObserver.far_distance].
    #[func]
    fn get_far_meshes(&self) -> VarArray {
        let presenter =
            self.presenter().filter(|_| self.own_handle().may_call("VoxelWorld.get_far_meshes"));
        mesh_list(presenter.map(|p| p.sections().far.meshes()).unwrap_or_default())
    }

    /// Returns how much of what the observers see is drawn, near and far, from 0 to 1: for a loading
    /// screen. It is 1 only when all of it is, with every edit so far, and falls when an observer moves.
    #[func]
    fn get_view_progress(&self) -> f32 {
        if !self.own_handle().may_call("VoxelWorld.get_view_progress") {
            return 0.0;
        }
        self.own_handle().refresh_resources();
        let (observers, is_presented) =
            (self.interests(None), self.is_presented() && self.is_joined());
        self.own_handle().lock().view_progress(&observers, is_presented)
    }

    /// Returns a signal that is emitted in a later frame, once all that the observers see is drawn,
    /// near and far, with the edits made before this call: `await world.wait_view()`. An observer
    /// that keeps moving can put that off.
    #[func]
    fn wait_view(&mut self) -> Signal {
        self.begin_wait("VoxelWorld.wait_view", World::wait_for_view)
    }
}
