//! Finding the ground. No block says that it is ground, so that goes by shape: the ground is wide,
//! and a thin thing of a block that wide ground lacks is a trunk or a wall.

use glam::{IVec2, IVec3};
use rustc_hash::FxHashSet;

use super::draft::Draft;
use crate::voxel::{BlockId, Cell, CellBox};

/// Ground is wide where a square that reaches this far from its middle fits into it.
pub(super) const WIDE: i32 = 2;
/// How many cells down from the surface tell which blocks the ground is made of.
const SAMPLED_DEPTH: i32 = 6;
/// How far over a floor its roof is looked for.
const ROOF_HEIGHT: i32 = 12;

pub(super) const SIDES: [IVec3; 4] = [IVec3::X, IVec3::NEG_X, IVec3::Z, IVec3::NEG_Z];

/// For each column of `area`, the `values` of the square around it folded with `combine`.
pub(super) fn fold_squares(
    mut values: Vec<i32>,
    area: CellBox,
    reach: i32,
    combine: impl Fn(i32, i32) -> i32,
) -> Vec<i32> {
    let width = area.size().x as usize;
    for (stride, length) in [(1, width), (width, values.len())] {
        let source = values.clone();
        for (line, source) in values.chunks_mut(length).zip(source.chunks(length)) {
            for shift in (1..=reach as usize).map(|step| length.min(step * stride)) {
                line.iter_mut().zip(&source[shift..]).for_each(|(a, &b)| *a = combine(*a, b));
                line[shift..].iter_mut().zip(source).for_each(|(a, &b)| *a = combine(*a, b));
            }
        }
    }
    values
}

/// The top cell of the ground in each column of a draft.
pub(super) struct Ground {
    area: CellBox,
    heights: Vec<Option<i32>>,
    /// The columns that have no ground, and lie at the height of the grid.
    is_bare: Vec<bool>,
    blocks: FxHashSet<BlockId>,
}

impl Ground {
    /// The ground that `start` is on. `floor` is the height of the cells beneath the grid, and
    /// `known` gives the heights that need no search.
    pub(super) fn find(
        draft: &Draft,
        start: IVec3,
        floor: i32,
        known: &dyn Fn(IVec3) -> Option<i32>,
    ) -> Self {
        let window = draft.window();
        let area = CellBox::new(window.min.with_y(0), window.max.with_y(0));
        let (count, start) = (area.volume() as usize, start.clamp(window.min, window.max));
        let (heights, is_bare) = (vec![None; count], vec![false; count]);
        let mut ground = Self { area, heights, is_bare, blocks: FxHashSet::default() };
        let is_known = ground.scan(draft, start, floor, known);
        ground.pass_trunks(draft, start, &is_known);
        ground.pass_caves(draft, start, &is_known);
        ground
    }

    pub(super) fn area(&self) -> CellBox {
        self.area
    }

    pub(super) fn index(&self, cell: IVec3) -> Option<usize> {
        let column = cell.with_y(0);
        self.area.contains(column).then(|| self.area.index_of(column))
    }

    /// In the column of `cell`.
    pub(super) fn height(&self, cell: IVec3) -> Option<i32> {
        self.heights[self.index(cell)?]
    }

    pub(super) fn top(&self, cell: IVec3) -> Option<IVec3> {
        Some(cell.with_y(self.height(cell)?))
    }

    pub(super) fn is_bare(&self, cell: IVec3) -> bool {
        self.index(cell).is_some_and(|index| self.is_bare[index])
    }

    /// Whether the ground near here has the block of `cell`.
    pub(super) fn has_block(&self, cell: Cell) -> bool {
        cell.block().is_some_and(|id| self.blocks.contains(&id))
    }

    /// In degrees. It is taken over four cells, since one step is either flat or steep.
    pub(super) fn slope(&self, top: IVec3) -> f32 {
        let [a, b, c, d] = SIDES.map(|side| self.height(top + 2 * side).unwrap_or(top.y));
        (IVec2::new(a - b, c - d).as_vec2().length() / 4.0).atan().to_degrees()
    }

    /// Goes outwards from `start`, and searches each column from the height of those before it.
    /// That keeps it beneath crowns and roofs. Gives which columns were `known`.
    fn scan(
        &mut self,
        draft: &Draft,
        start: IVec3,
        floor: i32,
        known: &dyn Fn(IVec3) -> Option<i32>,
    ) -> Vec<bool> {
        let CellBox { min, max } = self.area;
        // The grid is no floor for a floating island, or for land that goes on beneath it.
        let rests_on_grid =
            surface_from(draft, start, floor).is_none() || draft.is_solid(start.with_y(floor + 1));
        let has_floor = rests_on_grid && draft.window().contains(start.with_y(floor));
        let mut levels = vec![start.y; self.heights.len()];
        let mut is_known = vec![false; self.heights.len()];
        for z in (start.z..=max.z).chain((min.z..start.z).rev()) {
            for x in (start.x..=max.x).chain((min.x..start.x).rev()) {
                let column = IVec3::new(x, 0, z);
                let (index, inwards) = (self.area.index_of(column), (start - column).signum());
                let before = [IVec3::X, IVec3::Z].map(|axis| column + inwards * axis);
                let before = before.iter().filter(|&&other| other != column);
                let level = before.map(|&other| levels[self.area.index_of(other)]).min();
                let at = column.with_y(level.unwrap_or(start.y));
                let mut height = known(column);
                is_known[index] = height.is_some();
                height = height.or_else(|| surface_from(draft, at, i32::MIN));
                if height.is_none_or(|y| y == floor) && has_floor {
                    self.is_bare[index] = !draft.is_solid(at.with_y(floor));
                    height = height.or(self.is_bare[index].then_some(floor));
                }
                self.heights[index] = height;
                levels[index] = height.map_or(at.y, |y| y.min(at.y + 1));
            }
        }
        is_known
    }

    /// Learns the ground's blocks, and goes down through thin things of other blocks.
    fn pass_trunks(&mut self, draft: &Draft, start: IVec3, is_known: &[bool]) {
        let real = |index: usize| self.heights[index].filter(|_| !self.is_bare[index]);
        let real: Vec<_> = (0..self.heights.len()).map(real).collect();
        let heights = real.iter().map(|height| height.unwrap_or(i32::MAX)).collect();
        let lowest = fold_squares(heights, self.area, WIDE, i32::min);
        let fitting = lowest.iter().zip(&real).map(|(&y, real)| real.map_or(i32::MIN, |_| y));
        let wide = fold_squares(fitting.collect(), self.area, WIDE, i32::max);
        let (mut thin, mut floors) = (Vec::new(), FxHashSet::default());
        for (index, column) in self.area.cells().enumerate() {
            let Some(top) = real[index].map(|y| column.with_y(y)) else { continue };
            if top.y > wide[index] {
                thin.extend((!is_known[index]).then_some((index, top)));
                continue;
            }
            // Soil changes slowly from place to place, so few columns need more than their top.
            let depth = if (column.x | column.z) & 3 == 0 { SAMPLED_DEPTH } else { 2 };
            for cell in (0..depth).map(|down| top - IVec3::Y * down) {
                let voxel = draft.get(cell);
                if !self.has_block(voxel) && draft.is_solid(cell) {
                    // Walls are often of the same block as the floor between them.
                    let is_indoors =
                        (2..=ROOF_HEIGHT).any(|up| draft.is_solid(top + IVec3::Y * up));
                    let is_floor = is_indoors && column != start.with_y(0);
                    if is_floor { &mut floors } else { &mut self.blocks }.extend(voxel.block());
                }
            }
        }
        if self.blocks.is_empty() {
            self.blocks = floors;
        }
        for (index, top) in thin {
            let mut down = (lowest[index] - 1..=top.y).rev();
            let found = down.find(|&y| self.has_block(draft.get(top.with_y(y))));
            self.heights[index] = found.or(Some(top.y));
        }
    }

    /// Where the scan has gone into a cave, takes the ground over it instead. If `start` is in the
    /// cave, leaves out the ground over it.
    fn pass_caves(&mut self, draft: &Draft, start: IVec3, is_known: &[bool]) {
        let mut heights = self.heights.clone();
        let mut tops: Vec<_> = self.area.cells().filter_map(|column| self.top(column)).collect();
        while let Some(top) = tops.pop() {
            for beside in SIDES.map(|side| top + side) {
                let Some(index) = self.index(beside) else { continue };
                let Some(low) = heights[index].filter(|&y| y < top.y - 1) else { continue };
                let over = surface_from(draft, beside, low).map(|y| beside.with_y(y));
                let Some(over) = over.filter(|&cell| self.has_block(draft.get(cell))) else {
                    continue;
                };
                if beside.with_y(0) == start.with_y(0) {
                    let mut above = (low + 1..over.y).map(|y| start.with_y(y));
                    let roof = above.find(|&cell| draft.is_solid(cell)).unwrap_or(over).y;
                    return self.heights.iter_mut().for_each(|y| *y = y.filter(|&y| y < roof));
                }
                if !is_known[index] {
                    heights[index] = Some(over.y);
                    tops.push(over);
                }
            }
        }
        for (index, height) in heights.iter().enumerate() {
            self.is_bare[index] &= *height == self.heights[index];
        }
        self.heights = heights;
    }
}

/// The top of the solid that covers `at`, or else of the first one from `at` down to over `lowest`.
fn surface_from(draft: &Draft, at: IVec3, lowest: i32) -> Option<i32> {
    let is_solid = |y| draft.is_solid(at.with_y(y));
    if is_solid(at.y + 1) {
        (at.y + 1..draft.window().max.y).find(|&y| !is_solid(y + 1))
    } else {
        (draft.bottom().max(lowest + 1)..=at.y).rev().find(|&y| is_solid(y))
    }
}
