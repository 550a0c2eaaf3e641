use std::sync::Arc;

use glam::Vec3;

use super::Arrays;
use super::section::SIDE;
use crate::blocks::BlockTable;

/// All that a mesh depends on besides the cells.
#[derive(Clone, Debug)]
pub struct MeshSettings {
    /// What the blocks are.
    pub blocks: Arc<BlockTable>,
    /// Baked into the vertices.
    pub cell_size: Vec3,
    /// 0 for none, up to 1.
    pub ambient_occlusion: f32,
    /// Whether to make colliders.
    pub collision: bool,
    /// What the surfaces of built-in materials are drawn with. Users' materials get all.
    pub arrays: Arrays,
    /// The cutaway: cells above this height are drawn as air. Colliders, scenes and light ignore it.
    pub slice_height: i32,
    /// How many cells outside a section can affect its mesh. It is at least 1, for the neighbours
    /// of its faces. Edits rebuild this far around.
    pub reach: i32,
    /// Whether each mesh comes with voxel light.
    pub lighting: bool,
}

impl MeshSettings {
    /// How far around a section must be loaded before it is drawn.
    pub fn load_reach(&self) -> i32 {
        if self.lighting { self.reach.max(SIDE as i32) } else { self.reach }
    }
}

impl Default for MeshSettings {
    fn default() -> Self {
        Self {
            blocks: Arc::default(),
            cell_size: Vec3::ONE,
            ambient_occlusion: 0.7,
            collision: true,
            arrays: Arrays::default(),
            slice_height: i32::MAX,
            reach: 1,
            lighting: false,
        }
    }
}
