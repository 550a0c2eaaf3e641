//! Moving the surface up and down, with its soil and with what stands on it.

use glam::IVec3;
use rustc_hash::FxHashSet;

use super::draft::{Draft, Kind};
use super::fluid::{self, Spill};
use super::ground::{Ground, SIDES};
use super::standing::{Object, find_objects};
use crate::blocks::BlockTable;
use crate::voxel::{BlockId, Cell, Face, Metadata};

/// Soil deeper than this is taken for rock, which does not move.
const MAX_SOIL: usize = 8;

/// How far over the ground another layer's roof keeps it still.
const MAX_ROOF_HEIGHT: i32 = 32;

/// Where the ground goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SculptMode {
    /// Up by so many cells, or down if that is negative.
    Raise(i16),
    /// To this height.
    Flatten(i32),
    /// To the mean height within so many cells, up to [`Sculpt::MAX_EROSION`].
    Erode(u8),
}

/// A brush that changes the ground's height.
#[derive(Clone, Copy, Debug)]
pub struct Sculpt {
    /// What it does at its middle.
    pub mode: SculptMode,
    /// Over what share of its radius it fades out.
    pub softness: f32,
    /// The top of new ground, if the stroke began on none.
    pub surface: BlockId,
    /// For ground that has no soil. None takes the block that looks like the surface's underside.
    pub soil: Option<BlockId>,
}

impl Sculpt {
    /// The furthest that erosion reaches.
    pub const MAX_EROSION: u8 = 8;
}

/// One move of the ground in a draft.
pub(super) struct Move<'a> {
    pub draft: &'a mut Draft,
    /// The other visible layers, if they have voxels here.
    pub others: Option<&'a Draft>,
    pub ground: &'a Ground,
    pub blocks: &'a BlockTable,
    /// The top of bare columns.
    pub surface: Cell,
    pub soil: Option<BlockId>,
    /// For each column of the ground, how far it rises.
    pub rises: &'a mut [i32],
}

impl Move<'_> {
    /// Makes the move, and changes `rises` to what was possible. Gives what [`fluid::flood`] does.
    pub(super) fn apply(mut self, was_dug: &dyn Fn(IVec3) -> bool) -> Spill {
        let (objects, taken) = find_objects(self.draft, self.ground);
        self.limit_rises(&objects, &taken);
        let mut lifted = Vec::new();
        for object in &objects {
            let rise = self.rise(object.feet()[0]);
            for &at in object.cells.iter().filter(|_| rise != 0) {
                let is_dry_plant =
                    self.draft.kind(at) == Kind::Plant && fluid::source(self.draft, at).is_none();
                lifted.push((at, rise, is_dry_plant, self.draft.copy(at)));
            }
        }
        lifted.iter().for_each(|entry| self.draft.set(entry.0, Cell::AIR, None));
        let tops = self.ground.area().cells().filter_map(|column| self.ground.top(column));
        let tops: Vec<_> = tops.filter(|&top| self.rise(top) != 0).collect();
        let (mut skin, mut soils) = (Vec::new(), Vec::new());
        tops.iter().for_each(|&top| self.move_column(top, &mut skin, &mut soils));
        tops.iter().for_each(|&top| self.close_holes(top, &mut soils));
        let mut spill = Spill::default();
        if self.draft.has_fluid() {
            let dug = |&top: &IVec3| (self.rise(top) + 1..=0).map(move |up| top + IVec3::Y * up);
            let emptied = tops.iter().flat_map(dug).chain(lifted.iter().map(|entry| entry.0));
            let emptied = emptied.collect();
            spill = fluid::flood(self.draft, emptied, was_dug);
        }
        for (from, rise, is_dry_plant, (cell, metadata)) in lifted {
            let to = from + IVec3::Y * rise;
            let there = self.draft.kind(to);
            let is_leaf = self.draft.kind_of(cell) == Kind::Leaves;
            let is_above_ground = self.ground.height(to).is_none_or(|y| to.y > y + self.rise(to));
            let fits = there == Kind::Air
                || there == Kind::Fluid && !is_dry_plant
                || there == Kind::Plant && !is_leaf
                || there == Kind::Leaves && self.draft.kind_of(cell) != Kind::Plant;
            if fits && is_above_ground {
                self.draft.set(to, cell, metadata);
            }
        }
        spill
    }

    fn rise(&self, cell: IVec3) -> i32 {
        self.ground.index(cell).map_or(0, |index| self.rises[index])
    }

    fn set_rise(&mut self, cells: &[IVec3], rise: i32) {
        for index in cells.iter().filter_map(|&cell| self.ground.index(cell)) {
            self.rises[index] = rise;
        }
    }

    /// Keeps the ground in the window and beneath ceilings, level under each trunk, and still
    /// under what cannot be moved.
    fn limit_rises(&mut self, objects: &[Object], taken: &FxHashSet<IVec3>) {
        let (draft, ground, window) = (&*self.draft, self.ground, self.draft.window());
        let is_ceiling = |at: IVec3| {
            at.y >= window.max.y
                || matches!(draft.kind(at), Kind::Solid | Kind::Part)
                    && !taken.contains(&at)
                    && ground.height(at).is_none_or(|y| at.y > y)
        };
        let room = |at: IVec3, rise: i32| {
            (0..rise).find(|up| is_ceiling(at + IVec3::Y * (up + 1))).unwrap_or(rise)
        };
        for (column, rise) in ground.area().cells().zip(self.rises.iter_mut()) {
            let Some(top) = ground.top(column).filter(|_| *rise != 0) else { continue };
            let lowest = if ground.is_bare(top) { top.y } else { window.min.y + MAX_SOIL as i32 };
            *rise = room(top, *rise).max((lowest - top.y).min(0));
        }
        let mut rises = Vec::new();
        for object in objects {
            let wanted = object.feet().iter().map(|&foot| self.rise(foot)).min().unwrap_or(0);
            rises.push(object.cells.iter().fold(wanted, |rise, &cell| room(cell, rise)));
        }
        for (object, rise) in objects.iter().zip(rises) {
            self.set_rise(object.feet(), if object.is_cut_off { 0 } else { rise });
        }
        for building in objects.iter().filter(|object| object.is_building) {
            self.set_rise(&building.cells, 0);
        }
        if let Some(others) = self.others {
            self.keep_still_under(others);
        }
        // A roof may hold only a part of a trunk.
        for object in objects.iter().filter(|object| object.feet().len() > 1) {
            if object.feet().iter().any(|&foot| self.rise(foot) == 0) {
                self.set_rise(object.feet(), 0);
            }
        }
    }

    /// What is built in other layers cannot move, so neither does the ground under it.
    fn keep_still_under(&mut self, others: &Draft) {
        for (column, rise) in self.ground.area().cells().zip(self.rises.iter_mut()) {
            let Some(top) = self.ground.top(column).filter(|_| *rise != 0) else { continue };
            // A floor may be sunk into the ground, but what lies beneath the grid is not on it.
            let mut heights = i32::from(self.ground.is_bare(top))..=MAX_ROOF_HEIGHT.max(*rise);
            let is_built = heights.any(|up| match others.kind(top + IVec3::Y * up) {
                Kind::Leaves => up == 1,
                kind => matches!(kind, Kind::Solid | Kind::Part),
            });
            if is_built {
                *rise = 0;
            }
        }
    }

    /// The soil for ground that is all `top`. `soils` keeps the answers.
    fn soil_for(&self, top: Cell, soils: &mut Vec<(Cell, Cell)>) -> Cell {
        if let Some(known) = soils.iter().find(|known| known.0 == top) {
            return known.1;
        }
        let underside = || {
            let block = self.blocks.block(top.block()?);
            let tile =
                block.tile_of(Face::NegY).filter(|&t| Some(t) != block.tile_of(Face::PosY))?;
            self.blocks
                .ids()
                .filter(|&id| {
                    let other = self.blocks.block(id);
                    other.is_opaque_cube()
                        && Face::ALL.iter().all(|&f| other.tile_of(f) == Some(tile))
                })
                .min()
        };
        let attributes = top.attributes().with_tile(None);
        let soil = self.soil.or_else(underside);
        let soil = soil.map_or(top, |_| Cell::of_block(soil).with_attributes(attributes));
        soils.push((top, soil));
        soil
    }

    /// Moves the top cell and the soil beneath it. What lies beneath those fills the gap.
    fn move_column(
        &mut self,
        top: IVec3,
        skin: &mut Vec<(Cell, Option<Metadata>)>,
        soils: &mut Vec<(Cell, Cell)>,
    ) {
        let (rise, is_bare) = (self.rise(top), self.ground.is_bare(top));
        let solid_at = |depth: usize| {
            let cell = self.draft.get(top - IVec3::Y * depth as i32);
            (self.draft.kind_of(cell) == Kind::Solid).then(|| cell.block()).flatten()
        };
        let soil = solid_at(1).filter(|_| !is_bare);
        let depth =
            1 + (1..=MAX_SOIL).take_while(|&d| soil.is_some() && solid_at(d) == soil).count();
        skin.clear();
        skin.extend((0..depth as i32).map(|down| self.draft.copy(top - IVec3::Y * down)));
        if is_bare {
            skin[0] = (self.surface, None);
        }
        // A single cell may be an ore or a chest, which must not grow into a pillar.
        let filler =
            if !is_bare && solid_at(depth).is_some_and(|id| solid_at(depth + 1) == Some(id)) {
                self.draft.get(top - IVec3::Y * depth as i32)
            } else if soil.is_some() && soil != solid_at(0) {
                skin[depth - 1].0
            } else {
                self.soil_for(skin[0].0, soils)
            };
        for up in rise + 1..=0 {
            self.draft.set(top + IVec3::Y * up, Cell::AIR, None);
        }
        let depth = skin.len() as i32;
        let lowest = if is_bare { 1 } else { 1 - depth + rise.min(0) };
        for up in lowest..=rise {
            let (at, layer) = (top + IVec3::Y * up, skin.get((rise - up) as usize));
            // Sinking soil does not fill a cave.
            if rise > 0 || up == rise || self.draft.is_solid(at) {
                let (cell, metadata) = layer.cloned().unwrap_or((filler, None));
                self.draft.set(at, cell, metadata);
            }
        }
    }

    /// Walls in a column that has sunk past the underside of its neighbours, as in a thin lawn.
    fn close_holes(&mut self, top: IVec3, soils: &mut Vec<(Cell, Cell)>) {
        let sunk = top.y + self.rise(top);
        for beside in SIDES.map(|side| top + side).into_iter().filter(|_| sunk < top.y) {
            let Some(other) = self.ground.top(beside) else { continue };
            if self.ground.is_bare(other) {
                continue;
            }
            for y in (sunk + 1..(other.y + self.rise(other)).min(top.y + 1)).rev() {
                let at = other.with_y(y);
                if self.draft.get(at).is_air() {
                    let above = self.draft.get(at + IVec3::Y);
                    let is_top = y + 1 == other.y + self.rise(other);
                    let soil = if is_top { self.soil_for(above, soils) } else { above };
                    self.draft.set(at, soil, None);
                }
            }
        }
    }
}
