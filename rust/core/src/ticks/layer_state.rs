//! What is yet to happen in one layer.

use std::collections::{BTreeMap, BTreeSet};

use glam::IVec3;
use rustc_hash::FxHashMap;

use super::falling::{Fall, Mask, Rows};
use super::fluid::{self, FluidChange};
use super::layers::{self, TickedLayer, others_near, surroundings};
use super::range::{BottomUp, SECTION, TickRange};
use super::rules::TickRules;
use super::scheduled::Timers;
use super::writer::{CellWriter, Writes};
use super::{falling, random};
use crate::layer::{Cause, Cursor, Entry, Granularity, Layer, LayerKey, Placement};
use crate::voxel::{BlockId, CellBox, PendingTicks};

/// How many sections one task draws random cells in.
const RANDOM_SECTIONS: usize = 32;
/// How many it drops the blocks of.
const FALL_SECTIONS: usize = 16;

/// All that the work on one layer reads.
pub(super) struct Context<'a, L> {
    pub layers: &'a [L],
    pub layer: &'a Layer,
    pub rules: &'a TickRules,
    pub range: &'a TickRange,
    pub floor: i32,
    /// The number of the tick that is running.
    pub tick: u64,
}

impl<L: TickedLayer> Context<'_, L> {
    /// Whether the scripts of a section are called.
    pub fn is_in_range(&self, section: IVec3) -> bool {
        !self.layer.is_endless() || self.range.contains(section)
    }

    /// Whether things move in a section.
    pub fn is_ticking(&self, section: IVec3) -> bool {
        self.is_in_range(section) && layers::are_loaded(self.layers, SECTION.cells_of(section))
    }
}

/// Cells are the world's, and so it lasts only while the layer keeps its grid and its place.
pub(super) struct LayerState {
    key: LayerKey,
    placement: Placement,
    cursor: Cursor,
    /// By section, the blocks that may fall at the next tick, and those left of this one.
    may_fall: [BTreeMap<BottomUp, Box<Mask>>; 2],
    /// By fluid and section, the cells that its next step may change.
    may_flow: BTreeMap<(BlockId, BottomUp), CellBox>,
    /// By section, what the running step of a fluid changes.
    planned: Vec<(CellBox, Vec<FluidChange>)>,
    /// By section, the cells to look at again once it ticks.
    waiting: FxHashMap<IVec3, CellBox>,
    /// By section, a box around where a finite layer has had voxels.
    used: Option<FxHashMap<IVec3, CellBox>>,
    /// The sections with a block that takes random ticks.
    random: BTreeSet<BottomUp>,
    timers: Timers,
}

/// Following the layer.
impl LayerState {
    pub fn new(layer: &mut Layer) -> Self {
        let cursor = layer.subscribe(Cause::CHANGES, Granularity::Chunks);
        let (may_fall, may_flow, planned, waiting, random, timers) = Default::default();
        Self {
            key: layer.key(),
            placement: layer.placement(),
            cursor,
            may_fall,
            may_flow,
            planned,
            waiting,
            used: (!layer.is_endless()).then(FxHashMap::default),
            random,
            timers,
        }
    }

    pub fn key(&self) -> LayerKey {
        self.key
    }

    pub fn is_of(&self, layer: &Layer) -> bool {
        (self.key, self.placement) == (layer.key(), layer.placement())
    }

    pub fn take_changes(&self, layer: &mut Layer) -> Vec<Entry> {
        layer.take_changes(&self.cursor)
    }

    /// Where other layers may rest on this one. None if it is endless.
    pub fn used_cells(&self) -> Option<impl Iterator<Item = CellBox>> {
        Some(self.used.as_ref()?.values().copied())
    }

    pub fn timers(&mut self) -> &mut Timers {
        &mut self.timers
    }

    /// Finds the random and the scheduled ticks of some of its cells. Gives the cells that have stored
    /// sides on which a neighbour changed.
    pub fn find_ticks(
        &mut self,
        context: &Context<'_, impl TickedLayer>,
        cells: CellBox,
    ) -> Vec<(IVec3, u8)> {
        for (section, part) in SECTION.split(cells).filter(|part| context.is_in_range(part.0)) {
            self.used.iter_mut().for_each(|used| add_cells(used, part));
            match context.rules.summary(context.layer, SECTION.cells_of(section)).callbacks.random {
                true => self.random.insert(BottomUp::new(section)),
                false => self.random.remove(&BottomUp::new(section)),
            };
        }
        let (grid, position, mut told) =
            (context.layer.grid(), self.placement.position, Vec::new());
        for (coords, chunk) in grid.chunks_in(cells.translated(-position)) {
            for (index, metadata) in chunk.all_metadata() {
                let (ticks, at) = (
                    PendingTicks::of(Some(metadata)),
                    grid.size().cells_of(coords).min + grid.size().local_at(index),
                );
                if !ticks.is_empty()
                    && cells.contains(at + position)
                    && context.is_in_range(SECTION.chunk_of(at + position))
                {
                    self.timers.follow(at, ticks.delay, context.tick - 1);
                    told.extend((ticks.neighbors != 0).then_some((at + position, ticks.neighbors)));
                }
            }
        }
        told
    }

    /// Stops the random and the scheduled ticks of an endless layer outside `range`.
    pub fn keep_within(&mut self, layer: &mut Layer, range: &TickRange, tick: u64) {
        self.random.retain(|section| range.contains(section.get()));
        let is_outside = |at| !range.contains(SECTION.chunk_of(at + self.placement.position));
        self.timers.write(layer, tick, is_outside, false);
    }

    /// The cells that get a random tick in a few sections from `first` on, and the next section.
    pub fn draw_random(
        &self,
        context: &Context<'_, impl TickedLayer>,
        first: Option<BottomUp>,
        count: u32,
    ) -> (Vec<IVec3>, Option<BottomUp>) {
        let mut sections = first.map_or(self.random.range(..), |first| self.random.range(first..));
        let cells = sections
            .by_ref()
            .take(RANDOM_SECTIONS)
            .flat_map(|section| random::draw(context.tick, section.get(), count));
        let takes_it = |&cell: &IVec3| {
            context
                .rules
                .script(context.layer.grid().get(cell - self.placement.position), |takes| {
                    takes.random
                })
                .is_some()
        };
        (cells.filter(takes_it).collect(), sections.next().copied())
    }
}

/// Finding what may move.
impl LayerState {
    /// Finds the blocks that may fall now that some cells of any layer have changed.
    pub fn wake_blocks(&mut self, layer: &Layer, rules: &TickRules, cells: CellBox) {
        let with_top = CellBox { max: cells.max + IVec3::Y, ..cells };
        for cell in falling::unsupported(layer, rules, with_top) {
            let (section, at) = (
                BottomUp::new(SECTION.chunk_of(cell)),
                (cell & (SECTION.side() - 1)).as_usizevec3(),
            );
            self.may_fall[0].entry(section).or_default()[at.y][at.z] |= 1 << at.x;
        }
    }

    /// Likewise for fluids.
    pub fn wake_fluids(&mut self, layer: &Layer, rules: &TickRules, cells: CellBox) {
        for (fluid, is_flowing) in rules.summary(layer, surroundings(cells)).fluids {
            // A stream turns towards a new drop, but a sea stirs only where it is touched.
            let woken = if is_flowing { surroundings(cells) } else { cells.grown(1) };
            for (section, part) in SECTION.split(woken) {
                let known = self.may_flow.entry((fluid, BottomUp::new(section))).or_insert(part);
                *known = known.union(part);
            }
        }
    }

    /// The cells that have waited for their section to tick, which it now does.
    pub fn take_resumed(&mut self, context: &Context<'_, impl TickedLayer>) -> Vec<CellBox> {
        self.waiting
            .extract_if(|&section, _| context.is_ticking(section))
            .map(|(_, cells)| cells)
            .collect()
    }
}

/// Moving it.
impl LayerState {
    pub fn begin_falls(&mut self) {
        self.may_fall.swap(0, 1);
    }

    /// Drops the blocks of the lowest few sections that are left. None once all are done.
    pub fn drop_next(&mut self, context: &Context<'_, impl TickedLayer>) -> Option<Writes> {
        self.may_fall[1].first_key_value()?;
        let mut writer = CellWriter::new(context.layer);
        for _ in 0..FALL_SECTIONS {
            let Some((section, mut cells)) = self.may_fall[1].pop_first() else { break };
            let (section, all) = (section.get(), SECTION.cells_of(section.get()));
            if !context.is_ticking(section) {
                falling::cells_of(&cells)
                    .for_each(|at| add_cells(&mut self.waiting, CellBox::single(all.min + at)));
                continue;
            }
            let others = &others_near(context.layers, context.layer, all.grown(1));
            Fall { writer: &mut writer, others, rules: context.rules }.drop_section(
                section,
                &mut cells,
                context.floor,
            );
            let [next, now] = &mut self.may_fall;
            // What stands on the top ones follows in this tick.
            add_rows(now, section + IVec3::Y, 0, &cells[cells.len() - 1..]);
            add_rows(next, section - IVec3::Y, cells.len() - 1, &cells[..1]);
            add_rows(next, section, 0, &cells[1..]);
        }
        Some(writer.finish())
    }

    /// The fluids that may move.
    pub fn woken_fluids(&self) -> BTreeSet<BlockId> {
        self.may_flow.keys().map(|key| key.0).collect()
    }

    /// Plans a fluid's step in one section, and says whether there was one left.
    pub fn plan_next(&mut self, context: &Context<'_, impl TickedLayer>, fluid: BlockId) -> bool {
        let first = (fluid, BottomUp::new(IVec3::MIN));
        let Some((_, cells)) = self
            .may_flow
            .extract_if(first..=(fluid, BottomUp::new(IVec3::MAX)), |_, _| true)
            .next()
        else {
            return false;
        };
        let (Context { layer, rules, .. }, all) = (context, CellBox::WORLD);
        let Some(cells) = cells.intersection(CellBox { min: all.min.with_y(context.floor), ..all })
        else {
            return true;
        };
        if !context.is_ticking(SECTION.chunk_of(cells.min)) {
            add_cells(&mut self.waiting, cells);
        } else if rules.summary(layer, cells).has_room
            && rules.summary(layer, cells.grown(1)).fluids.iter().any(|near| near.0 == fluid)
        {
            let others = others_near(context.layers, layer, surroundings(cells));
            let changes = fluid::plan(layer, &others, rules, fluid, cells);
            self.planned.extend((!changes.is_empty()).then_some((cells, changes)));
        }
        true
    }

    /// Makes the planned changes of one section. None once all are made.
    pub fn flow_next(
        &mut self,
        context: &Context<'_, impl TickedLayer>,
        fluid: BlockId,
    ) -> Option<Writes> {
        let (cells, mut changes) = self.planned.pop()?;
        // Frames may have passed since they were planned.
        if !context.is_ticking(SECTION.chunk_of(cells.min)) {
            add_cells(&mut self.waiting, cells);
            changes.clear();
        }
        Some(fluid::write(context.layer, context.rules, fluid, &changes))
    }
}

/// Adds cells to a section, from a height within it up.
fn add_rows(all: &mut BTreeMap<BottomUp, Box<Mask>>, section: IVec3, height: usize, rows: &[Rows]) {
    if rows.as_flattened().iter().fold(0, |any, row| any | row) != 0 {
        let known = &mut all.entry(BottomUp::new(section)).or_default()[height..];
        known
            .as_flattened_mut()
            .iter_mut()
            .zip(rows.as_flattened())
            .for_each(|(known, row)| *known |= row);
    }
}

/// Grows the box of the section that `cells` are in.
fn add_cells(all: &mut FxHashMap<IVec3, CellBox>, cells: CellBox) {
    all.entry(SECTION.chunk_of(cells.min))
        .and_modify(|known| *known = known.union(cells))
        .or_insert(cells);
}
