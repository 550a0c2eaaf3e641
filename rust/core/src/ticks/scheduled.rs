//! Counting down the ticks that one layer's cells have scheduled.
//!
//! A cell's delay is written only now and then. It is the truth: a timer whose cell holds another
//! delay than it was started with is void. Cells are the layer's own.

use std::collections::BTreeSet;

use glam::IVec3;
use rustc_hash::FxHashMap;

use super::range::BottomUp;
use crate::layer::Layer;
use crate::voxel::PendingTicks;

/// A running delay is written at least this often, which is the most that a kill adds to it.
const WRITE_INTERVAL: u32 = 1024;

#[derive(Clone, Copy)]
struct Timer {
    /// The last tick before it began to count.
    start: u64,
    delay: u32,
}

impl Timer {
    fn next_look(self) -> u64 {
        self.start + u64::from(self.delay.min(WRITE_INTERVAL))
    }

    fn left_after(self, tick: u64) -> u32 {
        u64::from(self.delay).saturating_sub(tick - self.start) as u32
    }
}

#[derive(Default)]
pub(super) struct Timers {
    timers: FxHashMap<IVec3, Timer>,
    order: BTreeSet<(u64, BottomUp)>,
}

fn stored_delay(layer: &Layer, at: IVec3) -> u32 {
    PendingTicks::of(layer.grid().metadata(at)).delay
}

impl Timers {
    /// Counts from after `tick`, in place of any timer that the cell had.
    fn start(&mut self, at: IVec3, delay: u32, tick: u64) {
        self.stop(at);
        let timer = Timer { start: tick, delay };
        self.timers.insert(at, timer);
        self.order.insert((timer.next_look(), BottomUp::new(at)));
    }

    /// Like [`Self::start`] for a delay that a cell was found to hold, unless that is counted already.
    pub fn follow(&mut self, at: IVec3, delay: u32, tick: u64) {
        if delay > 0 && self.timers.get(&at).is_none_or(|timer| timer.delay != delay) {
            self.start(at, delay, tick);
        }
    }

    fn stop(&mut self, at: IVec3) -> Option<Timer> {
        self.timers
            .remove(&at)
            .inspect(|timer| _ = self.order.remove(&(timer.next_look(), BottomUp::new(at))))
    }

    /// Gives a voxel a delay from after `tick`, unless less is left of the one that it has.
    pub fn schedule(&mut self, layer: &mut Layer, at: IVec3, delay: u32, tick: u64) {
        let stored = stored_delay(layer, at);
        let timer = self.timers.get(&at).filter(|timer| timer.delay == stored);
        if stored == 0 || delay < timer.map_or(stored, |timer| timer.left_after(tick)) {
            layer.update_ticks(at, |ticks| ticks.delay = delay);
            self.start(at, delay, tick);
        }
    }

    /// Deals with one timer that is up at `tick`, if there is any. Gives its cell if its delay is over.
    pub fn next_due(&mut self, layer: &mut Layer, tick: u64) -> Option<Option<IVec3>> {
        let at = self.order.first().filter(|first| first.0 <= tick)?.1.get();
        let timer = self.stop(at).filter(|timer| timer.delay == stored_delay(layer, at));
        let Some(left) = timer.map(|timer| timer.left_after(tick)) else { return Some(None) };
        layer.update_ticks(at, |ticks| ticks.delay = left);
        self.follow(at, left, tick);
        Some((left == 0).then_some(at))
    }

    /// Writes what is left after `tick` into the cells that are `wanted`. Unless they `go_on`, their
    /// timers stop.
    pub fn write(
        &mut self,
        layer: &mut Layer,
        tick: u64,
        wanted: impl Fn(IVec3) -> bool,
        go_on: bool,
    ) {
        for at in Vec::from_iter(self.timers.keys().copied().filter(|&at| wanted(at))) {
            if let Some(timer) =
                self.stop(at).filter(|timer| timer.delay == stored_delay(layer, at))
            {
                let left = timer.left_after(tick).max(1);
                layer.update_ticks(at, |ticks| ticks.delay = left);
                go_on.then(|| self.start(at, left, tick));
            }
        }
    }
}
