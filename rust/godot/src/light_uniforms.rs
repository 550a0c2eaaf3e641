//! What shaders are told of one world's light.

use std::sync::Mutex;

use godot::classes::{Material, RenderingServer, Texture2DArray};
use godot::prelude::*;
use voxel_arena_core::glam::{DAffine3, IVec3};
use voxel_arena_core::light::{Atlas, Upload};
use voxel_arena_core::lock;

use crate::convert::ToEngine;
use crate::light_texture::{NewTexture, update_layer};

#[derive(Default)]
struct State {
    /// Without it, all is under the open sky.
    texture: Option<Gd<Texture2DArray>>,
    /// Its successor. No page may change until that is made.
    larger: Option<NewTexture>,
    /// From the world's cells to global space; none while it has no lighting.
    transform: Option<DAffine3>,
    sky_energy: Option<f64>,
    materials: Vec<InstanceId>,
}

impl State {
    fn placement(&self) -> [(&'static str, Variant); 2] {
        let to_cells = self.transform.unwrap_or_default().inverse();
        // Counted from the section at the global origin, cells are as exact as global positions.
        let origin: IVec3 = (to_cells.translation / 16.0).as_ivec3();
        let to_cells = DAffine3::from_translation(origin.as_dvec3() * -16.0) * to_cells;
        [
            ("voxel_light_transform", to_cells.engine().to_variant()),
            ("voxel_light_origin", origin.engine().to_variant()),
        ]
    }

    fn pages(&self) -> (&'static str, Variant) {
        let rid = self.texture.as_ref().map(|texture| texture.get_rid().to_variant());
        ("voxel_light_pages", rid.unwrap_or_default())
    }

    fn sky(&self) -> (&'static str, Variant) {
        ("voxel_sky_energy", self.sky_energy.unwrap_or(1.0).to_variant())
    }

    fn set_texture(&mut self, new: NewTexture) {
        let _freed_once_unused = self.texture.replace(new.finish());
        self.send_to_all(&[self.pages()]);
    }

    fn send_to_all(&mut self, values: &[(&str, Variant)]) {
        self.materials
            .retain(|&id| Gd::try_from_instance_id(id).inspect(|m| send(m, values)).is_ok());
    }
}

/// Straight to the server, so that nothing is saved with a user's material.
fn send(material: &Gd<Material>, values: &[(&str, Variant)]) {
    for (uniform, value) in values {
        RenderingServer::singleton().material_set_param(material.get_rid(), *uniform, value);
    }
}

/// Shared by the materials of that world, and of the worlds that it shades.
pub struct LightUniforms {
    world: InstanceId,
    state: Mutex<State>,
}

impl LightUniforms {
    pub fn new(world: InstanceId) -> Self {
        Self { world, state: Mutex::default() }
    }

    /// Whose light it is.
    pub fn world(&self) -> InstanceId {
        self.world
    }

    /// Keeps a material up to date for as long as that lives.
    pub fn add(&self, material: &Gd<Material>) {
        let mut state = lock(&self.state);
        state.materials.retain(|&id| id != material.instance_id() && id.lookup_validity());
        state.materials.push(material.instance_id());
        send(material, &state.placement());
        send(material, &[state.pages(), state.sky()]);
    }

    /// `transform` is from the world's cells to global space.
    pub fn update(&self, transform: DAffine3, sky_energy: f64) {
        let state = &mut *lock(&self.state);
        if state.transform.replace(transform) != Some(transform) {
            state.send_to_all(&state.placement());
        }
        if state.sky_energy.replace(sky_energy) != Some(sky_energy) {
            state.send_to_all(&[state.sky()]);
        }
    }

    /// Has everything drawn as if there were no lighting.
    pub fn switch_off(&self) {
        let state = &mut *lock(&self.state);
        let _freed_once_unused = (state.texture.take(), state.sky_energy.take());
        state.larger = None;
        state.send_to_all(&[state.pages(), state.sky()]);
    }

    /// See [`Atlas::take_upload`].
    pub fn upload(&self, atlas: &mut Atlas, is_last: bool) {
        let state = &mut *lock(&self.state);
        if state.larger.is_some() {
            return;
        }
        if state.texture.is_none() {
            atlas.forget_texture();
        }
        while let Some(upload) = atlas.take_upload(is_last) {
            match (upload, &mut state.texture) {
                (Upload::Layer(layer), Some(texture)) => update_layer(texture, atlas, layer),
                (Upload::Layer(_), None) => unreachable!("the first upload is of all layers"),
                (Upload::All(layers), _) => state.set_texture(NewTexture::start(atlas, layers)),
            }
        }
    }

    /// Says whether more light may be shown. If not, a larger texture is being made.
    pub fn try_make_room(&self, atlas: &mut Atlas) -> bool {
        if atlas.is_nearly_full() && lock(&self.state).larger.is_none() {
            // The old one is drawn meanwhile.
            self.upload(atlas, true);
            if atlas.is_nearly_full() {
                let layers = atlas.grow();
                lock(&self.state).larger = Some(NewTexture::start(atlas, layers));
            }
        }
        let state = &mut *lock(&self.state);
        if let Some(larger) = state.larger.take_if(|larger| larger.is_done()) {
            state.set_texture(larger);
        }
        state.larger.is_none()
    }

    /// Waits for a larger texture, and says whether one was being made.
    pub fn wait_for_room(&self) -> bool {
        let state = &mut *lock(&self.state);
        state.larger.take().map(|larger| state.set_texture(larger)).is_some()
    }
}
