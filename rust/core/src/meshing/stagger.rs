//! Spacing a collider's lattice unevenly, by about a float's rounding, which halves Jolt's work.
//!
//! Jolt finds equal vertices by halving their bounds again and again. Those within its weld distance
//! of a cut go to both sides, and in an even lattice whole planes of them lie on most cuts.

use glam::{Vec3, Vec3A};

/// More than twice Jolt's weld distance.
const STEP: f32 = 2.5e-4;

/// Magnifies vertices, and moves every third plane of cells along each axis. A coordinate's shift
/// depends on that coordinate alone, so planes stay flat and shared vertices stay shared.
#[derive(Clone, Copy, Debug)]
pub struct Stagger {
    /// One over three cells.
    frequency: Vec3A,
    magnification: f32,
}

impl Stagger {
    /// The more the vertices are magnified, the less the step means.
    pub fn new(cell_size: Vec3, magnification: f32) -> Self {
        Self { frequency: Vec3A::from(3.0 * cell_size).recip(), magnification }
    }

    /// Some vertices as Jolt gets them. The loop is here, since the core is compiled for speed.
    #[inline(never)]
    pub fn apply_to_all(self, vertices: &[[f32; 3]]) -> Vec<[f32; 3]> {
        vertices.iter().map(|&vertex| self.apply(vertex)).collect()
    }

    #[inline]
    fn apply(self, vertex: [f32; 3]) -> [f32; 3] {
        let vertex = Vec3A::from(vertex);
        let (phase, large) =
            ((vertex * self.frequency + 0.2).fract_gl(), vertex * self.magnification);
        // Far from the anchor, the step alone would be rounded away.
        let moved = large + (STEP + large.abs() * (2.0 * f32::EPSILON));
        Vec3A::select(phase.cmpgt(Vec3A::splat(0.7)), moved, large).into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_plane_lies_midway_between_near_ones_and_none_moves_by_more_than_rounding() {
        for cell in [0.1, 1.0, 3.7] {
            let stagger = Stagger::new(Vec3::splat(cell), 16.0);
            let plane = |at: i32| stagger.apply([at as f32 * cell; 3])[0];
            for at in -512..=512 {
                let exact = at as f32 * cell;
                assert!((plane(at) / 16.0 - exact).abs() <= 2e-5 + 4e-7 * exact.abs(), "{at}");
            }
        }
        let plane = |at: i32| Stagger::new(Vec3::ONE, 16.0).apply([at as f32; 3])[0];
        for (at, gap) in (-512..=512).flat_map(|at| [1, 2, 4, 8].map(|gap| (at, gap))) {
            let cut = (plane(at - gap) + plane(at + gap)) * 0.5;
            assert!((plane(at) - cut).abs() > 1e-4, "{at} between planes {gap} away");
        }
    }
}
