//! Where structures stand. For each, the map is cut into squares that hold at most one copy, so any
//! chunk can tell alone which copies reach it.

use glam::{IVec2, IVec3, Vec3Swizzles};

use super::blended::Blended;
use super::cache::{Cache, squares};
use super::noise::{Seed, Stream};
use super::relief::Relief;
use super::rivers::Rivers;
use super::{Definition, StructureSettings, smoothstep};
use crate::voxel::CellBox;

/// The ground under a copy is looked at about every this many cells.
const SAMPLE_STEP: i32 = 8;
/// And at most this often along a side.
const MAX_SAMPLES: i32 = 128;
/// How many cells lie between two copies above each other.
const ROOF: i32 = 3;
/// How many squares out the nearest copy is looked for.
const SEARCH_SQUARES: i32 = 128;

/// One copy of a structure's pattern.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct StructureSite {
    /// The structure's place in [`Definition::all_structures`].
    pub structure: usize,
    /// Quarter turns about Y.
    pub turns: u8,
    /// The box of the turned pattern.
    pub cells: CellBox,
    /// The Y of the ground that it stands on. None if it is underground.
    pub ground: Option<i32>,
    /// Over how many cells around it the land rises or sinks to that Y. 0 if it is not levelled.
    slope_width: i32,
}

impl StructureSite {
    /// The middle of its floor, or if it is sunk, the cell above the ground there.
    pub fn root(&self) -> IVec3 {
        let middle = self.cells.min + self.cells.size() / 2;
        middle.with_y(self.ground.map_or(self.cells.min.y, |ground| ground + 1))
    }

    /// How far a place lies outside its floor plan and a rim of one cell, along each axis.
    pub(super) fn outside(&self, place: IVec2) -> IVec2 {
        (self.cells.min.xz() - 1 - place).max(place - self.cells.max.xz() - 1).max(IVec2::ZERO)
    }

    /// Whether it is underground, with a roof of rock between it and the other's floor.
    fn is_under(&self, other: &Self) -> bool {
        self.ground.is_none() && self.cells.max.y + ROOF < other.cells.min.y
    }

    /// What becomes of the land's height at a place.
    pub(super) fn levelled(&self, place: IVec2, height: i32) -> i32 {
        let outside = self.outside(place);
        let Some(ground) = self.ground.filter(|_| outside.max_element() < self.slope_width) else {
            return height;
        };
        let share = smoothstep(outside.as_vec2().length() / self.slope_width as f32);
        ground + ((height - ground) as f32 * share + 0.5).floor() as i32
    }
}

/// A square's copy, before the land and the other structures are looked at.
#[derive(Clone, Copy)]
struct Candidate {
    square: IVec2,
    turns: u8,
    /// The corners of its floor plan.
    plan: [IVec2; 2],
    /// The same with its slopes, in which no other copy may be at its height.
    claim: [IVec2; 2],
    /// Of two that overlap, the higher one is kept: the much wider one, or else either.
    rank: (u32, u64),
}

fn overlap(a: [IVec2; 2], b: [IVec2; 2]) -> bool {
    a[0].cmple(b[1]).all() && b[0].cmple(a[1]).all()
}

/// The land that structures are fitted to.
pub(super) struct BareLand<'a> {
    pub relief: &'a Relief,
    pub rivers: Option<&'a Rivers>,
    pub water_level: i32,
}

/// The places of one structure.
struct Placer {
    index: usize,
    biome: Option<usize>,
    settings: StructureSettings,
    size: IVec3,
    seed: Seed,
    slope_width: i32,
    spacing: i32,
    fitted: Cache<Option<StructureSite>>,
}

impl Placer {
    fn width(&self) -> i32 {
        self.size.xz().max_element()
    }

    fn candidate(&self, square: IVec2) -> Option<Candidate> {
        let random = self.seed.at(square);
        (random.fraction() < self.settings.chance as f32).then(|| {
            let turns = random.with(0).below(if self.settings.random_turn { 4 } else { 1 }) as u8;
            let size = if turns.is_multiple_of(2) { self.size.xz() } else { self.size.zx() };
            let margin = self.slope_width + 1;
            let room = self.spacing - 2 * margin - size + 1;
            let offset = IVec2::new(random.with(1).below(room.x), random.with(2).below(room.y));
            let min = square * self.spacing + margin + offset;
            let plan = [min, min + size - 1];
            let rank = (self.width().ilog2(), random.with(3).bits());
            Candidate { square, turns, plan, claim: [plan[0] - margin, plan[1] + margin], rank }
        })
    }

    fn candidates(&self, bounds: [IVec2; 2]) -> impl Iterator<Item = Candidate> {
        let all = squares(bounds, self.spacing).filter_map(|square| self.candidate(square));
        all.filter(move |candidate| overlap(candidate.claim, bounds))
    }

    /// Its copy, if the land suits it.
    fn fitted(&self, land: &BareLand, candidate: Candidate) -> Option<StructureSite> {
        *self.fitted.get(candidate.square, || self.fit(land, candidate))
    }

    fn fit(&self, land: &BareLand, candidate: Candidate) -> Option<StructureSite> {
        let (Candidate { plan, claim, .. }, climate) = (candidate, Blended::new());
        if self
            .biome
            .is_some_and(|biome| biome != land.relief.biome(&climate, (plan[0] + plan[1]) / 2))
        {
            return None;
        }
        // The land must suit it without the rivers too, since those take much longer to find.
        let rises =
            Vec::from_iter(samples(plan).map(|place| (place, land.relief.at(&climate, place).1)));
        let uncut = self.place_on(land, candidate, rises.iter().map(|rise| rise.1))?;
        let Some(rivers) = land.rivers.map(|rivers| rivers.within(land.relief, claim)) else {
            return Some(uncut);
        };
        let is_by_river =
            |place| rivers.distance(place).is_some_and(|away| away < SAMPLE_STEP as f32);
        let site = self.place_on(
            land,
            candidate,
            rises.iter().map(|&(place, rise)| rivers.cut(place, rise)),
        );
        site.filter(|site| site.ground.is_none() || !samples(claim).any(is_by_river))
    }

    /// The copy on ground with those rises, if they suit it.
    fn place_on(
        &self,
        land: &BareLand,
        candidate: Candidate,
        rises: impl Iterator<Item = f32>,
    ) -> Option<StructureSite> {
        let (Candidate { turns, plan, .. }, settings) = (candidate, &self.settings);
        let mut heights = Vec::from_iter(rises.map(|rise| land.relief.height(rise)));
        heights.sort_unstable();
        let (lowest, highest) = (heights[0], heights[heights.len() - 1]);
        let (ground, floor) = if settings.depth > 0 {
            (None, lowest + 1 - settings.depth as i32 - self.size.y)
        } else {
            // Unless the ground is levelled, only the lowest leaves no gap under the floor.
            let ground = if settings.level_ground { heights[heights.len() / 2] } else { lowest };
            let most = settings.max_slope as f32 * self.width().max(SAMPLE_STEP) as f32;
            if (highest - lowest) as f32 > most || ground <= land.water_level {
                return None;
            }
            (Some(ground), ground + 1 - settings.sink as i32)
        };
        let [min, max] = [(plan[0], floor), (plan[1], floor + self.size.y - 1)]
            .map(|(place, y)| place.extend(y).xzy());
        let (cells, slope_width) = (CellBox { min, max }, self.slope_width);
        let site = StructureSite { structure: self.index, turns, cells, ground, slope_width };
        let heights = settings.min_height.min(settings.max_height)
            ..=settings.max_height.max(settings.min_height);
        heights.contains(&ground.unwrap_or(floor).into()).then_some(site)
    }
}

/// Places that are spread over a part of the map, with its corners and its middle.
fn samples([min, max]: [IVec2; 2]) -> impl Iterator<Item = IVec2> {
    let gaps = (((max - min) / (2 * SAMPLE_STEP) + 1) * 2).min(IVec2::splat(MAX_SAMPLES));
    squares([IVec2::ZERO, gaps], 1).map(move |at| min + (max - min) * at / gaps)
}

/// The places of all structures.
pub(super) struct Sites(Vec<Placer>);

impl Sites {
    pub(super) fn new(definition: &Definition) -> Self {
        let all = definition.all_structures().enumerate();
        let placers = all.filter(|(_, (_, one))| one.pattern.size() != IVec3::ZERO);
        let placers = placers.map(|(index, (list, structure))| {
            let (settings, size) = (structure.settings, structure.pattern.size());
            let (width, levels) =
                (size.xz().max_element(), settings.level_ground && settings.depth == 0);
            let slope_width = if levels { (width / 3).clamp(6, 32) } else { 0 };
            Placer {
                index,
                biome: list.biome,
                seed: list.seed(Seed::new(definition.settings.seed, Stream::Structures)),
                spacing: (settings.spacing as i32).max(width + 2 * (slope_width + 1)),
                fitted: Cache::new(16),
                settings,
                size,
                slope_width,
            }
        });
        Self(placers.collect())
    }

    fn site(&self, land: &BareLand, placer: &Placer, own: Candidate) -> Option<StructureSite> {
        let site = placer.fitted(land, own)?;
        let others = self.0.iter().filter(|other| other.index != placer.index);
        let is_displaced =
            others.filter(|other| other.width().ilog2() >= own.rank.0).any(|other| {
                let mut higher = other.candidates(own.claim).filter(|one| one.rank >= own.rank);
                higher.any(|candidate| {
                    other
                        .fitted(land, candidate)
                        .is_some_and(|one| !one.is_under(&site) && !site.is_under(&one))
                })
            });
        (!is_displaced).then_some(site)
    }

    /// The copies that reach into a part of the map, or whose slopes do. Those are left out that are
    /// too small to be seen in columns of width `step`.
    pub(super) fn within(
        &self,
        land: &BareLand,
        bounds: [IVec2; 2],
        step: i32,
    ) -> Vec<StructureSite> {
        let shows = |placer: &&Placer| {
            let is_seen = step == 2 || placer.size.max_element().min(placer.spacing) >= step;
            step == 1 || placer.settings.depth == 0 && is_seen
        };
        let of_placer = |placer| {
            Placer::candidates(placer, bounds).filter_map(move |one| self.site(land, placer, one))
        };
        self.0.iter().filter(shows).flat_map(of_placer).collect()
    }

    /// How many squares [`Self::within`] would look at.
    pub(super) fn square_count(&self, [min, max]: [IVec2; 2]) -> i64 {
        let count =
            |placer: &Placer| ((max - min) / placer.spacing + 1).as_i64vec2().element_product();
        self.0.iter().map(count).sum()
    }

    /// The copy of a structure whose root is nearest to a place on the map.
    pub(super) fn nearest(
        &self,
        land: &BareLand,
        structure: usize,
        place: IVec2,
    ) -> Option<StructureSite> {
        let placer = self.0.iter().find(|placer| placer.index == structure)?;
        let distance =
            |site: &StructureSite| (site.root().xz() - place).as_i64vec2().length_squared();
        let (middle, mut best) = (place.div_euclid(IVec2::splat(placer.spacing)), None);
        for ring in 0..=SEARCH_SQUARES {
            let least = i64::from(ring - 1).max(0) * i64::from(placer.spacing);
            if best.as_ref().is_some_and(|site| distance(site) <= least * least) {
                break;
            }
            let side = (-ring..ring.max(1)).map(|along| IVec2::new(along, ring));
            let offsets = side.flat_map(|at| [at, at.perp(), -at, -at.perp()]);
            let candidates = offsets.filter_map(|offset| placer.candidate(middle + offset));
            let sites = candidates.filter_map(|candidate| self.site(land, placer, candidate));
            let sites = sites.filter(|site| CellBox::WORLD.contains(site.root()));
            best = best.into_iter().chain(sites).min_by_key(distance);
        }
        best
    }
}
