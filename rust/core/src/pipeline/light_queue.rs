//! The sections that the worker has left to light.
//!
//! A mesh job first has its section lit, so no mesh is delivered before its light. One whose sky is
//! still being read is held back until it has been.

use std::collections::VecDeque;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::job::MeshJob;
use super::replica::{Replica, ReplicaLayer};
use super::results::LightResult;
use super::view::{Detail, ViewReplica};
use crate::executor::Executor;
use crate::light::{
    Awaited, EndlessCells, LightJob, LightVolume, SectionLight, SkyReader, Surroundings,
};
use crate::meshing::{MeshSettings, Section};
use crate::voxel::{CellBox, CellSet};

/// Edits that change the light of up to this many sections are lit in one step, ahead of all else.
const SMALL_CHANGE: usize = 128;

/// What the worker has, and light is made from.
#[derive(Clone, Copy)]
pub(super) struct LightInput<'a> {
    pub replica: &'a Replica,
    pub settings: &'a MeshSettings,
    pub view: &'a ViewReplica,
}

impl LightInput<'_> {
    fn is_endless(self) -> bool {
        self.replica.layers().iter().any(ReplicaLayer::is_endless)
    }

    /// Outside an endless world's view only finite layers are drawn, and so only they make its light.
    fn with_surroundings<T>(
        self,
        is_in_view: bool,
        work: impl FnOnce(&Surroundings<'_, &ReplicaLayer>) -> T,
    ) -> T {
        let layers = self.replica.layers().iter().filter(|layer| is_in_view || !layer.is_endless());
        let is_loaded = &|section| !is_in_view || self.view.detail(section) > Some(Detail::Stale);
        work(&Surroundings { layers: &Vec::from_iter(layers), settings: self.settings, is_loaded })
    }
}

/// Has the worker take another step.
pub(super) type Waker = Arc<dyn Fn() + Send + Sync>;

#[derive(Default)]
pub(super) struct LightQueue {
    finite: LightVolume,
    /// For the sections in an endless world's view.
    in_view: LightVolume,
    endless: Vec<EndlessCells>,
    /// Whether the volumes are up to date with the settings and the endless layers.
    is_started: bool,
    /// What has changed in each section since the last update.
    changes: FxHashMap<Section, CellBox>,
    /// The sections whose last light may be wrong.
    outdated: CellSet,
    /// Those of them that edits have changed, which need no mesh job to be lit.
    edited: CellSet,
    /// Gives those an order, and may hold others.
    order: VecDeque<Section>,
    /// How many at its front belong to a small change.
    urgent: usize,
    /// Those edited by the worker's last checkpoint.
    before_checkpoint: CellSet,
    /// Mesh jobs and edited sections that are held back.
    waiting: FxHashMap<Awaited, (Vec<MeshJob>, Vec<Section>)>,
    results: Vec<LightResult>,
}

impl LightQueue {
    /// Has everything lit again. New `endless` layers replace the known ones.
    pub fn restart(&mut self, endless: Option<Vec<EndlessCells>>) {
        self.endless = endless.unwrap_or_else(|| std::mem::take(&mut self.endless));
        self.is_started = false;
    }

    pub fn note_change(&mut self, cells: CellBox) {
        for section in Section::touching(cells) {
            let Some(part) = cells.intersection(section.cells()) else { continue };
            let all = self.changes.entry(section).or_insert(part);
            *all = all.union(part);
        }
    }

    pub fn note_view(&mut self, section: Section, detail: Option<Detail>) {
        if self.in_view.set_wanted(section, detail > Some(Detail::Stale)) || detail.is_none() {
            self.outdated.insert(section.coords);
        }
    }

    /// Takes in the changes and what has been read, and gives the jobs that need wait no longer.
    pub fn update(
        &mut self,
        input: LightInput<'_>,
        executor: &Executor,
        wake: &Waker,
    ) -> Vec<MeshJob> {
        let (mut changed, mut ended) = (Vec::new(), Vec::new());
        let is_current = match self.in_view.reader() {
            Some(reader) => input.is_endless() && !reader.is_outdated(),
            None => !input.is_endless(),
        };
        if !self.is_started || !is_current {
            self.start(input, executor, wake.clone());
            changed.extend(self.finite.wanted().chain(self.in_view.wanted()));
            ended.extend(self.waiting.keys().copied());
        }
        let changes = std::mem::take(&mut self.changes);
        input.with_surroundings(false, |around| {
            self.finite.note_changes(&changes, around, |section| changed.push(section));
        });
        if self.in_view.reader().is_some() {
            input.with_surroundings(true, |around| {
                self.in_view.note_changes(&changes, around, |section| changed.push(section));
                ended.extend(std::iter::from_fn(|| self.in_view.receive(around)));
            });
        }
        changed.retain(|section| {
            self.outdated.insert(section.coords) | self.edited.insert(section.coords)
        });
        if self.urgent + changed.len() <= SMALL_CHANGE {
            self.urgent += changed.len();
            changed.into_iter().for_each(|section| self.order.push_front(section));
        } else {
            self.order.extend(changed);
        }
        let mut jobs = Vec::new();
        for (held, sections) in ended.iter().filter_map(|awaited| self.waiting.remove(awaited)) {
            jobs.extend(held);
            self.order.extend(sections);
        }
        jobs
    }

    fn start(&mut self, input: LightInput<'_>, executor: &Executor, wake: Waker) {
        let reader = || SkyReader::new(self.endless.clone(), executor.clone(), move || wake());
        self.in_view.restart(input.is_endless().then(reader));
        self.finite.restart(None);
        (self.is_started, self.changes) = (true, FxHashMap::default());
        input.view.details().for_each(|(section, detail)| self.note_view(section, Some(detail)));
        input.replica.report_finite(&mut |cells| self.note_change(cells));
    }

    /// None if its light is right.
    fn prepare(
        &mut self,
        section: Section,
        input: LightInput<'_>,
    ) -> Result<Option<LightJob>, Awaited> {
        if !self.outdated.contains(section.coords) {
            return Ok(None);
        }
        let job = match input.view.detail(section) {
            // It keeps its light as it keeps its mesh.
            Some(Detail::Stale) => {
                self.mark_done(section);
                return Ok(None);
            }
            Some(_) => {
                input.with_surroundings(true, |around| self.in_view.prepare(section, around))?
            }
            None if self.finite.has_voxels_around(section) => {
                let job = input
                    .with_surroundings(false, |around| self.finite.prepare(section, around))?;
                if self.finite.is_over_void(section) { job.unless_unseen() } else { job }
            }
            None => {
                self.finite.set_wanted(section, false);
                LightJob::removal(section)
            }
        };
        if job.is_done() {
            self.finish(job.run());
            return Ok(None);
        }
        Ok(Some(job))
    }

    /// What must be run before some mesh jobs that belong together. None if those are held back.
    pub fn take_for(&mut self, jobs: &[MeshJob], input: LightInput<'_>) -> Option<Vec<LightJob>> {
        let needed = jobs.iter().filter_map(|job| self.prepare(job.section, input).transpose());
        let needed = needed.collect::<Result<_, _>>();
        needed.map_err(|awaited| self.waiting.entry(awaited).or_default().0.extend(jobs)).ok()
    }

    /// The jobs of all small changes, or else about `count` others.
    pub fn take_edited(&mut self, count: usize, input: LightInput<'_>) -> Vec<LightJob> {
        let (urgent, mut jobs) = (std::mem::take(&mut self.urgent), Vec::new());
        for _ in 0..if urgent > 0 { urgent } else { SMALL_CHANGE.max(count) } {
            let Some(section) = self.order.pop_front() else { break };
            match self.prepare(section, input) {
                Ok(job) => jobs.extend(job),
                Err(awaited) => self.waiting.entry(awaited).or_default().1.push(section),
            }
            if urgent == 0 && jobs.len() == count {
                break;
            }
        }
        jobs
    }

    /// To be called within the step that took the job.
    pub fn finish(&mut self, (section, light): (Section, Option<SectionLight>)) {
        let is_edit = self.mark_done(section);
        self.results.push(LightResult { section, light, is_edit });
    }

    fn mark_done(&mut self, Section { coords, .. }: Section) -> bool {
        self.outdated.remove(coords);
        self.before_checkpoint.remove(coords);
        self.edited.remove(coords)
    }

    pub fn take_results(&mut self) -> Vec<LightResult> {
        std::mem::take(&mut self.results)
    }

    /// Whether [`Self::take_edited`] may give anything.
    pub fn has_work(&self) -> bool {
        !self.order.is_empty()
    }

    /// Whether any edit is not lit yet.
    pub fn has_edits(&self) -> bool {
        !self.edited.is_empty()
    }

    /// If all that was edited by the last checkpoint is lit, makes a new one and says so.
    pub fn pass_checkpoint(&mut self) -> bool {
        let has_passed = self.before_checkpoint.is_empty();
        has_passed.then(|| self.before_checkpoint.clone_from(&self.edited)).is_some()
    }

    /// Forgets every edit that is not lit yet, and the jobs that it holds back.
    pub fn abandon(&mut self) {
        (self.edited, self.before_checkpoint, self.order, self.waiting) = Default::default();
    }

    /// The mesh jobs that it holds back.
    pub fn into_waiting(self) -> impl Iterator<Item = MeshJob> {
        self.waiting.into_values().flat_map(|(jobs, _)| jobs)
    }
}
