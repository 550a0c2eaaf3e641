//! A block set as worlds use it.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use godot::classes::Material;
use godot::prelude::*;
use voxel_arena_core::blocks::{AlphaMode, Block, BlockTable};
use voxel_arena_core::meshing::{self, Arrays};
use voxel_arena_core::voxel::{BlockId, Face};

use super::images::ImageSlots;
use super::materials::{Materials, material_by_id};
use super::tile_rule::BlockRules;
use super::{VoxelBlock, fades_by_vertex_alpha};
use crate::light_uniforms::LightUniforms;

/// One state of a block set, shared by all worlds that use it.
#[derive(Clone, Default)]
pub struct CompiledBlocks {
    pub table: Arc<BlockTable>,
    /// For rays and previews: no block has a scene, and those that are only a scene have a shape.
    pub shapes: Arc<BlockTable>,
    scenes: HashMap<BlockId, Gd<PackedScene>>,
    /// What is wrong with the set, and how to mend it.
    pub problems: Vec<String>,
    pub materials: Arc<Materials>,
    /// Whether a block stands in for a `custom_mesh` that the main thread has yet to read.
    pub has_unread_meshes: bool,
    /// The built-in materials that its blocks have: their alpha modes, and whether they are double-sided.
    standard: BTreeSet<(AlphaMode, bool)>,
    /// Holds the users' materials that the table names, each with its block's alpha mode.
    custom: Vec<(Gd<Material>, AlphaMode)>,
}

impl CompiledBlocks {
    pub(super) fn new(
        blocks: Vec<(Gd<VoxelBlock>, ImageSlots, BlockRules)>,
        materials: Arc<Materials>,
        mut problems: Vec<String>,
    ) -> Self {
        let (mut table, mut custom, mut ids) = (BlockTable::default(), Vec::new(), HashSet::new());
        let (mut scenes, mut scene_only) = (HashMap::new(), Vec::new());
        let (mut has_unread_meshes, mut standard) = (false, BTreeSet::new());
        for (mut resource, images, mut rules) in blocks {
            let mut block = resource.bind_mut();
            let mut complain = |block: &VoxelBlock, problem: &str| {
                problems.push(format!("Block {} {problem}", block.label()))
            };
            let Some(id) = block.block_id() else {
                complain(&block, "has no id yet. Give it one that no other block has.");
                continue;
            };
            if !ids.insert(id) {
                complain(
                    &block,
                    "has the id of an earlier block, which is used instead. Give it an id of its own.",
                );
                continue;
            }
            let (mut compiled, problem) = block.compile(&mut table);
            has_unread_meshes |= block.has_unread_mesh();
            if let Some(problem) = problem {
                complain(&block, &problem);
            }
            let highest = compiled.face_tiles.into_iter().chain([compiled.tile]).flatten().max();
            // A wrong tile_size is reported once, rather than again for every block.
            if let (Some(tile), Some(atlas)) = (highest, &materials.colors)
                && atlas.layout.slots > 0
                && usize::from(tile.get()) >= atlas.layout.slots
            {
                let (slot, slots) = (tile.get(), atlas.layout.slots);
                complain(
                    &block,
                    &format!(
                        "uses tile {slot}, but the number of slots in the atlas is {slots}, so it is drawn without. Choose a lower slot, or check tile_size."
                    ),
                );
            }
            rules.problems.iter().for_each(|problem| complain(&block, problem));
            images.apply(&mut compiled, &mut rules.faces);
            let compiled = table.with_tile_rules(compiled, rules.faces);
            table.define(id, compiled);
            if compiled.material.is_none() {
                standard.insert((compiled.alpha_mode, compiled.double_sided));
            }
            custom
                .extend(block.materials().map(|material| (material.clone(), compiled.alpha_mode)));
            if let Some(scene) = &block.scene {
                scenes.insert(id, scene.clone());
                scene_only.extend(block.scene_only.then_some(id));
            }
        }
        let mut shapes = Arc::new(table);
        let mut table = shapes.clone();
        scenes.keys().for_each(|&id| Arc::make_mut(&mut table).give_scene(id));
        for id in scene_only {
            Arc::make_mut(&mut table).remove_shape(id);
            Arc::make_mut(&mut shapes).make_phantom(id);
        }
        Self { table, shapes, scenes, problems, materials, has_unread_meshes, standard, custom }
    }

    /// The same blocks, drawn with a world's voxel light.
    pub fn lit_by(&self, light: &Arc<LightUniforms>) -> Self {
        Self { materials: self.materials.lit_by(light), ..self.clone() }
    }

    pub fn scene(&self, block: BlockId) -> Option<&Gd<PackedScene>> {
        self.scenes.get(&block)
    }

    /// Makes one of the built-in materials that its blocks need, and says whether one was missing. Each
    /// takes most of a frame's budget, which is better spent while a level loads than when the first
    /// glass comes into sight.
    pub fn make_next_material(&self) -> bool {
        let missing =
            self.standard.iter().find(|kind| !self.materials.has_standard(kind.0, kind.1));
        missing.map(|kind| self.materials.standard(kind.0, kind.1)).is_some()
    }

    /// What to draw a surface with. The first call makes textures and shaders.
    pub fn material(&self, material: meshing::Material) -> Option<Gd<Material>> {
        match material {
            meshing::Material::Standard { alpha_mode, double_sided } => {
                Some(self.materials.standard(alpha_mode, double_sided))
            }
            meshing::Material::Custom(id) => Some(self.user_material(&material_by_id(id)?)),
        }
    }

    /// What to draw with so that a user's material shows the tiles of this set.
    pub fn user_material(&self, material: &Gd<Material>) -> Gd<Material> {
        self.materials.user(material, self.has_mode(material, AlphaMode::Cutout))
    }

    fn has_mode(&self, material: &Gd<Material>, mode: AlphaMode) -> bool {
        self.custom.iter().any(|own| own.1 == mode && own.0 == *material)
    }

    /// What the built-in materials need of a vertex. A user's mesh keeps its UVs in any case.
    pub fn arrays(&self) -> Arrays {
        match (&self.materials.normals, &self.materials.colors) {
            (Some(_), _) => Arrays::NormalMapped,
            (None, None) if !self.table.has_meshes() && self.materials.images.is_empty() => {
                Arrays::Plain
            }
            (None, _) => Arrays::Textured,
        }
    }

    /// Whether the order in which its surfaces are drawn matters.
    pub fn blends(&self, material: meshing::Material) -> bool {
        match material {
            meshing::Material::Standard { alpha_mode, .. } => alpha_mode == AlphaMode::Blend,
            meshing::Material::Custom(id) => material_by_id(id).is_some_and(|own| {
                self.has_mode(&own, AlphaMode::Blend) || fades_by_vertex_alpha(&own)
            }),
        }
    }

    /// The one sRGB colour that a block has from afar.
    pub fn overall_color(&self, block: &Block) -> [u8; 3] {
        let tile = block.tile_of(Face::PosY);
        let mean = tile.and_then(|tile| self.materials.mean_color(tile)).unwrap_or([255; 4]);
        [0, 1, 2]
            .map(|channel| (u16::from(mean[channel]) * u16::from(block.color[channel]) / 255) as u8)
    }
}
