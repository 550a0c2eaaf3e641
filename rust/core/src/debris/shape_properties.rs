//! The bounds, volume, centre of mass and hull of one shape in its cell.

use glam::{IVec3, Vec3};

use crate::blocks::OrientedShape;
use crate::voxel::CellBox;

/// Boxes are measured in eighths of a cell, the grid of the built-in shapes.
pub(super) const EIGHTHS: i32 = 8;
/// How much of its box a shape that encloses nothing, such as a plant, counts as filling.
const OPEN_SHAPE_FILL: f32 = 1.0 / 16.0;
/// A mesh with more corners collides as its box, since its hull would be slow to build.
const MAX_HULL_CORNERS: usize = 64;

pub(super) struct ShapeProperties {
    /// In eighths, within the cell.
    pub bounds: CellBox,
    /// In cells.
    pub volume: f32,
    pub centre: Vec3,
    /// The corners of a shape that a box would fit badly.
    pub hull: Option<Vec<Vec3>>,
}

impl ShapeProperties {
    /// None for a shape with no surface.
    pub fn of(shape: &OrientedShape) -> Option<Self> {
        let mut corners: Vec<_> = shape.triangles().flatten().collect();
        let low = corners.iter().copied().reduce(Vec3::min)?;
        let high = corners.iter().copied().reduce(Vec3::max)?;
        let (scale, last) = (EIGHTHS as f32, IVec3::splat(EIGHTHS - 1));
        let min = (low * scale + 0.01).floor().as_ivec3().clamp(IVec3::ZERO, last);
        let max = (high * scale - 1.01).ceil().as_ivec3().clamp(min, last);
        let bounds = CellBox { min, max };
        let room = bounds.volume() as f32 / scale.powi(3);
        let middle = (min + max + 1).as_vec3() / (2.0 * scale);

        // The signed tetrahedra between the middle and each triangle add up to the solid.
        let (mut volume, mut moment) = (0.0, Vec3::ZERO);
        for [a, b, c] in shape.triangles().map(|triangle| triangle.map(|corner| corner - middle)) {
            let part = a.dot(b.cross(c)) / 6.0;
            volume += part;
            moment += part * (a + b + c) / 4.0;
        }
        if !(volume > room * 0.001 && volume < room * 0.999) {
            let volume = if volume > room * 0.5 { room } else { room * OPEN_SHAPE_FILL };
            return Some(Self { bounds, volume, centre: middle, hull: None });
        }
        corners.sort_unstable_by_key(|corner| corner.to_array().map(f32::to_bits));
        corners.dedup();
        let is_flat = (high - low).min_element() < 0.01;
        let hull = (corners.len() <= MAX_HULL_CORNERS && !is_flat).then_some(corners);
        Some(Self { bounds, volume, centre: middle + moment / volume, hull })
    }
}
