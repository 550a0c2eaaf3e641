//! Lighting one section from the 27 around it, on any thread.

use std::array::from_fn;
use std::cell::RefCell;
use std::cmp::Reverse;
use std::sync::Arc;

use glam::{IVec2, IVec3, Vec3Swizzles};

use super::cells::{Lamps, LightCells};
use super::flood::{Flood, Medium, Middle, Rows, Seed};
use super::mask::{Mask, Plane, SIDE, steps_between};
use super::sides::Sides;
use super::sky::Sky;
use super::{Light, SectionLight};
use crate::meshing::Section;
use crate::voxel::{CellBox, Face};

/// The middle section and its padding, in cells from the lowest corner of the 27.
const PADDED_MIDDLE: CellBox = CellBox { min: IVec3::splat(15), max: IVec3::splat(32) };

thread_local! {
    static BUFFERS: RefCell<(Medium, Rows, Flood)> = RefCell::default();
}

/// A section's place among the 27, from 0 to 2 on each axis.
pub(super) fn place_of(index: usize) -> IVec3 {
    let index = index as i32;
    IVec3::new(index / 3 % 3, index % 3, index / 9)
}

fn index_of(place: IVec3) -> Option<usize> {
    (place.as_uvec3().max_element() < 3).then(|| place.dot(IVec3::new(3, 1, 9)) as usize)
}

fn steps_to_middle(index: usize, cells: CellBox) -> i32 {
    steps_between(cells.translated(place_of(index) * SIDE as i32), PADDED_MIDDLE)
}

fn reaches_middle(index: usize, lamps: &Lamps) -> bool {
    lamps.levels.iter().any(|&level| steps_to_middle(index, lamps.bounds) < level.into())
}

/// All that one section's light depends on.
pub struct LightJob {
    section: Section,
    work: Work,
}

enum Work {
    Done(Option<SectionLight>),
    Flood(Box<Neighborhood>),
}

struct Neighborhood {
    cells: [Arc<LightCells>; 27],
    tops: [Plane; 27],
    sky: SkyLight,
    has_lamps: bool,
}

#[derive(Clone, Copy)]
enum SkyLight {
    /// The same in all of the middle's open cells.
    Uniform(Light),
    /// Around the cells that it does not reach straight down.
    Spreads(CellBox),
}

impl LightJob {
    /// For a section that needs no light.
    pub fn removal(section: Section) -> Self {
        Self { section, work: Work::Done(None) }
    }

    /// `around` is in the order of [`place_of`].
    pub(super) fn new(section: Section, around: &[(&Arc<LightCells>, &Sky); 27]) -> Self {
        let (mut has_sky, mut is_shaded, mut has_lamps, mut shade) = (false, false, false, None);
        for (index, (cells, sky)) in around.iter().enumerate() {
            has_sky |= sky.has_lit_cells;
            has_lamps |= cells.lamps.iter().any(|lamps| reaches_middle(index, lamps));
            if let Some(own) = sky.shade {
                is_shaded |= steps_to_middle(index, own) == 0;
                let own = own.translated(place_of(index) * SIDE as i32);
                shade = Some(shade.map_or(own, |all: CellBox| all.union(own)));
            }
        }
        let sky = match shade.filter(|_| has_sky && is_shaded) {
            Some(shade) => SkyLight::Spreads(shade),
            None => SkyLight::Uniform(if has_sky { Light::SKY } else { Light::DARK }),
        };
        let work = match sky {
            SkyLight::Uniform(light) if !has_lamps => {
                Work::Done(Some(SectionLight::uniform(light, around[13].0.clone())))
            }
            _ => Work::Flood(Box::new(Neighborhood {
                cells: from_fn(|index| around[index].0.clone()),
                tops: from_fn(|index| around[index].1.top),
                sky,
                has_lamps,
            })),
        };
        Self { section, work }
    }

    /// For a section over the void, where the sky's shade would fall on nothing. Most of a level's
    /// uneven light would otherwise be under its rim.
    pub fn skip_if_only_sky(self) -> Self {
        match &self.work {
            Work::Flood(all)
                if !all.has_lamps && all.cells.iter().all(|cells| !cells.overhangs) =>
            {
                Self::removal(self.section)
            }
            _ => self,
        }
    }

    /// Whether [`Self::run`] takes no time.
    pub fn is_done(&self) -> bool {
        matches!(self.work, Work::Done(_))
    }

    /// None for a section that needs no light.
    pub fn run(self) -> (Section, Option<SectionLight>) {
        let light = match self.work {
            Work::Done(light) => light,
            Work::Flood(around) => Some(BUFFERS.with_borrow_mut(|buffers| around.flood(buffers))),
        };
        (self.section, light)
    }
}

impl Neighborhood {
    fn placed(&self) -> impl Iterator<Item = (IVec3, &LightCells)> {
        self.cells.iter().enumerate().map(|(index, cells)| (place_of(index), &**cells))
    }

    fn flood(&self, (medium, rows, flood): &mut (Medium, Rows, Flood)) -> SectionLight {
        self.fill(medium);
        let mut bits = [Middle::default(); 16];
        let channels = bits.as_chunks_mut::<4>().0;
        let mut open = medium.clear.middle();
        for (_, cells) in &medium.absorbers {
            let pairs =
                open.as_flattened_mut().iter_mut().zip(cells.middle().into_iter().flatten());
            pairs.for_each(|(row, more)| *row |= more);
        }
        if let SkyLight::Uniform(Light::SKY) = self.sky {
            channels[0] = [open; 4];
        } else if let SkyLight::Spreads(shade) = self.sky {
            rows.clear();
            for ((place, cells), &top) in self.placed().zip(&self.tops) {
                (top != Plane::EMPTY).then(|| rows.add(place, &cells.under_sky(top)));
            }
            channels[0] = flood.run(medium, Some((rows, shade)), &[]);
        }
        let seeds = [0, 1, 2].map(|channel| self.seeds(channel));
        for (channel, own) in seeds.iter().enumerate().filter(|(_, own)| !own.is_empty()) {
            let same = seeds[..channel].iter().position(|other| other == own);
            channels[1 + channel] =
                same.map_or_else(|| flood.run(medium, None, own), |same| channels[1 + same]);
        }
        let closed = medium.closed.each_ref().map(Rows::middle);
        SectionLight::from_bits(&bits, &open, &closed, &self.cells[13])
    }

    fn fill(&self, medium: &mut Medium) {
        medium.clear.clear();
        if std::mem::replace(&mut medium.has_closed, self.cells.iter().any(|c| c.sides.is_some())) {
            medium.closed.iter_mut().for_each(Rows::clear);
        }
        medium.absorbers.clear();
        for (place, cells) in self.placed() {
            if cells.clear != Mask::EMPTY {
                medium.clear.add(place, &cells.clear);
            }
            for (absorption, cells) in &cells.absorbers {
                let all = &mut medium.absorbers;
                let at = all.iter().position(|own| own.0 == *absorption).unwrap_or(all.len());
                all.extend((at == all.len()).then(|| (*absorption, Rows::default())));
                all[at].1.add(place, cells);
            }
            for (axis, closed) in medium.closed.iter_mut().enumerate() {
                let next = index_of(place + IVec3::AXES[axis]).map(|index| &self.cells[index]);
                let [lower, upper] = [Some(cells), next.map(|n| &**n)].map(|c| c?.sides.as_deref());
                lower.or(upper).inspect(|_| closed.add(place, &Sides::closed(lower, upper, axis)));
            }
        }
    }

    /// The brightest first.
    fn seeds(&self, channel: usize) -> Vec<Seed> {
        let mut seeds = Vec::new();
        for (index, (place, cells)) in self.placed().enumerate() {
            let first = place * SIDE as i32;
            for lamps in cells.lamps.iter().filter(|lamps| reaches_middle(index, lamps)) {
                let level = lamps.levels[channel];
                seeds.extend(lamps.cells.rows().map(|(y, z, bits)| Seed {
                    level,
                    row: first.yz() + IVec2::new(y as i32, z as i32),
                    bits: u64::from(bits) << first.x,
                }));
                for cell in lamps.have_sides.then(|| lamps.cells.cells()).into_iter().flatten() {
                    let exits = Face::ALL.map(|face| self.seed_beside(first + cell, face, level));
                    seeds.extend(exits.into_iter().flatten());
                }
            }
        }
        seeds.retain(|seed| seed.level > 0);
        seeds.sort_by_key(|seed| Reverse(seed.level));
        seeds
    }

    /// What a lamp gives its neighbour, whatever the lamp's own shape covers.
    fn seed_beside(&self, lamp: IVec3, face: Face, level: u8) -> Option<Seed> {
        let cell = lamp + face.normal();
        let (cells, local) = (&self.cells[index_of(cell >> 4)?], cell & 15);
        let is_covered = cells.sides.as_ref().is_some_and(|s| s.covers(local, face.opposite()));
        let level = level.checked_sub(1 + cells.absorption(local)).filter(|_| !is_covered)?;
        Some(Seed { level, row: cell.yz(), bits: 1 << cell.x })
    }
}
