//! Two noises through space, sampled at the corners of boxes and blended in integers. So one cell
//! alone and a whole chunk at once get exactly the same answer.

use std::array::from_fn;

use glam::{IVec2, IVec3};

use super::SIDE;
use super::noise::Noise3;

/// The side of a box.
const STEP: i32 = 4;
const BOXES: usize = SIDE / STEP as usize;
/// What a noise of 1 is stored as.
pub(super) const UNIT: i32 = 4096;
/// No noise is larger.
const MAX: i32 = UNIT + UNIT / 16;
/// Blending multiplies it by the volume of a box.
pub(super) const BLEND_SCALE: i32 = STEP * STEP * STEP;

/// Both noises at the corners of a box, with X in bit 0 of the index, then Y, then Z.
type Corners = [IVec2; 8];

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

#[inline]
fn sample(noise: Noise3, corner: IVec3) -> i32 {
    (noise.at(corner) * UNIT as f32) as i32
}

#[derive(Clone, Debug)]
pub(super) struct Lattice(pub [Noise3; 2]);

impl Lattice {
    /// The blend at `cell`.
    pub(super) fn at(&self, cell: IVec3) -> IVec2 {
        let inner = cell & (STEP - 1);
        let corners = from_fn(|corner| {
            self.0.map(|noise| sample(noise, cell - inner + corner_offset(corner) * STEP)).into()
        });
        let [from, to] = blend_row(&corners, inner.y, inner.z);
        blend(from, to, inner.x)
    }

    /// Visits the local coordinates and the blend of the cells in the chunk at `origin`. Blending
    /// stays between the corners, so `may_matter` rules out most boxes by their least and greatest.
    #[inline]
    pub(super) fn for_each_cell(
        &self,
        origin: IVec3,
        may_matter: impl Fn(IVec2, IVec2) -> bool,
        mut visit: impl FnMut(IVec3, IVec2),
    ) {
        let point = |x, y, z| IVec3::new(x as i32, y as i32, z as i32);
        let sample_all = |noise: Noise3| -> [[[i32; BOXES + 1]; BOXES + 1]; BOXES + 1] {
            from_fn(|z| from_fn(|y| from_fn(|x| sample(noise, origin + point(x, y, z) * STEP))))
        };
        // In half of all chunks, the first noise alone rules out every cell.
        let first = sample_all(self.0[0]);
        let values = || first.as_flattened().as_flattened().iter().copied();
        let (low, high) = (values().fold(i32::MAX, i32::min), values().fold(i32::MIN, i32::max));
        if !may_matter(IVec2::new(low, -MAX) * BLEND_SCALE, IVec2::new(high, MAX) * BLEND_SCALE) {
            return;
        }
        let second = sample_all(self.0[1]);
        for index in 0..BOXES.pow(3) {
            let place = point(index % BOXES, index / BOXES % BOXES, index / BOXES / BOXES);
            let corners: Corners = from_fn(|corner| {
                let at = (place + corner_offset(corner)).as_usizevec3();
                IVec2::new(first[at.z][at.y][at.x], second[at.z][at.y][at.x])
            });
            let low = corners.iter().copied().fold(IVec2::MAX, IVec2::min);
            let high = corners.iter().copied().fold(IVec2::MIN, IVec2::max);
            if !may_matter(low * BLEND_SCALE, high * BLEND_SCALE) {
                continue;
            }
            for (y, z) in (0..STEP * STEP).map(|row| (row % STEP, row / STEP)) {
                let [from, to] = blend_row(&corners, y, z);
                for x in 0..STEP {
                    visit(place * STEP + IVec3::new(x, y, z), blend(from, to, x));
                }
            }
        }
    }
}
