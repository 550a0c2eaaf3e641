//! One world's end of the pipeline.

use std::sync::Arc;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use glam::IVec3;

use super::command::Resumed;
use super::command_writer::{CommandWriter, EndlessLayers, RESERVED_SLOTS};
use super::outbox::Outbox;
use super::results::{Delivery, LightResult, Report, ResultQueue, SectionResult};
use super::ring::ring;
use super::task::Task;
use super::view::{View, is_at_least};
use crate::executor::Executor;
use crate::layer::{Cause, Layer};
use crate::light::{EndlessSource, LightMap};
use crate::meshing::{MeshSettings, Section};
use crate::voxel::CellBox;

/// How often a waiting thread asks whether a source is stuck.
const CHECK_INTERVAL: Duration = Duration::from_millis(100);

/// The sizes of a pipeline's queues.
#[derive(Clone, Copy, Debug)]
pub struct PipelineOptions {
    /// Fewer than 2 count as 2.
    pub ring_slots: usize,
    /// Meshing pauses while results of more than this size wait for the main thread.
    pub max_waiting_bytes: usize,
}

impl Default for PipelineOptions {
    fn default() -> Self {
        Self { ring_slots: 1024, max_waiting_bytes: 4 << 20 }
    }
}

/// Sends a world's edits to the workers and receives its meshes. Only [`Self::wait`] blocks.
pub struct Pipeline {
    executor: Executor,
    task: Arc<Task>,
    writer: CommandWriter,
    reports: Receiver<Report>,
    results: ResultQueue,
    epoch: u32,
    /// Set while there is lighting, with the epoch in which that began.
    light: Option<(Box<LightMap>, u32)>,
    /// The worker's latest report, less its results, and with every panic not yet taken.
    latest: Report,
    /// The edits up to this commit are shown.
    shown: u32,
    /// The next to be so.
    showing: Checkpoint,
    /// The commit that carries the latest settings. Results from before it are dropped unseen.
    settings_commit: u32,
}

#[derive(Default)]
struct Checkpoint {
    /// A commit that is meshed.
    meshed: u32,
    /// The last one that its results may reflect.
    last_result: u32,
    /// See [`LightMap::edit_count`].
    light: u64,
}

impl Pipeline {
    /// For a world with no layers yet.
    pub fn new(executor: Executor, settings: MeshSettings, options: PipelineOptions) -> Self {
        let (producer, consumer) = ring(options.ring_slots.max(RESERVED_SLOTS));
        let ((batch_sender, batches), (report_sender, reports)) = (channel(), channel());
        let mut pipeline = Self {
            executor,
            task: Arc::new(Task::new(
                consumer,
                batches,
                Outbox::new(report_sender, options.max_waiting_bytes),
            )),
            writer: CommandWriter::new(producer, batch_sender),
            reports,
            results: ResultQueue::default(),
            epoch: 0,
            light: None,
            latest: Report::default(),
            shown: 0,
            showing: Checkpoint::default(),
            settings_commit: 0,
        };
        pipeline.set_settings(settings);
        pipeline
    }

    /// Begins a new epoch: everything is meshed again, and results of the old settings are dropped.
    pub fn set_settings(&mut self, settings: MeshSettings) {
        (self.epoch, self.settings_commit) = (self.epoch.wrapping_add(1), self.next_commit());
        self.light =
            settings.lighting.then(|| self.light.take().unwrap_or((Box::default(), self.epoch)));
        self.writer.endless = settings.lighting.then(Default::default);
        (self.writer.settings, self.writer.slice_height) = (Some((self.epoch, settings)), None);
    }

    /// Moves the cutaway. Like an edit, that has only the sections meshed again which it changes.
    pub fn set_slice_height(&mut self, y: i32) {
        self.writer.slice_height = Some(y);
    }

    /// With lighting: names the visible endless layers. It must come before each commit.
    pub fn set_endless(&mut self, layers: Vec<EndlessSource>) {
        if let Some(endless) = self.writer.endless.as_mut().filter(|old| old.layers != layers) {
            *endless = EndlessLayers { layers, is_sent: false };
        }
    }

    /// None without lighting.
    pub fn light(&self) -> Option<&LightMap> {
        Some(&self.light.as_ref()?.0)
    }

    /// A delivery's light is in it by the time that the delivery is given.
    pub fn light_mut(&mut self) -> Option<&mut LightMap> {
        Some(&mut self.light.as_mut()?.0)
    }

    /// Before the first commit: takes over the sections `shown`, which were meshed elsewhere. Only
    /// the world cells `changed` are meshed again, or with none, everything.
    pub fn resume(&mut self, shown: Vec<Section>, changed: Option<Vec<CellBox>>) {
        self.writer.resumed = Some(Resumed { shown, changed });
    }

    /// Has the backlog meshed nearest to a world cell first.
    pub fn set_focus(&self, cell: IVec3) {
        for (axis, value) in self.task.focus.iter().zip(Section::of(cell).coords.to_array()) {
            axis.store(value, SeqCst);
        }
    }

    /// Sends the edits so far, and says whether there were any. `layers` are all of the world's,
    /// from the bottom up.
    pub fn commit(&mut self, layers: &mut [&mut Layer]) -> bool {
        self.commit_within(layers, Duration::ZERO)
    }

    /// Like [`Self::commit`]. But while the workers have nothing of this world to do, a small edit
    /// that should take no more than `time` is meshed at once, so that it can show in its own frame.
    pub fn commit_within(&mut self, layers: &mut [&mut Layer], time: Duration) -> bool {
        let may_mesh = !time.is_zero() && {
            self.accept_reports();
            self.latest.serial == self.writer.serial
                && self.latest.pending == 0
                && self.view().awaited() == 0
        };
        let has_sent = self.writer.commit(layers);
        if has_sent && may_mesh && self.writer.was_small() {
            self.task.run_or_wake(&self.executor, time);
        } else if has_sent {
            self.task.wake(&self.executor);
        }
        has_sent && self.writer.edit_serial == self.writer.serial
    }

    /// The sections in which endless layers show.
    pub fn view(&self) -> &View {
        &self.writer.view
    }

    /// Changes take effect with the next commit.
    pub fn view_mut(&mut self) -> &mut View {
        &mut self.writer.view
    }

    /// The next results to show: small edits first, unless `backlog_first`.
    pub fn next_delivery(&mut self, backlog_first: bool) -> Option<Delivery> {
        self.accept_reports();
        let delivery = self.results.take(self.epoch, backlog_first, &self.writer.view);
        for result in delivery.iter().flat_map(|delivery| &delivery.results) {
            self.writer.view.mark_delivered(result.section, result.serial);
        }
        if self.task.outbox.release(std::mem::take(&mut self.results.released_bytes)) {
            self.task.wake(&self.executor);
        }
        delivery
    }

    /// A result with a collider that [`Self::next_delivery`] is likely to give soon. Each is shown
    /// once, so that its shapes can be built ahead.
    pub fn preview(&mut self) -> Option<&SectionResult> {
        self.accept_reports();
        self.results.preview(self.epoch)
    }

    /// Has this thread mesh a large edit beside the workers, until about `deadline` at the latest.
    pub fn help_until(&self, deadline: Instant) {
        if !self.is_worker_done() && Instant::now() < deadline {
            self.task.help(deadline);
        }
    }

    fn accept_reports(&mut self) {
        while let Ok(report) = self.reports.try_recv() {
            self.accept(report);
        }
    }

    fn accept(&mut self, mut report: Report) {
        for section in report.still_empty.drain(..) {
            self.writer.view.mark_delivered(section, report.serial);
        }
        for LightResult { section, light, is_edit } in std::mem::take(&mut report.light) {
            if let Some((map, _)) = self.light.as_mut().filter(|l| is_at_least(report.epoch, l.1)) {
                map.set(section, light, is_edit);
            }
        }
        self.results.add(std::mem::take(&mut report.edits), std::mem::take(&mut report.backlog));
        report.panics.append(&mut self.latest.panics);
        self.latest = report;
    }

    /// Blocks until the worker sends a report, has no work left, or has room for a commit that
    /// found the ring full; false once the executor is shut down. Every delivery must be taken
    /// first, since the worker may be waiting for that. Meanwhile this thread helps to mesh.
    pub fn wait(&mut self) -> bool {
        while !self.executor.is_stopped() {
            // The report of the step that made room may have been taken already.
            if self.writer.can_retry() || self.is_worker_done() {
                return true;
            }
            self.help_until(Instant::now() + CHECK_INTERVAL);
            let timeout =
                if self.executor.run_deferred() { Duration::ZERO } else { CHECK_INTERVAL };
            if let Ok(report) = self.reports.recv_timeout(timeout) {
                self.accept(report);
                return true;
            }
            // The next commit then has the sky read by a new thread.
            let mut endless = self.writer.endless.iter().flat_map(|endless| &endless.layers);
            if endless.any(|layer| layer.lease().end_if_stuck()) {
                return true;
            }
        }
        false
    }

    fn is_worker_done(&self) -> bool {
        is_at_least(self.latest.serial, self.writer.edit_serial) && self.latest.pending == 0
    }

    /// Whether every edit of `layers` has been meshed and delivered.
    pub fn is_idle<'a>(&self, layers: impl Iterator<Item = &'a Layer>) -> bool {
        self.is_worker_done() && self.pending() == 0 && self.writer.is_current(layers)
    }

    /// The world cells of each edit to `layer` that no commit has sent yet.
    pub fn unsent_edits<'a>(&'a self, layer: &'a Layer) -> impl Iterator<Item = CellBox> {
        self.writer.unsent(layer).filter(|change| change.0 != Cause::Load).map(|change| change.1)
    }

    /// Names the commit that will carry the edits so far.
    pub fn next_commit(&self) -> u32 {
        self.writer.serial.wrapping_add(1)
    }

    /// Names the commit that carries the last of the edits to `layers` so far.
    pub fn last_commit<'a>(&self, layers: impl Iterator<Item = &'a Layer>) -> u32 {
        if self.writer.is_current(layers) { self.writer.serial } else { self.next_commit() }
    }

    /// Brings [`Self::has_shown`] up to date. `unconfirmed` is the [`Delivery::first_commit`] of
    /// one that is not shown yet.
    pub fn note_progress(&mut self, unconfirmed: Option<u32>) {
        let waiting = [self.results.first_commit(), unconfirmed];
        for _ in 0..2 {
            if waiting.iter().flatten().all(|&first| !is_at_least(self.showing.last_result, first))
                && self.light().is_none_or(|map| map.shows_edits(self.showing.light))
            {
                let (meshed, last_result) = (self.latest.meshed, self.latest.serial);
                let next = Checkpoint {
                    meshed,
                    last_result,
                    light: self.light().map_or(0, LightMap::edit_count),
                };
                self.shown = std::mem::replace(&mut self.showing, next).meshed;
            }
        }
    }

    /// Whether the edits of that commit are known to be shown. Later ones may be on their way.
    pub fn has_shown(&self, commit: u32) -> bool {
        is_at_least(self.shown, commit) && is_at_least(self.shown, self.settings_commit)
    }

    /// How many edited sections are known to wait for meshing or for delivery.
    pub fn pending(&self) -> usize {
        let is_unlit = self.light().is_some_and(|map| !map.shows_edits(u64::MAX));
        (self.latest.pending + self.results.len()).max(is_unlit.into())
    }

    /// The messages of the jobs that have panicked since the last call.
    pub fn take_panics(&mut self) -> Vec<String> {
        std::mem::take(&mut self.latest.panics)
    }

    /// The memory of the ring and of the replica, less what that shares with the layers.
    pub fn bytes(&self) -> usize {
        self.writer.bytes() + self.latest.replica_bytes + self.light().map_or(0, LightMap::bytes)
    }
}

impl Drop for Pipeline {
    fn drop(&mut self) {
        self.task.is_closed.store(true, SeqCst);
    }
}
