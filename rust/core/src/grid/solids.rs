//! Which cells a sphere or a line takes.

use std::ops::RangeInclusive;

use glam::IVec3;

use super::ChunkSize;
use crate::voxel::limits::{MAX_COORDINATE, check_cell, check_number};
use crate::voxel::{CellBox, InputError};

/// The cells whose offset from a centre cell is at most a radius long.
#[derive(Clone, Copy, Debug)]
pub struct Sphere {
    center: IVec3,
    max_distance_squared: i64,
}

impl Sphere {
    /// From a caller's centre and radius. It must lie within the coordinate limit.
    pub fn new(center: IVec3, radius: f64) -> Result<Self, InputError> {
        let center = check_cell("center", center)?;
        let radius = check_number("radius", radius, 0.0..=MAX_COORDINATE.into())?;
        // Squaring can round down: the square of `sqrt(3)` is just under 3.
        let nearest = (radius * radius).round();
        let max_distance_squared = nearest as i64 - i64::from(nearest.sqrt() > radius);
        let sphere = Self { center, max_distance_squared };
        sphere.bounds().within_limits("the sphere")?;
        Ok(sphere)
    }

    /// The tight box around it.
    pub fn bounds(self) -> CellBox {
        CellBox::single(self.center).grown(self.max_distance_squared.isqrt() as i32)
    }

    /// Whether it takes `cell`.
    pub fn contains(self, cell: IVec3) -> bool {
        (cell - self.center).as_i64vec3().length_squared() <= self.max_distance_squared
    }

    pub(crate) fn translated(self, offset: IVec3) -> Self {
        Self { center: self.center + offset, ..self }
    }

    pub(crate) fn touches(self, region: CellBox) -> bool {
        self.contains(self.center.clamp(region.min, region.max))
    }

    pub(crate) fn encloses(self, region: CellBox) -> bool {
        let farthest = (region.min - self.center).abs().max((region.max - self.center).abs());
        self.contains(self.center + farthest)
    }

    /// The X coordinates that it takes in the row through `cell`.
    pub(crate) fn span(self, cell: IVec3) -> Option<RangeInclusive<i32>> {
        let across = (cell - self.center).with_x(0).as_i64vec3().length_squared();
        let half = (self.max_distance_squared - across).checked_isqrt()? as i32;
        Some(self.center.x - half..=self.center.x + half)
    }
}

/// The cells nearest to a straight line: one for each step along its longest axis.
#[derive(Clone, Copy, Debug)]
pub struct Line {
    from: IVec3,
    to: IVec3,
}

impl Line {
    /// Between a caller's cells. It takes the same cells in either direction.
    pub fn new(from: IVec3, to: IVec3) -> Result<Self, InputError> {
        CellBox::checked(from, to)?;
        Ok(if from.to_array() <= to.to_array() {
            Self { from, to }
        } else {
            Self { from: to, to: from }
        })
    }

    /// Its cells, from one end to the other.
    pub fn cells(self) -> impl Iterator<Item = IVec3> {
        let span = (self.to - self.from).as_i64vec3();
        let steps = span.abs().max_element();
        (0..=steps).map(move |step| {
            let rounded = (span.abs() * (2 * step) + steps) / (2 * steps).max(1);
            self.from + (rounded * span.signum()).as_ivec3()
        })
    }

    /// At most how many chunks it passes through.
    pub(crate) fn chunk_count(self, size: ChunkSize) -> u64 {
        (size.chunk_of(self.to) - size.chunk_of(self.from)).abs().as_u64vec3().element_sum() + 1
    }
}
