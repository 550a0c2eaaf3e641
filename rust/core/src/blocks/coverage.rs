use std::ops::{BitOr, BitOrAssign};
use std::sync::LazyLock;

use glam::Vec2;

const SQUARES: usize = 8;
const SHARDS: usize = SQUARES * SQUARES * 4;

/// A part of the unit square.
///
/// The square is cut into 8x8 smaller ones, and each of those along both diagonals into four
/// *shards*, one a bit. That is exact for the built-in shapes but panes and fences, and cautious for any other.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Coverage([u128; 2]);

impl Coverage {
    /// None of it.
    pub const NONE: Self = Self([0; 2]);
    /// All of it.
    pub const FULL: Self = Self([u128::MAX; 2]);

    fn of_shards(holds: impl Fn([Vec2; 3]) -> bool) -> Self {
        let mut coverage = Self::NONE;
        for index in (0..SHARDS).filter(|&index| holds(shard(index))) {
            coverage.0[index / 128] |= 1 << (index % 128);
        }
        coverage
    }

    /// The shards that lie wholly within the union of some convex polygons.
    pub(super) fn within(polygons: &[&[Vec2]]) -> Self {
        Self::of_shards(|corners| {
            let centre = corners.iter().sum::<Vec2>() / 3.0;
            let is_covered = |point| polygons.iter().any(|polygon| contains(polygon, point));
            is_covered(centre) && corners.iter().all(|corner| is_covered(corner.lerp(centre, 0.01)))
        })
    }

    /// The shards of a convex polygon that is made of whole ones. Their centres tell.
    pub(super) fn of_grid_polygon(polygon: &[Vec2]) -> Self {
        static CENTRES: LazyLock<[Vec2; SHARDS]> =
            LazyLock::new(|| std::array::from_fn(|index| shard(index).iter().sum::<Vec2>() / 3.0));
        let mut bits = [u32::MAX; SHARDS / 32];
        for (on, inward) in edges(polygon) {
            for (bits, centres) in bits.iter_mut().zip(CENTRES.as_chunks::<32>().0) {
                let bit = |index: usize| {
                    if inward.dot(centres[index] - on) > 0.0 { 1 << index } else { 0 }
                };
                *bits &= (0..32).fold(0, |inside, index| inside | bit(index));
            }
        }
        Self(bytemuck::cast(bits))
    }

    /// The shards that a convex polygon overlaps by more than an edge.
    pub(super) fn touched_by(polygon: &[Vec2]) -> Self {
        Self::of_shards(|shard| !separates(&shard, polygon) && !separates(polygon, &shard))
    }

    /// Whether `other` lies wholly within this.
    pub fn includes(self, other: Self) -> bool {
        self | other == self
    }
}

impl BitOr for Coverage {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self([self.0[0] | other.0[0], self.0[1] | other.0[1]])
    }
}

impl BitOrAssign for Coverage {
    fn bitor_assign(&mut self, other: Self) {
        *self = *self | other;
    }
}

const TOLERANCE: f32 = 1e-5;

fn shard(index: usize) -> [Vec2; 3] {
    const RING: [Vec2; 5] = [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y, Vec2::ZERO];
    let (square, side) = (index / 4, index % 4);
    let origin = Vec2::new((square % SQUARES) as f32, (square / SQUARES) as f32);
    [RING[side], RING[side + 1], Vec2::splat(0.5)].map(|point| (origin + point) / SQUARES as f32)
}

/// Each edge of a convex polygon of either winding, as a point on it and its inward direction.
fn edges(polygon: &[Vec2]) -> impl Iterator<Item = (Vec2, Vec2)> {
    let winding = (polygon[1] - polygon[0]).perp_dot(polygon[2] - polygon[0]).signum();
    let ends = polygon.iter().zip(polygon.iter().cycle().skip(1));
    ends.map(move |(&from, &to)| (from, (to - from).perp().normalize_or_zero() * winding))
}

fn contains(polygon: &[Vec2], point: Vec2) -> bool {
    edges(polygon).all(|(on, inward)| inward.dot(point - on) >= -TOLERANCE)
}

/// Whether some edge of `polygon` has all of `points` outside it.
fn separates(polygon: &[Vec2], points: &[Vec2]) -> bool {
    edges(polygon)
        .any(|(on, inward)| points.iter().all(|&point| inward.dot(point - on) <= TOLERANCE))
}
