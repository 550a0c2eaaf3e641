use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    BlockDestruction, BlockLight, BlockMotion, BlockPath, BuiltInShape, MaterialId, OrientedShape,
    Polygon, Shape, TileRule,
};
use crate::voxel::{BlockId, Cell, Face, PackedVoxel, Tile, Word};

/// How a block treats alpha. Only opaque blocks hide their neighbours.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum AlphaMode {
    /// Ignores it.
    #[default]
    Opaque,
    /// Has holes, like leaves.
    Cutout,
    /// Blends, like glass.
    Blend,
}

impl AlphaMode {
    /// In the order of their numbers in scripts and files.
    pub const ALL: [Self; 3] = [Self::Opaque, Self::Cutout, Self::Blend];
}

/// Which shape a block has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ShapeId {
    /// One of ours.
    BuiltIn(BuiltInShape),
    /// A user's mesh, as numbered by [`BlockTable::add_mesh`].
    Mesh(usize),
}

/// The rule of each face of an unturned block, in the order of [`Face::ALL`].
pub type FaceRules = [Option<Arc<TileRule>>; 6];

/// All that meshing needs to know about a block.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Block {
    /// sRGB, with the opacity in alpha.
    pub color: [u8; 4],
    /// The tile of faces that have none of their own.
    pub tile: Option<Tile>,
    /// In the order of [`Face::ALL`], before the voxel's transform.
    pub face_tiles: [Option<Tile>; 6],
    /// Where the table has its [`FaceRules`]. See [`BlockTable::with_tile_rules`].
    pub tile_rules: Option<u32>,
    /// Its geometry.
    pub shape: ShapeId,
    /// How it treats alpha.
    pub alpha_mode: AlphaMode,
    /// Whether faces are also seen from behind.
    pub double_sided: bool,
    /// 0 to 1.
    pub roughness: f32,
    /// 0 to 1.
    pub metallic: f32,
    /// 0 to [`Self::MAX_EMISSION`].
    pub emission: f32,
    /// What it does to voxel light.
    pub light: BlockLight,
    /// Flowing fluid is drawn by it.
    pub motion: BlockMotion,
    /// Whether it is part of colliders.
    pub collidable: bool,
    /// What it does in a blast, and as debris.
    pub destruction: BlockDestruction,
    /// What it means to paths.
    pub path: BlockPath,
    /// Replaces our material, and those of a mesh.
    pub material: Option<MaterialId>,
}

impl Default for Block {
    fn default() -> Self {
        Self {
            color: [255; 4],
            tile: None,
            face_tiles: [None; 6],
            tile_rules: None,
            shape: ShapeId::BuiltIn(BuiltInShape::CUBE),
            alpha_mode: AlphaMode::Opaque,
            double_sided: false,
            roughness: 1.0,
            metallic: 0.0,
            emission: 0.0,
            light: BlockLight::default(),
            motion: BlockMotion::default(),
            collidable: true,
            destruction: BlockDestruction::default(),
            path: BlockPath::default(),
            material: None,
        }
    }
}

impl Block {
    /// The brightest glow.
    pub const MAX_EMISSION: f32 = 16.0;

    /// What an id with no definition is: a solid cube in a colour of its own.
    pub fn undefined(id: BlockId) -> Self {
        // Steps of the golden ratio keep the hues of nearby ids far apart, and block 1 is green.
        let hue = (f64::from(id.get()) * 0.618_033_988_749_895 + 0.68).fract();
        let channel = |phase: f64| {
            let ramp = (((hue + phase).fract() * 6.0 - 3.0).abs() - 1.0).clamp(0.0, 1.0);
            (90.0 + 100.0 * ramp) as u8
        };
        Self {
            color: [channel(0.0), channel(2.0 / 3.0), channel(1.0 / 3.0), 255],
            ..Self::default()
        }
    }

    /// Whether it fills its cell as the built-in cube.
    pub fn is_cube(&self) -> bool {
        self.shape == ShapeId::BuiltIn(BuiltInShape::CUBE)
    }

    /// Whether nothing behind it can be seen.
    pub fn is_opaque(&self) -> bool {
        self.alpha_mode == AlphaMode::Opaque
    }

    /// Whether it hides what lower layers have in its cell.
    pub fn is_opaque_cube(&self) -> bool {
        self.is_cube() && self.is_opaque()
    }

    /// What voxel light loses on entering its cell.
    pub fn light_absorption(&self) -> u8 {
        self.light.absorption.unwrap_or(if self.is_opaque_cube() { BlockLight::MAX } else { 0 })
    }

    /// Whether its shape grows an arm towards a neighbouring `other`.
    pub fn joins(&self, other: &Self) -> bool {
        match (self.shape, other.shape) {
            (ShapeId::BuiltIn(own), ShapeId::BuiltIn(theirs)) => {
                own.joins(theirs, other.collidable)
            }
            _ => false,
        }
    }

    /// The tile on a face of the unturned block.
    pub fn tile_of(&self, face: Face) -> Option<Tile> {
        self.face_tiles[face.index()].or(self.tile)
    }
}

/// The blocks of a world. Jobs share one, so it never changes once it is in use.
#[derive(Clone, Debug, Default)]
pub struct BlockTable {
    blocks: FxHashMap<BlockId, Block>,
    meshes: Vec<Arc<Shape>>,
    tile_rules: Vec<FaceRules>,
    max_overhang: i32,
    least_path_cost: Option<f32>,
    /// The blocks that have an instance of a scene in each of their cells.
    scenes: FxHashSet<BlockId>,
}

impl BlockTable {
    /// Defines `id`, unless it is defined already.
    pub fn define(&mut self, id: BlockId, block: Block) {
        self.blocks.entry(id).or_insert(block);
        self.least_path_cost = Some(self.least_path_cost().min(block.path.cost));
    }

    /// The lowest cost of any block, defined or not.
    pub fn least_path_cost(&self) -> f32 {
        self.least_path_cost.unwrap_or(BlockPath::default().cost)
    }

    /// Makes a user's mesh available to blocks.
    pub fn add_mesh(&mut self, mesh: Arc<Shape>) -> ShapeId {
        self.max_overhang = self.max_overhang.max(mesh.overhang());
        self.meshes.push(mesh);
        ShapeId::Mesh(self.meshes.len() - 1)
    }

    /// `block`, with rules that choose its tiles. Where neighbours are not known, as in the far
    /// view, such a face has its rule's inner tile.
    pub fn with_tile_rules(&mut self, mut block: Block, rules: FaceRules) -> Block {
        for (tile, rule) in block.face_tiles.iter_mut().zip(&rules) {
            *tile = rule.as_ref().map(|rule| rule.inner_tile()).or(*tile);
        }
        if rules.iter().any(Option::is_some) {
            block.tile_rules = Some(self.tile_rules.len() as u32);
            self.tile_rules.push(rules);
        }
        block
    }

    /// The rule of a face of the unturned `block`.
    pub fn tile_rule(&self, block: &Block, face: Face) -> Option<&TileRule> {
        self.tile_rules[block.tile_rules? as usize][face.index()].as_deref()
    }

    /// Over how many cells the shape of `block` sticks out of its own.
    pub fn overhang(&self, block: &Block) -> i32 {
        match block.shape {
            ShapeId::BuiltIn(_) => 0,
            ShapeId::Mesh(index) => self.meshes[index].overhang(),
        }
    }

    /// The largest [`Self::overhang`] of any block.
    pub fn max_overhang(&self) -> i32 {
        self.max_overhang
    }

    /// Gives the built-in material to the blocks whose own one `is_unwanted`.
    pub fn remove_materials(&mut self, is_unwanted: impl Fn(MaterialId) -> bool) {
        for block in self.blocks.values_mut() {
            block.material.take_if(|&mut id| is_unwanted(id));
        }
    }

    /// Whether any block falls at a tick.
    pub fn has_falling(&self) -> bool {
        self.blocks.values().any(|block| block.motion.falls)
    }

    /// Whether any block has a user's mesh.
    pub fn has_meshes(&self) -> bool {
        !self.meshes.is_empty()
    }

    /// Notes that `id` has a scene.
    pub fn give_scene(&mut self, id: BlockId) {
        self.scenes.insert(id);
    }

    /// Whether any block has a scene.
    pub fn has_scenes(&self) -> bool {
        !self.scenes.is_empty()
    }

    /// Whether `id` has a scene.
    pub fn has_scene(&self, id: BlockId) -> bool {
        self.scenes.contains(&id)
    }

    /// Takes away the shape of `id`, so that it is not drawn, does not collide and hides nothing.
    pub fn remove_shape(&mut self, id: BlockId) {
        self.make_intangible(id, Some(Vec::new()));
    }

    /// Leaves `id` its shape, but has all other blocks treat it as after [`Self::remove_shape`].
    pub fn make_phantom(&mut self, id: BlockId) {
        // A true cube would be joined by walls, and smoothed with its neighbours.
        let sides = Face::ALL.map(|side| Polygon::tiled(&side.corners().map(|c| c.as_vec3())));
        self.make_intangible(id, self.block(id).is_cube().then(|| sides.into()));
    }

    fn make_intangible(&mut self, id: BlockId, polygons: Option<Vec<Polygon>>) {
        let old = self.block(id);
        let shape =
            polygons.map_or(old.shape, |p| self.add_mesh(Arc::new(Shape::from_polygons(p))));
        let block = Block { shape, alpha_mode: AlphaMode::Cutout, collidable: false, ..old };
        self.blocks.insert(id, block);
    }

    /// The ids that are defined, in no useful order.
    pub fn ids(&self) -> impl Iterator<Item = BlockId> {
        self.blocks.keys().copied()
    }

    /// The definition of `id`, or [`Block::undefined`].
    pub fn block(&self, id: BlockId) -> Block {
        self.blocks.get(&id).copied().unwrap_or_else(|| Block::undefined(id))
    }

    /// The arena word of `cell`, with no face visible yet.
    pub fn word(&self, cell: Cell) -> Word {
        let Some(id) = cell.block() else { return Word::EMPTY };
        let tile = self.blocks.get(&id).and_then(|block| block.tile);
        cell.attributes().word(tile.filter(|tile| tile.image().is_none()))
    }

    /// The geometry of `voxel`, whose block is `block`. A joining shape asks `joined` about its
    /// neighbours, in world directions.
    pub fn shape(
        &self,
        block: &Block,
        voxel: PackedVoxel,
        joined: impl Fn(Face) -> bool,
    ) -> &OrientedShape {
        let transform = voxel.transform();
        match block.shape {
            ShapeId::BuiltIn(shape) => shape.geometry(|arm| joined(transform.face(arm))),
            ShapeId::Mesh(index) => &self.meshes[index],
        }
        .oriented(transform)
    }

    /// Like [`Self::shape`], for what bodies collide with.
    #[inline]
    pub fn collision_shape(
        &self,
        block: &Block,
        voxel: PackedVoxel,
        joined: impl Fn(Face) -> bool,
    ) -> &OrientedShape {
        match block.shape {
            ShapeId::BuiltIn(_) => self.shape(block, voxel, joined),
            ShapeId::Mesh(index) => self.meshes[index].collision().oriented(voxel.transform()),
        }
    }

    /// Whether `cell` holds exactly one shape, and `voxel` would not overlap it.
    pub fn can_merge(&self, cell: Cell, voxel: PackedVoxel) -> bool {
        let shape = |voxel: PackedVoxel| self.shape(&self.block(voxel.block()), voxel, |_| false);
        cell.partner().is_none()
            && cell.first().is_some_and(|held| !shape(held).overlaps(shape(voxel)))
    }
}
