//! Copies of a pattern on the ground. The map is cut into squares, and each holds at most one, so
//! any chunk can tell alone which copies reach it.

use std::ops::RangeInclusive;

use glam::{IVec2, IVec3, Vec3Swizzles};

use super::area::Area;
use super::cache::squares;
use super::canvas::Canvas;
use super::definition::ListPlace;
use super::noise::{Noise2, Seed, Stream};
use super::slots::{AIR, Slot, Slots};
use super::{Cover, Definition, Ground, Land, SIDE, SIZE, Scatter, ScatterSettings};
use crate::grid::{CoarseArea, Pattern};
use crate::voxel::{CellBox, Metadata, Transform};

/// At most this many squares lie across a pattern, which bounds the work for a chunk.
const MAX_OVERLAP: i32 = 4;
/// Copies look like one canopy from afar if they hide this much of the ground, seen at 45 degrees.
const CANOPY_COVER: f64 = 0.35;

/// One copy of a scatter's pattern.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ScatterSite {
    /// The scatter's place among the terrain's own, and then each biome's.
    pub scatter: usize,
    /// Quarter turns about Y.
    pub turns: u8,
    /// The box of the turned pattern.
    pub cells: CellBox,
}

/// Equal cells along X in a pattern.
#[derive(Debug)]
struct Run {
    start: IVec3,
    length: i32,
    slot: Slot,
    metadata: Option<Metadata>,
}

/// A pattern in one of its turns.
#[derive(Debug)]
struct TurnedPattern {
    size: IVec3,
    /// The cell of its floor plan that stands on the chosen place.
    root: IVec2,
    runs: Vec<Run>,
}

impl TurnedPattern {
    fn new(pattern: &Pattern, turns: u8, slots: &mut Slots) -> Self {
        let transform = Transform::from_bits(turns.into());
        let turned = pattern.turned(transform);
        let mut runs = Vec::<Run>::new();
        for (start, cell, metadata) in turned.grid().voxels() {
            let (slot, metadata) = (slots.of(cell), metadata.cloned());
            match runs.last_mut() {
                Some(run)
                    if (run.slot, &run.metadata) == (slot, &metadata)
                        && run.start + IVec3::X * run.length == start =>
                {
                    run.length += 1;
                }
                _ => runs.push(Run { start, length: 1, slot, metadata }),
            }
        }
        let corner = transform.offset(pattern.size() - 1).min(IVec3::ZERO);
        let root = (transform.offset(pattern.size() / 2) - corner).xz();
        Self { size: turned.size(), root, runs }
    }
}

/// All of a terrain's scatters. Where copies overlap, the earlier one's is kept.
pub(super) struct Scatterers(Vec<Scatterer>);

impl Scatterers {
    pub(super) fn new(definition: &Definition, slots: &mut Slots) -> Self {
        let seed = Seed::new(definition.settings.seed, Stream::Scatters);
        let all = definition.all_scatters().enumerate();
        Self(
            all.map(|(index, (list, one))| Scatterer::new(index, list, seed, one, slots)).collect(),
        )
    }

    pub(super) fn all(&self) -> &[Scatterer] {
        &self.0
    }

    /// The land under all copies that may reach into a part of the map.
    pub(super) fn area<'a>(&self, land: &'a Land, [min, max]: [IVec2; 2], step: i32) -> Area<'a> {
        let margin = self.0.iter().map(|one| 2 * one.reach).fold(0, i32::max);
        Area::new(land, [min - margin, max + margin], step)
    }

    /// Those copies, in the order in which they are drawn.
    pub(super) fn sites(&self, area: &Area, bounds: [IVec2; 2]) -> Vec<ScatterSite> {
        self.0.iter().flat_map(|one| one.sites(area, bounds)).collect()
    }
}

/// A [`Scatter`] that is ready to use.
#[derive(Debug)]
pub(super) struct Scatterer {
    index: usize,
    biome: Option<usize>,
    settings: ScatterSettings,
    seed: Seed,
    patches: Option<Noise2>,
    spacing: i32,
    /// How far a copy extends from its place.
    reach: i32,
    /// By turns; none for an empty pattern.
    patterns: Vec<TurnedPattern>,
}

impl Scatterer {
    fn new(
        index: usize,
        list: ListPlace,
        stream: Seed,
        scatter: &Scatter,
        slots: &mut Slots,
    ) -> Self {
        let (Scatter { pattern, settings }, seed) = (scatter, list.seed(stream));
        let width = pattern.size().xz().max_element();
        let turns =
            (0..if settings.random_turn { 4 } else { 1 }).filter(|_| !pattern.grid().is_empty());
        Self {
            index,
            biome: list.biome,
            settings: *settings,
            seed,
            patches: (settings.patch_width > 0).then(|| Noise2::new(seed, settings.patch_width)),
            spacing: (settings.spacing as i32).max(width / MAX_OVERLAP),
            reach: width / 2,
            patterns: turns.map(|turns| TurnedPattern::new(pattern, turns, slots)).collect(),
        }
    }

    /// The heights over the ground's top cell that a copy takes.
    pub(super) fn levels(&self) -> RangeInclusive<i32> {
        let sink = self.settings.sink as i32;
        1 - sink..=self.patterns.first().map_or(0, |pattern| pattern.size.y) - sink
    }

    /// The copies that may reach into the map from `min` to `max`, by Z and then X.
    pub(super) fn sites(
        &self,
        area: &Area,
        [min, max]: [IVec2; 2],
    ) -> impl Iterator<Item = ScatterSite> {
        let (min, max) = (min - self.reach, max + self.reach);
        let squares = squares([min, max], self.spacing).take_while(|_| !self.patterns.is_empty());
        let chosen = squares.filter_map(|square| self.choose(square));
        let near = chosen.filter(move |(place, _)| *place == place.clamp(min, max));
        near.filter_map(|(place, turns)| self.site(area, place, turns))
    }

    /// The place and the turns of a square's copy, if it has one.
    fn choose(&self, square: IVec2) -> Option<(IVec2, u8)> {
        let random = self.seed.at(square);
        if random.fraction() >= self.settings.chance as f32 {
            return None;
        }
        // The rest of the square keeps neighbours apart.
        let room = self.spacing - self.spacing / 4;
        let place = square * self.spacing
            + IVec2::new(random.with(0).below(room), random.with(1).below(room));
        // Patches thin out towards their edges.
        let edge = (random.with(2).fraction() - 0.5) * 0.4;
        let turns = random.with(3).below(self.patterns.len() as i32) as u8;
        self.patches.is_none_or(|patches| patches.at(place) > edge).then_some((place, turns))
    }

    fn suits(&self, land: &Land, ground: Ground) -> bool {
        let ScatterSettings { ground_block, min_height, max_height, .. } = self.settings;
        let top_of = |cover| land.blocks_of(ground.biome, cover)[0];
        let wanted = if ground_block == 0 { top_of(Cover::Surface) } else { ground_block };
        top_of(ground.cover) == wanted
            && self.biome.is_none_or(|biome| biome == ground.biome.into())
            && (min_height..=max_height).contains(&ground.height.into())
            && ground.height >= land.water_level()
    }

    fn site(&self, area: &Area, place: IVec2, turns: u8) -> Option<ScatterSite> {
        // The biome alone costs much less than the ground.
        if self.biome.is_some_and(|biome| biome != area.biome(place)) {
            return None;
        }
        let (land, ground) = (area.land(), area.ground(place));
        let is_fit =
            self.suits(land, ground) && !land.is_cave(place.extend(ground.height).xzy(), ground);
        let pattern = &self.patterns[usize::from(turns)];
        let min = (place - pattern.root).extend(ground.height + self.levels().start()).xzy();
        let cells = CellBox { min, max: min + pattern.size - 1 };
        (is_fit && !area.is_built_on(cells)).then_some(ScatterSite {
            scatter: self.index,
            turns,
            cells,
        })
    }

    /// Draws a copy over the air of the chunk at `origin`.
    pub(super) fn draw(&self, site: ScatterSite, origin: IVec3, canvas: &mut Canvas) {
        let side = SIDE as i32;
        for run in &self.patterns[usize::from(site.turns)].runs {
            let start = site.cells.min - origin + run.start;
            if !(0..side).contains(&start.y) || !(0..side).contains(&start.z) {
                continue;
            }
            for x in start.x.max(0)..side.min(start.x + run.length) {
                canvas.replace(
                    SIZE.index_of(start.with_x(x)),
                    AIR,
                    run.slot,
                    run.metadata.as_ref(),
                );
            }
        }
    }
}

/// How it looks from afar, in columns that are `step` cells wide.
impl Scatterer {
    /// Its highest cell.
    pub(super) fn crown(&self) -> Option<Slot> {
        self.patterns.first()?.runs.iter().max_by_key(|run| run.start.y).map(|run| run.slot)
    }

    /// Some if its copies are too small to be told apart, and so dense that they make a wood.
    pub(super) fn canopy_height(&self, step: i32) -> Option<i32> {
        let (width, height) = (2 * self.reach + 1, *self.levels().end());
        let hidden = self.settings.chance * f64::from(width * (width + height));
        let is_dense = hidden > CANOPY_COVER * f64::from(self.spacing).powi(2);
        (step > width.max(2) && height > 0 && is_dense).then_some((2 * height + 2) / 3)
    }

    /// Whether copies stand all around a place.
    pub(super) fn is_dense_at(&self, area: &Area, place: IVec2, ground: Ground) -> bool {
        self.suits(area.land(), ground)
            && self.patches.is_none_or(|patches| patches.at(place) > 0.0)
            && !area.is_built_on(CellBox::single(place.extend(0).xzy()))
    }

    /// Whether single copies are large enough to be seen, and few enough to be found.
    pub(super) fn shows_at(&self, step: i32, shows: impl Fn(Slot) -> bool) -> bool {
        self.patterns.first().is_some_and(|pattern| {
            let is_seen = pattern.size.max_element() >= step && 4 * self.spacing >= step;
            (step == 2 || is_seen) && pattern.runs.iter().any(|run| shows(run.slot))
        })
    }

    /// Visits a copy's cells, each with its column and its Y: at step 2 all of them. Otherwise those
    /// in the middles of columns, or else those over its root, so that no copy vanishes.
    pub(super) fn for_each_coarse_cell(
        &self,
        site: ScatterSite,
        area: CoarseArea,
        mut visit: impl FnMut(usize, i32, Slot),
    ) {
        let (pattern, min) = (&self.patterns[usize::from(site.turns)], site.cells.min);
        let cells = || {
            let cells_of = |run: &Run| {
                let (start, slot) = (min + run.start, run.slot);
                (0..run.length).map(move |x| (start + IVec3::X * x, slot))
            };
            pattern.runs.iter().flat_map(cells_of)
        };
        let is_sampled = |place: IVec2| {
            area.step == 2 || (place - area.origin) & (area.step - 1) == IVec2::splat(area.step / 2)
        };
        let is_hit = cells().any(|(cell, _)| is_sampled(cell.xz()));
        for (cell, slot) in cells() {
            if if is_hit { is_sampled(cell.xz()) } else { cell.xz() == min.xz() + pattern.root } {
                area.column_at(cell.xz())
                    .into_iter()
                    .for_each(|column| visit(column, cell.y, slot));
            }
        }
    }
}
