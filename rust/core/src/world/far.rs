//! Whether a world has a far view, and how far that has come.

use std::time::Duration;

use glam::Vec3;

use super::far_feed::{FarFeed, reach, visible};
use super::{Layers, Meshes};
use crate::executor::Executor;
use crate::far::{FarView, Surroundings};
use crate::streaming::Interest;
use crate::voxel::CellBox;

/// Changes are sent at most this often, since each has a whole tile made again.
const SEND_INTERVAL: Duration = Duration::from_millis(200);
/// A finite world that is narrower, in cells or in its own units, is always drawn in full: it is a prop.
const MIN_WIDTH: f32 = 128.0;

pub(super) struct Far {
    executor: Executor,
    /// Set while it is wanted.
    view: Option<(FarView, FarFeed)>,
    /// Those of the last tick.
    observers: Vec<Interest>,
    ticks: u64,
    /// The last tick at which the view was sent every change.
    sent_at: u64,
    next_send: Duration,
}

/// Around the voxels of a finite world; none for an endless one.
fn bounds(layers: &Layers) -> Option<CellBox> {
    CellBox::around(visible(layers).filter_map(reach)).filter(|_| !layers.any_endless())
}

impl Far {
    pub fn new(executor: Executor) -> Self {
        let (view, observers, ticks, sent_at, next_send) = Default::default();
        Self { executor, view, observers, ticks, sent_at, next_send }
    }

    pub fn view(&self) -> Option<&FarView> {
        self.view.as_ref().map(|view| &view.0)
    }

    pub fn view_mut(&mut self) -> Option<&mut FarView> {
        self.view.as_mut().map(|view| &mut view.0)
    }

    /// Until the next tick that wants one.
    pub fn stop(&mut self) {
        (self.view, self.next_send) = Default::default();
    }

    /// Whether a world has a far view for these observers.
    pub fn is_wanted(layers: &Layers, meshes: &Meshes, observers: &[Interest]) -> bool {
        let cell_size = meshes.settings().map_or(Vec3::ONE, |settings| settings.cell_size);
        let size = |cells: CellBox| cells.size().as_vec3() * cell_size.min(Vec3::ONE);
        let is_wide = |size: Vec3| size.x.max(size.z) >= MIN_WIDTH;
        observers.iter().any(|observer| observer.far() > 0)
            && (layers.any_endless() || bounds(layers).map(size).is_some_and(is_wide))
    }

    /// Starts, feeds or ends the view. Says whether the near view may have anything new to unload.
    pub fn tick(
        &mut self,
        layers: &mut Layers,
        meshes: &Meshes,
        observers: &[Interest],
        now: Duration,
    ) -> bool {
        (self.observers, self.ticks) = (observers.into(), self.ticks + 1);
        if !Self::is_wanted(layers, meshes, observers) {
            let had_view = self.view.is_some();
            self.stop();
            return had_view;
        }
        let observers = &Vec::from_iter(observers.iter().map(|o| o.with_whole_cubes()));
        let (view, feed) = self
            .view
            .get_or_insert_with(|| (FarView::new(self.executor.clone()), FarFeed::default()));
        if feed.is_current(layers) && !view.has_unread() {
            self.sent_at = self.ticks;
        } else if now >= self.next_send {
            let (changes, boxes) = feed.take(layers);
            view.send(changes, &boxes, self.sent_at);
            view.retry_unread();
            (self.sent_at, self.next_send) = (self.ticks, now + SEND_INTERVAL);
        }
        // Finite layers are meshed everywhere.
        let is_drawn = &|cells| !layers.any_endless() || meshes.is_drawn(cells);
        let mut ground = observers.iter().filter_map(|observer| observer.nearest_ground());
        let lacks_ground = layers.any_endless() && !ground.all(|cells| meshes.is_collidable(cells));
        view.tick(Surroundings { observers, bounds: bounds(layers), lacks_ground, is_drawn });
        view.take_has_closed_holes()
    }

    /// Those of the last tick.
    pub fn observers(&self) -> &[Interest] {
        &self.observers
    }

    /// Whether each of some observers stands in the near view of one of those, and sees no farther.
    pub fn has_served(&self, observers: &[Interest]) -> bool {
        let covers = |old: &Interest, new: &Interest| {
            old.distance_squared(new.cells()) <= i64::from(old.view()).pow(2)
                && new.view() <= old.view()
                && new.far() <= old.far()
        };
        observers.iter().all(|new| self.observers.iter().any(|old| covers(old, new)))
    }

    /// Those of the last tick, as the near view must serve them.
    pub fn near_observers(&self) -> Vec<Interest> {
        self.observers
            .iter()
            .map(|&o| if self.view.is_some() { o.with_whole_cubes() } else { o })
            .collect()
    }

    /// How many there have been.
    pub fn ticks(&self) -> u64 {
        self.ticks
    }

    /// Whether it has no view, or that shows all changes from before the tick after `tick`.
    pub fn shows(&self, layers: &Layers, tick: u64) -> bool {
        let is_sent = |feed: &FarFeed| self.sent_at > tick || feed.is_current(layers);
        self.view.as_ref().is_none_or(|(view, feed)| is_sent(feed) && view.shows(tick))
    }
}
