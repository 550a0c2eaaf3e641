use glam::{Vec2, Vec3};

use super::section::SIDE;
use crate::voxel::{Face, Transform};

/// Turns a section's points into the UVs of a face, which repeat every cell.
#[derive(Clone, Copy, Debug)]
pub(super) struct Projection {
    pub right: Vec3,
    pub down: Vec3,
    /// Keeps UVs positive.
    pub origin: Vec2,
}

impl Projection {
    /// For the side `face` of a block, before its `transform`.
    pub fn new(face: Face, transform: Transform) -> Self {
        let axes = face.texture_axes().map(|axis| transform.face(axis));
        let [right, down] = axes.map(|axis| axis.normal().as_vec3());
        let origin = axes.map(|axis| if axis.is_positive() { 0.0 } else { SIDE as f32 });
        Self { right, down, origin: origin.into() }
    }

    #[inline]
    pub fn uv(self, point: Vec3) -> Vec2 {
        self.origin + Vec2::new(self.right.dot(point), self.down.dot(point))
    }
}
