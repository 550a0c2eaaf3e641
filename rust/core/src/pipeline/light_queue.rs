//! The sections that the worker has left to light.
//!
//! A mesh job first has its section lit, so no mesh is delivered before its light. One whose sky is
//! still being read is held back until it has been.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::dirty_light::{DirtyLight, SMALL_CHANGE};
use super::job::MeshJob;
use super::replica::{Replica, ReplicaLayer};
use super::results::LightResult;
use super::view::{Detail, ViewReplica};
use crate::executor::Executor;
use crate::light::{
    Awaited, EndlessSource, LightJob, LightVolume, SectionLight, SkyReader, Surroundings,
};
use crate::meshing::{MeshSettings, Section};
use crate::voxel::CellBox;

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

/// What is held back until the sky has been read.
#[derive(Default)]
struct Held {
    jobs: Vec<MeshJob>,
    edited: Vec<Section>,
}

#[derive(Default)]
pub(super) struct LightQueue {
    finite: LightVolume,
    /// For the sections in an endless world's view.
    in_view: LightVolume,
    endless: Vec<EndlessSource>,
    /// Whether the volumes are up to date with the settings and the endless layers.
    is_started: bool,
    /// What has changed in each section since the last update.
    changes: FxHashMap<Section, CellBox>,
    has_view_shrunk: bool,
    dirty: DirtyLight,
    held: FxHashMap<Awaited, Held>,
    results: Vec<LightResult>,
}

impl LightQueue {
    /// Has everything lit again. New `endless` layers replace the known ones.
    pub fn restart(&mut self, endless: Option<Vec<EndlessSource>>) {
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
            self.dirty.mark_streamed(section);
        }
        self.has_view_shrunk |= detail.is_none();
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
            ended.extend(self.held.keys().copied());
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
        if std::mem::take(&mut self.has_view_shrunk) {
            ended.extend(self.in_view.cancel_reads());
        }
        self.dirty.mark_edited(changed);
        let mut jobs = Vec::new();
        for held in ended.iter().filter_map(|awaited| self.held.remove(awaited)) {
            jobs.extend(held.jobs);
            self.dirty.put_back(held.edited);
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
        if !self.dirty.contains(section) {
            return Ok(None);
        }
        let job = match input.view.detail(section) {
            // It keeps its light as it keeps its mesh.
            Some(Detail::Stale) => {
                self.dirty.mark_done(section);
                return Ok(None);
            }
            Some(_) => {
                input.with_surroundings(true, |around| self.in_view.prepare(section, around))?
            }
            None if self.finite.has_voxels_around(section) => {
                let job = input
                    .with_surroundings(false, |around| self.finite.prepare(section, around))?;
                if self.finite.is_over_void(section) { job.skip_if_only_sky() } else { job }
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
        let awaited = match needed.collect() {
            Ok(needed) => return Some(needed),
            Err(awaited) => awaited,
        };
        for job in
            jobs.iter().filter(|job| !job.is_streamed || job.detail == Some(Detail::Collidable))
        {
            self.in_view.reader().inspect(|reader| reader.prioritize(job.section));
        }
        self.held.entry(awaited).or_default().jobs.extend(jobs);
        None
    }

    /// The jobs of all small changes, and up to `count` of the backlog.
    pub fn take_edited(&mut self, count: usize, input: LightInput<'_>) -> Vec<LightJob> {
        let urgent = self.dirty.take_urgent();
        // Edits are awaited, so the backlog gets only a small share beside them.
        let count = if urgent.is_empty() { count } else { 1 };
        let mut jobs = Vec::from_iter(
            urgent.into_iter().filter_map(|section| self.prepare_edited(section, input)),
        );
        let count = jobs.len() + count;
        for _ in 0..SMALL_CHANGE.max(count) {
            let Some(section) = (jobs.len() < count).then(|| self.dirty.take_backlog()).flatten()
            else {
                break;
            };
            jobs.extend(self.prepare_edited(section, input));
        }
        jobs
    }

    fn prepare_edited(&mut self, section: Section, input: LightInput<'_>) -> Option<LightJob> {
        let job = self.prepare(section, input);
        job.map_err(|awaited| self.held.entry(awaited).or_default().edited.push(section)).ok()?
    }

    /// To be called within the step that took the job.
    pub fn finish(&mut self, (section, light): (Section, Option<SectionLight>)) {
        let is_edit = self.dirty.mark_done(section);
        self.results.push(LightResult { section, light, is_edit });
    }

    pub fn take_results(&mut self) -> Vec<LightResult> {
        std::mem::take(&mut self.results)
    }

    pub fn dirty(&self) -> &DirtyLight {
        &self.dirty
    }

    /// See [`DirtyLight::pass_checkpoint`].
    pub fn pass_checkpoint(&mut self) -> bool {
        self.dirty.pass_checkpoint()
    }

    /// Forgets every edit that is not lit yet, and gives the mesh jobs that it has held back.
    pub fn abandon(&mut self) -> Vec<MeshJob> {
        self.dirty.abandon();
        self.held.drain().flat_map(|(_, held)| held.jobs).collect()
    }
}
