/// How a block moves at a tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BlockMotion {
    /// Whether it drops through air and fluid. A fluid does not.
    pub falls: bool,
    /// Whether fluids and falling blocks destroy it.
    pub is_displaceable: bool,
    /// How many cells it spreads on a plane, up to [`Self::MAX_REACH`]; 0 if it is no fluid.
    pub fluid_reach: u8,
    /// The ticks that it takes for each cell, from 1.
    pub fluid_delay: u16,
    /// Whether a cell between two sources becomes one.
    pub fluid_renews: bool,
}

impl Default for BlockMotion {
    fn default() -> Self {
        Self {
            falls: false,
            is_displaceable: false,
            fluid_reach: 0,
            fluid_delay: 5,
            fluid_renews: false,
        }
    }
}

impl BlockMotion {
    /// A cell has three bits for its distance.
    pub const MAX_REACH: u8 = 7;

    /// In a finite world, how far things fall past the lowest section with a block that does not move.
    pub const FALL_DEPTH: i32 = 64;

    /// Of a cell at a flow `distance`: 0 if it is no fluid, and otherwise from 1 to the reach plus 1.
    pub fn fluid_level(self, distance: u8) -> u8 {
        if self.fluid_reach == 0 { 0 } else { self.fluid_reach.saturating_sub(distance) + 1 }
    }
}
