//! What is known of the sections above each other at one place on the map. Each goes by its Y.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::cells::LightCells;
use super::mask::{Plane, SIDE};
use super::sides::Sides;
use super::sky::Sky;
use crate::voxel::CellBox;

/// A source's land shades what is up to this many sections below it. A script has no highest cell,
/// so the search must end somewhere. Edits and finite layers shade from any height.
pub(super) const SOURCE_RANGE: i32 = 64;

/// A Y below every cell.
pub(super) const BOTTOM: i32 = i32::MIN / 2;

/// What a section does to the sky below it.
struct Roof {
    open: Plane,
    sides: Option<Arc<Sides>>,
}

struct Cached {
    cells: Arc<LightCells>,
    sky: Option<Sky>,
}

#[derive(Default)]
pub(super) struct Column {
    /// Those with edits, or with voxels of a finite layer.
    occupied: BTreeSet<i32>,
    /// They outlast the cells that they were made from.
    roofs: FxHashMap<i32, Roof>,
    cached: FxHashMap<i32, Cached>,
}

impl Column {
    pub fn is_empty(&self) -> bool {
        self.occupied.is_empty() && self.cached.is_empty()
    }

    pub fn is_occupied(&self, y: i32) -> bool {
        self.occupied.contains(&y)
    }

    /// Whether any section up to `y` is occupied.
    pub fn has_floor(&self, y: i32) -> bool {
        self.occupied.first().is_some_and(|&lowest| lowest <= y)
    }

    pub fn set_occupied(&mut self, y: i32, is_occupied: bool) {
        _ = if is_occupied { self.occupied.insert(y) } else { self.occupied.remove(&y) };
    }

    pub fn cells(&self, y: i32) -> Option<&Arc<LightCells>> {
        Some(&self.cached.get(&y)?.cells)
    }

    /// Takes a section's cells, or with none forgets all about them.
    pub fn set_cells(&mut self, y: i32, cells: Option<Arc<LightCells>>) {
        self.roofs.remove(&y);
        _ = match cells {
            Some(cells) => self.cached.insert(y, Cached { cells, sky: None }),
            None => self.cached.remove(&y),
        };
    }

    pub fn set_roof(&mut self, y: i32, cells: &LightCells) {
        let open = cells.under_sky(Plane::FULL).0[0];
        self.roofs.insert(y, Roof { open, sides: cells.sides.clone() });
    }

    /// Drops the cells of the sections that are not `kept`, and the roofs that cannot shade the
    /// sections `lit`.
    pub fn shrink(&mut self, is_kept: impl Fn(i32) -> bool, lit: Option<RangeInclusive<i32>>) {
        self.cached.retain(|&y, _| is_kept(y));
        let range = lit.map(|lit| *lit.start()..=lit.end() + 1 + SOURCE_RANGE);
        self.roofs.retain(|y, _| {
            range.as_ref().is_some_and(|r| r.contains(y) || self.occupied.contains(y))
        });
    }

    /// A section's cells and its sky, if both are known.
    #[inline]
    pub fn known(&self, y: i32) -> Option<(&Arc<LightCells>, &Sky)> {
        let cached = self.cached.get(&y)?;
        Some((&cached.cells, cached.sky.as_ref()?))
    }

    /// Finds how the sky falls into a section, and else gives those above it that must be read first.
    ///
    /// `load` gives the cells of that section, and of any other that is loaded. No source has any
    /// above the section `top`.
    pub fn find_sky(
        &mut self,
        (y, top): (i32, i32),
        mut load: impl FnMut(i32) -> Option<Arc<LightCells>>,
    ) -> Result<(), Vec<i32>> {
        let cells = match self.cached.get(&y) {
            Some(Cached { sky: Some(_), .. }) => return Ok(()),
            Some(Cached { cells, .. }) => cells.clone(),
            None => load(y).expect("a section's neighbours are loaded"),
        };
        let (mut open, mut missing) = (cells.clear.0[SIDE - 1], Vec::new());
        let (last, mut below) = (top.clamp(y, y + SOURCE_RANGE), (y, cells.sides.clone()));
        while open != Plane::EMPTY
            && let Some(at) = (below.0 < last)
                .then_some(below.0 + 1)
                .or_else(|| self.occupied.range(below.0 + 1..).next().copied())
        {
            if !self.roofs.contains_key(&at)
                && let Some(cells) = self.cells(at).cloned().or_else(|| load(at))
            {
                self.set_roof(at, &cells);
                self.cached.entry(at).or_insert(Cached { cells, sky: None });
            }
            let roof = self.roofs.get(&at);
            missing.extend(roof.is_none().then_some(at));
            let sides = roof.and_then(|roof| roof.sides.clone());
            open = roof.map_or(open, |roof| open & roof.open);
            if sides.is_some() {
                let lower = below.1.as_deref().filter(|_| below.0 + 1 == at);
                open = open & !Sides::closed(lower, sides.as_deref(), 1).0[SIDE - 1];
            }
            below = (at, sides);
        }
        let sky = (open == Plane::EMPTY || missing.is_empty()).then(|| Sky::new(&cells, open));
        self.cached.insert(y, Cached { cells, sky });
        sky.map(drop).ok_or(missing)
    }

    /// The lowest Y that the sky may reach straight down through some world cells.
    pub fn floor_under(&self, cells: CellBox) -> i32 {
        let mut open = Plane::under(CellBox { min: cells.min & 15, max: cells.max & 15 });
        let mut sections = Vec::from_iter(self.cached.iter());
        sections.retain(|&(&y, one)| y <= cells.min.y >> 4 && !one.cells.is_air());
        sections.sort_unstable_by_key(|section| -section.0);
        let planes = sections.into_iter().flat_map(|(y, one)| {
            (0..SIDE).rev().map(move |level| (16 * y + level as i32, one.cells.clear.0[level]))
        });
        let floor = planes.filter(|&(y, _)| y < cells.min.y).find(|&(_, clear)| {
            open = open & clear;
            open == Plane::EMPTY
        });
        floor.map_or(BOTTOM, |(y, _)| y + 1)
    }

    /// Has the sky of some sections found again.
    pub fn forget_sky(&mut self, ys: RangeInclusive<i32>) {
        self.cached.iter_mut().filter(|one| ys.contains(one.0)).for_each(|one| one.1.sky = None);
    }
}
