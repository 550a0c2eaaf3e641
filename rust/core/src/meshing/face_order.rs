//! A fixed order for see-through faces that meet at an angle.
//!
//! A face is seen only from its front. So of two, at most one can hide the other, unless one reaches
//! through the other's plane. Where that leaves a circle, no order is right from everywhere.

use glam::Vec3;

/// The time grows with the square of their number, and is the main thread's.
const MAX_TRIANGLES: usize = 512;
/// In parts of a triangle's edge: how far from its plane a corner still lies in it.
const TOLERANCE: f32 = 0.001;

/// Changes an `order` of clockwise triangles so that each follows those of other kinds which it can
/// hide. In a circle the first comes first.
pub(super) fn hidden_first<K: Eq>(triangles: &[([Vec3; 3], K)], order: Vec<usize>) -> Vec<usize> {
    if order.len() > MAX_TRIANGLES {
        return order;
    }
    let faces = Vec::from_iter(order.iter().map(|&at| Face::new(triangles[at].0)));
    // For each face: how many it must follow, and which must follow it.
    let (mut earlier, mut later) = (vec![0_u32; faces.len()], vec![Vec::new(); faces.len()]);
    for a in 0..faces.len() {
        for b in (0..a).filter(|&b| triangles[order[a]].1 != triangles[order[b]].1) {
            let ((a_in_front, a_behind), (b_in_front, b_behind)) =
                (faces[b].sides_of(&faces[a]), faces[a].sides_of(&faces[b]));
            let (near, far) = match (a_in_front && b_behind, b_in_front && a_behind) {
                (true, false) => (a, b),
                (false, true) => (b, a),
                _ => continue,
            };
            earlier[near] += 1;
            later[far].push(near);
        }
    }
    let mut left = Vec::from_iter(0..faces.len());
    let next = |_| {
        let face = left.remove(left.iter().position(|&face| earlier[face] == 0).unwrap_or(0));
        later[face].iter().for_each(|&near| earlier[near] -= 1);
        order[face]
    };
    (0..faces.len()).map(next).collect()
}

struct Face {
    corners: [Vec3; 3],
    /// It measures in lengths of the first edge.
    normal: Vec3,
}

impl Face {
    fn new(corners @ [a, b, c]: [Vec3; 3]) -> Self {
        Self { corners, normal: (c - a).cross(b - a).normalize_or_zero() / a.distance(b) }
    }

    /// Whether any of `other` is in front of its plane, and whether any is behind.
    fn sides_of(&self, other: &Self) -> (bool, bool) {
        let heights = Vec3::from(other.corners.map(|at| self.normal.dot(at - self.corners[0])));
        (heights.max_element() > TOLERANCE, heights.min_element() < -TOLERANCE)
    }
}
