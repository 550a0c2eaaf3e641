//! The light in one cell.

use glam::{IVec3, Vec3, Vec4};

use crate::blocks::BlockLight;

/// Four bits each for the sky, red, green and blue, from the lowest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Light(pub(super) u16);

impl Light {
    /// None of either kind.
    pub const DARK: Self = Self(0);
    /// The open sky, and no block light.
    pub const SKY: Self = Self(BlockLight::MAX as u16);

    fn channel(self, index: u32) -> i32 {
        i32::from(self.0 >> (4 * index) & 15)
    }

    /// From 0 to 15.
    pub fn sky(self) -> i32 {
        self.channel(0)
    }

    /// Red, green and blue, each from 0 to 15.
    pub fn block(self) -> IVec3 {
        [1, 2, 3].map(|index| self.channel(index)).into()
    }

    /// The block light, and then the sky.
    pub fn levels(self) -> Vec4 {
        self.block().extend(self.sky()).as_vec4()
    }
}

/// The linear light of [`Light::levels`], which may be blended. `voxel.gdshaderinc` has the same curve.
pub fn brightness(levels: Vec4, sky_energy: f32) -> Vec3 {
    let linear = (levels / f32::from(BlockLight::MAX)).powf(2.2);
    linear.truncate() + linear.w * sky_energy
}
