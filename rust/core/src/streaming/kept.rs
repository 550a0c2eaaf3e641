//! The areas that stay loaded although no observer is near.

use std::collections::VecDeque;

use glam::IVec3;
use rustc_hash::FxHashSet;

/// How many of the areas that reads and edits loaded stay.
const MAX_READ: usize = 512;
/// Reads that load this many within one frame unload all but the newest.
const MAX_READ_IN_A_FRAME: usize = 8 * MAX_READ;

#[derive(Default)]
pub(super) struct KeptAreas {
    /// Oldest first.
    read: VecDeque<IVec3>,
    read_in_this_frame: Vec<IVec3>,
    for_bodies: FxHashSet<IVec3>,
}

impl KeptAreas {
    pub fn contains(&self, area: IVec3) -> bool {
        self.for_bodies.contains(&area) || self.read.contains(&area)
    }

    /// Gives the area whose place it takes.
    pub fn add_read(&mut self, area: IVec3) -> Option<IVec3> {
        self.read.push_back(area);
        self.read_in_this_frame.push(area);
        (self.read.len() > MAX_READ).then(|| self.read.pop_front())?
    }

    /// Gives the areas that bodies no longer need.
    pub fn set_for_bodies(&mut self, areas: &[IVec3]) -> Vec<IVec3> {
        let old = std::mem::replace(&mut self.for_bodies, areas.iter().copied().collect());
        old.difference(&self.for_bodies).copied().collect()
    }

    pub fn end_frame(&mut self) {
        self.read_in_this_frame = Vec::new();
    }

    /// The areas to unload before the next read, if this frame has read very many.
    pub fn take_excess(&mut self) -> Option<Vec<IVec3>> {
        let count = self.read_in_this_frame.len();
        (count >= MAX_READ_IN_A_FRAME)
            .then(|| self.read_in_this_frame.drain(..count - MAX_READ).collect())
    }
}
