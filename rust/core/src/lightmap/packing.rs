//! Packing charts in rows. A crate would pack tighter, but its next version could pack otherwise,
//! and so spoil every lightmap that users have baked.

use glam::UVec2;

/// The corner of each rectangle, and the size of the whole. The tallest must come first.
pub(super) fn pack(sizes: &[UVec2]) -> (Vec<UVec2>, UVec2) {
    let area: u64 = sizes.iter().map(|size| size.as_u64vec2().element_product()).sum();
    let width = sizes.iter().map(|size| size.x).fold(area.isqrt() as u32 * 9 / 8, u32::max);
    let (mut next, mut whole) = (UVec2::ZERO, UVec2::ONE);
    let place = |&size: &UVec2| {
        if next.x + size.x > width {
            next = UVec2::new(0, whole.y);
        }
        let corner = next;
        next.x += size.x;
        whole = whole.max(corner + size);
        corner
    };
    (sizes.iter().map(place).collect(), whole)
}
