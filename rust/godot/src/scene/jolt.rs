//! Whether the physics engine is Jolt, and what that changes about a body.

use std::sync::LazyLock;

use godot::classes::{ClassDb, ProjectSettings};
use godot::prelude::*;

pub fn is_used() -> bool {
    static IS_USED: LazyLock<bool> = LazyLock::new(|| {
        let engine =
            ProjectSettings::singleton().get_setting_with_override("physics/3d/physics_engine");
        // A template without Jolt runs Godot Physics, whatever the setting.
        engine.to_string() == "Jolt Physics"
            && ClassDb::singleton().class_exists("JoltPhysicsServer3D")
    });
    *IS_USED
}

/// A body is scaled down, and its faces are made as much larger. That makes the shift of
/// [`Stagger`](voxel_arena_core::meshing::Stagger) too small to tell from rounding. The body has the
/// scale rather than its shapes, where it would make each rebuild slower.
pub fn body_scale() -> Vector3 {
    Vector3::splat(if is_used() { 1.0 / 16.0 } else { 1.0 })
}
