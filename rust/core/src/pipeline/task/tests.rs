//! The worker's half driven by hand, so that the test decides when the ring is drained.

use std::collections::HashMap;
use std::sync::mpsc::{Sender, channel};

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::*;
use crate::grid::{ChunkSize, Grid};
use crate::layer::{Editable, Layer};
use crate::meshing::{CellSource, ChunkRef};
use crate::pipeline::command_writer::CommandWriter;
use crate::pipeline::results::Report;
use crate::pipeline::ring::ring;
use crate::voxel::{Attributes, Cell as Voxel, CellBox, PackedVoxel};

struct Sides {
    layer: Layer,
    writer: CommandWriter,
    worker: Worker,
}

impl Sides {
    fn new(slots: usize, size: ChunkSize) -> Self {
        let ((producer, consumer), (sender, batches)) = (ring(slots), channel());
        Self {
            layer: Layer::new(Grid::new(size)),
            writer: CommandWriter::new(producer, sender),
            worker: Task::new(consumer, batches, Outbox::new(channel().0, 1))
                .worker
                .into_inner()
                .unwrap(),
        }
    }

    fn commit(&mut self) -> bool {
        self.writer.commit(&mut [&mut self.layer])
    }

    fn drain(&mut self) {
        self.worker.drain();
        assert_eq!(self.worker.queue.report.panics, [""; 0]);
    }

    fn replica_at(&self, at: IVec3) -> Voxel {
        let size = self.layer.grid().size();
        match self.worker.replica.layers().first().as_ref().and_then(|l| l.chunk(size.chunk_of(at)))
        {
            Some(ChunkRef::Packed(chunk)) => chunk.get(size.index_of(at)),
            Some(ChunkRef::Expanded(arena)) => arena.get(size.index_of(at)),
            None => Voxel::AIR,
        }
    }
}

fn any_voxel() -> impl Strategy<Value = Voxel> {
    let shape = |chance| {
        prop::option::weighted(chance, any::<u32>())
            .prop_map(|b| b.and_then(PackedVoxel::from_bits))
    };
    (shape(0.5), shape(0.2), prop_oneof![Just(0), any::<u32>()])
        .prop_map(|(a, b, bits)| Voxel::new([a, b], Attributes::from_bits(bits)))
}

proptest! {
    #![proptest_config(Config {
        cases: 100,
        rng_seed: RngSeed::Fixed(0),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn the_replica_equals_a_plain_map_although_the_ring_overflows(
        slots in prop::sample::select(&[2, 3, 8, 40]),
        side in prop::sample::select(&[4, 16]),
        steps in prop::collection::vec(([-1..2, -1..1, -1..1], any_voxel(), 0..12), 1..200),
    ) {
        let mut sides = Sides::new(slots, ChunkSize::new(side).unwrap());
        let (mut written, mut committed) = (HashMap::new(), HashMap::new());
        for (at, voxel, then) in steps {
            sides.layer.write(at.into(), voxel).unwrap();
            written.insert(IVec3::from(at), voxel);
            if then < 4 && sides.commit() {
                committed.clone_from(&written);
            }
            if then == 3 || then == 4 {
                sides.drain();
                for &at in written.keys() {
                    let expected = committed.get(&at).copied().unwrap_or_default();
                    prop_assert_eq!(sides.replica_at(at), expected);
                }
            } else if then == 5 {
                sides.worker.replica.pack_arenas(0);
            }
        }
        sides.drain();
        sides.commit();
        sides.drain();
        for at in CellBox::cube(IVec3::splat(-2), 5).cells() {
            prop_assert_eq!(sides.replica_at(at), written.get(&at).copied().unwrap_or_default());
        }
    }
}

#[test]
fn arenas_come_from_a_bounded_pool_and_lose_nothing_when_packed() {
    let mut sides = Sides::new(1024, ChunkSize::DEFAULT);
    let cells = || (0..200).map(|chunk| IVec3::X * 16 * chunk);
    for bits in [1 << 8, 2 << 8] {
        let voxel = Voxel::plain(PackedVoxel::from_bits(bits));
        cells().for_each(|at| sides.layer.write(at, voxel).unwrap());
        assert!(sides.commit());
        sides.drain();
        assert!(cells().all(|at| sides.replica_at(at) == voxel));
    }
    assert!((3 << 20..5 << 20).contains(&sides.worker.replica.bytes()));
}

/// A task that has been sent a floor of `side` by `side` sections, as the commit `serial`.
fn task_with_floor(side: i32, serial: u32, reports: &Sender<Report>) -> Arc<Task> {
    let ((producer, consumer), (sender, batches)) = (ring(8), channel());
    let (mut writer, mut layer) = (CommandWriter::new(producer, sender), Layer::default());
    let floor = CellBox::new(IVec3::ONE, IVec3::new(16 * side - 2, 1, 16 * side - 2));
    layer.fill_box(floor, Voxel::plain(PackedVoxel::from_bits(1 << 8))).unwrap();
    writer.serial = serial - 1;
    assert!(writer.commit(&mut [&mut layer]));
    Arc::new(Task::new(consumer, batches, Outbox::new(reports.clone(), usize::MAX)))
}

#[test]
fn only_the_last_report_of_a_backlog_says_that_nothing_is_pending() {
    let (sender, reports) = channel();
    let task = task_with_floor(30, 1, &sender);
    assert!(!task.worker.lock().unwrap().step(&task, &Executor::inline(), None, || false));
    let reports = Vec::from_iter(reports.try_iter());
    let (last, earlier) = reports.split_last().unwrap();
    assert!(!earlier.is_empty() && earlier.iter().all(|report| report.pending > 0));
    assert_eq!(last.pending, 0);
    assert_eq!(reports.iter().map(|report| report.backlog.len()).sum::<usize>(), 30 * 30);
}

#[test]
fn a_backlog_that_keeps_giving_way_still_gets_done() {
    let (sender, reports) = channel();
    let task = task_with_floor(30, 1, &sender);
    let mut worker = task.worker.lock().unwrap();
    assert!(worker.step(&task, &Executor::inline(), None, || true), "it must stop early");
    while worker.step(&task, &Executor::inline(), None, || true) {}
    assert_eq!(reports.try_iter().map(|report| report.backlog.len()).sum::<usize>(), 30 * 30);
}

/// How many of a floor's 900 sections are meshed by `threads`, of which none takes a result.
fn sections_meshed(max_waiting_bytes: usize, threads: impl FnOnce(&SharedWork, &Outbox)) -> usize {
    let (sender, reports) = channel();
    let task = task_with_floor(30, 1, &sender);
    let mut worker = task.worker.lock().unwrap();
    worker.drain();
    assert!(worker.queue.dirty.take_edit().is_none(), "it is no small edit");
    let (replica, queue) = (take(&mut worker.replica), take(&mut worker.queue));
    let shared = SharedWork::new(replica, MeshSettings::default(), queue);
    threads(&shared, &Outbox::new(sender, max_waiting_bytes));
    let unsent = shared.into_parts().1.report;
    reports.try_iter().chain([unsent]).map(|report| report.backlog.len()).sum()
}

fn help_for(time: Duration) -> impl FnOnce(&SharedWork, &Outbox) {
    move |shared, outbox| shared.help(outbox, Instant::now() + time)
}

const HOUR: Duration = Duration::from_secs(3600);

#[test]
fn the_main_thread_helps_only_while_it_has_time_and_little_to_show() {
    assert_eq!(sections_meshed(usize::MAX, help_for(HOUR)), 900);
    assert_eq!(sections_meshed(usize::MAX, help_for(RecentWorst::default().get() / 2)), 0);
    assert!((1..900).contains(&sections_meshed(100_000, help_for(HOUR))));
}

#[test]
fn the_main_thread_does_not_hold_up_a_step_that_gives_way() {
    let threads = |shared: &SharedWork, outbox: &Outbox| {
        shared.mesh(outbox, || false);
        help_for(HOUR)(shared, outbox);
    };
    assert_eq!(sections_meshed(usize::MAX, threads), 1);
}

#[test]
fn a_backlog_gives_way_to_another_world() {
    let (workers, (sender, reports)) = (Executor::new(1), channel());
    let (release, held) = channel::<()>();
    let (announce, is_held) = channel();
    workers.spawn(Priority::Background, move || _ = announce.send(()).map(|()| held.recv()));
    is_held.recv().unwrap();
    let (large, small) = (1, 2);
    task_with_floor(30, large, &sender).wake(&workers);
    task_with_floor(1, small, &sender).wake(&workers);
    drop((release, sender));
    let done = reports.iter().filter(|report| report.pending == 0).map(|report| report.serial);
    assert_eq!(Vec::from_iter(done), [small, large]);
    workers.shut_down();
}
