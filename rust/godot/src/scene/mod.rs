//! A world's meshes and bodies on Godot's servers, and the instances of its blocks' scenes.

mod bodies;
mod body;
mod cell_scenes;
mod cost;
mod debug_outline;
mod far_instances;
mod instance;
mod instance_setup;
mod instances;
mod interpolation;
mod joined;
mod joined_instances;
mod jolt;
mod lightmapped;
mod location;
mod mesh;
mod pending_delivery;
mod presenter;
mod prop;
mod prop_role;
mod sections;
mod shape;
mod shape_baker;
mod shape_queue;
mod shown_light;
pub mod wake;

pub use body::BodySettings;
pub use cell_scenes::{Freeing, SceneJob, free_copied_instances, set_cut};
pub use instance::{DrawSettings, Drawing};
pub use interpolation::Interpolation;
pub use location::{Location, anchor_transform};
pub use mesh::{array_mesh, fill_unwrapped};
pub use presenter::Presenter;
pub use prop::PropKey;
pub use shape_baker::ShapeBaker;
