//! Whose voxel light a world is drawn with.
#![allow(
    clippy::arc_with_non_send_sync,
    reason = "gdext marks no object `Send`, yet worlds on several threads share a light"
)]

use std::sync::Arc;

use godot::obj::InstanceId;
use voxel_arena_core::glam::DAffine3;

use crate::blocks::CompiledBlocks;
use crate::light_uniforms::LightUniforms;

#[derive(Default)]
pub struct LightState {
    /// Made when it or another world first needs it.
    own: Option<Arc<LightUniforms>>,
    is_on: bool,
    /// That of its `light_world`.
    other: Option<Arc<LightUniforms>>,
    /// Some blocks, and the same as they are drawn.
    blocks: Option<[Arc<CompiledBlocks>; 2]>,
}

impl Drop for LightState {
    fn drop(&mut self) {
        self.own.iter().for_each(|own| own.switch_off());
    }
}

impl LightState {
    /// `world` is its owner.
    pub fn share(&mut self, world: InstanceId) -> Arc<LightUniforms> {
        self.own.get_or_insert_with(|| Arc::new(LightUniforms::new(world))).clone()
    }

    pub fn set_on(&mut self, world: InstanceId, is_on: bool) {
        self.share(world).switch_off();
        (self.is_on, self.blocks) = (is_on, None);
    }

    pub fn set_other(&mut self, other: Option<Arc<LightUniforms>>) {
        (self.other, self.blocks) = (other, None);
    }

    /// Its `light_world`, which may have been freed.
    pub fn other_world(&self) -> Option<InstanceId> {
        Some(self.other.as_ref()?.world())
    }

    /// None without lighting.
    pub fn own(&self) -> Option<&Arc<LightUniforms>> {
        self.own.as_ref().filter(|_| self.is_on)
    }

    /// What it is drawn with.
    pub fn drawn(&self) -> Option<&Arc<LightUniforms>> {
        self.own().or(self.other.as_ref())
    }

    /// `blocks` with the materials that it is drawn with.
    pub fn drawn_blocks(&mut self, blocks: &Arc<CompiledBlocks>) -> Arc<CompiledBlocks> {
        let Some(light) = self.drawn().cloned() else { return blocks.clone() };
        if self.blocks.as_ref().is_none_or(|known| !Arc::ptr_eq(&known[0], blocks)) {
            self.blocks = Some([blocks.clone(), Arc::new(blocks.lit_by(&light))]);
        }
        self.blocks.as_ref().map_or(blocks, |known| &known[1]).clone()
    }

    /// `transform` is from its cells to global space.
    pub fn update(&self, transform: DAffine3, sky_energy: f64) {
        self.own().inspect(|own| own.update(transform, sky_energy));
    }
}
