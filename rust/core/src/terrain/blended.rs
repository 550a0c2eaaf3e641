//! Two slow values over the map, which are sampled every few cells and blended in between.

use std::cell::Cell;

use glam::{IVec2, Vec2};

const SHIFT: u32 = 3;
const STEP: i32 = 1 << SHIFT;

/// It keeps the samples that a chunk's places share, so one must serve only one pair of values.
pub(super) struct Blended([Cell<(IVec2, Vec2)>; 16]);

impl Blended {
    pub(super) fn new() -> Self {
        Self(std::array::from_fn(|_| Cell::new((IVec2::MAX, Vec2::ZERO))))
    }

    #[inline]
    pub(super) fn at(&self, place: IVec2, sample: impl Fn(IVec2) -> Vec2) -> Vec2 {
        let corner = |x, z| {
            let at = (place >> SHIFT) + IVec2::new(x, z);
            let kept = &self.0[(at.x & 3 | (at.y & 3) << 2) as usize];
            if kept.get().0 != at {
                kept.set((at, sample(at << SHIFT)));
            }
            kept.get().1
        };
        let share = (place & (STEP - 1)).as_vec2() / STEP as f32;
        let mix = |from: Vec2, to: Vec2, share: f32| from + (to - from) * share;
        let row = |z| mix(corner(0, z), corner(1, z), share.x);
        mix(row(0), row(1), share.y)
    }
}
