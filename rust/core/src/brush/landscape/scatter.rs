//! Plants and patterns at random places on the ground.

use glam::IVec3;

use super::draft::{Draft, Kind};
use super::ground::Ground;
use super::standing::find_objects;
use crate::blocks::BlockTable;
use crate::brush::Mix;
use crate::brush::mix::random_at;
use crate::grid::Pattern;
use crate::split_mix::split_mix;
use crate::voxel::{Cell, CellBox, Metadata, Transform};

/// By how many cells the ground under one copy may differ. It sinks to the lowest.
const MAX_UNEVENNESS: i32 = 3;

/// A pattern's voxels, counted from the middle of its lowest level.
#[derive(Clone, Debug)]
struct Item {
    voxels: Vec<(IVec3, Cell, Option<Metadata>)>,
    bounds: CellBox,
}

impl Item {
    fn new(pattern: &Pattern) -> Option<Self> {
        let bounds = pattern.grid().bounds()?;
        let voxels = pattern.grid().voxels().map(|(at, cell, data)| (at, cell, data.cloned()));
        let mut voxels: Vec<_> = voxels.collect();
        let base = voxels.iter().filter(|voxel| voxel.0.y == bounds.min.y);
        let base = CellBox::around(base.map(|voxel| CellBox::single(voxel.0)))?;
        let root: IVec3 = (base.min + base.max) >> 1;
        voxels.iter_mut().for_each(|voxel| voxel.0 -= root);
        Some(Self { voxels, bounds: bounds.translated(-root) })
    }
}

/// What a brush scatters, and how thickly.
#[derive(Clone, Debug)]
pub struct Scatter {
    items: Mix<Item>,
    density: f32,
    /// Follows from the items: a second stroke of the same ones finds its places taken, and one of
    /// others has places of its own.
    seed: u64,
}

impl Scatter {
    /// The longest side of a pattern.
    pub const MAX_SIDE: i32 = 64;

    /// Copies cover about the share `density` of the ground, seen from above. None if a pattern is
    /// too large, or none has voxels and weight.
    pub fn new(patterns: &[(Pattern, u16)], density: f32) -> Option<Self> {
        let mut bounds = patterns.iter().filter_map(|entry| entry.0.grid().bounds());
        bounds.all(|bounds| bounds.size().max_element() <= Self::MAX_SIDE).then_some(())?;
        let items = patterns.iter().filter_map(|entry| Some((Item::new(&entry.0)?, entry.1)));
        let items = Mix::new(items)?;
        let add = |seed: u64, item: &Item| {
            let first = u64::from(item.voxels[0].1.stored().cast_unsigned() >> 8);
            seed.wrapping_add(split_mix(first << 32 | item.voxels.len() as u64))
        };
        Some(Self { seed: items.choices().iter().fold(1, add), items, density })
    }

    /// How far a copy reaches from its column.
    pub(super) fn reach(&self) -> i32 {
        let corners = self.items.choices().iter().map(|item| item.bounds.max.max(-item.bounds.min));
        corners.map(|corner| corner.with_y(0).max_element()).max().unwrap_or(0)
    }

    /// Puts the copy that `column` has, if any, on `top`, and says whether there was room for one.
    /// The two are in different columns in a mirror, which `flips` the copy.
    pub(super) fn place(
        &self,
        draft: &mut Draft,
        ground: &Ground,
        column: IVec3,
        top: IVec3,
        flips: Transform,
        blocks: &BlockTable,
    ) -> bool {
        let item = &self.items.choices()[self.items.index_at(column.with_y(i32::MAX))];
        let (random, size) = (random_at(self.seed, column), item.bounds.size());
        let chance = self.density / (size.x * size.z) as f32;
        if (random >> 40) as f32 >= chance * (1 << 24) as f32 {
            return false;
        }
        let is_single = item.voxels.len() == 1;
        let is_free = |at: IVec3| match draft.kind(at) {
            Kind::Air => draft.window().contains(at),
            kind => kind == Kind::Plant && !is_single,
        };
        // This keeps a trunk out of water, from under a roof, and out of another tree's crown.
        if !(1..=size.y).all(|up| is_free(top + IVec3::Y * up)) {
            return false;
        }
        let transform = Transform::from_bits(random as u32 & 3).then(flips);
        let mut lowest = top.y;
        for (offset, ..) in item.voxels.iter().filter(|voxel| voxel.0.y == 0) {
            let under = ground.top(top + transform.offset(*offset));
            match under.filter(|at| (at.y - top.y).abs() <= MAX_UNEVENNESS) {
                Some(under) if is_free(under + IVec3::Y) => lowest = lowest.min(under.y),
                _ => return false,
            }
        }
        let mut last = None;
        for (offset, cell, metadata) in &item.voxels {
            let at = top.with_y(lowest + 1) + transform.offset(*offset);
            if draft.is_free(at) {
                last = last.filter(|&(source, _)| source == *cell);
                let turned = last.get_or_insert_with(|| (*cell, cell.turned(transform))).1;
                draft.learn(turned, blocks);
                draft.set(at, turned, metadata.clone());
            }
        }
        true
    }

    /// Removes the objects whose feet are of its blocks, and stand where `is_under_brush`.
    pub(super) fn remove(
        &self,
        draft: &mut Draft,
        ground: &Ground,
        is_under_brush: &dyn Fn(IVec3) -> bool,
    ) {
        let voxels = self.items.choices().iter().flat_map(|item| &item.voxels);
        let mut blocks: Vec<_> = voxels.map(|voxel| voxel.1.block()).collect();
        blocks.dedup();
        for object in find_objects(draft, ground).0 {
            let is_own = |&at: &IVec3| blocks.contains(&draft.copy(at).0.block());
            if object.feet().iter().all(|&foot| is_under_brush(foot) && is_own(&foot))
                && !object.is_cut_off
                && (!object.is_building || object.cells.iter().all(is_own))
            {
                object.cells.iter().for_each(|&at| draft.set(at, Cell::AIR, None));
            }
        }
    }
}
