//! The tiles that are shown, and starting the jobs that replace them.

use std::sync::atomic::{AtomicU64, Ordering};

use rustc_hash::{FxHashMap, FxHashSet};

use super::builder::{Build, Builder, Change, Finished, Job, Output};
use super::looks::{Colors, Looks};
use super::plan::{Step, Viewers};
use super::tile::Holes;
use super::{FarMesh, Tile};
use crate::executor::Executor;
use crate::meshing::{MeshSettings, Section};
use crate::streaming::Interest;
use crate::voxel::CellBox;

/// About what the far thread does in two frames. More would only be outdated when an observer moves.
/// Jobs that only change holes do not count, since the near view waits for them.
const MAX_JOBS: usize = 16;
/// How many tiles have their holes checked in one frame.
const MAX_CHECKS: usize = 16;
/// Observers that keep moving are followed once in this many frames, since their ground needs the time.
const MOVING_FRAMES: u64 = 2;
/// While that ground has fallen behind, the far view works in one of this many frames.
const LAGGING_FRAMES: u64 = 8;
/// For how many frames after its last move an observer counts as moving.
const SETTLING_FRAMES: u64 = 8;
/// The first tiles wait until the near view is drawn this far around each observer.
const FIRST_NEAR: i32 = 32;

/// A small piece of work for whoever shows the far view.
#[derive(Debug)]
pub enum FarUpdate {
    /// A mesh that shows from the next swap.
    Mesh(FarMesh),
    /// Changes that must appear in the same frame.
    Swap {
        /// The world cells in which [`FarView::replaces`] may have changed.
        region: CellBox,
        /// The tiles whose meshes go.
        removed: Vec<Tile>,
    },
}

/// What a far view is told in each frame.
pub struct Surroundings<'a> {
    /// Their near views must be of whole cubes.
    pub observers: &'a [Interest],
    /// Around all voxels; none in an endless world.
    pub bounds: Option<CellBox>,
    /// Whether an observer waits for collision close by.
    pub lacks_ground: bool,
    /// Whether the near view has drawn some world cells.
    pub is_drawn: &'a dyn Fn(CellBox) -> bool,
}

struct Shown {
    build: Build,
    /// The tick up to which it has all changes, if it lacks any.
    outdated_since: Option<u64>,
    /// Whether its holes are known to be those that are wanted.
    has_right_holes: bool,
    /// The frame in which they were last checked.
    checked_at: u64,
}

struct Running {
    region: Tile,
    is_for_holes: bool,
    /// As [`Shown::outdated_since`], for its tiles.
    outdated_since: Option<u64>,
}

/// One world's far view. Call [`Self::tick`] in each frame, and show what [`Self::next_update`] gives.
pub struct FarView {
    edition: u64,
    builder: Builder,
    has_settings: bool,
    viewers: Viewers,
    shown: FxHashMap<Tile, Shown>,
    running: Vec<Running>,
    /// How many of the tiles that are shown or being made have each hole.
    holes: FxHashMap<Section, u32>,
    frame: u64,
    /// The frames in which an observer last moved, and in which it last looked for work.
    moved_at: u64,
    planned_at: u64,
    has_begun: bool,
    gives_way: bool,
    progress: f32,
    /// Whether the last tick found every tile in its place, if not every edit in it.
    is_placed: bool,
    /// Whether the next one can find anything new.
    is_busy: bool,
    /// Tiles that lack what their database would not give.
    unread: Vec<Tile>,
    has_closed_holes: bool,
}

/// Being told.
impl FarView {
    /// Shows nothing until it has settings and layers.
    pub fn new(executor: Executor) -> Self {
        static NEXT_EDITION: AtomicU64 = AtomicU64::new(0);
        Self {
            edition: NEXT_EDITION.fetch_add(1, Ordering::Relaxed),
            builder: Builder::new(executor),
            has_settings: false,
            viewers: Viewers::default(),
            shown: FxHashMap::default(),
            running: Vec::new(),
            holes: FxHashMap::default(),
            frame: 0,
            moved_at: 0,
            planned_at: 0,
            has_begun: false,
            gives_way: false,
            progress: 0.0,
            is_placed: false,
            is_busy: true,
            unread: Vec::new(),
            has_closed_holes: false,
        }
    }

    /// No other far view has it.
    pub fn edition(&self) -> u64 {
        self.edition
    }

    /// Whether it waits for [`Self::set_settings`].
    pub fn needs_settings(&self) -> bool {
        !self.has_settings
    }

    pub(crate) fn invalidate_settings(&mut self) {
        (self.has_settings, self.progress) = (false, 0.0);
    }

    /// Has every tile made again.
    pub fn set_settings(&mut self, settings: MeshSettings, colors: Colors) {
        let looks = Looks::new(settings.blocks.clone(), colors);
        self.builder.set_settings(settings, looks);
        self.has_settings = true;
        self.outdate(0, |_| true);
    }

    /// Takes the changes to the layers since a tick, and the world cells in which they are.
    pub(crate) fn send(&mut self, changes: Vec<Change>, boxes: &[CellBox], since: u64) {
        self.builder.send(changes);
        // A tile's walls depend on how deep its neighbours are dug.
        let boxes = boxes.iter().map(|cells| cells.grown(1));
        let (small, large): (Vec<_>, Vec<_>) =
            boxes.partition(|cells| cells.size().max_element() < 256);
        let mut tiles = FxHashSet::default();
        for tile in small.into_iter().flat_map(|cells| Tile::touching(cells, 1)) {
            _ = tile.with_ancestors().all(|tile| tiles.insert(tile));
        }
        let is_in_large =
            |tile: Tile| large.iter().any(|cells| cells.intersection(tile.cells()).is_some());
        self.outdate(since, |tile| tiles.contains(&tile) || is_in_large(tile));
    }

    /// Has the tiles made again whose database could not be read.
    pub(crate) fn retry_unread(&mut self) {
        let unread = std::mem::take(&mut self.unread);
        self.outdate(0, |tile| unread.iter().any(|region| region.contains(tile)));
    }

    /// Whether there are any.
    pub(crate) fn has_unread(&self) -> bool {
        !self.unread.is_empty()
    }

    fn outdate(&mut self, since: u64, is_changed: impl Fn(Tile) -> bool) {
        self.is_busy = true;
        let shown = self.shown.iter_mut().map(|(&tile, shown)| (tile, &mut shown.outdated_since));
        let running = self.running.iter_mut().map(|job| (job.region, &mut job.outdated_since));
        for (_, known) in shown.chain(running).filter(|(tile, _)| is_changed(*tile)) {
            *known = Some(known.unwrap_or(since).min(since));
        }
    }
}

/// Being asked.
impl FarView {
    /// Whether the near view must not draw a section of level 1.
    pub fn replaces(&self, cube: Section) -> bool {
        let finest = Tile::of(cube.cells().min);
        match finest.with_ancestors().find_map(|tile| self.shown.get(&tile)) {
            Some(shown) => !shown.build.holes.contains(&cube),
            // An endless world has only what some observer or wait has asked for.
            None => self.viewers.bounds.is_some() && !self.viewers.reaches(finest, false),
        }
    }

    /// Whether a tile has, or is about to have, a hole in some world cells. Those must stay in view.
    pub fn relies_on(&self, cells: CellBox) -> bool {
        let [min, max] = [cells.min, cells.max].map(|cell| Section::of(cell).parent().coords);
        CellBox { min, max }
            .cells()
            .any(|coords| self.holes.contains_key(&Section { coords, level: 1 }))
    }

    /// Whether [`Self::relies_on`] has become false anywhere since the last call.
    pub(crate) fn take_has_closed_holes(&mut self) -> bool {
        std::mem::take(&mut self.has_closed_holes)
    }

    /// Whether every tile is in its place, and has the changes that it was sent from before a tick.
    pub(crate) fn shows(&self, tick: u64) -> bool {
        let mut lacking = self.shown.values().filter_map(|shown| shown.outdated_since);
        self.has_settings
            && self.is_placed
            && self.unread.is_empty()
            && lacking.all(|since| since > tick)
    }

    /// Whether its updates must wait in this frame while the near view has any.
    pub fn gives_way(&self) -> bool {
        self.gives_way
    }

    /// From 0 to 1, as of the last tick.
    pub(crate) fn progress(&self) -> f32 {
        self.progress
    }
}

/// Each frame's work.
impl FarView {
    /// Starts the jobs that are most urgent.
    pub fn tick(&mut self, surroundings: Surroundings<'_>) {
        let Surroundings { observers, bounds, lacks_ground, is_drawn } = surroundings;
        self.frame += 1;
        if self.viewers.observers != observers || self.viewers.bounds != bounds {
            self.moved_at = self.frame;
            self.has_begun |= !self.viewers.observers.is_empty();
            (self.viewers, self.is_busy) = (Viewers { observers: observers.into(), bounds }, true);
            self.shown.iter_mut().for_each(|(tile, shown)| shown.has_right_holes = tile.level > 1);
        }
        let is_near_drawn = |o: &Interest| is_drawn(o.cells().grown(FIRST_NEAR.min(o.view() / 2)));
        self.has_begun = self.has_begun || observers.iter().all(is_near_drawn);
        let is_moving = self.frame < self.moved_at + SETTLING_FRAMES;
        if is_moving {
            self.builder.pause();
        }
        self.gives_way = lacks_ground && !self.frame.is_multiple_of(LAGGING_FRAMES);
        if !self.is_busy {
            return;
        }
        let is_too_soon =
            self.gives_way || is_moving && self.frame < self.planned_at + MOVING_FRAMES;
        if !self.has_settings || !self.has_begun || is_too_soon {
            self.is_placed = false;
            return;
        }
        self.planned_at = self.frame;
        let mut steps = self.viewers.steps(self.shown.keys().copied());
        let is_placed =
            |&(tile, step): &(Tile, Step)| step == Step::Keep && self.shown[&tile].has_right_holes;
        let total = steps.len();
        steps.retain(|step| !is_placed(step) || self.shown[&step.0].outdated_since.is_some());
        (self.is_placed, self.is_busy) = (steps.iter().all(is_placed), !steps.is_empty());
        self.progress = 1.0 - steps.len() as f32 / total.max(1) as f32;
        steps.sort_by_cached_key(|&(tile, step)| self.order(tile, step));
        let mut checks = 0;
        for (tile, step) in steps {
            let is_taken = |job: &Running| job.region.contains(tile) || tile.contains(job.region);
            let is_urgent = step == Step::Split && self.viewers.distance(tile) == 0;
            let is_for_holes = step == Step::Keep && self.shown[&tile].outdated_since.is_none();
            let has_room =
                || self.running.iter().filter(|job| !job.is_for_holes).count() < MAX_JOBS;
            if (is_urgent || is_for_holes || has_room()) && !self.running.iter().any(is_taken) {
                checks += usize::from(tile.level == 1);
                if tile.level > 1 || checks <= MAX_CHECKS {
                    self.start(tile, step, is_urgent, is_drawn);
                }
            }
        }
    }

    /// Tiles that wait for their near view take turns, since only some are checked in a frame. Before
    /// them come all others, and of those first the one that looks largest.
    fn order(&self, tile: Tile, step: Step) -> (u64, i64) {
        let turn = match self.shown.get(&tile) {
            Some(shown) if step == Step::Keep && shown.outdated_since.is_none() => shown.checked_at,
            None if step == Step::Add && tile.level == 1 => {
                let place = u64::from((tile.coords.x + 3 * tile.coords.y).unsigned_abs());
                (self.frame + place) % 7
            }
            _ => 0,
        };
        (turn, self.viewers.distance(tile) >> (2 * tile.level))
    }

    /// The holes that a tile can have now, and whether those are all that it should.
    fn holes(&self, tile: Tile, is_drawn: &dyn Fn(CellBox) -> bool) -> (Holes, bool) {
        let mut holes = self.viewers.near_cubes(tile);
        let wanted = holes.len();
        holes.retain(|cube| self.holes.contains_key(cube) || is_drawn(cube.cells()));
        let has_all_holes = holes.len() == wanted;
        (holes, has_all_holes)
    }

    fn start(
        &mut self,
        region: Tile,
        step: Step,
        is_urgent: bool,
        is_drawn: &dyn Fn(CellBox) -> bool,
    ) {
        let tiles = match step {
            Step::Split => self.viewers.refined(region),
            Step::Remove => Vec::new(),
            Step::Keep | Step::Add | Step::Merge => vec![region],
        };
        let (mut builds, mut has_all_holes) = (Vec::new(), true);
        for tile in tiles {
            let (holes, has_all) = self.holes(tile, is_drawn);
            has_all_holes &= has_all;
            builds.push(Build { tile, holes, columns: None });
        }
        // With no tile there, the near view shows as it comes. A tile would hide the cubes that are half done.
        if step == Step::Add && !has_all_holes {
            return;
        }
        let (mut is_for_holes, mut keeps_mesh) = (false, false);
        if let Some(shown) = self.shown.get_mut(&region).filter(|_| step == Step::Keep) {
            let (old, new) = (&shown.build, &mut builds[0]);
            (shown.has_right_holes, shown.checked_at) =
                (has_all_holes && old.holes == new.holes, self.frame);
            if shown.outdated_since.is_none() {
                if old.holes == new.holes {
                    return;
                }
                (new.columns, is_for_holes) = (old.columns.clone(), true);
                keeps_mesh = old.cutting_holes().eq(new.cutting_holes());
            }
        }
        for &cube in builds.iter().flat_map(|build| &build.holes) {
            *self.holes.entry(cube).or_default() += 1;
        }
        self.running.push(Running { region, is_for_holes, outdated_since: None });
        match (Job { region, builds }) {
            job if keeps_mesh => self.builder.finish(job, None),
            job if job.builds.is_empty() => self.builder.finish(job, Some(Vec::new())),
            job => self.builder.start(job, is_urgent),
        }
    }

    /// Whether [`Self::next_update`] has any.
    pub fn has_update(&self) -> bool {
        self.builder.has_finished()
    }

    /// The sections of level 1 that the near view must draw by the next swap.
    pub fn next_holes(&self) -> Vec<Section> {
        self.builder.next_holes()
    }

    /// A swap counts as shown from now on.
    pub fn next_update(&mut self) -> Option<FarUpdate> {
        let Finished { job: Job { region, builds }, meshes, is_read } =
            match self.builder.next_output()? {
                Output::Mesh(mesh) => return Some(FarUpdate::Mesh(mesh)),
                Output::End(finished) => finished,
            };
        let running = self.running.extract_if(.., |job| job.region == region).next()?;
        let old = Vec::from_iter(self.shown.extract_if(|tile, _| region.contains(*tile)));
        for &cube in old.iter().flat_map(|(_, shown)| &shown.build.holes) {
            if *self.holes.entry(cube).and_modify(|count| *count -= 1).or_default() == 0 {
                self.holes.remove(&cube);
                self.has_closed_holes = true;
            }
        }
        for build in builds {
            let (tile, outdated_since) = (build.tile, running.outdated_since);
            let (has_right_holes, checked_at) = (tile.level > 1, self.frame);
            self.shown.insert(tile, Shown { build, outdated_since, has_right_holes, checked_at });
        }
        self.unread.extend((!is_read).then_some(region));
        let removed = old.iter().map(|(tile, _)| *tile).filter(|_| meshes.is_some()).collect();
        self.is_busy = true;
        Some(FarUpdate::Swap { region: region.cells(), removed })
    }
}
