//! The mass, the centre of mass and the convex shapes of a piece.

use std::rc::Rc;

use glam::{DVec3, IVec3};
use rustc_hash::{FxHashMap, FxHashSet};

use super::boxes;
use super::occupancy::Occupancy;
use super::shape_properties::{EIGHTHS, ShapeProperties};
use crate::blocks::{Block, BlockTable, OrientedShape};
use crate::layer::{Layer, stack};
use crate::voxel::{Cell, CellBox, Face, PackedVoxel};

/// The most shapes of one body.
pub const MAX_SHAPES: usize = 16_384;
/// Hulls are slow to build, so a piece that would need more has only boxes.
const MAX_HULLS: usize = 16;
/// Voxels are read in cubes of side 64, whose rows fit a word.
const TILE_SHIFT: u32 = 6;

/// A shape that a moving body can have, in cell units.
#[derive(Clone, Debug, PartialEq)]
pub enum Convex {
    /// Between its lowest and its highest corner.
    Box(DVec3, DVec3),
    /// Around these points.
    Hull(Vec<DVec3>),
}

/// Some layers' visible voxels as a rigid body, in cell units. Only collidable blocks count.
#[derive(Clone, Debug, PartialEq)]
pub struct Solid {
    /// Each block's volume times its density. A cell that several layers fill counts once.
    pub mass: f64,
    /// The centre of mass.
    pub centre: DVec3,
    /// At most [`MAX_SHAPES`]. They cover every voxel, and more only if so few cannot be exact.
    pub shapes: Vec<Convex>,
    /// Whether no block is collidable. Then all of them count, or it could never land.
    pub is_non_colliding: bool,
}

impl Solid {
    /// None if the layers show nothing.
    pub fn of(layers: &[&Layer], blocks: &BlockTable) -> Option<Self> {
        let tiles = tiles(layers)?;
        [false, true].into_iter().find_map(|is_non_colliding| {
            let mut builder = SolidBuilder::default();
            tiles.iter().for_each(|&tile| {
                SolidReader { layers, blocks, is_non_colliding }.add(tile, &mut builder)
            });
            (builder.mass > 0.0).then(|| builder.finish(is_non_colliding))
        })
    }
}

/// Boxes that hold all visible voxels, so that the space between far ones costs nothing.
fn tiles(layers: &[&Layer]) -> Option<Vec<CellBox>> {
    let bounds = stack::visible_bounds(layers)?;
    let used: FxHashSet<_> = stack::visible_chunks(layers)
        .filter_map(|cells| cells.intersection(bounds))
        .flat_map(|cells| cells.translated(-bounds.min).coarsened(TILE_SHIFT).cells())
        .collect();
    let tile = |coords: IVec3| CellBox::cube(bounds.min + (coords << TILE_SHIFT), 1 << TILE_SHIFT);
    Some(used.into_iter().filter_map(|coords| tile(coords).intersection(bounds)).collect())
}

struct SolidReader<'a> {
    layers: &'a [&'a Layer],
    blocks: &'a BlockTable,
    is_non_colliding: bool,
}

impl SolidReader<'_> {
    fn counts(&self, block: &Block) -> bool {
        block.collidable || self.is_non_colliding
    }

    /// That of the heaviest of `shapes` that is a solid cube.
    fn cube_density(&self, shapes: impl Iterator<Item = PackedVoxel>) -> Option<f64> {
        let blocks = shapes.map(|voxel| self.blocks.block(voxel.block()));
        let cubes = blocks.filter(|block| block.is_cube() && self.counts(block));
        cubes.map(|block| f64::from(block.destruction.density)).reduce(f64::max)
    }

    /// Those of the cubes in the chunks that touch `tile`, rising.
    fn densities(&self, tile: CellBox) -> Vec<f64> {
        let chunks = self
            .layers
            .iter()
            .flat_map(|layer| layer.grid().chunks_in(tile.translated(-layer.placement().position)));
        let cells = chunks.flat_map(|(_, chunk)| chunk.distinct_cells());
        let mut all =
            Vec::from_iter(cells.filter_map(|(cell, _)| self.cube_density(cell.shapes())));
        all.sort_unstable_by(f64::total_cmp);
        all.dedup();
        all
    }

    fn shapes_at(&self, cell: IVec3) -> impl Iterator<Item = PackedVoxel> {
        stack::composite(self.layers, self.blocks, cell).flat_map(|(_, held)| held.shapes())
    }

    fn add(&self, tile: CellBox, builder: &mut SolidBuilder) {
        let is_plain = |cell: Cell| self.cube_density(cell.shapes()).is_some();
        let others = Occupancy::of(self.layers, tile, |cell| !is_plain(cell));
        let mut cubes = Occupancy::of(self.layers, tile, is_plain);
        cubes.subtract(&others);
        let boxes = cubes.clone().into_boxes();
        boxes.iter().for_each(|&cells| builder.add_cubes(cells));
        // Each cube weighs as the lightest, and then what it has over each lighter kind.
        let (densities, mut counted) = (self.densities(tile), 0.0);
        for (index, &density) in densities.iter().enumerate() {
            let heavy = (index > 0).then(|| {
                let is_heavy = |cell: Cell| self.cube_density(cell.shapes()) >= Some(density);
                let mut heavy = Occupancy::of(self.layers, tile, is_heavy);
                heavy.subtract(&others);
                heavy.into_boxes()
            });
            let more = density - std::mem::replace(&mut counted, density);
            heavy.as_ref().unwrap_or(&boxes).iter().for_each(|&cells| builder.weigh(cells, more));
        }
        for (row, runs) in others.rows() {
            runs.flatten().for_each(|x| self.add_cell(row.with_x(x), builder));
        }
    }

    fn add_cell(&self, cell: IVec3, builder: &mut SolidBuilder) {
        if let Some(density) = self.cube_density(self.shapes_at(cell)) {
            builder.weigh(CellBox::single(cell), density);
            return builder.add_cubes(CellBox::single(cell));
        }
        let mut room = 1.0;
        for voxel in self.shapes_at(cell) {
            let block = self.blocks.block(voxel.block());
            let joined = |side: Face| {
                let mut neighbours = self.shapes_at(cell + side.normal());
                neighbours.any(|other| block.joins(&self.blocks.block(other.block())))
            };
            if self.counts(&block) {
                let shape = self.blocks.collision_shape(&block, voxel, joined);
                room -= builder.add_shape(cell, shape, room, block.destruction.density.into());
            }
        }
    }
}

#[derive(Default)]
struct SolidBuilder {
    mass: f64,
    moment: DVec3,
    /// In eighths.
    boxes: Vec<CellBox>,
    hulls: Vec<(IVec3, Rc<ShapeProperties>)>,
    /// By address, since each orientation is baked once.
    properties: FxHashMap<*const OrientedShape, Option<Rc<ShapeProperties>>>,
}

impl SolidBuilder {
    fn add_mass(&mut self, mass: f64, centre: DVec3) {
        self.mass += mass;
        self.moment += centre * mass;
    }

    fn weigh(&mut self, cells: CellBox, density: f64) {
        self.add_mass(
            cells.volume() as f64 * density,
            (cells.min + cells.max + 1).as_dvec3() / 2.0,
        );
    }

    fn add_cubes(&mut self, cells: CellBox) {
        self.boxes.push(CellBox { min: cells.min * EIGHTHS, max: (cells.max + 1) * EIGHTHS - 1 });
    }

    /// Gives how much it takes of the `room` that is left in the cell.
    fn add_shape(&mut self, cell: IVec3, shape: &OrientedShape, room: f64, density: f64) -> f64 {
        let props =
            self.properties.entry(shape).or_insert_with(|| ShapeProperties::of(shape).map(Rc::new));
        let Some(props) = props.clone() else { return 0.0 };
        let volume = room.min(props.volume.into());
        self.add_mass(volume * density, cell.as_dvec3() + props.centre.as_dvec3());
        match props.hull {
            Some(_) => self.hulls.push((cell, props)),
            None => self.boxes.push(props.bounds.translated(cell * EIGHTHS)),
        }
        volume
    }

    fn finish(mut self, is_non_colliding: bool) -> Solid {
        if self.hulls.len() > MAX_HULLS {
            let hulls = self.hulls.drain(..);
            self.boxes.extend(hulls.map(|(cell, props)| props.bounds.translated(cell * EIGHTHS)));
        }
        boxes::join(&mut self.boxes);
        boxes::reduce(&mut self.boxes, MAX_SHAPES - self.hulls.len());
        let point = |eighths: IVec3| eighths.as_dvec3() / f64::from(EIGHTHS);
        let boxes = self.boxes.iter().map(|b| Convex::Box(point(b.min), point(b.max + 1)));
        let hulls = self.hulls.iter().map(|(cell, props)| {
            let corners = props.hull.iter().flatten();
            Convex::Hull(corners.map(|corner| cell.as_dvec3() + corner.as_dvec3()).collect())
        });
        let shapes = boxes.chain(hulls).collect();
        Solid { mass: self.mass, centre: self.moment / self.mass, shapes, is_non_colliding }
    }
}
