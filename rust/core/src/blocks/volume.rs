use bitvec::BitArr;
use glam::{IVec3, Vec2, Vec3, Vec3Swizzles};

use crate::voxel::CellBox;

const SIDE: i32 = 16;
/// Off-centre, so that no sample lies on a plane of a built-in shape, however it is turned.
const JITTER: Vec3 = Vec3::new(0.43, 0.59, 0.29);

/// The space that a shape takes in its cell, as a grid of samples.
#[derive(Debug, Default)]
pub(super) struct Volume(BitArr!(for (SIDE * SIDE * SIDE) as usize, in u32));

impl Volume {
    /// What the triangles enclose, or for a sheet such as a plant, what they pass through.
    pub(super) fn of(triangles: &[[Vec3; 3]]) -> Self {
        let enclosed = Self::enclosed_by(triangles);
        if enclosed.0.any() { enclosed } else { Self::crossed_by(triangles) }
    }

    pub(super) fn overlaps(&self, other: &Self) -> bool {
        (self.0 & other.0).any()
    }

    fn samples() -> CellBox {
        CellBox::cube(IVec3::ZERO, SIDE)
    }

    /// Counts the faces that a ray along +X leaves through, less those that it enters.
    fn enclosed_by(triangles: &[[Vec3; 3]]) -> Self {
        let mut volume = Self::default();
        let point = |sample: IVec3| (sample.as_vec3() + JITTER) / SIDE as f32;
        for row in Self::samples().rows() {
            let line = point(row).yz();
            let crossings: Vec<_> = triangles.iter().filter_map(|t| crossing(t, line)).collect();
            for sample in (0..SIDE).map(|x| row.with_x(x)) {
                let ahead = crossings.iter().filter(|(x, _)| *x > point(sample).x);
                let winding: f32 = ahead.map(|(_, direction)| direction).sum();
                volume.0.set(Self::samples().index_of(sample), winding > 0.0);
            }
        }
        volume
    }

    fn crossed_by(triangles: &[[Vec3; 3]]) -> Self {
        const STEPS: i32 = 2 * SIDE;
        let mut volume = Self::default();
        for &[a, b, c] in triangles {
            for (i, j) in (1..STEPS).flat_map(|i| (1..STEPS - i).map(move |j| (i, j))) {
                let point = a + ((b - a) * i as f32 + (c - a) * j as f32) / STEPS as f32;
                let sample = (point * SIDE as f32).as_ivec3();
                if Self::samples().contains(sample) {
                    volume.0.set(Self::samples().index_of(sample), true);
                }
            }
        }
        volume
    }
}

/// Where a line along X meets a triangle, and 1 if the triangle looks along X, else -1.
fn crossing(&[a, b, c]: &[Vec3; 3], line: Vec2) -> Option<(f32, f32)> {
    let (ab, ac, offset) = ((b - a).yz(), (c - a).yz(), line - a.yz());
    let area = ab.perp_dot(ac);
    let (s, t) = (offset.perp_dot(ac) / area, ab.perp_dot(offset) / area);
    (s >= 0.0 && t >= 0.0 && s + t <= 1.0)
        .then(|| (a.x + s * (b.x - a.x) + t * (c.x - a.x), area.signum()))
}
