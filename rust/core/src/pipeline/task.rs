//! The worker's half: draining the ring, and meshing what that made dirty.

use std::any::Any;
use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicI32, AtomicUsize};
use std::sync::mpsc::{Receiver, Sender};
use std::sync::{Arc, Mutex, PoisonError};

use glam::IVec3;
use rayon::prelude::*;

use super::command::{Command, Parcel, Resumed};
use super::dirty::Dirty;
use super::inbox::{Report, SectionResult};
use super::replica::Replica;
use super::ring::Consumer;
use super::view::{Detail, ViewReplica};
use super::workers::Workers;
use crate::meshing::{MeshSettings, Mesher, Section, SectionMesh};
use crate::voxel::CellSet;

/// A new edit waits for at most one batch, and threads wait for each other once a batch.
const BATCH_PER_THREAD: usize = 16;

thread_local! {
    static MESHER: Cell<Option<Box<Mesher>>> = const { Cell::new(None) };
}

/// One world's work. Whoever raises `wakes` from 0 schedules it, so only one step runs at a time.
pub(super) struct Task {
    wakes: AtomicUsize,
    /// Never contended, and never taken by the main thread.
    worker: Mutex<Worker>,
    max_waiting_bytes: usize,
    /// Of results that the main thread has not taken yet.
    pub waiting_bytes: AtomicUsize,
    pub is_closed: AtomicBool,
    /// The section around which the backlog is meshed first.
    pub focus: [AtomicI32; 3],
}

impl Task {
    pub fn new(
        ring: Consumer,
        parcels: Receiver<Parcel>,
        reports: Sender<Report>,
        max_waiting_bytes: usize,
    ) -> Self {
        let worker = Worker {
            ring,
            parcels,
            reports,
            uncommitted: Vec::new(),
            serial: 0,
            epoch: 0,
            settings: MeshSettings::default(),
            replica: Replica::default(),
            dirty: Dirty::default(),
            view: ViewReplica::default(),
            shown: CellSet::default(),
        };
        Self {
            wakes: AtomicUsize::new(0),
            worker: Mutex::new(worker),
            max_waiting_bytes,
            waiting_bytes: AtomicUsize::new(0),
            is_closed: AtomicBool::new(false),
            focus: Default::default(),
        }
    }

    pub fn wake(self: &Arc<Self>, workers: &Workers) {
        if self.wakes.fetch_add(1, SeqCst) == 0 {
            workers.schedule(self.clone());
        }
    }

    /// Whether results have piled up so far that the backlog waits.
    pub fn is_congested(&self, waiting_bytes: usize) -> bool {
        waiting_bytes > self.max_waiting_bytes
    }

    /// Drains the ring and meshes one batch, then queues up again if there is more to do.
    pub fn step(self: Arc<Self>, workers: &Workers) {
        if self.is_closed.load(SeqCst) {
            return;
        }
        let wakes = self.wakes.load(SeqCst);
        let mut worker = self.worker.lock().unwrap_or_else(PoisonError::into_inner);
        let step = AssertUnwindSafe(|| worker.step(&self, workers.count() * BATCH_PER_THREAD));
        let has_more = catch_unwind(step).map_err(|panic| worker.give_up(&*panic)).unwrap_or(false);
        drop(worker);
        if has_more || self.wakes.fetch_sub(wakes, SeqCst) != wakes {
            workers.schedule(self);
        }
    }
}

struct Worker {
    ring: Consumer,
    parcels: Receiver<Parcel>,
    reports: Sender<Report>,
    uncommitted: Vec<Command>,
    serial: u32,
    epoch: u32,
    settings: MeshSettings,
    replica: Replica,
    dirty: Dirty,
    view: ViewReplica,
    /// The sections whose last result was not empty. No other needs to hear that it is empty.
    shown: CellSet,
}

fn message_of(panic: &(dyn Any + Send)) -> String {
    let text = panic.downcast_ref::<&str>().copied();
    text.or(panic.downcast_ref::<String>().map(String::as_str))
        .unwrap_or("unknown cause")
        .to_owned()
}

impl Worker {
    /// Says whether it could go on at once.
    fn step(&mut self, task: &Task, batch: usize) -> bool {
        let mut report = Report::default();
        self.drain(&mut report);
        self.dirty
            .set_focus(Section(IVec3::from(task.focus.each_ref().map(|axis| axis.load(SeqCst)))));

        // Edits and ground may use twice the room, so that a congested backlog does not hold them up.
        let waiting = task.waiting_bytes.load(SeqCst);
        let (takes_edits, takes_backlog) =
            (!task.is_congested(waiting / 2), !task.is_congested(waiting));
        let mut jobs = Vec::new();
        let mut edit_ends = Vec::new();
        while takes_edits
            && jobs.len() < batch
            && let Some(edit) = self.dirty.take_edit()
        {
            jobs.extend(edit);
            edit_ends.push(jobs.len());
        }
        // A share of each batch goes to the backlog, but a small one beside edits, which are awaited.
        let share = if jobs.is_empty() { batch } else { batch.div_ceil(BATCH_PER_THREAD) };
        let (backlog, streamed) =
            (if takes_backlog { share } else { 0 }, if takes_edits { share } else { 0 });
        jobs.extend(std::iter::from_fn(|| self.dirty.take_backlog()).take(backlog));
        let first_streamed = jobs.len();
        jobs.extend(std::iter::from_fn(|| self.view.take_changed(!takes_backlog)).take(streamed));

        let meshes: Vec<_> = {
            let (mesh, view) = (self.mesher(), &self.view);
            // A stale section keeps its mesh until its areas are loaded again.
            let unless_stale = |&section: &Section| {
                (view.detail(section) != Some(Detail::Stale)).then(|| mesh(section))
            };
            jobs.par_iter().with_max_len(1).map(unless_stale).collect()
        };
        let mut results = jobs.into_iter().zip(meshes).enumerate().map(|(job, (section, mesh))| {
            let mesh = mesh?.map_err(|message| report.panics.push(message)).ok();
            let result = mesh.and_then(|mesh| self.result(section, mesh, job >= first_streamed));
            if result.is_none() && self.view.detail(section).is_some() {
                report.blank.push(section);
            }
            result
        });
        let mut start = 0;
        for end in edit_ends {
            report.edits.push(results.by_ref().take(end - start).flatten().collect());
            start = end;
        }
        report.backlog = results.flatten().collect();

        let is_done = self.dirty.len() == 0 && !self.view.has_changed();
        if is_done {
            // The last one stays, since the next edit is likely to be near.
            self.replica.pack_arenas(1);
        }
        (report.serial, report.pending, report.replica_bytes) =
            (self.serial, self.dirty.len(), self.replica.bytes());
        task.waiting_bytes.fetch_add(report.bytes(), SeqCst);
        // The world may have been freed meanwhile.
        _ = self.reports.send(report);
        let is_urgent = self.dirty.has_edits() || self.view.has_changed_ground();
        !is_done && (takes_backlog || takes_edits && is_urgent)
    }

    /// Drops the work in hand, so that neither the game aborts nor a flush waits for ever.
    fn give_up(&mut self, panic: &(dyn Any + Send)) {
        self.dirty = Dirty::default();
        let panics = vec![message_of(panic)];
        _ = self.reports.send(Report { serial: self.serial, panics, ..Report::default() });
    }

    fn drain(&mut self, report: &mut Report) {
        let mut commands = std::mem::take(&mut self.uncommitted);
        commands.extend(self.ring.drain().map(Command::from_slot));
        let committed =
            commands.iter().rposition(|command| matches!(command, Command::Commit { .. }));
        for command in commands.drain(..committed.map_or(0, |last| last + 1)) {
            if let Err(panic) = catch_unwind(AssertUnwindSafe(|| self.apply(command))) {
                report.panics.push(message_of(&*panic));
            }
        }
        self.uncommitted = commands;
    }

    fn apply(&mut self, command: Command) {
        let changed = &mut |cells| self.dirty.mark(cells);
        match command {
            Command::Write { chunk, index, write } => {
                self.replica.write(chunk, index as usize, write, &self.settings.blocks, changed);
            }
            Command::Drop { chunk } => self.replica.drop_chunk(chunk, changed),
            Command::Commit { serial } => self.serial = serial,
            Command::HandOver { ticket } => {
                let parcel = self.parcels.try_iter().find(|parcel| parcel.ticket == ticket);
                let parcel = parcel.expect("a parcel is sent before its ticket");
                if let Some((epoch, settings)) = parcel.settings {
                    self.replica.pack_arenas(0);
                    (self.epoch, self.settings) = (epoch, settings);
                    self.replica.report_all(changed);
                }
                if let Some(layers) = parcel.layers {
                    self.replica.set_layers(layers, changed);
                }
                self.view.update(parcel.view);
                parcel
                    .chunks
                    .into_iter()
                    .for_each(|shipment| self.replica.receive(shipment, changed));
                if let Some(resumed) = parcel.resumed {
                    self.resume(resumed);
                }
            }
        }
    }

    fn resume(&mut self, Resumed { shown, changed }: Resumed) {
        if changed.is_some() {
            self.dirty = Dirty::default();
        }
        let changed = changed.unwrap_or_else(|| shown.iter().map(|s| s.cells()).collect());
        changed.into_iter().for_each(|cells| self.dirty.mark(cells));
        shown.into_iter().for_each(|section| _ = self.shown.insert(section.0));
    }

    /// Gives a function that threads can share, which `self` as a whole is not.
    fn mesher(&self) -> impl Fn(Section) -> Result<SectionMesh, String> + Sync {
        let (view, settings) = (&self.view, &self.settings);
        let all = Vec::from_iter(self.replica.layers());
        let finite = Vec::from_iter(all.iter().copied().filter(|layer| !layer.is_endless()));
        let drawn_only = MeshSettings { collision: false, ..settings.clone() };
        move |section| {
            // Finite layers show and collide wherever they are.
            let (layers, settings) = match view.detail(section) {
                None => (&finite, settings),
                Some(Detail::Drawn) if !finite.iter().any(|l| l.reaches(section.cells())) => {
                    (&all, &drawn_only)
                }
                Some(_) => (&all, settings),
            };
            // A mesher that panicked is not put back, since its buffers may be half written.
            let mut mesher = MESHER.take().unwrap_or_default();
            let mesh = catch_unwind(AssertUnwindSafe(|| mesher.mesh(layers, section, settings)));
            mesh.inspect(|_| MESHER.set(Some(mesher))).map_err(|panic| message_of(&*panic))
        }
    }

    /// None if the main thread needs no news of `section`.
    fn result(
        &mut self,
        section: Section,
        mesh: SectionMesh,
        is_streamed: bool,
    ) -> Option<SectionResult> {
        if !mesh.is_empty() {
            self.shown.insert(section.0);
        } else if !self.shown.remove(section.0) {
            return None;
        }
        Some(SectionResult { section, mesh, epoch: self.epoch, serial: self.serial, is_streamed })
    }
}

#[cfg(test)]
mod tests;
