//! A section's collider, as shapes of the physics engine.

use godot::classes::ConcavePolygonShape3D;
use godot::prelude::*;
use voxel_arena_core::meshing::{ColliderPart, Section};

use super::anchor_transform;
use super::instance::Instance;
use crate::convert;

#[derive(Clone, PartialEq)]
pub struct PartShape {
    pub(super) shape: Gd<ConcavePolygonShape3D>,
    pub(super) fingerprint: u64,
    pub(super) triangles: usize,
}

impl PartShape {
    /// Godot Physics builds it at once, and Jolt when it is first needed.
    pub(super) fn new(ColliderPart { triangles, fingerprint }: ColliderPart<'_>) -> Self {
        let mut shape = ConcavePolygonShape3D::new_gd();
        shape.set_faces(&convert::face_array(triangles));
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
            local: anchor_transform(section, cell_size),
            bounds: convert::aabb(Some(section.cells().grown(1)), cell_size),
            outlines: Vec::new(),
        }
    }

    /// The same shapes of the physics engine, for another world.
    pub fn shared(&self) -> Self {
        Self { parts: self.parts.clone(), outlines: Vec::new(), ..*self }
    }
}
