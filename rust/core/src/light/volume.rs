//! The sections that have light, and the cache that it is made from.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use glam::{IVec2, Vec3Swizzles};
use rustc_hash::FxHashMap;

use super::cells::LightCells;
use super::column::{BOTTOM, Column, SOURCE_RANGE};
use super::endless_source::WithRecords;
use super::job::place_of;
use super::mask::steps_between;
use super::sky_reader::Answer;
use super::{Awaited, LightJob, SkyReader};
use crate::blocks::BlockLight;
use crate::meshing::{CellSource, MeshSettings, Padded, Section};
use crate::voxel::CellBox;
use crate::voxel::limits::MAX_COORDINATE;

/// How many steps away a change can show.
const REACH: i32 = BlockLight::MAX as i32 - 1;

/// The cells that light is made from.
pub struct Surroundings<'a, L> {
    /// From the bottom up.
    pub layers: &'a [L],
    /// Those that the volume was last restarted for.
    pub settings: &'a MeshSettings,
    /// Whether `layers` are known to have all of a section.
    pub is_loaded: &'a dyn Fn(Section) -> bool,
}

/// Without a [`SkyReader`] it wants light wherever a voxel is near, and with one where it is told to.
#[derive(Default)]
pub struct LightVolume {
    columns: FxHashMap<IVec2, Column>,
    /// By their place on the map, the Y of each section that has light.
    wanted: FxHashMap<IVec2, BTreeSet<i32>>,
    reader: Option<SkyReader>,
    /// How many sections have ceased to be wanted since the cache was last shrunk.
    dropped: usize,
    buffer: Padded,
}

fn section_at(place: IVec2, y: i32) -> Section {
    Section::at(place.extend(y).xzy())
}

/// A place and the eight around it, in the order of [`place_of`].
fn places_around(place: IVec2) -> impl Iterator<Item = IVec2> {
    (0..9).map(move |index| place + place_of(3 * index).xz() - 1)
}

/// From the lowest to the highest of the sections that are wanted at a place or beside it.
fn heights_around(
    wanted: &FxHashMap<IVec2, BTreeSet<i32>>,
    place: IVec2,
) -> Option<RangeInclusive<i32>> {
    let columns = places_around(place).filter_map(|place| wanted.get(&place));
    let ends = columns.filter_map(|ys| Some(*ys.first()?..=*ys.last()?));
    ends.reduce(|a, b| *a.start().min(b.start())..=*a.end().max(b.end()))
}

impl LightVolume {
    /// Forgets all cells. The caller must then note the voxels of all finite layers as changes.
    pub fn restart(&mut self, reader: Option<SkyReader>) {
        (self.columns, self.reader) = (FxHashMap::default(), reader);
    }

    /// The sections that have light.
    pub fn wanted(&self) -> impl Iterator<Item = Section> {
        self.wanted.iter().flat_map(|(&place, ys)| ys.iter().map(move |&y| section_at(place, y)))
    }

    /// Says whether that is news.
    pub fn set_wanted(&mut self, Section { coords, .. }: Section, is_wanted: bool) -> bool {
        let ys = self.wanted.entry(coords.xz()).or_default();
        let is_news = if is_wanted { ys.insert(coords.y) } else { ys.remove(&coords.y) };
        if ys.is_empty() {
            self.wanted.remove(&coords.xz());
        }
        self.dropped += usize::from(is_news && !is_wanted);
        if self.dropped > 64 + 4 * self.wanted.len() {
            self.shrink();
        }
        is_news
    }

    fn shrink(&mut self) {
        self.dropped = 0;
        self.columns.retain(|&place, column| {
            let (own, lit) = (self.wanted.get(&place), heights_around(&self.wanted, place));
            let is_near = lit.is_some();
            column.shrink(|y| own.is_some_and(|ys| ys.contains(&y)), lit);
            is_near || !column.is_empty()
        });
    }

    /// Takes back the reads that no wanted section needs, and names them.
    pub fn cancel_reads(&mut self) -> Vec<Awaited> {
        let is_needed = |place, ys: &[i32]| {
            let shades = |lit: RangeInclusive<i32>| ys.last().is_some_and(|y| y >= lit.start());
            heights_around(&self.wanted, place).is_some_and(shades)
        };
        self.reader.as_mut().map(|reader| reader.cancel(is_needed)).unwrap_or_default()
    }

    /// Takes the box of world cells that has changed in each of some sections, and visits the wanted
    /// sections whose light may have.
    pub fn note_changes<L: CellSource>(
        &mut self,
        changes: &FxHashMap<Section, CellBox>,
        around: &Surroundings<'_, L>,
        mut visit: impl FnMut(Section),
    ) {
        let mut by_column = FxHashMap::<IVec2, CellBox>::default();
        for (&section, &cells) in changes {
            let (was_occupied, was_void) = (self.is_occupied(section), self.is_over_void(section));
            if !self.update_cells(section, around) {
                continue;
            }
            // All 26 around it then gain or lose their light, and those above may have had none.
            let is_new = self.reader.is_none() && was_occupied != self.is_occupied(section);
            let mut cells = if is_new { section.cells() } else { cells };
            cells.max.y = if is_new && was_void { MAX_COORDINATE } else { cells.max.y };
            let all = by_column.entry(section.coords.xz()).or_insert(cells);
            *all = all.union(cells);
        }
        for (place, mut cells) in by_column {
            cells.min.y = self.columns[&place].floor_under(cells);
            self.invalidate(place, cells, &mut visit);
            if self.reader.is_some() {
                // From that far below, a source's land counts only where it is edited.
                let far = section_at(place, (cells.max.y >> 4) - SOURCE_RANGE).cells();
                self.invalidate(place, CellBox { min: far.min.with_y(BOTTOM), ..far }, &mut visit);
            }
        }
    }

    /// Forgets the sky in some world cells of one column, and visits the wanted sections in their reach.
    fn invalidate(&mut self, place: IVec2, cells: CellBox, visit: &mut impl FnMut(Section)) {
        let [low, high] = [cells.min.y >> 4, cells.max.y >> 4];
        self.columns.entry(place).or_default().forget_sky(low..=high);
        let is_near = |section: &Section| steps_between(section.cells().grown(1), cells) <= REACH;
        for (place, ys) in places_around(place).filter_map(|p| Some((p, self.wanted.get(&p)?))) {
            let sections = ys.range(low - 1..=high + 1).map(|&y| section_at(place, y));
            sections.filter(is_near).for_each(&mut *visit);
        }
    }

    fn is_occupied(&self, Section { coords, .. }: Section) -> bool {
        self.columns.get(&coords.xz()).is_some_and(|column| column.is_occupied(coords.y))
    }

    /// Says whether the section may do anything else to light than before.
    fn update_cells<L: CellSource>(
        &mut self,
        section: Section,
        around: &Surroundings<'_, L>,
    ) -> bool {
        let (place, y, is_finite) = (section.coords.xz(), section.coords.y, self.reader.is_none());
        let cells = (around.is_loaded)(section)
            .then(|| LightCells::of(around.layers, around.settings, section, &mut self.buffer));
        let is_empty = is_finite && !around.layers.iter().any(|l| l.has_chunks(section.cells()));
        let was_occupied = self.is_occupied(section);
        if is_empty && !was_occupied {
            return false;
        }
        self.reader.iter_mut().for_each(|reader| reader.forget(section));
        let column = self.columns.entry(place).or_default();
        column.set_occupied(y, !is_empty);
        if was_occupied != is_empty && cells.is_some() && cells.as_ref() == column.cells(y) {
            return false;
        }
        column.set_cells(y, cells);
        if is_finite && !was_occupied {
            for place in places_around(place) {
                self.wanted.entry(place).or_default().extend(y - 1..=y + 1);
            }
        }
        true
    }

    /// All that a section's light depends on, or what must be read first. The 26 sections around it
    /// must be loaded.
    pub fn prepare<L: CellSource>(
        &mut self,
        section: Section,
        around: &Surroundings<'_, L>,
    ) -> Result<LightJob, Awaited> {
        let (y, top) =
            (section.coords.y, self.reader.as_ref().map_or(Ok(i32::MIN), SkyReader::top)?);
        if let Some(job) = self.job_from_cache(section) {
            return Ok(job);
        }
        let mut awaited = Ok(());
        for place in places_around(section.coords.xz()) {
            let column = self.columns.entry(place).or_default();
            let mut load = |at: i32| {
                let above = section_at(place, at);
                (at <= y + 1 || (around.is_loaded)(above)).then(|| {
                    LightCells::of(around.layers, around.settings, above, &mut self.buffer)
                })
            };
            let found =
                (y - 1..=y + 1).rev().try_for_each(|at| column.find_sky((at, top), &mut load));
            if let (Err(missing), Some(reader)) = (found, &mut self.reader) {
                awaited = Err(reader.request(place, missing));
            }
        }
        awaited.map(|()| self.job_from_cache(section).expect("all of it is cached"))
    }

    fn job_from_cache(&self, section: Section) -> Option<LightJob> {
        let (Section { coords, .. }, own) = (section, self.columns.get(&section.coords.xz())?);
        let mut all = [own.known(coords.y)?; 27];
        for (three, place) in all.chunks_exact_mut(3).zip(places_around(coords.xz())) {
            let column = self.columns.get(&place)?;
            for (known, y) in three.iter_mut().zip(coords.y - 1..) {
                *known = column.known(y)?;
            }
        }
        Some(LightJob::new(section, &all))
    }

    /// Whether nothing can stand in a finite layer's section, or below it.
    pub fn is_over_void(&self, Section { coords, .. }: Section) -> bool {
        self.columns.get(&coords.xz()).is_none_or(|column| !column.has_floor(coords.y))
    }

    /// Whether a finite layer has voxels in the section or in one beside it.
    pub fn has_voxels_around(&self, Section { coords, .. }: Section) -> bool {
        let mut columns = places_around(coords.xz()).filter_map(|place| self.columns.get(&place));
        columns.any(|column| (coords.y - 1..=coords.y + 1).any(|y| column.is_occupied(y)))
    }

    /// None without endless layers.
    pub fn reader(&self) -> Option<&SkyReader> {
        self.reader.as_ref()
    }

    /// Takes in the next thing that its reader has read, and names it.
    pub fn receive<L: CellSource>(&mut self, around: &Surroundings<'_, L>) -> Option<Awaited> {
        match self.reader.as_mut()?.receive()? {
            Answer::Edits(boxes) => {
                for Section { coords, .. } in boxes.into_iter().flat_map(Section::touching) {
                    self.columns.entry(coords.xz()).or_default().set_occupied(coords.y, true);
                }
                Some(Awaited::Edits)
            }
            Answer::Column(place, ys, records) => {
                let layers =
                    Vec::from_iter(around.layers.iter().map(|l| WithRecords::new(l, &records)));
                for y in ys {
                    let section = section_at(place, y);
                    let cells = LightCells::of(&layers, around.settings, section, &mut self.buffer);
                    self.columns.entry(place).or_default().set_roof(y, &cells);
                }
                Some(Awaited::Column(place))
            }
        }
    }
}
