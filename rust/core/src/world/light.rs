//! Reading a world's light, and telling the workers where its endless layers come from.

use glam::{DVec3, IVec3, Vec4};

use super::{Layers, Meshes, WorldLayer};
use crate::executor::Executor;
use crate::layer::{Editable, LayerKey, Placement};
use crate::light::{EndlessSource, Light, OnDemandLight, SectionLight};
use crate::meshing::Section;
use crate::voxel::limits::{MAX_COORDINATE, check_cell};
use crate::voxel::{CellBox, InputError};

/// The visible endless layers, whose stores by then have every edit.
pub(super) fn endless_sources(layers: &mut Layers) -> Vec<EndlessSource> {
    let source = |layer: &mut WorldLayer| {
        let (edition, is_visible) = (layer.edition(), layer.placement().visible);
        let endless = layer.endless_mut().filter(|_| is_visible)?;
        let (source, store) =
            ((endless.lease_source(), endless.source().max_height()), endless.store().clone());
        Some(EndlessSource::new((endless.layer(), edition), source, &store))
    };
    layers.iter_mut().filter_map(source).collect()
}

/// A layer's key, edition, revision and placement.
type LayerState = (LayerKey, u64, u64, Placement);

fn state_of(layer: &WorldLayer) -> LayerState {
    (layer.key(), layer.edition(), layer.revision(), layer.placement())
}

/// The workers light only what is near a voxel or in view. This makes the rest when it is read.
#[derive(Default)]
pub(super) struct OnDemandCache(Option<Box<(OnDemandLight, Vec<LayerState>)>>);

/// Answers questions about light. With no lighting, all is under the open sky.
pub struct LightReader<'a> {
    pub(super) layers: &'a mut Layers,
    pub(super) meshes: &'a Meshes,
    pub(super) on_demand: &'a mut OnDemandCache,
    pub(super) executor: &'a Executor,
}

impl LightReader<'_> {
    /// At a world cell. It loads what that needs.
    pub fn get(mut self, cell: IVec3) -> Result<Light, InputError> {
        let light = self.section(Section::of(check_cell("cell", cell)?), true)?;
        Ok(light.map_or(Light::SKY, |light| light.get(cell)))
    }

    /// The blended [`Light::levels`] at a point, in cells. It loads nothing, so beyond an endless
    /// world's view it gives the open sky, as the far view shows.
    pub fn sample(mut self, point: DVec3) -> Vec4 {
        let (cell, may_compute) = (point.floor().as_ivec3(), !self.layers.any_endless());
        let light =
            check_cell("", cell).and_then(|cell| self.section(Section::of(cell), may_compute));
        let sample = |light: SectionLight| light.sample(cell, point.fract_gl().as_vec3());
        light.ok().flatten().map_or(Light::SKY.levels(), sample)
    }

    fn section(
        &mut self,
        section: Section,
        may_compute: bool,
    ) -> Result<Option<SectionLight>, InputError> {
        let Some(settings) = self.meshes.settings().filter(|settings| settings.lighting) else {
            return Ok(None);
        };
        // Outside the view, the workers' light leaves out the endless layers.
        let is_whole =
            !may_compute || !self.layers.any_endless() || self.meshes.is_drawn(section.cells());
        let made = self.meshes.light().and_then(|map| map.get(section)).filter(|_| is_whole);
        if made.is_some() || !may_compute {
            return Ok(made.cloned());
        }
        self.on_demand.0.take_if(|known| {
            known.0.is_outdated() || !self.layers.iter().map(state_of).eq(known.1.iter().copied())
        });
        let (on_demand, _) = &mut **self.on_demand.0.get_or_insert_with(|| {
            let on_demand = OnDemandLight::new(endless_sources(self.layers), self.executor.clone());
            Box::new((on_demand, self.layers.iter().map(state_of).collect()))
        });
        if let Some(known) = on_demand.get(section) {
            return Ok(Some(known.clone()));
        }
        let limits = CellBox::single(IVec3::ZERO).grown(MAX_COORDINATE);
        let cells = section.cells().grown(settings.load_reach()).intersection(limits);
        for layer in self.layers.iter_mut().filter(|layer| layer.placement().visible) {
            cells.map(|cells| layer.load_for_read(cells)).transpose()?;
        }
        Ok(on_demand.compute(section, &self.layers.stack(), settings).cloned())
    }
}
