//! The worker's half: draining the ring, and meshing what that made dirty.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicI32, AtomicUsize};
use std::sync::mpsc::{Receiver, Sender};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use glam::IVec3;
use rayon::prelude::*;

use super::agenda::{Agenda, Room};
use super::command::{Command, Parcel};
use super::inbox::Report;
use super::job::{Job, JobInput, message_of};
use super::replica::Replica;
use super::ring::Consumer;
use super::workers::Workers;
use crate::meshing::MeshSettings;

/// A step takes no further edit once it has this many sections for each thread.
const EDITED_PER_THREAD: usize = 16;
/// A step through the backlog reports this often, and gives way no sooner. Both wake threads,
/// which costs more than most sections do.
const SLICE: Duration = Duration::from_micros(500);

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
            settings: MeshSettings::default(),
            replica: Replica::default(),
            agenda: Agenda::default(),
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

    /// Urgent work may use twice the room, so that a congested backlog does not hold it up.
    fn room(&self, unsent: &Report) -> Room {
        let waiting = self.waiting_bytes.load(SeqCst) + unsent.bytes();
        if !self.is_congested(waiting) {
            Room::ForAll
        } else if !self.is_congested(waiting / 2) {
            Room::ForUrgent
        } else {
            Room::None
        }
    }

    fn send(&self, report: Report, reports: &Sender<Report>) {
        self.waiting_bytes.fetch_add(report.bytes(), SeqCst);
        // The world may have been freed meanwhile.
        _ = reports.send(report);
    }

    /// Drains the ring and meshes for a while, then queues up again if there is more to do.
    pub fn step(self: Arc<Self>, workers: &Workers) {
        if self.is_closed.load(SeqCst) {
            return;
        }
        let wakes = self.wakes.load(SeqCst);
        let mut worker = self.worker.lock().unwrap_or_else(PoisonError::into_inner);
        let must_give_way = || {
            self.wakes.load(SeqCst) != wakes
                || self.is_closed.load(SeqCst)
                || workers.is_contended()
        };
        let step = AssertUnwindSafe(|| worker.step(&self, workers.count(), must_give_way));
        let has_more =
            catch_unwind(step).map_err(|panic| worker.give_up(&self, &*panic)).unwrap_or(false);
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
    settings: MeshSettings,
    replica: Replica,
    agenda: Agenda,
}

impl Worker {
    /// Says whether it could go on at once.
    fn step(
        &mut self,
        task: &Task,
        threads: usize,
        must_give_way: impl Fn() -> bool + Sync,
    ) -> bool {
        self.drain();
        let focus = IVec3::from(task.focus.each_ref().map(|axis| axis.load(SeqCst)));
        self.agenda.dirty.set_focus(focus);

        let room = task.room(&self.agenda.report);
        let mut edits: Vec<Vec<Job>> = Vec::new();
        while edits.iter().map(Vec::len).sum::<usize>() < threads * EDITED_PER_THREAD
            && let Some(edit) = self.agenda.take_edit(room)
        {
            edits.push(edit);
        }
        if !edits.is_empty() {
            // The rest gets only a small share beside edits, which are awaited.
            let others =
                std::iter::from_fn(|| self.agenda.take_other(room)).take(threads).collect();
            self.mesh_edits(&edits, others);
        } else if self.agenda.can_go_on(room) {
            self.mesh_backlog(task, threads, must_give_way);
        }

        if self.agenda.is_done() {
            // The last one stays, since the next edit is likely to be near.
            self.replica.pack_arenas(1);
        }
        task.send(self.agenda.take_report(self.replica.bytes()), &self.reports);
        self.agenda.can_go_on(room)
    }

    fn mesh_edits(&mut self, edits: &[Vec<Job>], others: Vec<Job>) {
        let input = JobInput::new(&self.replica, &self.settings);
        let jobs = Vec::from_iter(edits.iter().flatten().copied().chain(others));
        let run = |job| (job, input.run(job));
        let outcomes: Vec<_> = jobs.into_par_iter().with_max_len(1).map(run).collect();
        let mut outcomes = outcomes.into_iter();
        for edit in edits {
            self.agenda.finish_edit(outcomes.by_ref().take(edit.len()));
        }
        outcomes.for_each(|(job, outcome)| self.agenda.finish_other(job, outcome));
    }

    /// Each thread takes the next section as it gets free. In batches, the threads would spend a
    /// fifth of their time waiting for each other.
    fn mesh_backlog(
        &mut self,
        task: &Task,
        threads: usize,
        must_give_way: impl Fn() -> bool + Sync,
    ) {
        let (input, start) = (JobInput::new(&self.replica, &self.settings), Instant::now());
        let shared = Mutex::new((&mut self.agenda, start));
        let exchange = |finished: Option<_>| {
            let (agenda, reported) = &mut *shared.lock().unwrap_or_else(PoisonError::into_inner);
            if let Some((job, outcome)) = finished {
                agenda.finish_other(job, outcome);
                if start.elapsed() >= SLICE && must_give_way() {
                    return None;
                }
            }
            let job = agenda.take_other(task.room(&agenda.report))?;
            // Only with a job in hand, so that the step's own report is the one to say "done".
            if reported.elapsed() >= SLICE {
                *reported = Instant::now();
                task.send(agenda.take_report(self.replica.bytes()), &self.reports);
            }
            Some(job)
        };
        (0..threads).into_par_iter().with_max_len(1).for_each(|_| {
            let mut finished = None;
            while let Some(job) = exchange(finished) {
                finished = Some((job, input.run(job)));
            }
        });
    }

    /// Drops the work in hand, so that neither the game aborts nor a flush waits for ever.
    fn give_up(&mut self, task: &Task, panic: &(dyn Any + Send)) {
        self.agenda.abandon();
        self.agenda.report.panics.push(message_of(panic));
        task.send(self.agenda.take_report(0), &self.reports);
    }

    fn drain(&mut self) {
        let mut commands = std::mem::take(&mut self.uncommitted);
        commands.extend(self.ring.drain().map(Command::from_slot));
        let committed =
            commands.iter().rposition(|command| matches!(command, Command::Commit { .. }));
        for command in commands.drain(..committed.map_or(0, |last| last + 1)) {
            if let Err(panic) = catch_unwind(AssertUnwindSafe(|| self.apply(command))) {
                self.agenda.report.panics.push(message_of(&*panic));
            }
        }
        self.uncommitted = commands;
    }

    fn apply(&mut self, command: Command) {
        let reach = self.settings.reach;
        let changed = &mut |cells| self.agenda.dirty.mark(cells, reach);
        match command {
            Command::Write { chunk, index, write } => {
                self.replica.write(chunk, index as usize, write, &self.settings.blocks, changed);
            }
            Command::Drop { chunk } => self.replica.drop_chunk(chunk, changed),
            Command::Commit { serial } => self.agenda.serial = serial,
            Command::HandOver { ticket } => {
                let parcel = self.parcels.try_iter().find(|parcel| parcel.ticket == ticket);
                let parcel = parcel.expect("a parcel is sent before its ticket");
                if let Some((epoch, settings)) = parcel.settings {
                    self.replica.pack_arenas(0);
                    (self.agenda.epoch, self.settings) = (epoch, settings);
                    self.replica.report_all(changed);
                }
                if let Some(layers) = parcel.layers {
                    self.replica.set_layers(layers, changed);
                }
                self.agenda.view.update(parcel.view);
                parcel
                    .chunks
                    .into_iter()
                    .for_each(|shipment| self.replica.receive(shipment, changed));
                if let Some(resumed) = parcel.resumed {
                    self.agenda.resume(resumed, self.settings.reach);
                }
            }
        }
    }
}

#[cfg(test)]
mod tests;
