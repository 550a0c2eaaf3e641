//! Deciding what a world loads, shows and unloads, a little at a time.

use super::scan::Scan;
use super::{EndlessLayer, Interest};
use crate::layer::{Editable, LayerKey};
use crate::meshing::Section;
use crate::pipeline::{Detail, View};
use crate::voxel::CellBox;

/// How many cells past its distances an observer keeps what it has, so that pacing does not thrash.
const SLACK: i32 = 16;
/// The most sections that wait for their areas, for each interest, and that wait for their meshes.
/// It is about a frame's work: more would only be cancelled when an observer moves.
const MAX_WAITING: usize = 2048;
/// How many sections or areas one step takes on.
const STEP: usize = 64;
/// Going through a whole view takes a millisecond or more, however little has changed. So scenery
/// follows a fast observer once in this many frames, and so does looking for what can go.
const FRAMES_BETWEEN_PASSES: u32 = 8;

/// Keeps a world's endless layers loaded, and its view filled, around its interests.
#[derive(Default)]
pub struct Streamer {
    /// Of the endless layers, as of the last [`Self::follow`].
    keys: Vec<LayerKey>,
    /// See [`MeshSettings::load_reach`](crate::meshing::MeshSettings::load_reach).
    reach: i32,
    scans: Vec<Scan>,
    /// The scenery that `scans` are for, and whether other scenery is wanted by now.
    scenery: Vec<Interest>,
    is_scenery_outdated: bool,
    /// How many frames must pass before it is replaced, and before the next check.
    scenery_wait: u32,
    check_wait: u32,
    /// Sections that may have to leave the view.
    to_check: Vec<Section>,
    /// Whether all sections and areas must be checked again.
    is_check_due: bool,
    collision_changes: Vec<Section>,
}

impl Streamer {
    /// Whether the world had an endless layer at the last [`Self::follow`].
    pub fn is_endless(&self) -> bool {
        !self.keys.is_empty()
    }

    /// Whether all that is wanted has been asked for, and all else is unloaded.
    pub fn is_done(&self, layers: &[&EndlessLayer]) -> bool {
        let is_checking = self.is_check_due
            || !self.to_check.is_empty()
            || layers.iter().any(|layer| layer.has_unchecked());
        let is_scanned = !self.is_scenery_outdated && self.scans.iter().all(Scan::is_done);
        !self.is_endless() || is_scanned && !is_checking
    }

    /// From 0 to 1: the share of the wanted sections that are delivered.
    pub fn progress(&self, layers: &[&EndlessLayer], view: &View) -> f32 {
        if self.is_scenery_outdated || !self.follows(layers.iter().copied()) {
            return 0.0;
        }
        let [done, all] =
            [0, 1].map(|at| self.scans.iter().map(|scan| scan.counts()[at]).sum::<usize>());
        done.saturating_sub(view.awaited()) as f32 / all.max(1) as f32
    }

    fn follows<'a>(&self, layers: impl Iterator<Item = &'a EndlessLayer>) -> bool {
        layers.map(|layer| layer.layer().key()).eq(self.keys.iter().copied())
    }

    /// Has all sections and areas checked for whether they can go.
    pub fn check_again(&mut self) {
        self.is_check_due = true;
    }

    /// The sections that came within the collision distance, or left it, since the last call.
    pub fn take_collision_changes(&mut self) -> Vec<Section> {
        std::mem::take(&mut self.collision_changes)
    }

    /// Starts over if layers came, went or were unloaded whole. Call it before each commit.
    pub fn follow(&mut self, layers: &[&mut EndlessLayer], view: &mut View, reach: i32) {
        if self.follows(layers.iter().map(|layer| &**layer)) && reach == self.reach {
            return;
        }
        (self.keys, self.reach) = (layers.iter().map(|l| l.layer().key()).collect(), reach);
        for section in Vec::from_iter(view.sections()) {
            self.show(view, section, self.is_endless().then_some(Detail::Stale));
        }
        self.scans.iter_mut().for_each(Scan::restart);
        self.is_check_due = true;
    }

    /// To be called in each frame. Cancels the work for interests that are gone or have moved.
    pub fn set_interests(&mut self, layers: &mut [&mut EndlessLayer], interests: &[Interest]) {
        self.scenery_wait = self.scenery_wait.saturating_sub(1);
        self.check_wait = self.check_wait.saturating_sub(1);
        let scenery = Vec::from_iter(interests.iter().filter_map(|interest| interest.scenery()));
        self.is_scenery_outdated = scenery != self.scenery;
        let can_wait = self.scenery_wait > 0
            && scenery.len() == self.scenery.len()
            && scenery.iter().zip(&self.scenery).all(|(new, &old)| new.is_close_to(old));
        if self.is_scenery_outdated && !can_wait {
            (self.scenery, self.is_scenery_outdated) = (scenery, false);
            self.scenery_wait = FRAMES_BETWEEN_PASSES;
        }
        let ground = interests.iter().filter_map(|interest| interest.ground());
        let interests = Vec::from_iter(ground.chain(self.scenery.iter().copied()));
        if self.scans.iter().map(|scan| &scan.interest).eq(&interests) {
            return;
        }
        layers.iter_mut().for_each(|layer| layer.cancel_requests());
        let mut old = std::mem::take(&mut self.scans);
        for interest in interests {
            let kept = old.extract_if(.., |scan| scan.interest == interest).next();
            let mut scan =
                kept.unwrap_or_else(|| Scan::new(interest, old.iter().chain(&self.scans)));
            scan.rewind();
            self.scans.push(scan);
        }
        self.is_check_due = true;
    }

    /// Does a little work, and says whether there was any. Call [`Self::follow`] first.
    ///
    /// Sections stay in view while their cells are `needed`. Call [`Self::check_again`] when that ends.
    pub fn step(
        &mut self,
        layers: &mut [&mut EndlessLayer],
        view: &mut View,
        is_needed: &dyn Fn(CellBox) -> bool,
    ) -> bool {
        view.centers.clear();
        view.centers.extend(self.scans.iter().filter_map(|scan| scan.interest.collision_center()));
        if !self.is_endless() {
            return false;
        }
        // Nothing is asked for while answers pile up, or new ground would wait behind ever more of them.
        let has_loaded =
            (self.receive(layers) | self.show_waiting(layers, view)) || self.scan(layers, view);
        has_loaded | self.unload(layers, view, is_needed)
    }

    fn receive(&mut self, layers: &mut [&mut EndlessLayer]) -> bool {
        let mut received = 0;
        for layer in layers {
            if layer.take_has_lost_requests() {
                self.scans.iter_mut().for_each(Scan::rewind);
            }
            received += (0..STEP).take_while(|_| layer.receive()).count();
        }
        received > 0
    }

    fn show(&mut self, view: &mut View, section: Section, detail: Option<Detail>) {
        let collides = |detail| detail == Some(Detail::Collidable);
        if collides(view.detail(section)) != collides(detail) {
            self.collision_changes.push(section);
        }
        view.set(section, detail);
    }

    /// The most that any interest wants of some world cells.
    fn wanted(&self, cells: CellBox, slack: i32) -> Option<Detail> {
        self.scans.iter().filter_map(|scan| scan.interest.detail(cells, slack)).max()
    }

    fn show_waiting(&mut self, layers: &[&mut EndlessLayer], view: &mut View) -> bool {
        let (mut ready, has_room) = (Vec::new(), view.awaited() < MAX_WAITING);
        let is_loaded =
            |at: Section| layers.iter().all(|l| l.has_loaded(at.cells().grown(self.reach)));
        for scan in &mut self.scans {
            // Ground must not wait for scenery that has fallen behind.
            let may_show = has_room || scan.interest.collides();
            let next = || scan.take_waiting(|at| may_show && is_loaded(at));
            ready.extend(std::iter::from_fn(next).take(STEP));
        }
        for &section in &ready {
            self.show(view, section, view.detail(section).max(self.wanted(section.cells(), 0)));
        }
        !ready.is_empty()
    }

    /// Goes on with the interest whose next section is nearest, and with ground before scenery.
    fn scan(&mut self, layers: &mut [&mut EndlessLayer], view: &mut View) -> bool {
        let open = self.scans.iter_mut().filter(|scan| scan.waiting_count() < MAX_WAITING);
        let next = open.filter_map(|s| Some((s.interest.distance_squared(s.peek()?.cells()), s)));
        let next = next.min_by_key(|(distance, scan)| (!scan.interest.collides(), *distance));
        let Some((_, scan)) = next else { return false };
        let mut missing = Vec::new();
        // Most are in view already, and passing over those costs little.
        for _ in 0..16 * STEP {
            let Some(section) = scan.peek().filter(|_| missing.len() < STEP) else { break };
            let wanted = scan.interest.detail(section.cells(), 0);
            let is_missing = wanted.is_some() && view.detail(section) < wanted;
            scan.advance(is_missing);
            missing.extend(is_missing.then(|| section.cells().grown(self.reach)));
        }
        layers.iter_mut().for_each(|layer| layer.request(&missing));
        true
    }

    /// The cells of the sections whose meshes depend on some cells.
    fn dependents(&self, cells: CellBox) -> CellBox {
        let CellBox { min, max } = cells.grown(self.reach);
        Section::of(min).cells().union(Section::of(max).cells())
    }

    fn unload(
        &mut self,
        layers: &mut [&mut EndlessLayer],
        view: &mut View,
        is_needed: &dyn Fn(CellBox) -> bool,
    ) -> bool {
        let is_checking = |own: &Self, layers: &[&mut EndlessLayer]| {
            !own.to_check.is_empty() || layers.iter().any(|layer| layer.has_unchecked())
        };
        let may_begin = self.is_check_due && self.check_wait == 0;
        let has_work = may_begin || is_checking(self, layers);
        for section in self.to_check.split_off(self.to_check.len().saturating_sub(4 * STEP)) {
            let (detail, kept) = (view.detail(section), self.wanted(section.cells(), SLACK));
            let kept = kept.or_else(|| is_needed(section.cells()).then_some(Detail::Drawn));
            self.show(view, section, detail.min(kept));
        }
        for layer in layers.iter_mut() {
            let is_wanted = |cells| {
                let cells = self.dependents(cells);
                self.wanted(cells, SLACK).is_some() || is_needed(cells)
            };
            for cells in layer.unload_unwanted(4 * STEP, is_wanted) {
                Section::touching(self.dependents(cells)).for_each(|at| self.show(view, at, None));
            }
        }
        if may_begin && !is_checking(self, layers) {
            (self.is_check_due, self.check_wait) = (false, FRAMES_BETWEEN_PASSES);
            self.to_check.extend(view.sections());
            layers.iter_mut().for_each(|layer| layer.check_all());
        }
        has_work
    }
}
