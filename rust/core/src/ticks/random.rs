//! The cells that get a random tick.

use glam::IVec3;

use super::range::SECTION;
use crate::split_mix::split_mix;

/// `count` world cells of a section. They depend on nothing but the arguments.
pub(super) fn draw(tick: u64, section: IVec3, count: u32) -> impl Iterator<Item = IVec3> {
    let seed = section
        .to_array()
        .into_iter()
        .fold(split_mix(tick), |seed, axis| split_mix(seed ^ u64::from(axis.cast_unsigned())));
    let corner = SECTION.cells_of(section).min;
    (0..count.into()).map(move |number| {
        corner + SECTION.local_at(split_mix(seed.wrapping_add(number)) as usize % SECTION.volume())
    })
}
