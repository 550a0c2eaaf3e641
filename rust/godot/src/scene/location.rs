use godot::classes::World3D;
use godot::prelude::*;
use voxel_arena_core::meshing::Section;

use crate::convert::ToEngine;

/// Where a world is shown.
#[derive(Clone, Default, PartialEq)]
pub struct Location {
    /// None while it is outside the tree, or this part of it is off.
    pub world: Option<Gd<World3D>>,
    pub transform: Transform3D,
}

/// From a section's vertices to its world's own space.
pub fn anchor_transform(section: Section, cell_size: Vector3) -> Transform3D {
    Transform3D::new(Basis::IDENTITY, section.anchor().as_vec3().engine() * cell_size)
}
