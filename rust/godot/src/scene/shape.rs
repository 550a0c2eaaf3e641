//! A section's collider, as shapes of the physics engine.

use godot::classes::ConcavePolygonShape3D;
use godot::prelude::*;
use voxel_arena_core::meshing::{ColliderPart, Section, Stagger};

use super::instance::Instance;
use super::{anchor_transform, jolt};
use crate::convert::{self, ToCore};

/// How much larger a shape's faces are than the cells.
fn face_scale(cell_size: Vector3) -> f32 {
    // Jolt drops triangles with sides of a millimetre, and keeps its bounds in 16-bit floats.
    match (cell_size.core().min_element(), cell_size.core().max_element()) {
        (..0.01, _) => 1024.0,
        (_, ..=4.0) => jolt::body_scale().x.recip(),
        _ => 1.0,
    }
}

#[derive(Clone, PartialEq)]
pub struct PartShape {
    pub(super) shape: Gd<ConcavePolygonShape3D>,
    pub(super) fingerprint: u64,
    pub(super) triangles: usize,
    scale: f32,
}

impl PartShape {
    /// Godot Physics builds it at once, and Jolt when it is first needed.
    pub(super) fn new(
        ColliderPart { triangles, fingerprint }: ColliderPart<'_>,
        cell_size: Vector3,
    ) -> Self {
        let mut shape = ConcavePolygonShape3D::new_gd();
        let (mut faces, scale) = (PackedVector3Array::new(), face_scale(cell_size));
        faces.resize(3 * triangles.len());
        let (to, corners) = (faces.as_mut_slice().iter_mut(), triangles.as_flattened());
        if jolt::is_used() {
            let moved = Stagger::new(cell_size.core(), scale).apply_to_all(corners);
            to.zip(moved).for_each(|(to, [x, y, z])| *to = Vector3 { x, y, z });
        } else {
            to.zip(corners).for_each(|(to, &corner)| *to = Vector3::from_array(corner) * scale);
        }
        shape.set_faces(&faces);
        Self { shape, fingerprint, triangles: triangles.len(), scale }
    }

    /// A flat part keeps its fingerprint when the cells grow across it, but may need another scale.
    pub(super) fn suits(&self, cell_size: Vector3) -> bool {
        self.scale == face_scale(cell_size)
    }

    pub(super) fn rid(&self) -> Rid {
        self.shape.get_rid()
    }
}

/// One section's collider.
pub struct Shape {
    pub(super) parts: Vec<PartShape>,
    /// From its faces to the world's own space.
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
                .scaled_local(Vector3::ONE / face_scale(cell_size)),
            bounds: convert::aabb(Some(section.cells().grown(1)), cell_size),
            outlines: Vec::new(),
        }
    }

    /// Godot Physics takes the faces of a mirrored body for back faces.
    pub(super) fn allow_for_mirroring(&self, transform: Transform3D) {
        if transform.basis.determinant() < 0.0 && !jolt::is_used() {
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
