//! Finding the cells whose scripts must hear that a neighbour has changed.
//!
//! It follows the layers from when a block has such a script, so that the first tick tells of the
//! edits before it.

use std::collections::{BTreeMap, VecDeque};

use glam::IVec3;
use rustc_hash::FxHashMap;

use super::layers::{TickedLayer, visible};
use super::range::BottomUp;
use super::rules::{Kind, TickRules};
use crate::layer::{Cause, Cursor, Editable, Entry, Granularity, Layer, LayerKey, stack};
use crate::voxel::{BlockId, Face};

#[derive(Default)]
pub(super) struct Neighbors {
    cursors: Vec<Cursor>,
    /// Each with the position of its layer.
    entries: VecDeque<(Entry, IVec3)>,
    /// By layer and world cell, a bit for each side that has changed.
    pending: FxHashMap<LayerKey, BTreeMap<BottomUp, u8>>,
}

impl Neighbors {
    /// Reads the logs of these layers from now on, if any script listens.
    pub fn follow(&mut self, layers: &mut [impl TickedLayer], rules: &TickRules) {
        if !rules.has_listeners() {
            *self = Self::default();
            return;
        }
        self.cursors.retain(|cursor| layers.iter().any(|layer| layer.layer().has_cursor(cursor)));
        self.pending.retain(|&key, _| layers.iter().any(|layer| layer.layer().key() == key));
        for layer in layers.iter_mut().map(Editable::layer_mut) {
            if !self.cursors.iter().any(|cursor| layer.has_cursor(cursor)) {
                self.cursors.push(layer.subscribe(Cause::CHANGES, Granularity::Edits));
            }
        }
    }

    /// Takes the changes so far, for [`Self::read_entry`].
    pub fn take_changes(&mut self, layers: &mut [impl TickedLayer]) {
        for layer in layers.iter_mut().map(Editable::layer_mut) {
            let cursor = self.cursors.iter().find(|cursor| layer.has_cursor(cursor));
            let (entries, placement) = (cursor.map(|c| layer.take_changes(c)), layer.placement());
            let entries = entries.into_iter().flatten().filter(|_| placement.visible);
            self.entries.extend(entries.map(|entry| (entry, placement.position)));
        }
    }

    /// Finds who must hear of one chunk's changes, and says whether there was one.
    pub fn read_entry(&mut self, layers: &[impl TickedLayer], rules: &TickRules) -> bool {
        let Some((entry, position)) = self.entries.pop_front() else { return false };
        let all = Vec::from_iter(visible(layers).map(Editable::layer));
        let around = entry.bounds.translated(position).grown(1);
        let listening = Vec::from_iter(
            all.iter().filter(|layer| rules.summary(layer, around).callbacks.neighbor),
        );
        if listening.is_empty() {
            return true;
        }
        let [before, after] = entry.differences();
        for at in
            entry.bounds.cells().filter(|&at| !before.get(at).is_air() || !after.get(at).is_air())
        {
            for (layer, side) in
                listening.iter().flat_map(|layer| Face::ALL.map(|side| (layer, side)))
            {
                let (changed, other) = (at + position, at + position + side.normal());
                if listens(layer, rules, other) {
                    self.add(layer.key(), other, 1 << side.opposite().index());
                }
                // Either of two fluids may be the one that arrives, and either may have the script.
                if let Some(own) =
                    fluid_at(layer, rules, changed).filter(|_| listens(layer, rules, changed))
                    && all.iter().any(|layer| {
                        fluid_at(layer, rules, other).is_some_and(|other| other != own)
                    })
                {
                    self.add(layer.key(), changed, 1 << side.index());
                }
            }
        }
        true
    }

    pub fn add(&mut self, layer: LayerKey, cell: IVec3, sides: u8) {
        *self.pending.entry(layer).or_default().entry(BottomUp::new(cell)).or_default() |= sides;
    }

    /// The world cells that are yet to be told, from the bottom up.
    pub fn pending(&self, layer: LayerKey) -> impl Iterator<Item = IVec3> {
        self.pending.get(&layer).into_iter().flat_map(BTreeMap::keys).map(|cell| cell.get())
    }

    fn remove(&mut self, layer: LayerKey, cell: IVec3) -> Option<u8> {
        self.pending.get_mut(&layer)?.remove(&BottomUp::new(cell))
    }

    /// One side that a cell must be told of, and whether it has more.
    pub fn take_side(&mut self, layer: &mut Layer, cell: IVec3) -> Option<(Face, bool)> {
        let sides = self.remove(layer.key(), cell)?;
        let others = sides & (sides - 1);
        layer.update_ticks(cell - layer.placement().position, |ticks| ticks.neighbors = 0);
        (others != 0).then(|| self.add(layer.key(), cell, others));
        Some((Face::ALL[sides.trailing_zeros() as usize], others != 0))
    }

    /// For a cell that is out of range: it keeps its sides until it ticks again.
    pub fn move_into_cell(&mut self, layer: &mut Layer, cell: IVec3) {
        let sides = self.remove(layer.key(), cell).unwrap_or(0);
        layer.update_ticks(cell - layer.placement().position, |ticks| ticks.neighbors |= sides);
    }

    /// Copies into the cells all that they are yet to be told.
    pub fn write_pending(&mut self, layers: &mut [impl TickedLayer], rules: &TickRules) {
        self.take_changes(layers);
        while self.read_entry(layers, rules) {}
        for layer in layers.iter_mut().map(Editable::layer_mut) {
            for (cell, sides) in self.pending.get(&layer.key()).into_iter().flatten() {
                layer.update_ticks(cell.get() - layer.placement().position, |ticks| {
                    ticks.neighbors |= sides
                });
            }
        }
    }
}

fn listens(layer: &Layer, rules: &TickRules, at: IVec3) -> bool {
    stack::shown_cell(layer, at)
        .is_some_and(|cell| rules.script(cell, |takes| takes.neighbor).is_some())
}

fn fluid_at(layer: &Layer, rules: &TickRules, at: IVec3) -> Option<BlockId> {
    let Kind::Fluid(block, _) = rules.kind(stack::shown_cell(layer, at)?) else { return None };
    Some(block)
}
