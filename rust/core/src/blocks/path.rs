use std::ops::RangeInclusive;

/// What a block means to a walker that looks for a path.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BlockPath {
    /// Of a step on it or through it. No path uses a block whose cost is infinite.
    pub cost: f32,
    /// Whether it is a ladder.
    pub is_climbable: bool,
}

impl BlockPath {
    /// The least and the greatest cost.
    pub const COSTS: RangeInclusive<f64> = 0.001..=f64::INFINITY;
}

impl Default for BlockPath {
    fn default() -> Self {
        Self { cost: 1.0, is_climbable: false }
    }
}
