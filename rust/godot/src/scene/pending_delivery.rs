//! Results that must appear together, while their colliders and their large meshes are made.

use rustc_hash::FxHashMap;
use voxel_arena_core::meshing::Section;
use voxel_arena_core::pipeline::{Delivery, SectionResult};

use super::instance::Drawing;

pub(super) struct PendingDelivery {
    /// Less the surfaces that are in `drawings`.
    delivery: Delivery,
    drawings: FxHashMap<Section, Drawing>,
}

impl PendingDelivery {
    pub fn new(delivery: Delivery) -> Self {
        Self { delivery, drawings: FxHashMap::default() }
    }

    pub fn is_edit(&self) -> bool {
        self.delivery.is_edit
    }

    pub fn results(&self) -> &[SectionResult] {
        &self.delivery.results
    }

    /// Lets `draw` take surfaces out of the result at `place`, and keeps its mesh of them.
    pub fn draw_ahead(
        &mut self,
        place: usize,
        draw: impl FnOnce(&mut SectionResult) -> Option<Drawing>,
    ) {
        let result = &mut self.delivery.results[place];
        self.drawings.extend(draw(result).map(|drawing| (result.section, drawing)));
    }

    /// Keeps what new settings do not outdate.
    pub fn drop_outdated(&mut self) {
        let drawn = std::mem::take(&mut self.drawings);
        let is_valid = |r: &SectionResult| r.is_always_valid() && !drawn.contains_key(&r.section);
        self.delivery.results.retain(is_valid);
    }

    /// Each with the mesh that was made ahead.
    pub fn into_results(self) -> impl Iterator<Item = (Option<Drawing>, SectionResult)> {
        let Self { delivery, mut drawings } = self;
        delivery.results.into_iter().map(move |result| (drawings.remove(&result.section), result))
    }
}
