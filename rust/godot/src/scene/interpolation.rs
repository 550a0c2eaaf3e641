//! Physics interpolation: drawing a moving world where its children are drawn.

use godot::classes::{Engine, RenderingServer};
use godot::init::GdextBuild;
use godot::prelude::*;

use crate::watch::Watch;

/// Does nothing while the world is at rest.
#[derive(Default)]
pub struct Interpolation(Option<Moving>);

struct Moving {
    /// Where it was last drawn.
    transform: Transform3D,
    /// The physics frame of its latest move.
    moved_in: u64,
    _before_drawing: Watch,
}

impl Interpolation {
    /// To be called when the world has moved. Until it rests, `draw` is called before each frame is
    /// drawn, and must call [`Self::set_transform`].
    pub fn note_move(&mut self, world: &Gd<Node3D>, draw: fn(InstanceId)) {
        // Until 4.5 the rendering server interpolates all instances by itself.
        if !world.is_inside_tree()
            || !world.get_tree().is_physics_interpolation_enabled()
            || GdextBuild::before_api("4.5")
        {
            return;
        }
        let moving = self.0.get_or_insert_with(|| {
            let (id, server) = (world.instance_id(), RenderingServer::singleton().upcast());
            let _before_drawing = Watch::of_signal(server, "frame_pre_draw", move || draw(id));
            Moving { transform: world.get_global_transform(), moved_in: 0, _before_drawing }
        });
        moving.moved_in = Engine::singleton().get_physics_frames();
    }

    pub fn set_transform(&mut self, transform: Transform3D) {
        // A move is notified in its tick or before the next, and is drawn for one tick.
        self.0.take_if(|moving| Engine::singleton().get_physics_frames() > moving.moved_in + 1);
        self.0.iter_mut().for_each(|moving| moving.transform = transform);
    }

    /// Where the world is drawn; none if that is where it is.
    pub fn transform(&self) -> Option<Transform3D> {
        self.0.as_ref().map(|moving| moving.transform)
    }
}
