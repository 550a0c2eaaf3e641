//! How much is drawn of what the observers see.

use super::far::Far;
use super::{Layers, Meshes, WorldLayer};
use crate::far::FarView;
use crate::streaming::{EndlessLayer, Interest, Streamer};

/// The parts of a world that its view depends on.
pub(super) struct ViewState<'a> {
    pub layers: &'a Layers,
    pub meshes: &'a Meshes,
    pub streamer: &'a Streamer,
    pub far: &'a Far,
}

impl ViewState<'_> {
    fn endless(&self) -> Vec<&EndlessLayer> {
        self.layers.iter().filter_map(WorldLayer::endless).collect()
    }

    /// Whether all that is wanted is loaded and shown, and all else is unloaded.
    pub fn is_near_complete(&self) -> bool {
        self.streamer.is_done(&self.endless()) && self.meshes.shows_whole_view()
    }

    /// Whether all that `observers` see is drawn, and the far view has the changes up to a tick.
    pub fn shows(&self, observers: &[Interest], tick: u64) -> bool {
        let has_far = Far::is_wanted(self.layers, self.meshes, observers);
        let is_endless = self.layers.any_endless();
        (self.far.observers() == observers || !has_far && !is_endless)
            && (self.streamer.is_endless(), self.far.view().is_some()) == (is_endless, has_far)
            && self.is_near_complete()
            && self.far.shows(self.layers, tick)
    }

    /// From 0 to 1. `pending` counts the chunks and sections that wait for being shown.
    pub fn progress(
        &self,
        observers: &[Interest],
        is_idle: bool,
        pending: impl Fn() -> usize,
    ) -> f32 {
        if is_idle && self.shows(observers, u64::MAX) {
            return 1.0;
        }
        let near = match self.meshes.pipeline() {
            Some(_) if !self.layers.any_endless() => {
                let chunks: usize = self.layers.iter().map(|l| l.grid().chunks().len()).sum();
                1.0 - (pending() as f32 / chunks.max(1) as f32).min(1.0)
            }
            // All that is counted is about the observers of the last tick.
            Some(pipeline) if self.far.has_served(observers) => {
                self.streamer.progress(&self.endless(), pipeline.view())
            }
            _ => 0.0,
        };
        // The far view begins after the near one, and begins again with it.
        let far = self.far.view().filter(|_| near > 0.0).map_or(0.0, FarView::progress);
        let has_far = Far::is_wanted(self.layers, self.meshes, observers);
        (if has_far { (near + far) / 2.0 } else { near }).min(0.99)
    }
}
