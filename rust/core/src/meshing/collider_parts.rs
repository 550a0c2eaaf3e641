//! A section's collider, cut into parts that the physics engine builds one by one.
//!
//! The cuts halve the section, so a small edit leaves most parts as they were, and the engine keeps
//! those. But each part also makes every change to its body slower, so there are only a few.

use std::array::from_fn;
use std::hash::BuildHasher;
use std::ops::Range;

use glam::{IVec3, Vec3, Vec3A};
use rustc_hash::FxBuildHasher;

use super::space::Space;

/// Clockwise seen from outside, and measured from the section's anchor.
pub type Triangle = [[f32; 3]; 3];

/// Physics engines take about 2 µs for each triangle of a part, and cannot be interrupted.
const MAX_PART: usize = 1280;
/// No more triangles than this are ever cut.
const SMALL_PART: usize = 512;
/// Even a section of random cells has no more.
const USUAL_PARTS: usize = 16;
/// A section is sorted into boxes, four along each axis, and parts are runs of those.
const BOXES: usize = 64;

/// Triangles as `ConcavePolygonShape3D` takes them.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Collider {
    /// Part after part.
    pub triangles: Vec<Triangle>,
    /// Each part's triangles and fingerprint.
    parts: Vec<(Range<usize>, u64)>,
}

/// What a collider is made in.
#[derive(Debug, Default)]
pub(super) struct ColliderBuffers {
    pub triangles: Vec<Triangle>,
    /// The box of each.
    boxes: Vec<u8>,
}

/// Some triangles of a collider, which become one shape.
#[derive(Clone, Copy, Debug)]
pub struct ColliderPart<'a> {
    /// Never empty.
    pub triangles: &'a [Triangle],
    /// Equal for equal triangles. It saves the physics engine from building the same shape again.
    pub fingerprint: u64,
}

impl Collider {
    /// Of the cube of side `extent` at which `space` begins.
    pub(super) fn new(buffers: &mut ColliderBuffers, space: &Space, extent: usize) -> Self {
        let ColliderBuffers { triangles, boxes } = buffers;
        if triangles.is_empty() {
            return Self::default();
        }
        let (sorted, starts) = sort_into_boxes(triangles, boxes, space, extent);
        let mut collider = Self { triangles: sorted, parts: Vec::with_capacity(USUAL_PARTS) };
        collider.cut(&starts, (triangles.len() / 3).clamp(SMALL_PART, MAX_PART));
        let Self { triangles, parts } = &mut collider;
        for (range, fingerprint) in parts {
            let bytes: &[u8] = bytemuck::cast_slice(&triangles[range.clone()]);
            *fingerprint = FxBuildHasher.hash_one(bytes);
        }
        collider
    }

    /// Between them they hold each triangle once.
    pub fn parts(&self) -> impl Iterator<Item = ColliderPart<'_>> {
        self.parts.iter().map(|(range, fingerprint)| ColliderPart {
            triangles: &self.triangles[range.clone()],
            fingerprint: *fingerprint,
        })
    }

    /// Halves the boxes between `starts` until each run has at most `limit` triangles, and joins
    /// neighbouring runs that fit that together.
    fn cut(&mut self, starts: &[usize], limit: usize) {
        let (boxes, range) = (starts.len() - 1, starts[0]..starts[starts.len() - 1]);
        if range.len() > limit && boxes > 1 {
            self.cut(&starts[..=boxes / 2], limit);
            return self.cut(&starts[boxes / 2..], limit);
        }
        // Only custom meshes crowd one box so much that it takes several parts.
        for start in range.clone().step_by(limit) {
            let end = range.end.min(start + limit);
            let all_slivers = |part: Range<usize>| self.triangles[part].iter().all(is_sliver);
            let must_join =
                |last: &Range<usize>| all_slivers(last.clone()) || all_slivers(start..end);
            match self.parts.last_mut() {
                Some((last, _)) if end - last.start <= limit || must_join(last) => last.end = end,
                _ => self.parts.push((start..end, 0)),
            }
        }
    }
}

/// Jolt drops such a triangle, and refuses a shape that has no other.
fn is_sliver(triangle: &Triangle) -> bool {
    let [a, b, c] = triangle.map(Vec3::from);
    (b - a).cross(c - a).length_squared() <= 1e-12
}

/// Keeps the order within each box, and also gives where each begins and the last one ends. What
/// will not be cut all goes into the first.
fn sort_into_boxes(
    triangles: &[Triangle],
    boxes: &mut Vec<u8>,
    space: &Space,
    extent: usize,
) -> (Vec<Triangle>, [usize; BOXES + 1]) {
    if triangles.len() <= SMALL_PART {
        return (triangles.to_vec(), from_fn(|at| if at == 0 { 0 } else { triangles.len() }));
    }
    let low = Vec3A::from(space.position(IVec3::ZERO, Vec3::ZERO));
    let scale = Vec3A::from(4.0 / (space.cell_size * extent as f32));
    let box_of = |triangle: &Triangle| {
        // From a bit for each axis. Ground is flat, so Y is halved last.
        const OCTANTS: [u8; 8] = [0, 4, 1, 5, 2, 6, 3, 7];
        let [a, b, c] = triangle.map(Vec3A::from);
        let at = ((a + b + c) / 3.0 - low) * scale;
        let [one, two, three] =
            [1.0, 2.0, 3.0].map(|n| at.cmpge(Vec3A::splat(n)).bitmask() as usize);
        OCTANTS[two] << 3 | OCTANTS[one ^ two ^ three]
    };
    boxes.clear();
    boxes.extend(triangles.iter().map(box_of));
    let mut starts = [0; BOXES + 1];
    boxes.iter().for_each(|&at| starts[usize::from(at) + 1] += 1);
    (0..BOXES).for_each(|at| starts[at + 1] += starts[at]);

    let (mut sorted, mut next) = (vec![Triangle::default(); triangles.len()], starts);
    for (triangle, &at) in triangles.iter().zip(&*boxes) {
        let place = &mut next[usize::from(at)];
        sorted[*place] = *triangle;
        *place += 1;
    }
    (sorted, starts)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn slivers_never_make_a_part_of_their_own() {
        let at = |x: f32, side: f32| [[x, 0.0, 0.0], [x + side, 0.0, 0.0], [x, side, 0.0]];
        let triangles = [[at(0.0, 1e-4); 512], [at(5.0, 1.0); 512], [at(14.0, 1e-4); 512]].concat();
        let mut buffers = ColliderBuffers { triangles: triangles.clone(), boxes: Vec::new() };
        let collider = Collider::new(&mut buffers, &Space::new(IVec3::ZERO, Vec3::ONE), 16);
        assert_eq!(Vec::from_iter(collider.parts().map(|part| part.triangles)), [&triangles[..]]);
    }
}
