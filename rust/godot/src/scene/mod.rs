//! A world's meshes and bodies on Godot's servers, and the instances of its blocks' scenes.

mod bodies;
mod body;
mod build_cost;
mod cell_scenes;
mod debug_outline;
mod instance;
mod instances;
mod kiln;
mod lightmapped;
mod mesh;
mod shape;
pub mod wake;
mod workshop;

use godot::classes::World3D;
use godot::prelude::*;
use voxel_arena_core::meshing::Section;

pub use bodies::Bodies;
pub use body::BodySettings;
pub use cell_scenes::{CellScenes, Freeing, SceneJob, free_copied_instances};
pub use instance::{DrawSettings, Drawing};
pub use instances::Instances;
pub use kiln::Kiln;
pub use mesh::{array_mesh, fill_unwrapped};
pub use shape::Shape;
pub use workshop::{Chore, Workshop};

use crate::convert::ToEngine;

/// Where a world is shown.
#[derive(Clone, Default, PartialEq)]
pub struct Stage {
    /// None while it is outside the tree or hidden.
    pub world: Option<Gd<World3D>>,
    pub transform: Transform3D,
}

impl Stage {
    fn scenario(&self) -> Rid {
        self.world.as_ref().map_or(Rid::Invalid, |world| world.get_scenario())
    }
}

/// From a section's vertices to its world's own space.
pub fn anchor_transform(section: Section, cell_size: Vector3) -> Transform3D {
    Transform3D::new(Basis::IDENTITY, section.anchor().as_vec3().engine() * cell_size)
}
