//! Physics interpolation: drawing a moving world where its children are drawn.

use godot::classes::{Engine, RenderingServer};
use godot::init::GdextBuild;
use godot::prelude::*;

use super::VoxelWorld;
use crate::watch::Watch;

/// Lasts from a move until the world has come to rest.
pub struct Glide {
    /// Where it was last drawn.
    pub transform: Transform3D,
    /// The physics frame of its latest move.
    moved_in: u64,
    _before_drawing: Watch,
}

impl VoxelWorld {
    /// To be called when it has moved.
    pub(super) fn glide(&mut self) {
        // Until 4.5 the rendering server interpolates all instances by itself.
        let node = self.base();
        if !node.is_inside_tree()
            || !node.get_tree().is_physics_interpolation_enabled()
            || GdextBuild::before_api("4.5")
        {
            return;
        }
        let (id, transform) = (self.shared.id, self.to_global());
        let glide = self.glide.get_or_insert_with(|| {
            let draw = move || _ = Gd::try_from_instance_id(id).map(Self::place_between_ticks);
            let server = RenderingServer::singleton().upcast();
            let _before_drawing = Watch::of_signal(server, "frame_pre_draw", draw);
            Glide { transform, moved_in: 0, _before_drawing }
        });
        glide.moved_in = Engine::singleton().get_physics_frames();
    }

    fn place_between_ticks(mut this: Gd<Self>) {
        let transform = this.get_global_transform_interpolated();
        let mut world = this.bind_mut();
        // A move is heard of in its tick or before the next, and is drawn for one tick.
        world.glide.take_if(|glide| Engine::singleton().get_physics_frames() > glide.moved_in + 1);
        world.glide.iter_mut().for_each(|glide| glide.transform = transform);
        world.update_scene();
    }
}
