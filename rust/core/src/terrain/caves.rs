//! Tunnels, which run where two noises are both near 0.
//!
//! The noises are sampled at the corners of boxes and blended in integers, so one cell alone and a
//! whole chunk at once get exactly the same answer.

use std::array::from_fn;

use glam::{DVec3, IVec2, IVec3};

use super::noise::{Noise3, Seed, Stream};
use super::{SIDE, Settings};

/// The side of a box.
const STEP: i32 = 4;
const BOXES: usize = SIDE / STEP as usize;
/// What a noise of 1 is stored as. Blending multiplies it by the volume of a box.
const UNIT: f32 = 4096.0;
const BLEND_SCALE: i64 = (STEP * STEP * STEP) as i64;

/// Both noises at the corners of a box, with X in bit 0 of the index, then Y, then Z.
type Corners = [IVec2; 8];

#[derive(Clone, Debug)]
pub(super) struct Caves {
    noises: [Noise3; 2],
    /// How near to 0, in stored units.
    radius: i64,
}

fn corner_offset(corner: usize) -> IVec3 {
    IVec3::new(corner as i32, corner as i32 >> 1, corner as i32 >> 2) & 1
}

fn blend(from: IVec2, to: IVec2, steps: i32) -> IVec2 {
    from * (STEP - steps) + to * steps
}

/// The ends of a row along X.
fn blend_row(corners: &Corners, y: i32, z: i32) -> [IVec2; 2] {
    from_fn(|x| {
        blend(blend(corners[x], corners[x + 2], y), blend(corners[x + 4], corners[x + 6], y), z)
    })
}

impl Caves {
    pub(super) fn new(settings: &Settings) -> Self {
        let (seed, spacing) = (Seed::new(settings.seed, Stream::Caves), settings.cave_spacing);
        // One noise changes mostly with height, which keeps most tunnels level enough to walk.
        let widths = [DVec3::new(1.5, 0.75, 1.5), DVec3::new(0.8, 1.5, 0.8)];
        Self {
            noises: from_fn(|i| Noise3::new(seed.with(i as i64), widths[i] * spacing as f64)),
            radius: UNIT as i64 * settings.cave_width * 5 / (8 * spacing),
        }
    }

    fn sample(&self, corner: IVec3) -> IVec2 {
        self.noises.map(|noise| (noise.at(corner) * UNIT) as i32).into()
    }

    fn is_near_zero(&self, blended: IVec2) -> bool {
        blended.as_i64vec2().length_squared() < (self.radius * BLEND_SCALE).pow(2)
    }

    /// Whether a tunnel runs through `cell`.
    pub(super) fn contains(&self, cell: IVec3) -> bool {
        let inner = cell & (STEP - 1);
        let corners = from_fn(|corner| self.sample(cell - inner + corner_offset(corner) * STEP));
        let [from, to] = blend_row(&corners, inner.y, inner.z);
        self.is_near_zero(blend(from, to, inner.x))
    }

    /// Visits the local coordinates of each such cell in the chunk at `origin`.
    pub(super) fn for_each_cell(&self, origin: IVec3, mut visit: impl FnMut(IVec3)) {
        let point = |x, y, z| IVec3::new(x as i32, y as i32, z as i32);
        let samples: [[[IVec2; BOXES + 1]; BOXES + 1]; BOXES + 1] =
            from_fn(|z| from_fn(|y| from_fn(|x| self.sample(origin + point(x, y, z) * STEP))));
        for index in 0..BOXES.pow(3) {
            let place = point(index % BOXES, index / BOXES % BOXES, index / BOXES / BOXES);
            let corners = from_fn(|corner| {
                let at = (place + corner_offset(corner)).as_usizevec3();
                samples[at.z][at.y][at.x]
            });
            if self.may_cross(&corners) {
                self.for_each_in_box(&corners, |inner| visit(place * STEP + inner));
            }
        }
    }

    /// Blending stays between the corners, which rules out most boxes.
    fn may_cross(&self, corners: &Corners) -> bool {
        let low = corners.iter().copied().fold(IVec2::MAX, IVec2::min);
        let high = corners.iter().copied().fold(IVec2::MIN, IVec2::max);
        self.is_near_zero(IVec2::ZERO.clamp(low, high) * BLEND_SCALE as i32)
    }

    fn for_each_in_box(&self, corners: &Corners, mut visit: impl FnMut(IVec3)) {
        for z in 0..STEP {
            for y in 0..STEP {
                let [from, to] = blend_row(corners, y, z);
                for x in (0..STEP).filter(|&x| self.is_near_zero(blend(from, to, x))) {
                    visit(IVec3::new(x, y, z));
                }
            }
        }
    }
}
