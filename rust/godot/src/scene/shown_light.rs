//! Moving a world's light into its texture, a little in each step.

use std::sync::Arc;

use voxel_arena_core::light::LightMap;

use super::pending_delivery::PendingDelivery;
use crate::handle::WorldHandle;
use crate::light_uniforms::LightUniforms;

/// How many sections of uneven light each step shows, and how many may come with an edit's meshes.
const LIGHT_PER_STEP: usize = 8;
const LIGHT_PER_EDIT: usize = 64;

pub(super) struct ShownLight {
    world: Arc<WorldHandle>,
    uniforms: Arc<LightUniforms>,
}

impl ShownLight {
    pub fn new(world: Arc<WorldHandle>, uniforms: Arc<LightUniforms>) -> Self {
        Self { world, uniforms }
    }

    /// See [`LightUniforms::try_make_room`]. It must come before each step.
    pub fn try_make_room(&self) -> bool {
        let mut world = self.world.lock();
        world
            .meshes_mut()
            .light_mut()
            .is_none_or(|map| self.uniforms.try_make_room(map.atlas_mut()))
    }

    /// See [`LightUniforms::wait_for_room`].
    pub fn wait_for_room(&self) -> bool {
        self.uniforms.wait_for_room()
    }

    /// Shows some of the oldest, and says whether there was any.
    pub fn show_next(&self) -> bool {
        self.show(false, |map| map.show_next(LIGHT_PER_STEP))
    }

    /// Shows what must appear with a delivery's meshes.
    pub fn show_for(&self, delivery: &PendingDelivery) {
        self.show(false, |map| {
            delivery.results().iter().for_each(|result| _ = map.show(result.section));
            let pages = LIGHT_PER_EDIT.min(map.atlas_mut().room() / 2);
            delivery.is_edit() && map.show_next(pages)
        });
    }

    pub fn finish_frame(&self) {
        self.show(true, |_| false);
    }

    /// Lets `pick` choose light, and uploads it.
    fn show(&self, is_last: bool, pick: impl FnOnce(&mut LightMap) -> bool) -> bool {
        self.world.lock().meshes_mut().light_mut().is_some_and(|map| {
            let has_picked = pick(map);
            self.uniforms.upload(map.atlas_mut(), is_last);
            has_picked
        })
    }
}
