//! Draws chunks: ground and water, then caves, then scattered patterns.

use std::ops::RangeInclusive;
use std::sync::Arc;

use glam::{IVec2, IVec3, Vec3Swizzles};

use super::column::{Column, Columns};
use super::noise::{Seed, Stream};
use super::scatter::Scatterer;
use super::settings::MAX_LIST_LENGTH;
use super::slots::{AIR, ChunkSlots, Slot, Slots};
use super::{Cover, Land, SIDE, SIZE, Scatter, Settings, Site, Stratum, check_pattern, coarse};
use crate::grid::{Chunk, CoarseArea, CoarseLand, Source};
use crate::voxel::limits::check_range;
use crate::voxel::{Cell, InputError, PackedVoxel};

const COVERS: [Cover; 4] = [Cover::Surface, Cover::Snow, Cover::Shore, Cover::Cliff];

/// Endless land, with all that lies in it and stands on it.
pub struct Terrain {
    land: Land,
    scatterers: Vec<Scatterer>,
    columns: Columns,
    slots: Slots,
    /// For each cover, the ground from the top cell down to the rock.
    top_layers: [Vec<Slot>; COVERS.len()],
    rock: Slot,
    water: Slot,
    /// Shared by all the chunks that hold nothing else.
    all_rock: Arc<Chunk>,
    all_water: Arc<Chunk>,
    /// Above these levels all is air, and below them rock.
    varied: RangeInclusive<i32>,
    identity: String,
}

impl Terrain {
    /// Refuses anything that is out of range.
    pub fn new(
        settings: Settings,
        strata: &[Stratum],
        scatters: &[Scatter],
    ) -> Result<Self, InputError> {
        let land = Land::new(settings)?;
        Self::check_count("the number of strata", strata.len())?;
        Self::check_count("the number of scatters", scatters.len())?;
        strata.iter().try_for_each(Stratum::check)?;
        scatters
            .iter()
            .try_for_each(|one| one.settings.check().and(check_pattern(&one.pattern)))?;

        let mut slots = Slots::new();
        let top_layers = COVERS.map(|cover| {
            let [top, soil] = land.blocks_of(cover);
            let bands = [(top, 1), (soil, settings.soil_depth)].into_iter();
            (bands.chain(strata.iter().map(|stratum| (stratum.block, stratum.thickness))))
                .flat_map(|(block, cells)| vec![slots.of_block(block); cells as usize])
                .collect::<Vec<_>>()
        });
        let scatterers: Vec<_> = (scatters.iter().enumerate())
            .map(|(index, scatter)| Scatterer::new(index, scatter, &land, &mut slots))
            .collect();
        let heights = land.heightmap.bounds();
        let tallest = scatterers.iter().map(|one| *one.levels().end()).fold(0, i32::max);
        let deepest = land.cave_depth().max(top_layers[0].len() as i32);
        let [rock, water] = [settings.rock_block, settings.water_block].map(|b| slots.of_block(b));
        Ok(Self {
            varied: heights.start() - deepest..=land.water_level().max(heights.end() + tallest),
            all_rock: Arc::new(Chunk::uniform(SIZE, slots.cell(rock))),
            all_water: Arc::new(Chunk::uniform(SIZE, slots.cell(water))),
            identity: identity(&settings, strata, scatters),
            columns: Columns::new(),
            land,
            scatterers,
            slots,
            top_layers,
            rock,
            water,
        })
    }

    /// Refuses a list of strata or scatters that is too long.
    pub fn check_count(name: &'static str, count: usize) -> Result<(), InputError> {
        check_range::<i64>(name, count as i64, 0..=MAX_LIST_LENGTH).map(drop)
    }

    /// The copies of patterns that may reach into the map from `min` to `max`. Where they overlap,
    /// the first is kept.
    pub fn sites(&self, min: IVec2, max: IVec2) -> Vec<Site> {
        let mut sites = Vec::new();
        for scatterer in &self.scatterers {
            scatterer.find_sites(&self.land, [min, max], |at| self.land.ground(at), &mut sites);
        }
        sites
    }

    /// The one slot of the ground and water from `bottom` to `top`, if the heights alone show that.
    fn only_slot(&self, column: &Column, bottom: i32, top: i32) -> Option<Slot> {
        let water_level = self.land.water_level();
        if bottom > column.highest.max(water_level) {
            Some(AIR)
        } else if bottom > column.highest && top <= water_level {
            Some(self.water)
        } else {
            (top <= column.lowest - self.top_layers[0].len() as i32).then_some(self.rock)
        }
    }

    fn draw_ground(&self, column: &Column, bottom: i32) -> ChunkSlots {
        let mut drawn = [[self.rock; SIDE]; SIDE * SIDE];
        let (water_level, top_depth) = (self.land.water_level(), self.top_layers[0].len() as i32);
        let local = |y: i32| (y - bottom).clamp(0, SIDE as i32) as usize;
        for (rows, grounds) in drawn.chunks_exact_mut(SIDE).zip(&column.grounds) {
            // Rock and sky are written by rows, and only the top layers cell by cell.
            let heights = grounds.map(|ground| ground.height);
            for (y, row) in (bottom..).zip(rows.iter_mut()) {
                let sky = if y <= water_level { self.water } else { AIR };
                *row = heights.map(|height| if y > height { sky } else { self.rock });
            }
            for (x, ground) in grounds.iter().enumerate() {
                let top_layer = &self.top_layers[ground.cover as usize];
                for y in local(ground.height + 1 - top_depth)..local(ground.height + 1) {
                    rows[y][x] = top_layer[(ground.height - bottom - y as i32) as usize];
                }
            }
        }
        drawn
    }

    fn uniform(&self, slot: Slot) -> Option<Arc<Chunk>> {
        let shared = if slot == self.rock { &self.all_rock } else { &self.all_water };
        (slot != AIR).then(|| shared.clone())
    }
}

impl Source for Terrain {
    fn generate(&self, coords: IVec3) -> Option<Arc<Chunk>> {
        let cells = SIZE.cells_of(coords);
        let (origin, bottom, top) = (cells.min, cells.min.y, cells.max.y);
        if bottom > *self.varied.end() || top < *self.varied.start() {
            return self.uniform(if bottom > *self.varied.end() { AIR } else { self.rock });
        }
        let column = self.columns.get(coords.xz(), &self.land, &self.scatterers);
        let only_slot = self.only_slot(&column, bottom, top);
        // Most chunks are never drawn.
        let mut drawn = only_slot.is_none().then(|| Box::new(self.draw_ground(&column, bottom)));
        let plain = || Box::new([[only_slot.unwrap_or(AIR); SIDE]; SIDE * SIDE]);

        let cave_depth = self.land.cave_depth();
        if cave_depth > 0 && bottom <= column.highest && top > column.lowest - cave_depth {
            self.land.caves.for_each_cell(origin, |at| {
                let (x, y, z) = at.as_usizevec3().into();
                if self.land.cave_levels(column.grounds[z][x]).contains(&(bottom + at.y)) {
                    drawn.get_or_insert_with(plain)[y + z * SIDE][x] = AIR;
                }
            });
        }
        let mut metadata = Vec::new();
        for &site in column.sites.iter().filter(|site| site.cells.intersection(cells).is_some()) {
            let drawn = drawn.get_or_insert_with(plain);
            self.scatterers[site.scatter].draw(site, origin, drawn, &mut metadata);
        }

        let Some(drawn) = drawn else { return self.uniform(only_slot.unwrap_or(AIR)) };
        let mut chunk = self.slots.chunk(&drawn);
        for (index, value) in metadata {
            chunk.set(index, chunk.get(index), Some(value));
        }
        (chunk.voxel_count() > 0).then(|| Arc::new(chunk))
    }

    fn max_height(&self) -> i32 {
        *self.varied.end()
    }

    fn has_coarse(&self) -> bool {
        true
    }

    fn generate_coarse(
        &self,
        area: CoarseArea,
        opacity: &dyn Fn(Cell) -> u8,
        _is_cancelled: &dyn Fn() -> bool,
    ) -> CoarseLand {
        let floor = self.varied.start() - area.step;
        coarse::generate((&self.land, &self.scatterers, &self.slots), area, floor, opacity)
    }

    fn identity(&self) -> String {
        self.identity.clone()
    }

    fn is_parallel(&self) -> bool {
        true
    }
}

/// The seed, and a hash of all else that decides a cell.
fn identity(settings: &Settings, strata: &[Stratum], scatters: &[Scatter]) -> String {
    let mut hash = settings.numbers().fold(Seed::new(0, Stream::Identity), Seed::with);
    let mut add = |number: i64| hash = hash.with(number);
    add(strata.len() as i64);
    strata.iter().flat_map(|stratum| [stratum.block, stratum.thickness]).for_each(&mut add);
    for Scatter { pattern, settings } in scatters {
        settings.numbers().chain(pattern.size().to_array().map(i64::from)).for_each(&mut add);
        for (at, cell, metadata) in pattern.grid().resized(SIZE).voxels() {
            let [first, partner] = [cell.first(), cell.partner()].map(PackedVoxel::to_bits);
            at.to_array().map(i64::from).into_iter().for_each(&mut add);
            [first, partner, cell.attributes().bits()]
                .map(i64::from)
                .into_iter()
                .for_each(&mut add);
            add(metadata
                .and_then(|held| held.value())
                .map_or(0, |value| crc32fast::hash(value).into()));
        }
    }
    format!("VoxelTerrainSource(seed {}, settings {:016x})", settings.seed, hash.bits())
}
