//! A set of directions from a camera.

use glam::{Vec2, Vec3, Vec3Swizzles};

const SECTORS: f32 = u128::BITS as f32;

/// It may hold more directions than it was made from, but never fewer.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Window {
    /// A bit for each sector of the compass.
    sectors: u128,
    /// The least and the greatest rise for each step over the map.
    slopes: [f32; 2],
}

/// From 0 to 4 around the compass. It rises as the angle does, and is much faster.
fn bearing(to: Vec2) -> f32 {
    let share = to.y / (to.x.abs() + to.y.abs());
    if to.x >= 0.0 { 1.0 + share } else { 3.0 - share }
}

impl Window {
    pub const NONE: Self = Self { sectors: 0, slopes: [f32::INFINITY, f32::NEG_INFINITY] };

    /// Cuts all directions into `count` upright wedges. That must be a power of two, from 2 to 128.
    pub fn wedges(count: u32) -> impl Iterator<Item = Self> {
        let (width, slopes) = (u128::BITS / count, [f32::NEG_INFINITY, f32::INFINITY]);
        (0..count).map(move |wedge| Self { sectors: ((1 << width) - 1) << (wedge * width), slopes })
    }

    /// Those that hit a box, which is given relative to the camera.
    pub fn of_box(min: Vec3, max: Vec3) -> Self {
        let (low, high) = (min.xz(), max.xz());
        let (nearest, farthest) =
            (Vec2::ZERO.clamp(low, high).length(), low.abs().max(high.abs()).length());
        let slopes = [
            min.y / if min.y < 0.0 { nearest } else { farthest },
            max.y / if max.y > 0.0 { nearest } else { farthest },
        ];
        if nearest == 0.0 {
            return Self { sectors: u128::MAX, slopes };
        }
        // The corners that are first and last, going from X towards Z.
        let pick = |is_low: bool, axis: usize| if is_low { low[axis] } else { high[axis] };
        let first = Vec2::new(
            pick(high.y < 0.0 || low.y <= 0.0 && low.x > 0.0, 0),
            pick(low.x > 0.0 || high.x >= 0.0 && low.y > 0.0, 1),
        );
        let last = Vec2::new(
            pick(low.y > 0.0 || high.y >= 0.0 && low.x > 0.0, 0),
            pick(high.x < 0.0 || low.x <= 0.0 && low.y > 0.0, 1),
        );
        let [first, last] = [first, last].map(|corner| (bearing(corner) * SECTORS / 4.0) as u32);
        let count = last.wrapping_sub(first) % u128::BITS + 1;
        Self { sectors: (u128::MAX >> (u128::BITS - count)).rotate_left(first), slopes }
    }

    pub fn is_empty(self) -> bool {
        self.sectors == 0 || self.slopes[0] > self.slopes[1]
    }

    pub fn intersection(self, other: Self) -> Self {
        let slopes = [self.slopes[0].max(other.slopes[0]), self.slopes[1].min(other.slopes[1])];
        Self { sectors: self.sectors & other.sectors, slopes }
    }

    pub fn union(self, other: Self) -> Self {
        let slopes = [self.slopes[0].min(other.slopes[0]), self.slopes[1].max(other.slopes[1])];
        Self { sectors: self.sectors | other.sectors, slopes }
    }
}
