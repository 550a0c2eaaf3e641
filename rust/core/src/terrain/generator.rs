//! Draws chunks: ground and water, then ores, caves, scattered patterns and structures.

use std::cell::LazyCell;
use std::ops::RangeInclusive;
use std::sync::{Arc, OnceLock};

use glam::{IVec2, IVec3, Vec3Swizzles};

use super::area::Area;
use super::cache::Cache;
use super::canvas::{Canvas, ChunkSlots};
use super::column::Column;
use super::identity::identity;
use super::ores::Ores;
use super::scatter::Scatterers;
use super::slots::{AIR, Slot, Slots};
use super::structure::StructureDrawer;
use super::{Cover, Definition, Land, SIDE, SIZE, ScatterSite, coarse};
use crate::grid::{Chunk, CoarseArea, CoarseLand, Source};
use crate::voxel::{Cell, InputError};

const COVERS: [Cover; 4] = [Cover::Surface, Cover::Snow, Cover::Shore, Cover::Cliff];
/// The cache wraps around after this many columns, so it holds a view of radius 512 in 14 MB.
const CACHED_COLUMNS: i32 = 64;

/// Endless land, with all that lies in it and stands on it.
pub struct Terrain {
    land: Land,
    ores: Ores,
    scatterers: Scatterers,
    structures: Vec<StructureDrawer>,
    columns: Cache<Column>,
    slots: Slots,
    /// For each biome and cover, the top cell and the soil.
    soils: Vec<[[Slot; 2]; COVERS.len()]>,
    /// The strata, cell by cell from the top.
    strata: Vec<Slot>,
    rock: Slot,
    water: Slot,
    /// Shared by all the chunks that hold nothing else.
    all_rock: Arc<Chunk>,
    all_water: Arc<Chunk>,
    /// Above these levels all is air, and below them rock and ores.
    varied: RangeInclusive<i32>,
    definition: Definition,
    /// It reads all of each pattern, and only databases and multiplayer need it.
    identity: OnceLock<String>,
}

impl Terrain {
    /// Refuses anything that is out of range.
    pub fn new(definition: Definition) -> Result<Self, InputError> {
        let (land, settings, mut slots) =
            (Land::new(&definition)?, definition.settings, Slots::new());
        let soils = Vec::from_iter((0..land.biome_count() as u8).map(|biome| {
            COVERS.map(|cover| land.blocks_of(biome, cover).map(|block| slots.of_block(block)))
        }));
        let strata = Vec::from_iter(definition.strata.iter().flat_map(|stratum| {
            std::iter::repeat_n(slots.of_block(stratum.block), stratum.thickness as usize)
        }));
        let scatterers = Scatterers::new(&definition, &mut slots);
        let structures = Vec::from_iter(
            definition.all_structures().map(|(_, one)| StructureDrawer::new(one, &mut slots)),
        );
        let scattered = scatterers.all().iter().map(|one| *one.levels().end());
        let tallest =
            scattered.chain(structures.iter().map(|one| *one.levels().end())).fold(0, i32::max);
        let layers = land.cave_depth().max(1 + settings.soil_depth as i32 + strata.len() as i32);
        let deepest = structures.iter().map(|one| -one.levels().start()).fold(layers, i32::max);
        let (lowest, highest) = land.heights().into_inner();
        let [rock, water] = [settings.rock_block, settings.water_block].map(|b| slots.of_block(b));
        Ok(Self {
            varied: lowest - deepest..=land.water_level().max(highest + tallest),
            all_rock: Arc::new(Chunk::uniform(SIZE, slots.cell(rock))),
            all_water: Arc::new(Chunk::uniform(SIZE, slots.cell(water))),
            ores: Ores::new(settings.seed, &definition.ores, &mut slots),
            columns: Cache::new(CACHED_COLUMNS),
            identity: OnceLock::new(),
            definition,
            land,
            scatterers,
            structures,
            slots,
            soils,
            strata,
            rock,
            water,
        })
    }

    /// The copies of scatters that may reach into the map from `min` to `max`. Where they overlap,
    /// the first is kept.
    pub fn sites(&self, min: IVec2, max: IVec2) -> Vec<ScatterSite> {
        self.scatterers.sites(&self.scatterers.area(&self.land, [min, max], 1), [min, max])
    }

    /// How many cells lie over the rock.
    fn top_depth(&self) -> i32 {
        1 + self.land.settings().soil_depth as i32 + self.strata.len() as i32
    }

    /// The one slot of the ground and water from `bottom` to `top`, if the heights alone show that.
    fn only_slot(&self, column: &Column, bottom: i32, top: i32) -> Option<Slot> {
        let water_level = self.land.water_level();
        if bottom > column.highest.max(water_level) {
            Some(AIR)
        } else if bottom > column.highest && top <= water_level {
            Some(self.water)
        } else {
            (top <= column.lowest - self.top_depth()).then_some(self.rock)
        }
    }

    fn draw_ground(&self, column: &Column, bottom: i32) -> ChunkSlots {
        let mut drawn = [[self.rock; SIDE]; SIDE * SIDE];
        let (water_level, top_depth) = (self.land.water_level(), self.top_depth());
        let soil_depth = self.land.settings().soil_depth as usize;
        let local = |y: i32| (y - bottom).clamp(0, SIDE as i32) as usize;
        for (rows, grounds) in drawn.chunks_exact_mut(SIDE).zip(&column.grounds) {
            // Rock and sky are written by rows, and only the top layers cell by cell.
            let heights = grounds.map(|ground| ground.height);
            for (y, row) in (bottom..).zip(rows.iter_mut()) {
                let sky = if y <= water_level { self.water } else { AIR };
                *row = heights.map(|height| if y > height { sky } else { self.rock });
            }
            for (x, ground) in grounds.iter().enumerate() {
                let soil = self.soils[usize::from(ground.biome)][ground.cover as usize];
                let levels = local(ground.height + 1 - top_depth)..local(ground.height + 1);
                for (y, row) in levels.clone().zip(&mut rows[levels]) {
                    let depth = (ground.height - bottom - y as i32) as usize;
                    row[x] = match depth.checked_sub(soil_depth + 1) {
                        None => soil[depth.min(1)],
                        Some(depth) => self.strata[depth],
                    };
                }
            }
        }
        drawn
    }

    /// Digs the caves of the chunk at `coords`, and adds what stands there.
    fn draw_features(&self, coords: IVec3, column: &Column, canvas: &mut Canvas) {
        let (cells, cave_depth) = (SIZE.cells_of(coords), self.land.cave_depth());
        if cave_depth > 0
            && cells.min.y <= column.highest
            && cells.max.y > column.lowest - cave_depth
        {
            let levels_at =
                |at: IVec3| self.land.cave_levels(column.grounds[at.z as usize][at.x as usize]);
            self.land
                .caves()
                .for_each_cell(cells.min, levels_at, |at| canvas.set(SIZE.index_of(at), AIR, None));
        }
        for &site in column.sites.iter().filter(|site| site.cells.intersection(cells).is_some()) {
            self.scatterers.all()[site.scatter].draw(site, cells.min, canvas);
        }
        let area = LazyCell::new(|| Area::new(&self.land, [cells.min.xz(), cells.max.xz()], 1));
        // No air is made beside water, which would then hang.
        let may_clear = |at: IVec3| {
            let ground =
                column.grounds[(at.z - cells.min.z) as usize][(at.x - cells.min.x) as usize];
            at.y > self.land.water_level() || at.y <= ground.cave_ceiling || !area.touches_water(at)
        };
        for site in &column.structures {
            self.structures[site.structure].draw(site, cells, may_clear, canvas);
        }
    }
}

impl Source for Terrain {
    fn generate(&self, coords: IVec3) -> Option<Arc<Chunk>> {
        let cells = SIZE.cells_of(coords);
        let (bottom, top) = (cells.min.y, cells.max.y);
        if bottom > *self.varied.end() {
            return None;
        }
        let new_column = || Column::new(coords.xz(), &self.land, &self.scatterers);
        let column =
            (top >= *self.varied.start()).then(|| self.columns.get(coords.xz(), new_column));
        let mut canvas = column.as_ref().map_or(Canvas::filled(self.rock), |column| {
            let drawn = || Canvas::of(self.draw_ground(column, bottom));
            self.only_slot(column, bottom, top).map_or_else(drawn, Canvas::filled)
        });
        if canvas.only_slot().is_none_or(|slot| slot == self.rock) {
            self.ores
                .for_each_cell(coords, |index, ore| canvas.replace(index, self.rock, ore, None));
        }
        column.inspect(|column| self.draw_features(coords, column, &mut canvas));
        match canvas.only_slot() {
            Some(AIR) => None,
            Some(slot) => {
                Some(if slot == self.rock { &self.all_rock } else { &self.all_water }.clone())
            }
            None => Some(canvas.into_chunk(&self.slots))
                .filter(|chunk| chunk.voxel_count() > 0)
                .map(Arc::new),
        }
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
        coarse::generate(
            (&self.land, &self.scatterers, &self.structures, &self.slots),
            area,
            floor,
            opacity,
        )
    }

    fn identity(&self) -> String {
        self.identity.get_or_init(|| identity(&self.definition)).clone()
    }

    fn is_parallel(&self) -> bool {
        true
    }
}
