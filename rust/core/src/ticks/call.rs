//! The calls that blocks' scripts get.

use glam::IVec3;

use super::rules::{Callbacks, ScriptId, TickRules};
use crate::layer::Layer;

/// Why a block's script is called.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CallKind {
    /// Its cell was drawn.
    Random,
    /// Its delay is over.
    Scheduled,
    /// This world cell beside it has changed.
    Neighbor(IVec3),
}

/// A call that the caller must make, with the world unlocked, before the next step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BlockCall {
    /// Whom to call.
    pub script: ScriptId,
    /// A world cell.
    pub cell: IVec3,
    /// Which method to call.
    pub kind: CallKind,
}

impl BlockCall {
    /// None if the cell's block does not take it, as after an earlier call has changed the cell.
    pub(super) fn new(
        layer: &Layer,
        rules: &TickRules,
        cell: IVec3,
        kind: CallKind,
    ) -> Option<Self> {
        let takes: fn(Callbacks) -> bool = match kind {
            CallKind::Random => |takes| takes.random,
            CallKind::Scheduled => |takes| takes.scheduled,
            CallKind::Neighbor(_) => |takes| takes.neighbor,
        };
        Some(Self { script: rules.script(layer.get(cell).ok()?, takes)?, cell, kind })
    }
}
