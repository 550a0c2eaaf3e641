//! A section's collider, as shapes of the physics engine.

use godot::classes::{ClassDb, ConcavePolygonShape3D, ProjectSettings};
use godot::prelude::*;
use voxel_arena_core::meshing::{ColliderPart, Section};

use super::anchor_transform;
use super::instance::Instance;
use crate::convert;

fn is_jolt() -> bool {
    let engine =
        ProjectSettings::singleton().get_setting_with_override("physics/3d/physics_engine");
    // A template without Jolt runs Godot Physics, whatever the setting.
    engine.to_string().contains("Jolt") && ClassDb::singleton().class_exists("JoltPhysicsServer3D")
}

/// Jolt drops triangles with sides of a millimetre, so those are made larger and scaled back.
fn magnification(cell_size: Vector3) -> f32 {
    if cell_size.x.min(cell_size.y).min(cell_size.z) < 0.01 { 1024.0 } else { 1.0 }
}

#[derive(Clone, PartialEq)]
pub struct PartShape {
    pub(super) shape: Gd<ConcavePolygonShape3D>,
    pub(super) fingerprint: u64,
    pub(super) triangles: usize,
}

impl PartShape {
    /// Godot Physics builds it at once, and Jolt when it is first needed.
    pub(super) fn new(
        ColliderPart { triangles, fingerprint }: ColliderPart<'_>,
        cell_size: Vector3,
    ) -> Self {
        let mut shape = ConcavePolygonShape3D::new_gd();
        let (mut faces, scale) = (convert::face_array(triangles), magnification(cell_size));
        if scale != 1.0 {
            faces.as_mut_slice().iter_mut().for_each(|vertex| *vertex *= scale);
        }
        shape.set_faces(&faces);
        Self { shape, fingerprint, triangles: triangles.len() }
    }

    pub(super) fn rid(&self) -> Rid {
        self.shape.get_rid()
    }
}

/// One section's collider.
pub struct Shape {
    pub(super) parts: Vec<PartShape>,
    pub(super) local: Transform3D,
    /// In the world's own space.
    pub(super) bounds: Aabb,
    pub(super) outlines: Vec<Instance>,
}

impl Shape {
    pub(super) fn new(section: Section, parts: Vec<PartShape>, cell_size: Vector3) -> Self {
        Self {
            parts,
            local: anchor_transform(section, cell_size)
                .scaled_local(Vector3::ONE / magnification(cell_size)),
            bounds: convert::aabb(Some(section.cells().grown(1)), cell_size),
            outlines: Vec::new(),
        }
    }

    /// Godot Physics takes the faces of a mirrored body for back faces.
    pub(super) fn allow_for_mirroring(&self, transform: Transform3D) {
        if transform.basis.determinant() < 0.0 && !is_jolt() {
            let parts =
                self.parts.iter().filter(|part| !part.shape.is_backface_collision_enabled());
            parts.for_each(|part| part.shape.clone().set_backface_collision_enabled(true));
        }
    }

    /// The same shapes of the physics engine, for another world.
    pub fn shared(&self) -> Self {
        Self { parts: self.parts.clone(), outlines: Vec::new(), ..*self }
    }
}
