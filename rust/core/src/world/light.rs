//! Reading a world's light, and telling the workers where its endless layers come from.

use glam::{DVec3, IVec3, Vec4};

use super::{Layers, Meshes, WorldLayer};
use crate::executor::Executor;
use crate::layer::{LayerKey, Placement};
use crate::light::{EndlessCells, Light, LightProbe, SectionLight};
use crate::meshing::Section;
use crate::voxel::limits::{MAX_COORDINATE, check_cell};
use crate::voxel::{CellBox, InputError};

/// The visible endless layers, whose stores by then have every edit.
pub(super) fn endless_cells(layers: &mut Layers) -> Vec<EndlessCells> {
    let cells = |layer: &mut WorldLayer| {
        let state = (layer.key(), layer.edition(), layer.placement());
        let endless = layer.endless_mut().filter(|_| state.2.visible)?;
        Some(EndlessCells::new(state, &endless.source().clone(), endless.store()))
    };
    layers.iter_mut().filter_map(cells).collect()
}

/// A layer's key, edition, revision and placement.
type LayerState = (LayerKey, u64, u64, Placement);

fn state_of(layer: &WorldLayer) -> LayerState {
    (layer.key(), layer.edition(), layer.revision(), layer.placement())
}

/// The workers light only what is near a voxel or in view. This makes the rest when it is read.
#[derive(Default)]
pub(super) struct ProbeCache(Option<Box<(LightProbe, Vec<LayerState>)>>);

/// Answers questions about light. With no lighting, all is under the open sky.
pub struct LightReader<'a> {
    pub(super) layers: &'a mut Layers,
    pub(super) meshes: &'a Meshes,
    pub(super) probe: &'a mut ProbeCache,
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
        let (cell, may_probe) = (point.floor().as_ivec3(), !self.layers.any_endless());
        let light =
            check_cell("", cell).and_then(|cell| self.section(Section::of(cell), may_probe));
        let sample = |light: SectionLight| light.sample(cell, point.fract_gl().as_vec3());
        light.ok().flatten().map_or(Light::SKY.levels(), sample)
    }

    fn section(
        &mut self,
        section: Section,
        may_probe: bool,
    ) -> Result<Option<SectionLight>, InputError> {
        let Some(settings) = self.meshes.settings().filter(|settings| settings.lighting) else {
            return Ok(None);
        };
        // Outside the view, the workers' light leaves out the endless layers.
        let is_whole =
            !may_probe || !self.layers.any_endless() || self.meshes.is_drawn(section.cells());
        let made = self.meshes.light().and_then(|map| map.get(section)).filter(|_| is_whole);
        if made.is_some() || !may_probe {
            return Ok(made.cloned());
        }
        self.probe.0.take_if(|probe| !self.layers.iter().map(state_of).eq(probe.1.iter().copied()));
        let (probe, _) = &mut **self.probe.0.get_or_insert_with(|| {
            let probe = LightProbe::new(endless_cells(self.layers), self.executor.clone());
            Box::new((probe, self.layers.iter().map(state_of).collect()))
        });
        if let Some(known) = probe.get(section) {
            return Ok(Some(known.clone()));
        }
        let limits = CellBox::single(IVec3::ZERO).grown(MAX_COORDINATE);
        let cells = section.cells().grown(settings.load_reach()).intersection(limits);
        for (layer, cells) in
            self.layers.iter_mut().filter(|l| l.placement().visible).zip(cells.iter().cycle())
        {
            layer.load_for_read(*cells)?;
        }
        Ok(probe.compute(section, &self.layers.stack(), settings).cloned())
    }
}
