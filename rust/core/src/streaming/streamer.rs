//! Deciding what a world loads, shows and unloads, a little at a time.

use std::collections::VecDeque;

use glam::IVec3;

use super::Interest;
use super::scan::Scan;
use crate::meshing::Section;
use crate::pipeline::{Detail, View};
use crate::voxel::{CellBox, CellSet};
use crate::world::{ChunkSize, Layer};

/// How many cells past its distances an observer keeps what it has, so that pacing does not thrash.
const SLACK: i32 = 16;
/// The most sections that wait for their areas, for each interest, and that wait for their meshes.
/// It is about a frame's work: more would only be cancelled when an observer moves.
const MAX_WAITING: usize = 2048;
/// How many of the areas that edits loaded stay, although no observer is near.
const MAX_STRAYS: usize = 512;
/// How many sections or areas one step takes on.
const STEP: usize = 64;

/// What a world's user may want to hear of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    /// Some world cells of the layer with this tag were loaded.
    Loaded(u64, CellBox),
    /// The reverse.
    Unloaded(u64, CellBox),
    /// A section came within the collision distance, or left it.
    Collision(Section),
}

/// What is known of one endless layer.
struct Follower {
    tag: u64,
    epoch: u64,
    size: ChunkSize,
    position: IVec3,
    /// Those that were announced as loaded.
    areas: CellSet,
    strays: VecDeque<IVec3>,
    /// Areas that may have to go.
    sweep: Vec<IVec3>,
}

impl Follower {
    fn of(layer: &Layer) -> Option<Self> {
        let (size, position) = (layer.area_size(), layer.placement().position);
        let (areas, strays, sweep) = Default::default();
        let (tag, epoch) = layer.endless().map(|endless| (endless.tag, endless.epoch))?;
        Some(Self { tag, epoch, size, position, areas, strays, sweep })
    }

    fn cells(&self, area: IVec3) -> CellBox {
        self.size.cells_of(area).translated(self.position)
    }

    fn announce(&mut self, area: IVec3, events: &mut Vec<Event>) {
        if self.areas.insert(area) {
            events.push(Event::Loaded(self.tag, self.cells(area)));
        }
    }
}

/// Keeps a world's endless layers loaded, and its view filled, around its interests.
#[derive(Default)]
pub struct Streamer {
    /// In the order of the endless layers.
    followers: Vec<Follower>,
    scans: Vec<Scan>,
    /// Sections that may have to go.
    sweep: Vec<Section>,
    is_sweep_due: bool,
    /// Until its owner takes them.
    pub events: Vec<Event>,
}

fn endless<'a>(layers: &'a mut [&mut Layer]) -> impl Iterator<Item = &'a mut Layer> {
    layers.iter_mut().map(|layer| &mut **layer).filter(|layer| layer.endless().is_some())
}

/// Whether all that the mesh of `section` depends on is loaded.
fn is_loaded(layers: &[&mut Layer], section: Section) -> bool {
    layers.iter().all(|layer| {
        let areas = || layer.areas_of(section.cells().grown(1)).cells();
        layer.endless().is_none_or(|endless| areas().all(|area| endless.loaded().contains(area)))
    })
}

impl Streamer {
    /// Whether the world had an endless layer at the last [`Self::follow`].
    pub fn is_endless(&self) -> bool {
        !self.followers.is_empty()
    }

    /// Whether all that is wanted has been asked for, and all else is unloaded.
    pub fn is_done(&self) -> bool {
        let is_sweeping = self.is_sweep_due || self.is_sweeping();
        !self.is_endless() || self.scans.iter().all(Scan::is_done) && !is_sweeping
    }

    /// Notices layers that came, went or were unloaded whole. Call it before each commit.
    pub fn follow(&mut self, layers: &mut [&mut Layer], view: &mut View) {
        let epochs = layers.iter().filter_map(|layer| Some(layer.endless()?.epoch));
        if epochs.eq(self.followers.iter().map(|follower| follower.epoch)) {
            return;
        }
        let mut old = std::mem::take(&mut self.followers);
        let mut arrivals = Vec::new();
        for layer in endless(layers) {
            let Some(new) = Follower::of(layer) else { continue };
            let known = old.iter().position(|follower| follower.epoch == new.epoch);
            let mut follower = known.map_or(new, |place| old.remove(place));
            for area in layer.endless().iter().flat_map(|endless| endless.loaded().iter()) {
                follower.announce(area, &mut arrivals);
            }
            self.followers.push(follower);
        }
        for gone in old {
            self.events.extend(gone.areas.iter().map(|a| Event::Unloaded(gone.tag, gone.cells(a))));
        }
        self.events.append(&mut arrivals);
        for section in Vec::from_iter(view.sections()) {
            self.show(view, section, self.is_endless().then_some(Detail::Stale));
        }
        self.scans.iter_mut().for_each(Scan::restart);
        self.is_sweep_due = true;
    }

    /// Cancels the work for interests that are gone or have moved.
    pub fn set_interests(&mut self, layers: &mut [&mut Layer], interests: &[Interest]) {
        if self.scans.iter().map(|scan| &scan.interest).eq(interests) {
            return;
        }
        endless(layers).filter_map(Layer::endless_mut).for_each(|endless| endless.cancel());
        let mut old = std::mem::take(&mut self.scans);
        for &interest in interests {
            let kept = old.extract_if(.., |scan| scan.interest == interest).next();
            let mut scan =
                kept.unwrap_or_else(|| Scan::new(interest, old.iter().chain(&self.scans)));
            scan.rewind();
            self.scans.push(scan);
        }
        self.is_sweep_due = true;
    }

    /// Does a little work, and says whether there was any. Call [`Self::follow`] first.
    pub fn step(&mut self, layers: &mut [&mut Layer], view: &mut View) -> bool {
        view.centers.clear();
        view.centers.extend(self.scans.iter().filter_map(|scan| scan.interest.collision_center()));
        self.is_endless()
            && self.receive(layers)
                | self.show_waiting(layers, view)
                | self.scan(layers, view)
                | self.sweep(layers, view)
    }

    fn receive(&mut self, layers: &mut [&mut Layer]) -> bool {
        let mut has_worked = false;
        for (layer, follower) in endless(layers).zip(&mut self.followers) {
            let Some(endless) = layer.endless_mut() else { continue };
            if endless.take_was_stopped() {
                self.scans.iter_mut().for_each(Scan::rewind);
            }
            for area in endless.take_fetched() {
                follower.announce(area, &mut self.events);
                follower.strays.push_back(area);
            }
            let excess = follower.strays.len().saturating_sub(MAX_STRAYS);
            follower.sweep.extend(follower.strays.drain(..excess));
            for area in std::iter::from_fn(|| layer.receive_area()).take(STEP) {
                follower.announce(area, &mut self.events);
                // Its observer may have left meanwhile.
                follower.sweep.push(area);
                has_worked = true;
            }
        }
        has_worked
    }

    fn show(&mut self, view: &mut View, section: Section, detail: Option<Detail>) {
        let collides = |detail| detail == Some(Detail::Collidable);
        if collides(view.detail(section)) != collides(detail) {
            self.events.push(Event::Collision(section));
        }
        view.set(section, detail);
    }

    /// The most that any interest wants of some world cells.
    fn wanted(&self, cells: CellBox, slack: i32) -> Option<Detail> {
        self.scans.iter().filter_map(|scan| scan.interest.detail(cells, slack)).max()
    }

    fn show_wanted(&mut self, view: &mut View, section: Section) {
        self.show(view, section, view.detail(section).max(self.wanted(section.cells(), 0)));
    }

    fn show_waiting(&mut self, layers: &[&mut Layer], view: &mut View) -> bool {
        let mut ready = Vec::new();
        let has_room = view.awaited() < MAX_WAITING;
        for scan in &mut self.scans {
            let interest = scan.interest;
            // Ground must not wait for scenery that has fallen behind.
            let is_ground =
                |at: Section| interest.detail(at.cells(), 0) == Some(Detail::Collidable);
            let next =
                || scan.take_waiting(|at| (has_room || is_ground(at)) && is_loaded(layers, at));
            ready.extend(std::iter::from_fn(next).take(STEP));
        }
        ready.iter().for_each(|&section| self.show_wanted(view, section));
        !ready.is_empty()
    }

    /// Goes on with the interest whose next section is nearest.
    fn scan(&mut self, layers: &mut [&mut Layer], view: &mut View) -> bool {
        let open = self.scans.iter_mut().filter(|scan| scan.waiting_count() < MAX_WAITING);
        let next = open.filter_map(|s| Some((s.interest.distance_squared(s.peek()?.cells()), s)));
        let Some((_, scan)) = next.min_by_key(|(distance, _)| *distance) else { return false };
        let mut missing = Vec::new();
        // Most are in view already, and passing over those costs little.
        for _ in 0..16 * STEP {
            let Some(section) = scan.peek().filter(|_| missing.len() < STEP) else { break };
            let wanted = scan.interest.detail(section.cells(), 0);
            let is_missing = wanted.is_some() && view.detail(section) < wanted;
            scan.advance(is_missing);
            missing.extend(is_missing.then_some(section));
        }
        for layer in endless(layers) {
            let areas = Vec::from_iter(missing.iter().map(|s| layer.areas_of(s.cells().grown(1))));
            layer.request_areas(areas.into_iter().flat_map(CellBox::cells));
        }
        true
    }

    fn is_sweeping(&self) -> bool {
        !self.sweep.is_empty() || self.followers.iter().any(|follower| !follower.sweep.is_empty())
    }

    fn sweep(&mut self, layers: &mut [&mut Layer], view: &mut View) -> bool {
        let has_work = self.is_sweeping() || self.is_sweep_due;
        for section in self.sweep.split_off(self.sweep.len().saturating_sub(4 * STEP)) {
            let (detail, kept) = (view.detail(section), self.wanted(section.cells(), SLACK));
            self.show(view, section, detail.min(kept));
        }
        for (index, layer) in endless(layers).enumerate() {
            let sweep = &mut self.followers[index].sweep;
            for area in sweep.split_off(sweep.len().saturating_sub(4 * STEP)) {
                self.unload_if_far(layer, index, area, view);
            }
        }
        if !self.is_sweeping() && std::mem::take(&mut self.is_sweep_due) {
            self.sweep.extend(view.sections());
            self.followers.iter_mut().for_each(|f| f.sweep.extend(f.areas.iter()));
        }
        has_work
    }

    fn unload_if_far(&mut self, layer: &mut Layer, index: usize, area: IVec3, view: &mut View) {
        let follower = &self.followers[index];
        let (tag, cells) = (follower.tag, follower.cells(area));
        let CellBox { min, max } = cells.grown(1);
        let dependents = Section::of(min).cells().union(Section::of(max).cells());
        let must_stay = self.wanted(dependents, SLACK).is_some()
            || !follower.areas.contains(area)
            || follower.strays.contains(&area);
        if !must_stay && layer.unload_area(area) {
            self.followers[index].areas.remove(area);
            self.events.push(Event::Unloaded(tag, cells));
            Section::touching(dependents).for_each(|section| self.show(view, section, None));
        }
    }
}
