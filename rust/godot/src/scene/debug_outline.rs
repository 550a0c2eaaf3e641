//! Showing a collider while "Visible Collision Shapes" is on.

use godot::classes::rendering_server::ShadowCastingSetting;
use godot::classes::{ArrayMesh, ConcavePolygonShape3D, Engine, RenderingServer};
use godot::prelude::*;

use super::Stage;

/// The lines that Godot itself draws for a shape.
pub struct DebugOutline {
    instance: Rid,
    _mesh: Gd<ArrayMesh>,
    local: Transform3D,
}

impl DebugOutline {
    /// None unless the game was started with collision shapes visible.
    pub fn of(
        shape: &mut Gd<ConcavePolygonShape3D>,
        local: Transform3D,
        stage: &Stage,
    ) -> Option<Self> {
        let tree = Engine::singleton().get_main_loop()?.try_cast::<SceneTree>().ok()?;
        let mesh = tree.is_debugging_collisions_hint().then(|| shape.get_debug_mesh())??;
        let mut server = RenderingServer::singleton();
        let instance = server.instance_create();
        server.instance_set_base(instance, mesh.get_rid());
        server.instance_geometry_set_cast_shadows_setting(instance, ShadowCastingSetting::OFF);
        let outline = Self { instance, _mesh: mesh, local };
        outline.place(stage);
        Some(outline)
    }

    pub fn place(&self, stage: &Stage) {
        let mut server = RenderingServer::singleton();
        server.instance_set_scenario(self.instance, stage.scenario());
        server.instance_set_transform(self.instance, stage.transform * self.local);
    }
}

impl Drop for DebugOutline {
    fn drop(&mut self) {
        RenderingServer::singleton().free_rid(self.instance);
    }
}
