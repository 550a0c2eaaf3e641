//! What each block does at a tick.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::blocks::BlockMotion;
use crate::layer::Layer;
use crate::voxel::{BlockId, Cell, CellBox};

/// The caller's number for the object whose script is called.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ScriptId(pub u64);

/// Which calls a block's script takes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[allow(missing_docs, reason = "`CallKind` documents them")]
pub struct Callbacks {
    pub random: bool,
    pub scheduled: bool,
    pub neighbor: bool,
}

/// What one block does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct TickRule {
    /// How it moves.
    pub motion: BlockMotion,
    /// What its script is told.
    pub callbacks: Callbacks,
    /// Whose script that is.
    pub script: ScriptId,
}

/// What a cell is to things that move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    /// Air, or a block that may be destroyed.
    Open,
    Still,
    Falling,
    /// With its flow distance.
    Fluid(BlockId, u8),
}

impl Kind {
    pub fn is_solid(self) -> bool {
        matches!(self, Self::Still | Self::Falling)
    }
}

/// What the chunks around some cells hold, by their tables.
#[derive(Default)]
pub(super) struct BlockSummary {
    pub has_still: bool,
    pub has_falling: bool,
    /// Whether fluid could enter or leave any cell.
    pub has_room: bool,
    pub callbacks: Callbacks,
    /// Each with whether any of it is flowing.
    pub fluids: SmallVec<[(BlockId, bool); 2]>,
}

impl BlockSummary {
    pub fn can_move(&self) -> bool {
        self.has_falling || !self.fluids.is_empty()
    }
}

/// The rules of a block set.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct TickRules {
    /// Without the blocks that do nothing.
    rules: FxHashMap<BlockId, TickRule>,
    has_listeners: bool,
}

impl TickRules {
    /// Of two with one id, the first counts.
    pub fn new(blocks: impl IntoIterator<Item = (BlockId, TickRule)>) -> Self {
        let mut rules = FxHashMap::default();
        blocks.into_iter().for_each(|(id, rule)| _ = rules.entry(id).or_insert(rule));
        rules.retain(|_, rule| *rule != TickRule { script: rule.script, ..TickRule::default() });
        Self { has_listeners: rules.values().any(|rule| rule.callbacks.neighbor), rules }
    }

    /// See [`BlockMotion::fluid_level`].
    pub fn fluid_level(&self, cell: Cell) -> u8 {
        let Kind::Fluid(block, distance) = self.kind(cell) else { return 0 };
        self.motion(block).fluid_level(distance)
    }

    pub(super) fn motion(&self, block: BlockId) -> BlockMotion {
        self.rules.get(&block).map(|rule| rule.motion).unwrap_or_default()
    }

    /// By rising id.
    pub(super) fn fluids(&self) -> Vec<BlockId> {
        let mut fluids = Vec::from_iter(
            self.rules.keys().copied().filter(|&id| self.motion(id).fluid_reach > 0),
        );
        fluids.sort_unstable();
        fluids
    }

    /// Whether any script hears of its neighbours.
    pub(super) fn has_listeners(&self) -> bool {
        self.has_listeners
    }

    /// That of the first of a cell's shapes which `takes` a call.
    pub(super) fn script(&self, cell: Cell, takes: fn(Callbacks) -> bool) -> Option<ScriptId> {
        let mut rules = cell.shapes().filter_map(|shape| self.rules.get(&shape.block()));
        rules.find(|rule| takes(rule.callbacks)).map(|rule| rule.script)
    }

    #[inline]
    pub(super) fn kind(&self, cell: Cell) -> Kind {
        let of = |block| match self.motion(block) {
            BlockMotion { fluid_reach: 1.., .. } => {
                Kind::Fluid(block, cell.attributes().flow_distance())
            }
            BlockMotion { falls: true, .. } => Kind::Falling,
            BlockMotion { is_displaceable: true, .. } => Kind::Open,
            _ => Kind::Still,
        };
        let first = cell.block().map_or(Kind::Open, of);
        match cell.partner().map(|partner| of(partner.block())) {
            Some(second) if second != first || matches!(first, Kind::Fluid(..)) => Kind::Still,
            _ => first,
        }
    }

    /// Looks at the chunks that touch some world cells.
    pub(super) fn summary(&self, layer: &Layer, cells: CellBox) -> BlockSummary {
        let (grid, mut summary) = (layer.grid(), BlockSummary::default());
        for coords in
            cells.translated(-layer.placement().position).coarsened(grid.size().shift()).cells()
        {
            let chunk = grid.chunk(coords);
            summary.has_room |= chunk.is_none();
            chunk
                .into_iter()
                .flat_map(|c| c.distinct_cells())
                .for_each(|(cell, _)| self.add(cell, &mut summary));
        }
        summary
    }

    fn add(&self, cell: Cell, summary: &mut BlockSummary) {
        match self.kind(cell) {
            Kind::Open => summary.has_room = true,
            Kind::Still => summary.has_still = true,
            Kind::Falling => summary.has_falling = true,
            Kind::Fluid(block, distance) => {
                summary.has_room |= distance > 0;
                match summary.fluids.iter_mut().find(|fluid| fluid.0 == block) {
                    Some((_, is_flowing)) => *is_flowing |= distance > 0,
                    None => summary.fluids.push((block, distance > 0)),
                }
            }
        }
        for rule in cell.shapes().filter_map(|shape| self.rules.get(&shape.block())) {
            summary.callbacks.random |= rule.callbacks.random;
            summary.callbacks.neighbor |= rule.callbacks.neighbor;
        }
    }
}
