//! Lighting single sections on the calling thread, for reads where the workers have made no light.

use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use rustc_hash::FxHashMap;

use super::{EndlessSource, LightVolume, SectionLight, SkyReader, Surroundings};
use crate::executor::Executor;
use crate::layer::Layer;
use crate::meshing::{MeshSettings, Section};
use crate::voxel::CellBox;
use crate::voxel::limits::MAX_COORDINATE;

/// It is outdated past this many results, so that reads without end keep memory level.
const MAX_RESULTS: usize = 256;
/// How often a waiting read asks whether a source is stuck.
const STUCK_CHECK_INTERVAL: Duration = Duration::from_millis(100);

/// It holds only for as long as no layer changes, and it is not [`Self::is_outdated`].
pub struct OnDemandLight {
    volume: LightVolume,
    endless: Vec<EndlessSource>,
    executor: Executor,
    wakeups: Receiver<()>,
    results: FxHashMap<Section, SectionLight>,
}

impl OnDemandLight {
    /// For a world with these endless layers.
    pub fn new(endless: Vec<EndlessSource>, executor: Executor) -> Self {
        let ((sender, wakeups), mut volume) = (channel(), LightVolume::default());
        let reader =
            || SkyReader::new(endless.clone(), executor.clone(), move || _ = sender.send(()));
        volume.restart((!endless.is_empty()).then(reader));
        Self { volume, endless, executor, wakeups, results: FxHashMap::default() }
    }

    /// Whether a new one must take its place.
    pub fn is_outdated(&self) -> bool {
        self.results.len() >= MAX_RESULTS
            || self.volume.reader().is_some_and(SkyReader::is_outdated)
            || self.endless.iter().any(|layer| layer.lease().has_ended())
    }

    /// What [`Self::compute`] has given.
    pub fn get(&self, section: Section) -> Option<&SectionLight> {
        self.results.get(&section)
    }

    /// It waits for what is not loaded above, and gives none if a source is stuck. The 26 sections
    /// around must be loaded.
    pub fn compute(
        &mut self,
        section: Section,
        layers: &[&Layer],
        settings: &MeshSettings,
    ) -> Option<&SectionLight> {
        let is_finite = self.endless.is_empty();
        let around = Surroundings { layers, settings, is_loaded: &|_| is_finite };
        self.volume.note_changes(&finite_voxels_over(section, layers), &around, drop);
        let job = loop {
            while self.volume.receive(&around).is_some() {}
            if let Ok(job) = self.volume.prepare(section, &around) {
                break job;
            }
            let is_late = !self.volume.reader().is_some_and(SkyReader::run_step)
                && self.wakeups.recv_timeout(STUCK_CHECK_INTERVAL).is_err();
            if self.executor.is_stopped()
                || is_late && self.endless.iter().any(|l| l.lease().end_if_stuck())
            {
                return None;
            }
        };
        self.results.insert(section, job.run().1?);
        self.get(section)
    }
}

/// The sections beside and above one in which finite layers have chunks.
fn finite_voxels_over(section: Section, layers: &[&Layer]) -> FxHashMap<Section, CellBox> {
    let cells = section.cells().grown(16);
    let cells = CellBox { max: cells.max.with_y(cells.max.y.max(MAX_COORDINATE)), ..cells };
    let mut found = FxHashMap::default();
    for layer in layers.iter().filter(|layer| !layer.is_endless()) {
        let (grid, position) = (layer.grid(), layer.placement().position);
        for (coords, _) in grid.chunks_in(cells.translated(-position)) {
            let chunk = grid.size().cells_of(coords).translated(position);
            found.extend(Section::touching(chunk).map(|section| (section, section.cells())));
        }
    }
    found
}
