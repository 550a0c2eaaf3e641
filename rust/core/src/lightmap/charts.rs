//! Grouping triangles into charts: patches of one plane that hang together, and so need no seam.

use glam::{I64Vec3, IVec2, IVec3, UVec2, Vec2};
use rustc_hash::FxHashMap;

/// Positions are whole numbers of this many to a cell.
pub(super) const STEPS: i32 = 1024;
/// How far from its section a vertex counts, which keeps a plane's numbers within 64 bits.
pub(super) const REACH: IVec3 = IVec3::splat(128 * STEPS);
/// Texels around each chart, so that filtering and denoising do not reach the next.
const MARGIN: i32 = 2;

/// A directed plane in lowest terms: its normal, and that times any of its points.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
struct Plane([i64; 3], i64);

impl Plane {
    fn of(triangle: [IVec3; 3]) -> Self {
        fn gcd(a: i64, b: i64) -> i64 {
            if b == 0 { a } else { gcd(b, a % b) }
        }
        let [a, b, c] = triangle.map(|corner| corner.as_i64vec3());
        let normal = (c - a).cross(b - a);
        let normal = normal / normal.abs().to_array().into_iter().fold(0, gcd).max(1);
        Self(normal.to_array(), normal.dot(a))
    }

    /// A vector as seen along the axis that the plane most nearly faces.
    fn flatten(self, vector: IVec3) -> IVec2 {
        let axis = I64Vec3::from(self.0).abs().max_position();
        IVec2::new(vector[(axis + 1) % 3], vector[(axis + 2) % 3])
    }
}

/// The rectangle of texels that a patch covers in its plane. The tallest sort first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Chart {
    /// Its height and its width, negated.
    rank: [i32; 2],
    plane: Plane,
    corner: [i32; 2],
    texels_per_cell: [i32; 2],
}

impl Chart {
    fn new(plane: Plane, [low, high]: [IVec2; 2], density: IVec3) -> Self {
        let (density, steps) = (plane.flatten(density), IVec2::splat(STEPS));
        let corner = (low * density).div_euclid(steps) - MARGIN;
        let size = (high * density + steps - 1).div_euclid(steps) + MARGIN - corner;
        let rank = [-size.y, -size.x];
        Self { rank, plane, corner: corner.into(), texels_per_cell: density.into() }
    }

    pub fn size(&self) -> UVec2 {
        IVec2::new(-self.rank[1], -self.rank[0]).as_uvec2()
    }

    /// Where a point lies, from the chart's corner.
    pub fn texel_of(&self, point: IVec3) -> Vec2 {
        let scaled = self.plane.flatten(point) * IVec2::from(self.texels_per_cell);
        (scaled - IVec2::from(self.corner) * STEPS).as_vec2() / STEPS as f32
    }
}

pub(super) struct Charts {
    /// Sorted.
    pub charts: Vec<Chart>,
    /// For each triangle.
    pub chart_of: Vec<usize>,
}

impl Charts {
    /// `density` is in texels to a cell.
    pub fn of(triangles: &[[IVec3; 3]], density: IVec3) -> Self {
        let planes: Vec<_> = triangles.iter().map(|&triangle| Plane::of(triangle)).collect();
        let patch_of = patches(triangles, &planes);
        let mut bounds = FxHashMap::default();
        for (triangle, &patch) in triangles.iter().zip(&patch_of) {
            for point in triangle.map(|corner| planes[patch].flatten(corner)) {
                let [low, high] = bounds.entry(patch).or_insert([point; 2]);
                (*low, *high) = (low.min(point), high.max(point));
            }
        }
        let chart = |patch: &usize| Chart::new(planes[*patch], bounds[patch], density);
        let mut charts: Vec<_> = bounds.keys().map(chart).collect();
        charts.sort_unstable();
        // Patches of one plane with one rectangle can share it, as they do in space.
        charts.dedup();
        let place = |patch: &usize| (*patch, charts.partition_point(|other| *other < chart(patch)));
        let places: FxHashMap<_, _> = bounds.keys().map(place).collect();
        Self { chart_of: patch_of.iter().map(|patch| places[patch]).collect(), charts }
    }
}

/// For each triangle, one that stands for all that it is joined to by corners within its plane.
fn patches(triangles: &[[IVec3; 3]], planes: &[Plane]) -> Vec<usize> {
    fn root(parents: &mut [usize], mut at: usize) -> usize {
        while parents[at] != at {
            parents[at] = parents[parents[at]];
            at = parents[at];
        }
        at
    }
    let mut parents: Vec<_> = (0..triangles.len()).collect();
    let mut first_at = FxHashMap::default();
    for (index, triangle) in triangles.iter().enumerate() {
        for &corner in triangle {
            let other = *first_at.entry((planes[index], corner)).or_insert(index);
            let own = root(&mut parents, index);
            parents[own] = root(&mut parents, other);
        }
    }
    (0..triangles.len()).map(|index| root(&mut parents, index)).collect()
}
