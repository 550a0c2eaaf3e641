use glam::{BVec3, IVec3};

use super::Mask;
use crate::voxel::Transform;

/// Up to three planes in which a stroke is repeated.
#[derive(Clone, Copy, Debug, Default)]
pub struct Mirror {
    /// Which axes are mirrored.
    pub axes: BVec3,
    /// What a coordinate and its image add up to, so a plane can lie between cells or through them.
    pub sum: IVec3,
}

impl Mirror {
    /// The images of `mask`, each with the flips that make it. Where they meet, a cell goes to the
    /// original or else to the earlier image, so that a stroke does nothing twice.
    pub(super) fn images(self, mask: &Mask) -> Vec<(Transform, Mask)> {
        let mut images: Vec<(Transform, Mask)> = Vec::new();
        for bits in (1..8).filter(|bits| bits & !self.axes.bitmask() == 0) {
            let flipped = BVec3::from([1, 2, 4].map(|bit| bits & bit != 0));
            let image = |cell| IVec3::select(flipped, self.sum - cell, cell);
            let runs = mask.runs().map(|(start, length)| {
                (image(start).min(image(start + IVec3::X * (length - 1))), length)
            });
            let earlier = images.iter().map(|image| &image.1).chain([mask]);
            let cells = earlier.fold(runs.collect(), Mask::without);
            let flips = [Transform::FLIP_X, Transform::FLIP_Y, Transform::FLIP_Z];
            let flips = (0..3).filter(|&axis| flipped.test(axis)).map(|axis| flips[axis]);
            images.push((flips.fold(Transform::IDENTITY, Transform::then), cells));
        }
        images
    }
}
