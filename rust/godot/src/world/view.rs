//! What the observers see: its meshes, and how much of it is drawn.

use godot::classes::{Engine, RenderingServer};
use godot::prelude::*;
use voxel_arena_core::far::{Colors, FarView};
use voxel_arena_core::glam::DVec3;
use voxel_arena_core::layer::{Compositing, stack};
use voxel_arena_core::streaming::Interest;
use voxel_arena_core::voxel::limits::check_cell;

use super::VoxelWorld;
use crate::convert::ToCore;
use crate::scene::Drawing;
use crate::watch::Watch;
use crate::{cameras, report};

/// In cells. A camera that clips less sees through no wall, unless it is pressed against one.
const MAX_NEAR: f64 = 0.5;

/// As `GridMap.get_meshes` gives them.
pub(super) fn mesh_list(drawings: Vec<&Drawing>) -> VarArray {
    drawings.into_iter().flat_map(|d| [d.local.to_variant(), d.mesh.to_variant()]).collect()
}

impl VoxelWorld {
    /// Whether all that was delivered is drawn, streamed sections too.
    pub fn is_joined(&self) -> bool {
        self.presenter().is_none_or(|presenter| presenter.sections().instances.is_joined())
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
            let colors = Colors { tiles, blends_srgb: renderer == "gl_compatibility" };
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

    /// Starts or stops hiding what no camera can see. A finite world does not, so that it can be idle.
    pub fn follow_cameras(&mut self) {
        let is_on = self.own_handle().is_in_tree()
            && self.own_handle().lock().layers().any_endless()
            && !Engine::singleton().is_editor_hint();
        if is_on == self.frame_state().before_draw.is_some() {
            return;
        }
        let id = self.base().instance_id();
        let before_draw = move |_: &[&Variant]| {
            if let Ok(mut world) = Gd::<Self>::try_from_instance_id(id) {
                world.bind_mut().update_visibility();
            }
        };
        self.frame_state().before_draw = is_on.then(|| {
            Watch::with_arguments(
                RenderingServer::singleton().upcast(),
                "frame_pre_draw",
                before_draw,
            )
        });
        self.start_presenter().sections_mut().update_visibility(&[]);
    }

    fn update_visibility(&mut self) {
        let cameras = self.camera_points().unwrap_or_default();
        self.start_presenter().sections_mut().update_visibility(&cameras);
    }

    /// In cells. None if anything may see through opaque blocks: a user's material, a camera inside
    /// one, or a camera that clips away what is near it, as a mirror's does.
    fn camera_points(&mut self) -> Option<Vec<DVec3>> {
        let space = self.base().get_world_3d().filter(|_| self.material_override().is_none())?;
        let (to_cells, blocks) = (self.cells_to_global().inverse(), self.blocks().table.clone());
        let scale = to_cells.matrix3.to_cols_array().into_iter().map(f64::abs).fold(0.0, f64::max);
        let cameras = cameras::in_world(&space)?;
        let world = self.own_handle().lock();
        let point_of = |(position, near): (Vector3, f32)| {
            let point = to_cells.transform_point3(position.core().as_dvec3());
            let cell = check_cell("", point.floor().as_ivec3()).ok()?;
            let mut cells =
                world.layers().iter().filter_map(|layer| stack::shown_cell(layer, cell));
            let is_buried =
                cells.any(|cell| stack::hides_below(cell, Compositing::Composite, &blocks));
            (!is_buried && f64::from(near) * scale <= MAX_NEAR && point.is_finite())
                .then_some(point)
        };
        cameras.into_iter().map(point_of).collect()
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
        mesh_list(presenter.map(|p| p.sections().instances.far_meshes()).unwrap_or_default())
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
        let wait = report::may_call("VoxelWorld.wait_view", true).then(|| {
            let frame = Engine::singleton().get_process_frames();
            self.own_handle().set_awaited(true);
            self.own_handle().edit(|world| world.wait_for_view(frame + 1))
        });
        self.frame_state().add_wait(wait)
    }
}
