//! Draws the copies of a structure. Its pattern may be huge, so it is read in place and never turned.

use std::ops::RangeInclusive;

use glam::{IVec2, IVec3, Vec3Swizzles};
use rustc_hash::FxHashMap;

use super::cache::squares;
use super::canvas::Canvas;
use super::slots::{AIR, Slot, Slots};
use super::{SIZE, Structure, StructureSite};
use crate::grid::{CoarseArea, Pattern};
use crate::voxel::{Cell, CellBox, Transform};

pub(super) struct StructureDrawer {
    pattern: Pattern,
    clears_air: bool,
    /// The heights over the ground's top cell that a copy takes.
    levels: RangeInclusive<i32>,
    /// For each turn, the slots of the pattern's cells.
    slots: [FxHashMap<Cell, Slot>; 4],
}

impl StructureDrawer {
    pub(super) fn new(Structure { pattern, settings }: &Structure, slots: &mut Slots) -> Self {
        let mut turned: [FxHashMap<Cell, Slot>; 4] = Default::default();
        for (cell, _) in pattern.grid().chunks().flat_map(|(_, chunk)| chunk.distinct_cells()) {
            for (turns, turned) in (0..).zip(&mut turned) {
                turned
                    .entry(cell)
                    .or_insert_with(|| slots.of(cell.turned(Transform::from_bits(turns))));
            }
        }
        let height = pattern.size().y;
        let sink =
            if settings.depth > 0 { settings.depth as i32 + height } else { settings.sink as i32 };
        let levels = 1 - sink..=height - sink;
        Self { pattern: pattern.clone(), clears_air: settings.clear_air, levels, slots: turned }
    }

    pub(super) fn levels(&self) -> RangeInclusive<i32> {
        self.levels.clone()
    }

    /// A copy's cells at a place, by their Y.
    fn column(&self, site: &StructureSite, place: IVec2) -> impl Fn(i32) -> (Slot, IVec3) {
        let offset = (place - site.cells.min.xz()).extend(0).xzy();
        let floor = self.pattern.cell_before_turn(Transform::from_bits(site.turns.into()), offset);
        let (slots, bottom) = (&self.slots[usize::from(site.turns)], site.cells.min.y);
        move |y| {
            let at = floor.with_y(y - bottom);
            (slots.get(&self.pattern.grid().get(at)).copied().unwrap_or(AIR), at)
        }
    }

    /// Draws a copy over the chunk with `cells`. Air is drawn only where `may_clear`.
    pub(super) fn draw(
        &self,
        site: &StructureSite,
        cells: CellBox,
        may_clear: impl Fn(IVec3) -> bool,
        canvas: &mut Canvas,
    ) {
        let Some(part) = site.cells.intersection(cells) else { return };
        for place in squares([part.min.xz(), part.max.xz()], 1) {
            let column = self.column(site, place);
            // The ground stays around a foundation. Only over a floor is it cleared, as for a cellar.
            let clear_from = site.ground.map_or(i32::MIN, |ground| {
                (site.cells.min.y..=ground).find(|&y| column(y).0 != AIR).unwrap_or(ground + 1)
            });
            for y in part.min.y..=part.max.y {
                let ((slot, source), at) = (column(y), place.extend(y).xzy());
                if slot != AIR || self.clears_air && y >= clear_from && may_clear(at) {
                    canvas.set(SIZE.index_of(at), slot, self.pattern.grid().metadata(source));
                }
            }
        }
    }

    /// Visits a copy's cells from afar, each with its column and its Y: at step 2 all of them, and
    /// otherwise those nearest to the middles of columns.
    pub(super) fn for_each_coarse_cell(
        &self,
        site: &StructureSite,
        area: CoarseArea,
        mut visit: impl FnMut(usize, i32, Slot),
    ) {
        let [min, max] =
            [site.cells.min.xz().max(area.origin), site.cells.max.xz().min(area.end())];
        let step = if area.step == 2 { 1 } else { area.step };
        let corners =
            squares([min - area.origin, max - area.origin], step).filter(|_| min.cmple(max).all());
        for place in corners.map(|at| (area.origin + at * step + step / 2).clamp(min, max)) {
            let Some(index) = area.column_at(place) else { continue };
            let column = self.column(site, place);
            let cells = (site.cells.min.y..=site.cells.max.y).map(|y| (y, column(y).0));
            cells.filter(|cell| cell.1 != AIR).for_each(|(y, slot)| visit(index, y, slot));
        }
    }
}
