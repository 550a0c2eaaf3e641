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
    /// The axes and the flips of the stroke itself, and then of each image.
    pub(super) fn flips(self) -> impl Iterator<Item = (BVec3, Transform)> {
        (0..8).filter(move |bits| bits & !self.axes.bitmask() == 0).map(|bits| {
            let flipped = BVec3::from([1, 2, 4].map(|bit| bits & bit != 0));
            let flips = [Transform::FLIP_X, Transform::FLIP_Y, Transform::FLIP_Z];
            let flips = (0..3).filter(|&axis| flipped.test(axis)).map(|axis| flips[axis]);
            (flipped, flips.fold(Transform::IDENTITY, Transform::then))
        })
    }

    pub(super) fn image(self, flipped: BVec3, cell: IVec3) -> IVec3 {
        IVec3::select(flipped, self.sum - cell, cell)
    }

    /// The first cell of the image of a run along X.
    pub(super) fn image_of_run(self, flipped: BVec3, start: IVec3, length: i32) -> IVec3 {
        self.image(flipped, start).min(self.image(flipped, start + IVec3::X * (length - 1)))
    }

    /// The images of `mask`, each with the flips that make it. Where they meet, a cell goes to the
    /// original or else to the earlier image, so that a stroke does nothing twice.
    pub(super) fn images(self, mask: &Mask) -> Vec<(Transform, Mask)> {
        let mut images: Vec<(Transform, Mask)> = Vec::new();
        for (flipped, flips) in self.flips().skip(1) {
            let runs =
                mask.runs().map(|(at, length)| (self.image_of_run(flipped, at, length), length));
            let earlier = images.iter().map(|image| &image.1).chain([mask]);
            images.push((flips, earlier.fold(runs.collect(), Mask::without)));
        }
        images
    }
}
