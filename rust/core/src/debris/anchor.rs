use glam::DVec3;

use crate::voxel::limits::{MAX_COORDINATE, check_number};
use crate::voxel::{CellBox, InputError};

/// A box that anchors the cells that it overlaps or lies flat against.
#[derive(Clone, Debug, Default)]
pub struct Anchor {
    /// One box for each axis, which includes the cells that only meet the anchor along that axis.
    held: Vec<CellBox>,
}

impl Anchor {
    /// Between two corners in cell units, where cell 0 spans 0 to 1. It may be flat.
    pub fn new(a: DVec3, b: DVec3) -> Result<Self, InputError> {
        for value in a.to_array().into_iter().chain(b.to_array()) {
            check_number("a coordinate of anchor", value, -1e12..=1e12)?;
        }
        let limit = DVec3::splat(f64::from(MAX_COORDINATE) + 2.0);
        let [low, high] = [a.min(b), a.max(b)].map(|corner| corner.clamp(-limit, limit));
        let held = (0..3).filter_map(|axis| {
            let (mut min, mut max) = (low.floor(), high.ceil() - 1.0);
            (min[axis], max[axis]) = (low[axis].ceil() - 1.0, high[axis].floor());
            min.cmple(max).all().then(|| CellBox::new(min.as_ivec3(), max.as_ivec3()))
        });
        Ok(Self { held: held.collect() })
    }

    pub(super) fn holds_any(&self, cells: CellBox) -> bool {
        self.held.iter().any(|held| held.intersection(cells).is_some())
    }
}
