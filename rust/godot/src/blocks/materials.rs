//! The materials that sections are drawn with.

use std::sync::{Arc, Mutex, Weak};
use std::time::Duration;

use godot::classes::{Material, RenderingServer, ShaderMaterial};
use godot::prelude::*;
use rustc_hash::FxHashMap;
use voxel_arena_core::blocks::{AlphaMode, MaterialId};
use voxel_arena_core::lock;
use voxel_arena_core::voxel::Tile;

use super::atlas::Atlas;
use super::images::{ImageList, Images};
use super::main_thread;
use super::once::Once;
use super::shader::shader;
use super::textures::Pixels;
use super::user_material::{Change, Owner, UserMaterial};
use crate::light_uniforms::LightUniforms;
use crate::{report, watch};

const BODY: &str = include_str!("standard.gdshaderinc");

pub fn material_id(material: &Gd<Material>) -> MaterialId {
    MaterialId(material.instance_id().to_i64().cast_unsigned())
}

pub fn material_by_id(id: MaterialId) -> Option<Gd<Material>> {
    Gd::try_from_instance_id(InstanceId::try_from_i64(id.0.cast_signed())?).ok()
}

/// A block set's atlases and images, and the materials that show them.
#[derive(Default)]
pub struct Materials {
    pub(super) colors: Option<Arc<Atlas>>,
    pub(super) normals: Option<Arc<Atlas>>,
    pub(super) images: Arc<Images>,
    block_set: Option<InstanceId>,
    /// The voxel light that they show.
    light: Option<Arc<LightUniforms>>,
    /// Those that [`Self::lit_by`] has made.
    lit: Mutex<Vec<Weak<Self>>>,
    /// By alpha mode, and by whether they are double-sided.
    standard: [[Once<Gd<Material>>; 2]; AlphaMode::ALL.len()],
    far: Once<Gd<Material>>,
    /// By their source. They are polled in each frame while there are any.
    users: Mutex<FxHashMap<InstanceId, UserMaterial>>,
}

impl Materials {
    /// Gives `old` if that shows the same.
    pub(super) fn reusing(
        [colors, normals]: [Option<Atlas>; 2],
        images: ImageList,
        block_set: InstanceId,
        old: &Arc<Self>,
    ) -> Arc<Self> {
        let colors = colors.map(|atlas| atlas.reusing(old.colors.as_ref()));
        let normals = normals.map(|atlas| atlas.reusing(old.normals.as_ref()));
        let (images, block_set) = (Images::reusing(images, &old.images), Some(block_set));
        let is_same = (&colors, &normals, block_set) == (&old.colors, &old.normals, old.block_set);
        if is_same && Arc::ptr_eq(&images, &old.images) {
            return old.clone();
        }
        Arc::new(Self { colors, normals, images, block_set, ..Self::default() })
    }

    /// The same materials with a world's voxel light.
    pub(super) fn lit_by(&self, light: &Arc<LightUniforms>) -> Arc<Self> {
        let mut all = lock(&self.lit);
        all.retain(|lit| lit.strong_count() > 0);
        let mut living = all.iter().filter_map(Weak::upgrade);
        living.find(|lit| lit.light_world() == Some(light.world())).unwrap_or_else(|| {
            let (colors, normals, light) =
                (self.colors.clone(), self.normals.clone(), Some(light.clone()));
            let lit = Arc::new(Self {
                colors,
                normals,
                images: self.images.clone(),
                block_set: self.block_set,
                light,
                ..Self::default()
            });
            all.push(Arc::downgrade(&lit));
            lit
        })
    }

    fn light_world(&self) -> Option<InstanceId> {
        self.light.as_ref().map(|light| light.world())
    }

    fn built_in(
        &self,
        alpha_mode: AlphaMode,
        double_sided: bool,
        option: Option<&str>,
    ) -> Gd<ShaderMaterial> {
        let alpha = ["VOXEL_OPAQUE", "VOXEL_CUTOUT", "VOXEL_BLEND"][alpha_mode as usize];
        let defines = [
            Some(alpha),
            option,
            self.light.is_none().then_some("VOXEL_NO_LIGHT"),
            self.images.is_empty().then_some("VOXEL_NO_IMAGES"),
        ];
        let cull = if double_sided { "cull_disabled" } else { "cull_back" };
        let mut material = ShaderMaterial::new_gd();
        material.set_shader(&shader(cull, &Vec::from_iter(defines.into_iter().flatten()), BODY));
        self.light.iter().for_each(|light| light.add(&material.clone().upcast()));
        material
    }

    fn all_pixels(&self) -> impl Iterator<Item = &Pixels> {
        let atlases = self.colors.iter().chain(&self.normals).map(|atlas| &**atlas);
        atlases.chain(self.images.all_frames()).map(|atlas| &*atlas.pixels)
    }

    /// Reading a texture waits for the main thread, which may itself be waiting for this one.
    fn has_pixels(&self) -> bool {
        godot::sys::is_main_thread() || self.all_pixels().all(Pixels::is_read)
    }

    fn read_pixels(&self) {
        self.all_pixels().for_each(|pixels| _ = pixels.image());
    }

    /// Does `work` now if this thread can use the atlases, or else later on the main thread.
    pub(super) fn with_pixels(self: &Arc<Self>, work: impl FnOnce(&Self) + 'static) {
        if self.has_pixels() {
            return work(self);
        }
        let this = self.clone();
        main_thread::defer(move || work(&this));
    }

    /// Gives the main thread two seconds to read the atlases, and says whether this thread can use them.
    pub fn wait_for_pixels(self: &Arc<Self>) -> bool {
        self.with_pixels(Self::read_pixels);
        for _ in (0..400).take_while(|_| !self.has_pixels()) {
            std::thread::sleep(Duration::from_millis(5));
        }
        self.has_pixels()
    }

    pub(super) fn has_standard(&self, alpha_mode: AlphaMode, double_sided: bool) -> bool {
        self.standard[alpha_mode as usize][usize::from(double_sided)].get().is_some()
    }

    pub(super) fn standard(
        self: &Arc<Self>,
        alpha_mode: AlphaMode,
        double_sided: bool,
    ) -> Gd<Material> {
        let make = || {
            let option = self.normals.is_some().then_some("VOXEL_NORMAL_MAP");
            let mut material = self.built_in(alpha_mode, double_sided, option);
            let result = material.clone().upcast();
            self.images.animate(&result);
            // As parameters, so that a mesh which outlives the block set keeps its textures.
            self.with_pixels(move |this| {
                for (uniform, texture) in this.uniforms(alpha_mode == AlphaMode::Cutout) {
                    material.set_shader_parameter(uniform, &texture.to_variant());
                }
            });
            result
        };
        self.standard[alpha_mode as usize][usize::from(double_sided)].get_or_make(make).clone()
    }

    /// Moves the tiles of flowing fluid. `phase` runs from 0 to 1.
    pub fn set_flow_phase(&self, phase: f32) {
        let users =
            Vec::from_iter(lock(&self.users).values().flat_map(UserMaterial::shader_passes));
        for material in self.standard.as_flattened().iter().filter_map(Once::get).chain(&users) {
            RenderingServer::singleton().material_set_param(
                material.get_rid(),
                "voxel_flow_phase",
                &phase.to_variant(),
            );
        }
    }

    /// For the far view, which has colours and no tiles.
    pub fn far(&self) -> Gd<Material> {
        let make = || self.built_in(AlphaMode::Opaque, false, Some("VOXEL_FAR")).upcast();
        self.far.get_or_make(make).clone()
    }

    /// What holds a tile, and its slot there. Of an animation that is the first frame.
    pub(super) fn find(&self, tile: Tile) -> Option<(&Atlas, usize)> {
        match tile.image() {
            Some(image) => Some((self.images.frames(image)?, 0)),
            None => Some((self.colors.as_deref()?, tile.get().into())),
        }
    }

    /// See [`Atlas::mean_color`].
    pub(super) fn mean_color(&self, tile: Tile) -> Option<[u8; 4]> {
        self.find(tile).and_then(|(atlas, slot)| atlas.mean_color(slot))
    }

    /// [`Self::mean_color`] for each slot. Only the main thread may call it.
    pub fn tile_colors(&self) -> Vec<[u8; 4]> {
        let slots = (0..Tile::COUNT.into()).map(Tile::from_bits);
        let images = (0..self.images.all_frames().count()).filter_map(Tile::of_image);
        slots.chain(images).map(|tile| self.mean_color(tile).unwrap_or([255; 4])).collect()
    }

    fn uniforms(&self, is_cutout: bool) -> [(&'static str, Option<Gd<Resource>>); 5] {
        let array = |atlas: &Option<Arc<Atlas>>, index: usize| {
            Some(atlas.as_ref()?.arrays(is_cutout).get(index)?.clone().upcast())
        };
        [
            ("voxel_tiles_low", array(&self.colors, 0)),
            ("voxel_tiles_high", array(&self.colors, 1)),
            ("voxel_normals_low", array(&self.normals, 0)),
            ("voxel_normals_high", array(&self.normals, 1)),
            ("voxel_images", self.images.array().map(|array| array.clone().upcast())),
        ]
    }

    /// What to draw with for a user's material, whose shaders get the tiles from now on.
    pub(super) fn user(self: &Arc<Self>, source: &Gd<Material>, is_cutout: bool) -> Gd<Material> {
        let owner = Owner { block_set: self.block_set, light_world: self.light_world() };
        if owner.block_set.or(owner.light_world).is_none() {
            return source.clone();
        }
        let mut users = lock(&self.users);
        let (is_first, is_new) = (users.is_empty(), !users.contains_key(&source.instance_id()));
        let user =
            users.entry(source.instance_id()).or_insert_with(|| UserMaterial::new(source, owner));
        let needs_tiles = std::mem::replace(&mut user.is_cutout, is_cutout) != is_cutout || is_new;
        let drawn = user.drawn().unwrap_or_else(|| source.clone());
        drop(users);
        if needs_tiles {
            let (this, id) = (self.clone(), source.instance_id());
            let start = move || {
                if let Some(user) = lock(&this.users).get_mut(&id) {
                    user.update();
                    this.give_tiles(user);
                }
                if is_first {
                    this.poll_next_frame();
                }
            };
            if report::is_main_thread() { start() } else { main_thread::defer(start) }
        }
        drawn
    }

    /// The tiles go straight to the server, so that they are not saved with the user's material.
    fn give_tiles(&self, user: &UserMaterial) {
        for pass in user.shader_passes() {
            self.light.iter().for_each(|light| light.add(&pass));
            self.images.animate(&pass);
            for (uniform, texture) in self.uniforms(user.is_cutout) {
                let value =
                    texture.map_or_else(Variant::nil, |texture| texture.get_rid().to_variant());
                RenderingServer::singleton().material_set_param(pass.get_rid(), uniform, &value);
            }
        }
    }

    fn poll_next_frame(self: &Arc<Self>) {
        let this = Arc::downgrade(self);
        main_thread::next_frame(move || _ = this.upgrade().inspect(Self::poll));
    }

    fn poll(self: &Arc<Self>) {
        let (mut users, mut needs_meshes) = (lock(&self.users), false);
        users.retain(|source, _| source.lookup_validity());
        for user in users.values_mut() {
            let change = user.update();
            if change != Change::None {
                self.give_tiles(user);
            }
            needs_meshes |= change == Change::Meshes;
        }
        if !users.is_empty() {
            self.poll_next_frame();
        }
        drop(users);
        self.block_set.filter(|_| needs_meshes).into_iter().for_each(watch::emit_changed);
    }
}
