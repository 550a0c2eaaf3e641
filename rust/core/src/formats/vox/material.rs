//! How a palette entry looks, in Godot's terms.

pub(super) const MAX_EMISSION: f32 = 16.0;

/// The colour and finish of one palette entry.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct VoxMaterial {
    /// In sRGB.
    pub color: [u8; 3],
    /// From 0 to 1. It is 1 except for glass, blend and cloud materials.
    pub opacity: f32,
    /// From 0 to 1. It is 1 for a plain diffuse material.
    pub roughness: f32,
    /// From 0 to 1.
    pub metallic: f32,
    /// Godot's emission energy, from 0 for none to 16.
    pub emission: f32,
}

impl VoxMaterial {
    /// An opaque, diffuse material.
    pub const fn plain(color: [u8; 3]) -> Self {
        Self { color, opacity: 1.0, roughness: 1.0, metallic: 0.0, emission: 0.0 }
    }

    pub(super) fn is_see_through(self) -> bool {
        self.opacity < 1.0
    }

    pub(super) fn glows(self) -> bool {
        self.emission > 0.0
    }

    /// Brings each value into its range. NaN becomes the plain material's value.
    pub(super) fn clamped(self) -> Self {
        // `abs` turns -0 into 0, so that equal materials have equal bits.
        let clamp = |value: f32, max: f32, plain: f32| {
            if value.is_nan() { plain } else { value.clamp(0.0, max).abs() }
        };
        Self {
            color: self.color,
            opacity: clamp(self.opacity, 1.0, 1.0),
            roughness: clamp(self.roughness, 1.0, 1.0),
            metallic: clamp(self.metallic, 1.0, 0.0),
            emission: clamp(self.emission, MAX_EMISSION, 0.0),
        }
    }
}
