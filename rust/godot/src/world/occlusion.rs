//! Telling an endless world where its cameras are, just before each frame is drawn.

use godot::classes::{Engine, RenderingServer};
use godot::prelude::*;
use voxel_arena_core::glam::DVec3;
use voxel_arena_core::layer::{Compositing, stack};
use voxel_arena_core::voxel::limits::check_cell;

use super::VoxelWorld;
use crate::cameras;
use crate::convert::ToCore;
use crate::watch::Watch;

/// In cells. A camera that clips less sees through no wall, unless it is pressed against one.
const MAX_NEAR: f64 = 0.5;

impl VoxelWorld {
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
            let is_buried = cell.y <= self.active_slice_height()
                && cells.any(|cell| stack::hides_below(cell, Compositing::Composite, &blocks));
            (!is_buried && f64::from(near) * scale <= MAX_NEAR && point.is_finite())
                .then_some(point)
        };
        cameras.into_iter().map(point_of).collect()
    }
}
