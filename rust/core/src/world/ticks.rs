//! A world's layers as ticks see them, and the calls that run its ticks.

use std::sync::Arc;

use glam::IVec3;

use super::{LayerId, Layers, WorldLayer};
use crate::formats::record;
use crate::layer::{Direction, Patch};
use crate::streaming::Interest;
use crate::ticks::{Buried, Simulation, TickRules, TickStep, TickedLayer};
use crate::voxel::{CellBox, InputError};

/// Up to this many edits in a record are given one by one, so that the land between them lies still.
const FEW_EDITS: u64 = 64;

impl TickedLayer for WorldLayer {
    type Id = LayerId;

    fn layer_id(&self) -> LayerId {
        self.id()
    }

    fn has_loaded(&self, cells: CellBox) -> bool {
        self.endless().map_or(!self.is_partial(), |endless| endless.has_loaded(cells))
            && !self.is_unreadable()
    }

    fn loaded_count(&self) -> usize {
        self.endless().map_or(1, |endless| endless.loaded().len())
    }

    fn edits_near(&mut self, cells: CellBox) -> Option<Vec<CellBox>> {
        let (position, store, mut boxes) = (self.placement().position, self.store()?, Vec::new());
        for (coords, _) in record::SIZE.split(cells.translated(-position)) {
            let edits = store.read(coords).ok()?.edits;
            for grid in [edits.written, edits.erased] {
                match grid.voxel_count() <= FEW_EDITS {
                    true => boxes.extend(grid.voxels().map(|(at, ..)| CellBox::single(at))),
                    false => boxes.extend(grid.bounds()),
                }
            }
        }
        Some(boxes.into_iter().map(|cells| cells.translated(position)).collect())
    }
}

/// Runs a world's ticks: [`Self::begin`], and then [`Self::step`] until it is done. The steps may be
/// spread over frames, with a [`Self::end_steps`] after the last of each.
pub struct Ticks<'a> {
    pub(super) layers: &'a mut Layers,
    pub(super) simulation: &'a mut Simulation,
    /// A client shows what its authority's ticks do, and has none.
    pub(super) is_client: bool,
}

impl Ticks<'_> {
    /// What the blocks do.
    pub fn rules(&self) -> &TickRules {
        self.simulation.rules()
    }

    /// Tells it of the block set.
    pub fn set_rules(&mut self, rules: Arc<TickRules>) {
        self.simulation.set_rules(self.layers, rules);
    }

    /// See [`Simulation::is_active`].
    pub fn set_active(&mut self, is_active: bool) {
        self.simulation.set_active(is_active);
    }

    /// Whether a tick has begun and not ended.
    pub fn is_running(&self) -> bool {
        self.simulation.is_running()
    }

    /// Begins a tick that draws `random_ticks` cells in each section. None may be running.
    pub fn begin(&mut self, observers: &[Interest], random_ticks: u32) {
        if !self.is_client {
            self.simulation.begin(self.layers.load_stored(), observers, random_ticks);
        }
    }

    /// See [`Simulation::step`].
    pub fn step(&mut self) -> TickStep<LayerId> {
        self.simulation.step(self.layers)
    }

    /// See [`Simulation::end_steps`].
    pub fn end_steps(&mut self) {
        Simulation::end_steps(self.layers);
    }

    /// Undoes or redoes a patch. Blocks that have fallen into the cells that it fills end up on top of them.
    pub fn play_under_fallen(
        &mut self,
        patch: &Patch,
        direction: Direction,
    ) -> Result<(), InputError> {
        let (rules, mut buried) = (self.simulation.rules(), Vec::new());
        for (name, part) in patch.layers.iter().filter(|_| self.simulation.has_begun()) {
            buried.extend(
                self.layers
                    .named(name)
                    .map(|layer| (name, Buried::find(layer, rules, part, direction))),
            );
        }
        self.layers.play(patch, direction)?;
        buried.into_iter().try_for_each(|(name, buried)| {
            self.layers.named(name).map_or(Ok(()), |layer| buried.lift(layer, rules))
        })
    }

    /// See [`Simulation::schedule`].
    pub fn schedule(&mut self, layer: LayerId, cell: IVec3, delay: u32) -> Result<(), InputError> {
        let Some(layer) = self.layers.with_id(layer).filter(|_| !self.is_client) else {
            return Ok(());
        };
        layer.check_editable()?;
        self.simulation.schedule(layer, cell, delay)
    }
}
