use glam::IVec3;

/// How a layer's voxels treat those of lower layers in the same cell.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Compositing {
    /// Only an opaque full cube hides them.
    #[default]
    Composite,
    /// Any voxel hides them.
    Replace,
}

impl Compositing {
    /// In the order of their numbers in scripts and files.
    pub const ALL: [Self; 2] = [Self::Composite, Self::Replace];
}

/// How a layer takes part in its world.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Placement {
    /// The world cell of the layer's own cell (0, 0, 0).
    pub position: IVec3,
    /// A hidden layer leaves reads through the world, meshes and collision.
    pub visible: bool,
    /// What it hides.
    pub compositing: Compositing,
}

impl Default for Placement {
    fn default() -> Self {
        Self { position: IVec3::ZERO, visible: true, compositing: Compositing::default() }
    }
}
