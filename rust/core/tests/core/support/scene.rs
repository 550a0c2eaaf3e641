//! A set of test blocks, and worlds of them that are kept both as layers and as plain maps.

use std::collections::{BTreeSet, HashMap};
use std::sync::{Arc, LazyLock};

use proptest::prelude::*;
use voxel_arena_core::blocks::{AlphaMode, Block, BlockTable, BuiltInShape, ShapeId};
use voxel_arena_core::glam::IVec3;
use voxel_arena_core::grid::{ChunkSize, Grid};
use voxel_arena_core::layer::{Compositing, Editable, Layer, Placement};
use voxel_arena_core::meshing::MeshSettings;
use voxel_arena_core::voxel::{Attributes, Cell, CellBox, PointType};

use super::mesh::{Meshes, UnitFace, mesh_all};
use super::regions::{Region, SOLIDS};
use super::{SIDES, any_box, any_chunk_size, any_point, id, plain, voxel};

pub const STONE: u32 = 1;
pub const WOOD: u32 = 2;
pub const GLASS: u32 = 3;
pub const LEAVES: u32 = 4;
/// See-through, and not collidable.
pub const WATER: u32 = 5;
/// Opaque, and not collidable.
pub const MIRAGE: u32 = 6;

/// Each of the six stuffs comes in each shape, under the id `stuff + 10 * shape`.
pub fn shaped(stuff: u32, name: &str) -> u32 {
    stuff + 10 * shape_names().position(|known| known == name).unwrap() as u32
}

pub fn shape_names() -> impl Iterator<Item = &'static str> {
    SOLIDS.iter().map(|solid| solid.0).chain(["cross", "panel", "pane", "fence", "peg", "button"])
}

pub fn blocks() -> Arc<BlockTable> {
    static BLOCKS: LazyLock<Arc<BlockTable>> = LazyLock::new(|| {
        let mut table = BlockTable::default();
        for (name, stuff) in shape_names().flat_map(|name| (1..=6).map(move |s| (name, s))) {
            let block = shaped(stuff, name);
            let definition = Block {
                color: [block as u8, (block >> 8) as u8, 0, 255],
                shape: ShapeId::BuiltIn(BuiltInShape::named(name).unwrap()),
                alpha_mode: match stuff {
                    GLASS | WATER => AlphaMode::Blend,
                    LEAVES => AlphaMode::Cutout,
                    _ => AlphaMode::Opaque,
                },
                collidable: stuff < WATER,
                ..Block::default()
            };
            table.define(id(block), definition);
        }
        Arc::new(table)
    });
    BLOCKS.clone()
}

pub fn settings() -> MeshSettings {
    MeshSettings { blocks: blocks(), ..MeshSettings::default() }
}

pub fn is_opaque(block: u32) -> bool {
    matches!(block % 10, STONE | WOOD | MIRAGE)
}

/// One shape of a cell.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Piece {
    pub block: u32,
    pub code: u32,
    pub point_type: u8,
    pub layer: usize,
}

impl Piece {
    pub fn shape(self) -> &'static str {
        shape_names().nth(self.block as usize / 10).unwrap()
    }

    pub fn is_cube(self) -> bool {
        self.block < 10
    }

    pub fn is_opaque_cube(self) -> bool {
        self.is_cube() && is_opaque(self.block)
    }

    pub fn is_collidable(self) -> bool {
        self.block % 10 < WATER
    }
}

/// A layer, as boxes of world cells that are filled one after the other.
#[derive(Clone, Debug, Default)]
pub struct Plan {
    pub size: ChunkSize,
    pub placement: Placement,
    pub fills: Vec<(CellBox, Cell)>,
}

pub struct Scene {
    pub layers: Vec<Layer>,
    /// What shows in each cell, top layer first.
    pieces: HashMap<IVec3, Vec<Piece>>,
}

impl Scene {
    pub fn new(plans: &[Plan]) -> Self {
        let mut scene = Self { layers: Vec::new(), pieces: HashMap::new() };
        for plan in plans {
            let mut layer = Layer::new(Grid::new(plan.size));
            layer.set_placement(plan.placement).unwrap();
            let mut cells = HashMap::new();
            for &(region, cell) in &plan.fills {
                layer.fill_box(region, cell).unwrap();
                cells.extend(region.cells().map(|at| (at, cell)));
            }
            cells.retain(|_, cell| plan.placement.visible && !cell.is_air());
            for (at, cell) in cells {
                scene.stack(at, cell, plan.placement.compositing);
            }
            scene.layers.push(layer);
        }
        scene
    }

    pub fn of_boxes(fills: &[(CellBox, Cell)]) -> Self {
        Self::new(&[Plan { fills: fills.to_vec(), ..Plan::default() }])
    }

    pub fn of_cells(cells: &[([i32; 3], Cell)]) -> Self {
        Self::of_boxes(&Vec::from_iter(cells.iter().map(|c| (CellBox::single(c.0.into()), c.1))))
    }

    fn stack(&mut self, at: IVec3, cell: Cell, compositing: Compositing) {
        let mut pieces = Vec::from_iter(cell.shapes().map(|shape| Piece {
            block: shape.block().get(),
            code: shape.transform().code().into(),
            point_type: cell.attributes().point_type().get(),
            layer: self.layers.len(),
        }));
        if compositing == Compositing::Composite && !pieces.iter().any(|p| p.is_opaque_cube()) {
            pieces.extend(self.at(at));
        }
        self.pieces.insert(at, pieces);
    }

    pub fn at(&self, cell: IVec3) -> &[Piece] {
        self.pieces.get(&cell).map_or(&[], |pieces| pieces)
    }

    pub fn cells(&self) -> impl Iterator<Item = IVec3> {
        self.pieces.keys().copied()
    }

    pub fn region(&self, cell: IVec3, piece: Piece) -> Region {
        Region::new(piece.shape(), piece.code, |step| {
            self.at(cell + step).iter().any(|other| match [piece.shape(), other.shape()] {
                ["pane" | "fence", "cube"] => other.is_collidable(),
                ["pane" | "fence", "wall"] | ["wall", "pane" | "fence"] => true,
                [own, theirs] => theirs == "cube" || theirs == own,
            })
        })
    }

    pub fn layer_refs(&self) -> Vec<&Layer> {
        self.layers.iter().collect()
    }

    pub fn mesh(&self) -> Meshes {
        mesh_all(&self.layers, &settings())
    }

    /// In a world of cubes, the sides on which `block` can be seen.
    pub fn drawn_faces(&self, block: u32) -> Vec<UnitFace> {
        let shows = |pieces: &[Piece]| match pieces.iter().find(|piece| piece.is_opaque_cube()) {
            Some(opaque) => opaque.block == block,
            None => pieces.iter().any(|piece| piece.block == block),
        };
        self.faces(shows, |front| front.iter().any(|p| p.is_opaque_cube() || p.block == block))
    }

    /// In a world of cubes, the sides that collide.
    pub fn solid_faces(&self) -> Vec<UnitFace> {
        let is_solid = |pieces: &[Piece]| pieces.iter().any(|piece| piece.is_collidable());
        self.faces(is_solid, is_solid)
    }

    fn faces(
        &self,
        shows: impl Fn(&[Piece]) -> bool,
        hides: impl Fn(&[Piece]) -> bool,
    ) -> Vec<UnitFace> {
        let cells = self.cells().filter(|&cell| shows(self.at(cell)));
        let sides = cells.flat_map(|cell| SIDES.map(|side| (cell, side)));
        let open = sides.filter(|&(cell, side)| !hides(self.at(cell + side)));
        Vec::from_iter(BTreeSet::from_iter(open.map(|(cell, side)| (cell.into(), side.into()))))
    }
}

pub fn smooth(cell: Cell, point_type: i64) -> Cell {
    cell.with_attributes(Attributes::new(PointType::new(point_type).unwrap(), None, 0))
}

pub fn any_placement() -> impl Strategy<Value = Placement> {
    let position = prop_oneof![Just(IVec3::ZERO), any_point(-20..20)];
    let compositing =
        prop_oneof![3 => Just(Compositing::Composite), 1 => Just(Compositing::Replace)];
    (position, prop::bool::weighted(0.85), compositing)
        .prop_map(|(position, visible, compositing)| Placement { position, visible, compositing })
}

/// One to three layers, each of up to `most` fills.
pub fn any_plans(
    fills: impl Strategy<Value = (CellBox, Cell)>,
    most: usize,
) -> impl Strategy<Value = Vec<Plan>> {
    let plan = (any_chunk_size(), any_placement(), prop::collection::vec(fills, 1..most))
        .prop_map(|(size, placement, fills)| Plan { size, placement, fills });
    prop::collection::vec(plan, 1..4)
}

/// Mostly a clutter where eight sections meet, and now and then a box that spans a section.
pub fn any_fill_box() -> impl Strategy<Value = CellBox> {
    prop_oneof![20 => any_box(-3..3, 1), 12 => any_box(-6..4, 6), 1 => any_box(-18..2, 20)]
}

/// Air, or cubes of the first `stuffs` stuffs, of which a few are merged.
pub fn any_cube(stuffs: u32) -> impl Strategy<Value = Cell> {
    let merged = (1..=stuffs, 1..=stuffs).prop_map(|(a, b)| plain(a).merged_with(voxel(b, 0)));
    prop_oneof![2 => Just(Cell::AIR), 4 => (1..=2_u32).prop_map(plain), 4 => (1..=stuffs).prop_map(plain), 1 => merged]
}

/// Air, or one or two solids of any stuff and orientation.
pub fn any_solid() -> impl Strategy<Value = Cell> {
    let stuff = prop_oneof![4 => Just(STONE), 2 => Just(GLASS), 2 => STONE..=MIRAGE];
    let shape = prop_oneof![1 => Just(0), 6 => 0..SOLIDS.len() as u32, 1 => 16..18_u32];
    let code = prop_oneof![1 => Just(0), 3 => 0..96_u32];
    let one = (stuff, shape, code).prop_map(|(stuff, shape, code)| voxel(stuff + 10 * shape, code));
    (prop::option::weighted(0.9, one.clone()), prop::option::weighted(0.3, one))
        .prop_map(|(first, second)| Cell::new([first, second], Attributes::default()))
}

/// Mostly smooth along every axis.
pub fn any_smoothed(cells: impl Strategy<Value = Cell>) -> impl Strategy<Value = Cell> {
    (cells, prop_oneof![3 => Just(7), 2 => 0..8_i64]).prop_map(|(cell, axes)| smooth(cell, axes))
}
