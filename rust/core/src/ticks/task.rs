//! The steps that a tick is made of. Each takes microseconds.

use glam::IVec3;

use super::range::BottomUp;
use crate::layer::LayerKey;
use crate::voxel::{BlockId, CellBox};

#[derive(Clone, Copy, Debug)]
pub(super) enum Task {
    /// Finds what may move in any layer, now that some cells have changed. It leaves out the falling
    /// blocks of the layer whose fall that was, which knows them.
    Wake(CellBox, Option<LayerKey>),
    /// Wakes what the changes so far may move. It comes before each kind of move, so that a tick depends
    /// on the cells alone, and not on what happened to be awake.
    ReadChanges,
    /// Wakes what rests on the fall limit, if that has sunk.
    FollowFallLimit,
    /// Reads the changes that scripts must hear of, and then has them told.
    FindNeighbors,
    /// Begins the steps of the fluids whose delay is over.
    BeginFluids,
    Of(LayerKey, LayerTask),
}

#[derive(Clone, Copy, Debug)]
pub(super) enum LayerTask {
    /// Finds the random and the pending ticks in some cells.
    FindTicks(CellBox),
    /// Takes up what has waited for loading, or for an observer.
    Resume,
    /// Begins to tick a section of an endless layer.
    Enter(IVec3),
    TellNeighbor(IVec3),
    RunTimers,
    /// From this section on.
    DrawRandom(Option<BottomUp>),
    CallRandom(IVec3),
    BeginFalls,
    Fall,
    PlanFluid(BlockId),
    MoveFluid(BlockId),
}
