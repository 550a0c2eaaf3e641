//! Pure functions from cells to triangles.
//!
//! A *section* is a cube of the world's grid, made from all visible layers together. Meshing one
//! gathers its words with a border of one cell, culls faces with bit masks, merges them into
//! quads, welds those so that they have no T-junctions, and packs vertices as Godot wants them.
//! Its collider shares the masks, and is triangulated a whole plane at a time.

mod arena;
mod bake;
mod blending;
mod collider;
mod collider_parts;
mod contents;
mod corners;
mod culling;
mod face_order;
mod faces;
mod facets;
mod featureless;
mod fluid;
mod greedy;
mod mesher;
mod occlusion;
mod occupancy;
mod packed;
mod padded;
mod portals;
mod projection;
mod raycast;
mod render;
mod scene_cells;
mod section;
mod settings;
mod slice;
mod smoothing;
mod solid_faces;
mod source;
mod space;
mod stagger;
mod surface;
mod sweep;
mod templates;
mod tiling;
mod weld;
mod words;
mod writer;

pub use arena::Arena;
pub use bake::{BakedMaterial, bake};
pub use blending::merge_glass;
pub use collider_parts::{Collider, ColliderPart};
pub use mesher::{Mesher, SectionMesh};
pub use packed::{Arrays, Buffer, MAX_JOINED_VERTICES, PackedSurface};
pub use portals::{Hollow, Opening, Portals};
pub use raycast::{RayFilter, RayHit, cell_behind, raycast};
pub use scene_cells::SceneCell;
pub use section::Section;
pub use settings::MeshSettings;
pub use solid_faces::{solid_faces, used_sections};
pub use source::{CellSource, ChunkRef};
pub use stagger::Stagger;
pub use surface::{Finish, IndexBuffer, Material, Surface, VertexAttributes};
pub use words::words;

pub(crate) use contents::{Content, Piece};
pub(crate) use featureless::holds_only;
pub(crate) use occlusion::brightness;
pub(crate) use padded::{Padded, index_of};
pub(crate) use smoothing::{allowed_by, shift_of, smoothed_side};
pub(crate) use surface::{SurfaceBuilder, frame};
