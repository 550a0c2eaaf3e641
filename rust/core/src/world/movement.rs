//! A world's layers, as a moving box reads them.

use super::{Layers, WorldLayer};
use crate::layer::Layer;
use crate::movement::LayerStack;
use crate::voxel::CellBox;

/// How often one move may have land loaded, so that a fall through an endless sky ends.
const MAX_LOADS: u32 = 64;

/// Loads what one move passes through, as a script's reads do.
pub struct LoadingLayers<'a> {
    layers: &'a mut Layers,
    loads: u32,
}

impl<'a> LoadingLayers<'a> {
    /// For one move.
    pub fn new(layers: &'a mut Layers) -> Self {
        Self { layers, loads: 0 }
    }
}

impl LayerStack for LoadingLayers<'_> {
    fn load(&mut self, cells: CellBox) -> bool {
        let is_missing = |layer: &&mut WorldLayer| {
            layer.is_partial()
                && layer.placement().visible
                && layer.endless().is_none_or(|endless| !endless.has_loaded(cells))
        };
        self.layers.iter_mut().filter(is_missing).all(|layer| {
            self.loads += 1;
            self.loads <= MAX_LOADS && layer.load_for_read(cells).is_ok()
        })
    }

    fn layers(&self) -> impl Iterator<Item = &Layer> {
        self.layers.iter().map(|layer| &**layer)
    }
}
