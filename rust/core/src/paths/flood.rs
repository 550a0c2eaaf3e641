//! A search backwards from the goal. Without it, a goal in a sealed room would have all the land
//! outside searched.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::IVec3;
use rustc_hash::FxHashSet;

use super::ChunkSource;
use super::moves::{Moves, Place};

/// What one step of a [`Flood`] has found.
pub(super) enum FloodStep {
    Undecided,
    Reachable,
    ShutIn,
}

/// The places from which the goal can be reached.
pub(super) struct Flood {
    reached: FxHashSet<IVec3>,
    places: Vec<Place>,
    /// Indices of `places`, from the nearest to the search on, so that the two meet soon.
    open: BinaryHeap<Reverse<(u32, usize)>>,
}

impl Flood {
    pub fn new(goal: Place) -> Self {
        let reached = FxHashSet::from_iter([goal.cell]);
        Self { reached, places: vec![goal], open: [Reverse((0, 0))].into() }
    }

    /// Looks at one place. `nearest` is the cell of the forward search that is nearest to the goal.
    pub fn step(
        &mut self,
        moves: &mut Moves<impl ChunkSource>,
        nearest: IVec3,
        is_searched: impl Fn(IVec3) -> bool,
    ) -> FloodStep {
        let Self { reached, places, open } = self;
        let Some(Reverse((_, index))) = open.pop() else { return FloodStep::ShutIn };
        let (to, known) = (places[index], places.len());
        if is_searched(to.cell) {
            return FloodStep::Reachable;
        }
        if to.cost.is_finite() {
            moves.steps_to(&to, |cell| !reached.contains(&cell), |from| places.push(from));
        }
        for (index, from) in places.iter().enumerate().skip(known) {
            reached.insert(from.cell);
            open.push(Reverse(((nearest - from.cell).as_vec3().length_squared().to_bits(), index)));
        }
        FloodStep::Undecided
    }
}
