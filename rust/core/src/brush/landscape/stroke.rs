use std::ops::RangeInclusive;

use glam::{BVec3, DVec3, IVec3, Vec2, Vec3Swizzles};
use rustc_hash::FxHashMap;

use super::draft::{Draft, Kind};
use super::fluid::{self, Spill};
use super::ground::{Ground, WIDE, fold_squares};
use super::sculpt::Move;
use super::{Scatter, Sculpt, SculptMode, is_ground_block};
use crate::blocks::BlockTable;
use crate::brush::{Action, Mask, Mirror, Mix, paint};
use crate::layer::{Editable, Layer, stack};
use crate::voxel::{Cell, CellBox, InputError};

/// The most columns in the rectangle around one dab. More would hold the editor up.
const MAX_COLUMNS: u64 = 1 << 18;
/// How far around a dab the ground must be read, to tell it from what stands on it.
const LEAST_MARGIN: i32 = WIDE + 1;
/// As far as erosion reaches, or the crown of a tree that is moved.
const SCULPT_MARGIN: i32 = Sculpt::MAX_EROSION as i32;
/// How far up and down a dab reads at least, and at most.
const HEIGHTS: RangeInclusive<i32> = 80..=128;
/// How far along a ray the ground that a stroke has moved is looked for.
const AIM_REACH: f64 = 512.0;

/// The ground that a round brush passes over between two cells.
#[derive(Clone, Copy, Debug)]
pub struct Path {
    /// Its height does not matter.
    pub from: IVec3,
    /// A cell of the ground.
    pub to: IVec3,
    /// The brush's diameter. An even one reaches further up each axis.
    pub size: u16,
}

impl Path {
    fn area(self) -> Result<CellBox, InputError> {
        let (ends, size) = (CellBox::checked(self.from, self.to)?, i32::from(self.size.max(1)));
        Ok(CellBox::new((ends.min - (size - 1) / 2).with_y(0), (ends.max + size / 2).with_y(0)))
    }

    /// From 1 in the middle to 0 at the rim, and none outside.
    fn weight(self, column: IVec3, softness: f32) -> Option<f32> {
        let middle = Vec2::splat(if self.size.is_multiple_of(2) { 0.5 } else { 0.0 });
        let offset = (column - self.to).xz().as_vec2() - middle;
        let way = (self.from - self.to).xz().as_vec2();
        let along = (offset.dot(way) / way.length_squared().max(1.0)).clamp(0.0, 1.0);
        let inset = 1.0 - offset.distance(way * along) * 2.0 / f32::from(self.size.max(1));
        let ramp = if inset >= softness { 1.0 } else { inset / softness };
        (inset >= 0.0).then_some(ramp * ramp * (3.0 - 2.0 * ramp))
    }
}

/// What holds for a whole stroke.
#[derive(Clone, Debug)]
pub struct StrokeOptions {
    /// The height of the cells beneath the grid, which stands in where there is no ground.
    pub floor: i32,
    /// Y is not mirrored, since the ground has a top.
    pub mirror: Mirror,
    /// Whether it works only on the block on which it began. Sculpting has no masks.
    pub keeps_to_block: bool,
    /// The slopes on which it works, in degrees.
    pub slopes: RangeInclusive<f32>,
    /// Whether it only collects [`Stroke::marks`], and loads and changes nothing.
    pub is_preview: bool,
}

/// A column that a stroke has been over.
#[derive(Clone, Copy, Debug)]
struct Visit {
    before: i32,
    now: i32,
    /// The most that the brush has had there.
    weight: f32,
}

/// One drag of a brush over the ground. It goes by the ground as that was when it began, so it
/// never piles up on itself, and the mouse's speed does not matter.
///
/// Its methods take a world's layers from the bottom up, and edit the one at `target`. They give
/// [`InputError::EditTooLarge`] for a dab that spans too much.
#[derive(Debug)]
pub struct Stroke {
    options: StrokeOptions,
    visits: FxHashMap<IVec3, Visit>,
    /// The top voxel of the ground where it began.
    first: Option<Cell>,
    marks: Vec<(IVec3, f32)>,
}

impl Stroke {
    /// It has been nowhere yet.
    pub fn new(mut options: StrokeOptions) -> Self {
        options.mirror.axes &= BVec3::new(true, false, true);
        Self { options, visits: FxHashMap::default(), first: None, marks: Vec::new() }
    }

    /// The cells of the ground that a preview has met, each with the brush's strength there.
    pub fn marks(&self) -> &[(IVec3, f32)] {
        &self.marks
    }

    /// Moves the ground of the target along `path`.
    pub fn sculpt(
        &mut self,
        (layers, target): (&mut [impl Editable], usize),
        path: Path,
        sculpt: Sculpt,
        blocks: &BlockTable,
    ) -> Result<(), InputError> {
        let margin = if self.options.is_preview { LEAST_MARGIN } else { SCULPT_MARGIN };
        for (flipped, _) in self.options.mirror.flips() {
            let window = self.window(path.area()?, path.to, flipped, margin)?;
            let (mut draft, ground) =
                self.survey(&mut layers[target..=target], 0, window, path.to, flipped, blocks)?;
            let columns = self.columns_under(path, sculpt.softness, flipped, &ground)?;
            if self.options.is_preview {
                self.marks.extend(columns);
                continue;
            }
            let others = draft_of_others(layers, target, window, blocks)?;
            let drafts = (&mut draft, others.as_ref());
            let spill = self.move_ground(drafts, &ground, &columns, sculpt, blocks);
            draft.commit(layers[target].layer_mut());
            self.spread((layers, target), spill, blocks)?;
        }
        Ok(())
    }

    /// Lets fluid run all the way back along a channel, and into the pits that the channel meets.
    fn spread(
        &self,
        (layers, target): (&mut [impl Editable], usize),
        Spill { mut outside, mut openings }: Spill,
        blocks: &BlockTable,
    ) -> Result<(), InputError> {
        let around = |cells: &[IVec3], margin| {
            let cells = CellBox::around(cells.iter().copied().map(CellBox::single))?;
            let window = cells.grown(margin);
            CellBox::new(window.min, window.max.with_y(cells.max.y + 1))
                .intersection(CellBox::WORLD)
        };
        while let Some(window) = around(&outside, SCULPT_MARGIN) {
            let layer = &mut layers[target];
            layer.load_area(window)?;
            let mut draft = Draft::new(&[layer.layer()], 0, window, blocks);
            let spill = fluid::flood(&mut draft, outside, &|at| self.has_dug(at));
            draft.commit(layer.layer_mut());
            outside = spill.outside;
            outside.retain(|&at| CellBox::WORLD.contains(at));
            openings.extend(spill.openings);
        }
        if let Some(window) = around(&openings, fluid::PIT_REACH) {
            layers.iter_mut().try_for_each(|layer| layer.load_area(window))?;
            let all: Vec<_> = layers.iter().map(Editable::layer).collect();
            let mut draft = Draft::new(&all, target, window, blocks);
            fluid::fill_pits(&mut draft, openings);
            draft.commit(layers[target].layer_mut());
        }
        Ok(())
    }

    /// Scatters along `path`, or with `removes` takes away what such a stroke leaves.
    pub fn scatter(
        &mut self,
        (layers, target): (&mut [impl Editable], usize),
        path: Path,
        scatter: &Scatter,
        removes: bool,
        blocks: &BlockTable,
    ) -> Result<(), InputError> {
        // The trunk of each crown that touches one in the brush is read too.
        let (mirror, margin) = (self.options.mirror, 2 * scatter.reach() + LEAST_MARGIN);
        for (flipped, flips) in mirror.flips() {
            let window = self.window(path.area()?, path.to, flipped, margin)?;
            let (mut draft, ground) =
                self.survey(layers, target, window, path.to, flipped, blocks)?;
            for (top, _) in self.columns_under(path, 0.0, flipped, &ground)? {
                if removes {
                    self.mark(top, 0.7);
                } else if self.accepts(&draft, &ground, top) && self.visit(top) {
                    let column = mirror.image(flipped, top).with_y(0);
                    let is_placed = scatter.place(&mut draft, &ground, column, top, flips, blocks);
                    self.mark(top, if is_placed { 1.0 } else { 0.0 });
                }
            }
            if !self.options.is_preview {
                let is_under = |at| path.weight(mirror.image(flipped, at), 0.0).is_some();
                removes.then(|| scatter.remove(&mut draft, &ground, &is_under));
                draft.commit(layers[target].layer_mut());
            }
        }
        Ok(())
    }

    /// Paints `mask`, which was made for level ground at the height `level`, with each column
    /// moved to its own ground. `start` is a cell of that ground.
    pub fn drape(
        &mut self,
        (layers, target): (&mut [impl Editable], usize),
        mask: &Mask,
        (level, start): (i32, IVec3),
        mix: &Mix<Action>,
        blocks: &BlockTable,
    ) -> Result<(), InputError> {
        let Some(bounds) = mask.bounds() else { return Ok(()) };
        let action = mix.choices()[0];
        let is_adding = matches!(action, Action::Place(_) | Action::Merge(_));
        let mirror = self.options.mirror;
        for (flipped, flips) in mirror.flips() {
            let window = self.window(bounds, start, flipped, LEAST_MARGIN)?;
            let (mut draft, ground) =
                self.survey(layers, target, window, start, flipped, blocks)?;
            // For each column: none until it is met, and then its height if it is painted.
            let mut heights = vec![None; ground.area().volume() as usize];
            let mut draped = Mask::default();
            if self.visits.is_empty() {
                self.visits.reserve(heights.len().min(1 << 10));
            }
            for (first, length) in mask.runs().filter(|run| (run.0.y > level) == is_adding) {
                let first = mirror.image_of_run(flipped, first, length);
                let Some(index) = ground.index(first) else { continue };
                let (row, mut x) = (&mut heights[index..][..length as usize], first.x);
                for (height, x) in row.iter_mut().zip(first.x..).filter(|entry| entry.0.is_none()) {
                    *height = Some(self.prepare(&mut draft, &ground, first.with_x(x), action));
                }
                for run in row.chunk_by(|a, b| a == b).filter(|_| !self.options.is_preview) {
                    if let Some(Some(y)) = run[0] {
                        draped.insert_run(
                            IVec3::new(x, first.y + y - level, first.z),
                            run.len() as i32,
                        );
                    }
                    x += run.len() as i32;
                }
            }
            if !self.options.is_preview {
                draped.bounds().map(|bounds| bounds.within_limits("the brush")).transpose()?;
                draft.commit(layers[target].layer_mut());
                let mix = mix.map(|action| action.flipped(flips, blocks));
                paint(&mut layers[target], &draped, mix, Mirror::default(), blocks)?;
            }
        }
        Ok(())
    }

    /// The cell where a ray met the ground before this stroke. It now does so at `distance`.
    pub fn aim(
        &self,
        layers: &[&Layer],
        [origin, direction]: [DVec3; 2],
        distance: f64,
        blocks: &BlockTable,
    ) -> Option<IVec3> {
        const STEP: f64 = 0.25;
        let is_ground = |at| {
            let mut shown = layers.iter().filter_map(|layer| stack::shown_cell(layer, at)?.block());
            shown.any(|id| is_ground_block(&blocks.block(id)))
        };
        // One step lies just inside the face that is hit now.
        let steps = -(distance.min(AIM_REACH) / STEP) as i32..(AIM_REACH / STEP) as i32;
        steps.into_iter().find_map(|step| {
            let at = (origin + direction * (distance + 0.01 + f64::from(step) * STEP)).floor();
            let at = at.as_ivec3().clamp(CellBox::WORLD.min, CellBox::WORLD.max);
            match self.visits.get(&at.with_y(0)) {
                Some(visit) => (at.y <= visit.before).then_some(at.with_y(visit.before)),
                None => (step == 0 || step > 0 && is_ground(at))
                    .then_some(at)
                    .filter(|&at| at.y <= self.options.floor || is_ground(at)),
            }
        })
    }

    /// The cells that are read for the image of a dab over `area`.
    fn window(
        &self,
        area: CellBox,
        start: IVec3,
        flipped: BVec3,
        margin: i32,
    ) -> Result<CellBox, InputError> {
        let [a, b] = [area.min, area.max].map(|at| self.options.mirror.image(flipped, at));
        let area = CellBox::new(a.with_y(start.y), b.with_y(start.y)).within_limits("the brush")?;
        if area.volume() > MAX_COLUMNS {
            return Err(InputError::EditTooLarge);
        }
        let height = area.size().max_element().clamp(*HEIGHTS.start(), *HEIGHTS.end());
        let reach = IVec3::new(margin, height, margin);
        let window = CellBox::new(area.min - reach, area.max + reach);
        Ok(window.intersection(CellBox::WORLD).unwrap_or(area))
    }

    fn survey(
        &mut self,
        layers: &mut [impl Editable],
        target: usize,
        window: CellBox,
        start: IVec3,
        flipped: BVec3,
        blocks: &BlockTable,
    ) -> Result<(Draft, Ground), InputError> {
        for layer in layers.iter_mut().filter(|_| !self.options.is_preview) {
            layer.load_area(window)?;
        }
        let layers: Vec<_> = layers.iter().map(Editable::layer).collect();
        let draft = Draft::new(&layers, target, window, blocks);
        let start = self.options.mirror.image(flipped, start);
        let known = |column| self.visits.get(&column).map(|visit| visit.now);
        let ground = Ground::find(&draft, start, self.options.floor, &known);
        self.first.get_or_insert_with(|| ground.top(start).map_or(Cell::AIR, |top| draft.get(top)));
        Ok((draft, ground))
    }

    /// The top of each column under the image of `path`, with the brush's weight there.
    fn columns_under(
        &self,
        path: Path,
        softness: f32,
        flipped: BVec3,
        ground: &Ground,
    ) -> Result<Vec<(IVec3, f32)>, InputError> {
        let under = |column| {
            let weight = path.weight(column, softness)?;
            Some((ground.top(self.options.mirror.image(flipped, column))?, weight))
        };
        Ok(path.area()?.cells().filter_map(under).collect())
    }

    fn accepts(&self, draft: &Draft, ground: &Ground, top: IVec3) -> bool {
        let StrokeOptions { keeps_to_block, slopes, .. } = &self.options;
        (!keeps_to_block || draft.get(top).block() == self.first.and_then(Cell::block))
            && (*slopes == (0.0..=90.0) || slopes.contains(&ground.slope(top)))
    }

    /// Says whether the column is new to the stroke.
    fn visit(&mut self, top: IVec3) -> bool {
        let count = self.visits.len();
        let visit = Visit { before: top.y, now: top.y, weight: 0.0 };
        self.visits.entry(top.with_y(0)).or_insert(visit);
        self.visits.len() > count
    }

    fn mark(&mut self, top: IVec3, strength: f32) {
        self.marks.extend(self.options.is_preview.then_some((top, strength)));
    }

    /// The height of a column, if a draped brush paints it. That takes the plants from it.
    fn prepare(
        &mut self,
        draft: &mut Draft,
        ground: &Ground,
        column: IVec3,
        action: Action,
    ) -> Option<i32> {
        let top = ground.top(column)?;
        let over = |up: i32| top + IVec3::Y * up;
        // A column that the stroke has painted no longer shows what the masks saw.
        if !self.visits.contains_key(&top.with_y(0)) {
            let above = draft.kind(over(1));
            let holds_something = matches!(above, Kind::Solid | Kind::Part);
            if !self.accepts(draft, ground, top) || action == Action::Erase && holds_something {
                return None;
            }
            self.visit(top);
            self.mark(top, 0.7);
            if above == Kind::Plant
                && matches!(action, Action::Place(_) | Action::Erase | Action::Replace(_))
            {
                let is_plant = |at| draft.kind(at) == Kind::Plant && draft.is_free(at);
                let height = (1..).take_while(|&up| is_plant(over(up))).count();
                (1..=height as i32).for_each(|up| draft.set(over(up), Cell::AIR, None));
            }
        }
        Some(top.y)
    }

    fn has_dug(&self, at: IVec3) -> bool {
        let visit = self.visits.get(&at.with_y(0));
        visit.is_some_and(|visit| visit.now < at.y && at.y <= visit.before)
    }

    fn move_ground(
        &mut self,
        (draft, others): (&mut Draft, Option<&Draft>),
        ground: &Ground,
        columns: &[(IVec3, f32)],
        sculpt: Sculpt,
        blocks: &BlockTable,
    ) -> Spill {
        let base = draft.window().min.y;
        let means = match sculpt.mode {
            SculptMode::Erode(reach) => self.mean_heights(ground, base, reach),
            _ => Vec::new(),
        };
        let mut rises = vec![0; ground.area().volume() as usize];
        for &(top, weight) in columns {
            let visit = Visit { before: top.y, now: top.y, weight };
            let visit = self.visits.entry(top.with_y(0)).or_insert(visit);
            let Some(index) = ground.index(top).filter(|_| weight >= visit.weight) else {
                continue;
            };
            visit.weight = weight;
            let whole = match sculpt.mode {
                SculptMode::Raise(height) => f32::from(height),
                SculptMode::Flatten(level) => level.saturating_sub(visit.before) as f32,
                SculptMode::Erode(_) if ground.is_bare(top) => 0.0,
                SculptMode::Erode(_) => means[index] - (visit.before - base) as f32,
            };
            rises[index] = ((whole * weight).round() as i32).saturating_add(visit.before - top.y);
        }
        if rises.iter().all(|&rise| rise == 0) {
            return Spill::default();
        }
        let first = self.first.filter(|cell| !cell.is_air());
        let surface = first.unwrap_or(Cell::of_block(Some(sculpt.surface)));
        let spill =
            Move { draft, others, ground, blocks, surface, soil: sculpt.soil, rises: &mut rises }
                .apply(&|at| self.has_dug(at));
        for (column, rise) in ground.area().cells().zip(rises).filter(|entry| entry.1 != 0) {
            let Some(top) = ground.top(column) else { continue };
            self.visit(top);
            self.visits.entry(column).and_modify(|visit| visit.now += rise);
        }
        spill
    }

    /// For each column, how far over `base` the ground around it lay before the stroke.
    fn mean_heights(&self, ground: &Ground, base: i32, reach: u8) -> Vec<f32> {
        let (mut sums, mut counts) = (Vec::new(), Vec::new());
        for column in ground.area().cells() {
            let now = ground.height(column).filter(|_| !ground.is_bare(column));
            let before = now.map(|y| self.visits.get(&column).map_or(y, |visit| visit.before));
            sums.push(before.map_or(0, |y| y - base));
            counts.push(before.is_some().into());
        }
        let reach = reach.min(Sculpt::MAX_EROSION).into();
        let [sums, counts] =
            [sums, counts].map(|values| fold_squares(values, ground.area(), reach, |a, b| a + b));
        sums.iter().zip(counts).map(|(&sum, count)| sum as f32 / count.max(1) as f32).collect()
    }
}

/// The visible layers but the target, if they have voxels in `window`.
fn draft_of_others(
    layers: &mut [impl Editable],
    target: usize,
    window: CellBox,
    blocks: &BlockTable,
) -> Result<Option<Draft>, InputError> {
    let mut others = Vec::new();
    for (index, layer) in layers.iter_mut().enumerate() {
        if index != target && layer.layer().placement().visible {
            layer.load_area(window)?;
            others.push(Editable::layer(layer));
        }
    }
    Ok(Some(Draft::new(&others, 0, window, blocks)).filter(|draft| !draft.is_empty()))
}
