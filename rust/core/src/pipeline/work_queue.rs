//! The sections that the worker has left to mesh, and its next report.

use super::command::Resumed;
use super::dirty::DirtySections;
use super::job::{MeshJob, Outcome};
use super::light_queue::{LightInput, LightQueue};
use super::outbox::Capacity;
use super::recent_worst::RecentWorst;
use super::replica::Replica;
use super::results::{Report, SectionResult};
use super::view::ViewReplica;
use crate::light::{LightJob, SectionLight};
use crate::meshing::{MeshSettings, Section};
use crate::voxel::{CellBox, CellSet};

#[derive(Default)]
pub(super) struct WorkQueue {
    pub dirty: DirtySections,
    pub view: ViewReplica,
    /// Set while there is lighting.
    pub light: Option<Box<LightQueue>>,
    /// Of the last commit.
    pub serial: u32,
    /// Of the settings.
    pub epoch: u32,
    /// Not sent yet.
    pub report: Report,
    /// Of the backlog and the view.
    pub slowest_section: RecentWorst,
    /// The sections whose last result was not empty. Only these get an empty result.
    shown: CellSet,
    /// How many sections have left `dirty` and are still being meshed.
    running: usize,
    is_turn_of_view: bool,
    /// A commit, and those of the sections dirty by then that have not been meshed since.
    checkpoint: u32,
    before_checkpoint: CellSet,
    /// See [`Report::meshed`].
    meshed: u32,
}

impl WorkQueue {
    /// Notes that some world cells may look different.
    pub fn mark(&mut self, cells: CellBox, reach: i32) {
        self.dirty.mark(cells, reach);
        self.light.iter_mut().for_each(|light| light.note_change(cells));
    }

    /// To be called with each change of the settings.
    pub fn set_lighting(&mut self, is_on: bool) {
        if is_on {
            self.light.get_or_insert_default().restart(None);
        } else if let Some(mut light) = self.light.take() {
            light.abandon().into_iter().for_each(|job| self.put_back(job));
        }
    }

    /// Like [`Self::take_other`], with what must be run along with it. It passes over those that wait
    /// for their sky.
    pub fn take_other_with_light(
        &mut self,
        capacity: Capacity,
        replica: &Replica,
        settings: &MeshSettings,
    ) -> Option<(MeshJob, Option<LightJob>)> {
        loop {
            let job = self.take_other(capacity)?;
            let Some(light) = &mut self.light else { return Some((job, None)) };
            if let Some(mut needed) =
                light.take_for(&[job], LightInput { replica, settings, view: &self.view })
            {
                return Some((job, needed.pop()));
            }
        }
    }

    pub fn finish_light(&mut self, result: Option<(Section, Option<SectionLight>)>) {
        self.light.iter_mut().zip(result).for_each(|(light, result)| light.finish(result));
    }

    pub fn resume(&mut self, Resumed { shown, changed }: Resumed, reach: i32) {
        if changed.is_some() {
            (self.dirty, self.before_checkpoint) = Default::default();
        }
        let changed = changed.unwrap_or_else(|| shown.iter().map(|s| s.cells()).collect());
        changed.into_iter().for_each(|cells| self.dirty.mark(cells, reach));
        shown.into_iter().for_each(|section| _ = self.shown.insert(section.coords));
    }

    /// Forgets every edit that has no result yet.
    pub fn abandon(&mut self) {
        let held = self.light.as_mut().map(|light| light.abandon()).unwrap_or_default();
        held.into_iter().for_each(|job| self.put_back(job));
        (self.dirty, self.running, self.before_checkpoint) = Default::default();
    }

    /// Queues a job again that was taken, and not run.
    pub fn put_back(&mut self, MeshJob { section, is_streamed, .. }: MeshJob) {
        if is_streamed {
            self.view.put_back(section);
        } else {
            self.running -= 1;
            self.dirty.mark(section.cells(), 0);
        }
    }

    pub fn is_done(&self) -> bool {
        self.dirty.len() == 0 && !self.view.has_changed()
    }

    /// Whether it has work that `capacity` allows.
    pub fn has_work_for(&self, capacity: Capacity) -> bool {
        let is_urgent = self.dirty.has_edits() || self.view.has_urgent_changes();
        !self.is_done()
            && capacity >= if is_urgent { Capacity::ForUrgent } else { Capacity::ForAll }
    }

    pub fn has_light_backlog(&self) -> bool {
        self.light.as_ref().is_some_and(|light| light.dirty().has_backlog())
    }

    /// The oldest small edit.
    pub fn take_edit(&mut self, capacity: Capacity) -> Option<Vec<MeshJob>> {
        let sections = (capacity >= Capacity::ForUrgent).then(|| self.dirty.take_edit())??;
        Some(sections.into_iter().map(|section| self.start(section, false)).collect())
    }

    /// The backlog and the view take turns, so that neither starves the other.
    pub fn take_other(&mut self, capacity: Capacity) -> Option<MeshJob> {
        self.is_turn_of_view ^= true;
        [self.is_turn_of_view, !self.is_turn_of_view].into_iter().find_map(|is_streamed| {
            let section = match (capacity, is_streamed) {
                (Capacity::ForAll, false) => self.dirty.take_backlog(),
                (Capacity::ForAll, true) => self.view.take_changed(false),
                (Capacity::ForUrgent, true) => self.view.take_changed(true),
                _ => None,
            };
            Some(self.start(section?, is_streamed))
        })
    }

    fn start(&mut self, section: Section, is_streamed: bool) -> MeshJob {
        self.running += usize::from(!is_streamed);
        MeshJob { section, detail: self.view.detail(section), is_streamed }
    }

    /// Reports the sections of one small edit together.
    pub fn finish_edit(&mut self, outcomes: impl Iterator<Item = (MeshJob, Outcome)>) {
        let results = outcomes.filter_map(|(job, outcome)| self.result(job, outcome)).collect();
        self.report.edits.push(results);
    }

    pub fn finish_other(&mut self, job: MeshJob, outcome: Outcome) {
        let result = self.result(job, outcome);
        self.report.backlog.extend(result);
    }

    /// None if the main thread has nothing to show or to remove.
    fn result(&mut self, job: MeshJob, outcome: Outcome) -> Option<SectionResult> {
        let MeshJob { section, detail, is_streamed } = job;
        self.running -= usize::from(!is_streamed);
        if !is_streamed {
            self.before_checkpoint.remove(section.coords);
        }
        let changed_mesh = match outcome {
            Outcome::Stale => return None,
            Outcome::Panicked(message) => {
                self.report.panics.push(message);
                None
            }
            Outcome::Meshed(mesh, _) if mesh.is_empty() => {
                self.shown.remove(section.coords).then_some((mesh, None))
            }
            Outcome::Meshed(mesh, portals) => {
                self.shown.insert(section.coords);
                Some((mesh, portals))
            }
        };
        if changed_mesh.is_none() && detail.is_some() {
            self.report.still_empty.push(section);
        }
        let (epoch, serial) = (self.epoch, self.serial);
        changed_mesh.map(|(mesh, portals)| SectionResult {
            section,
            mesh,
            portals,
            epoch,
            serial,
            first_serial: serial,
            is_streamed,
        })
    }

    pub fn take_report(&mut self, replica_bytes: usize) -> Report {
        let is_unlit = self.light.as_ref().is_some_and(|light| light.dirty().has_edits());
        let (serial, pending) =
            (self.serial, (self.dirty.len() + self.running).max(is_unlit.into()));
        if self.running == 0
            && self.before_checkpoint.is_empty()
            && self.light.as_mut().is_none_or(|light| light.pass_checkpoint())
        {
            self.meshed = std::mem::replace(&mut self.checkpoint, serial);
            self.before_checkpoint = self.dirty.all();
        }
        let meshed = if pending == 0 { serial } else { self.meshed };
        let light = self.light.as_mut().map(|light| light.take_results()).unwrap_or_default();
        Report {
            light,
            epoch: self.epoch,
            serial,
            meshed,
            pending,
            replica_bytes,
            ..std::mem::take(&mut self.report)
        }
    }
}
