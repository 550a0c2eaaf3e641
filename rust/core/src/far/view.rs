//! The tiles that are shown, and starting the jobs that replace them.

use std::sync::atomic::{AtomicU64, Ordering};

use rustc_hash::{FxHashMap, FxHashSet};

use super::builder::{Build, Builder, Change, Finished, Job};
use super::looks::{Colors, Looks};
use super::plan::{Step, Viewers};
use super::tile::Holes;
use super::{FarMesh, Tile};
use crate::executor::Executor;
use crate::meshing::{MeshSettings, Section};
use crate::streaming::Interest;
use crate::voxel::CellBox;

/// About what the far thread does in two frames. More would only be outdated when an observer moves.
const MAX_JOBS: usize = 24;
/// How many tiles have their holes checked in one frame.
const MAX_CHECKS: usize = 32;
/// The first tiles wait until the near view is drawn this far around each observer.
const FIRST_NEAR: i32 = 32;

/// Changes that must appear in the same frame.
#[derive(Debug)]
pub struct FarUpdate {
    /// The world cells in which [`FarView::hides`] may have changed.
    pub region: CellBox,
    /// The tiles whose meshes go.
    pub removed: Vec<Tile>,
    /// Those that come.
    pub meshes: Vec<FarMesh>,
    /// The cubes that the near view must draw from now on, as sections of level 1.
    pub near: Vec<Section>,
}

/// What a far view is told in each frame.
pub struct Surroundings<'a> {
    /// Their near views must be of whole cubes.
    pub observers: &'a [Interest],
    /// Around all voxels; none in an endless world.
    pub bounds: Option<CellBox>,
    /// Whether the near view has drawn some world cells.
    pub is_drawn: &'a dyn Fn(CellBox) -> bool,
}

struct Shown {
    build: Build,
    /// The oldest revision that it lacks.
    outdated_since: Option<u64>,
    /// The frame in which its holes were last checked; none while they are all that is wanted.
    checked_at: Option<u64>,
}

struct Running {
    region: Tile,
    /// The holes that its tiles will have.
    holes: Holes,
    /// The oldest revision that its region lacks now, and that it will lack afterwards.
    outdated_since: [Option<u64>; 2],
}

/// One world's far view. Call [`Self::tick`] in each frame, and show what [`Self::next_update`] gives.
pub struct FarView {
    edition: u64,
    builder: Builder,
    has_settings: bool,
    viewers: Viewers,
    shown: FxHashMap<Tile, Shown>,
    running: Vec<Running>,
    /// Rises with each change of the layers or the settings.
    revision: u64,
    frame: u64,
    has_begun: bool,
    /// How many tiles were as they should be at the last tick, and how many there should be.
    counts: [usize; 2],
    /// Whether the last tick found every tile in its place, if not every edit in it.
    is_placed: bool,
    /// Whether the next one can find anything new.
    is_busy: bool,
    /// Tiles that lack what their database would not give.
    unread: Vec<CellBox>,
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
            revision: 0,
            frame: 0,
            has_begun: false,
            counts: [0, 1],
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
        self.has_settings = false;
    }

    /// Has every tile made again.
    pub fn set_settings(&mut self, settings: MeshSettings, colors: Colors) {
        let looks = Looks::new(settings.blocks.clone(), colors);
        self.builder.set_settings(settings, looks);
        self.has_settings = true;
        self.outdate(|_| true);
    }

    /// Takes changes to the layers, and the world cells in which those are; none for everywhere.
    pub(crate) fn send(&mut self, changes: Vec<Change>, boxes: Option<Vec<CellBox>>) {
        self.builder.send(changes);
        let Some(boxes) = boxes else { return self.outdate(|_| true) };
        let mut tiles = FxHashSet::default();
        // A tile's walls depend on how deep its neighbours are dug.
        for tile in boxes.into_iter().flat_map(|cells| Tile::touching(cells.grown(1), 1)) {
            _ = tile.with_ancestors().all(|tile| tiles.insert(tile));
        }
        self.outdate(|tile| tiles.contains(&tile));
    }

    fn outdate(&mut self, is_changed: impl Fn(Tile) -> bool) {
        (self.revision, self.is_busy) = (self.revision + 1, true);
        let shown = self.shown.iter_mut().map(|(&tile, shown)| (tile, &mut shown.outdated_since));
        let running = self.running.iter_mut().map(|job| (job.region, &mut job.outdated_since[1]));
        for (_, since) in shown.chain(running).filter(|(tile, _)| is_changed(*tile)) {
            since.get_or_insert(self.revision);
        }
    }

    /// The tiles that could not be read since the last call, to be given to [`Self::send`] later.
    pub(crate) fn take_unread(&mut self) -> Vec<CellBox> {
        std::mem::take(&mut self.unread)
    }
}

/// Being asked.
impl FarView {
    /// Whether the near view must not draw a section of level 1.
    pub fn hides(&self, cube: Section) -> bool {
        let finest = Tile::of(cube.cells().min);
        match finest.with_ancestors().find_map(|tile| self.shown.get(&tile)) {
            Some(shown) => !shown.build.holes.contains(&cube),
            None => !self.viewers.reaches(finest, false),
        }
    }

    /// Whether a tile has, or is about to have, a hole in some world cells. Those must stay in view.
    pub fn relies_on(&self, cells: CellBox) -> bool {
        let shown =
            Tile::touching(cells, 1).filter_map(|tile| Some(&self.shown.get(&tile)?.build.holes));
        let running =
            self.running.iter().filter(|job| job.region.cells().intersection(cells).is_some());
        let mut holes = shown.chain(running.map(|job| &job.holes)).flatten();
        holes.any(|cube| cube.cells().intersection(cells).is_some())
    }

    /// Whether [`Self::relies_on`] has become false anywhere since the last call.
    pub(crate) fn take_has_closed_holes(&mut self) -> bool {
        std::mem::take(&mut self.has_closed_holes)
    }

    /// Names the state of the layers and the settings that it was last told.
    pub(crate) fn revision(&self) -> u64 {
        self.revision
    }

    /// Whether every tile is in its place, and has the changes up to a revision.
    pub(crate) fn shows(&self, revision: u64) -> bool {
        let running = self.running.iter().flat_map(|job| job.outdated_since);
        let mut lacking =
            self.shown.values().map(|shown| shown.outdated_since).chain(running).flatten();
        self.has_settings
            && self.is_placed
            && self.unread.is_empty()
            && lacking.all(|since| since > revision)
    }

    /// From 0 to 1, as of the last tick.
    pub(crate) fn progress(&self) -> f32 {
        self.counts[0] as f32 / self.counts[1].max(1) as f32
    }
}

/// Each frame's work.
impl FarView {
    /// Starts the jobs that are most urgent.
    pub fn tick(&mut self, Surroundings { observers, bounds, is_drawn }: Surroundings<'_>) {
        self.frame += 1;
        if self.viewers.observers != observers || self.viewers.bounds != bounds {
            self.has_begun |= !self.viewers.observers.is_empty();
            (self.viewers, self.is_busy) = (Viewers { observers: observers.into(), bounds }, true);
            let finest = self.shown.iter_mut().filter(|(tile, _)| tile.level == 1);
            finest.for_each(|(_, shown)| _ = shown.checked_at.get_or_insert(0));
        }
        self.has_begun = self.has_begun
            || observers.iter().all(|o| is_drawn(o.cells().grown(FIRST_NEAR.min(o.view() / 2))));
        if !self.is_busy || !self.has_settings || !self.has_begun {
            return self.is_placed &= !self.is_busy;
        }
        let mut steps = self.viewers.steps(self.shown.keys().copied());
        let total = steps.len();
        steps.retain(|(tile, step)| {
            *step != Step::Keep
                || self.shown[tile].outdated_since.or(self.shown[tile].checked_at).is_some()
        });
        (self.counts, self.is_busy) = ([total - steps.len(), total], !steps.is_empty());
        self.is_placed = steps
            .iter()
            .all(|(tile, step)| *step == Step::Keep && self.shown[tile].checked_at.is_none());
        steps.sort_by_cached_key(|&(tile, step)| self.order(tile, step));
        let mut checks = 0;
        for (tile, step) in steps {
            let is_taken = |job: &Running| job.region.contains(tile) || tile.contains(job.region);
            let is_urgent = step == Step::Split && self.viewers.distance(tile) == 0;
            if !self.running.iter().any(is_taken) && (is_urgent || self.running.len() < MAX_JOBS) {
                checks += usize::from(tile.level == 1);
                if tile.level > 1 || checks <= MAX_CHECKS {
                    self.start(tile, step, is_urgent, is_drawn);
                }
            }
        }
    }

    /// Changes take turns with the rest, and so do the tiles whose holes must be checked. Among all
    /// others, the one that looks largest is first.
    fn order(&self, tile: Tile, step: Step) -> (u64, i64) {
        let shown = self.shown.get(&tile).filter(|_| step == Step::Keep);
        let turn = shown.map_or(0, |shown| {
            shown.checked_at.filter(|_| shown.outdated_since.is_none()).unwrap_or(0)
        });
        let is_waiting = step == Step::Add && tile.level == 1;
        // Such a tile is tried again and again until its near view is drawn.
        let shuffle =
            (self.frame + tile.coords.dot(glam::IVec2::new(1, 3)).unsigned_abs() as u64) % 4;
        (if is_waiting { shuffle } else { turn }, self.viewers.distance(tile) >> (2 * tile.level))
    }

    /// The holes that a tile can have now, and whether those are all that it should.
    fn holes(&self, tile: Tile, is_drawn: &dyn Fn(CellBox) -> bool) -> (Holes, bool) {
        let (mut holes, old) = (self.viewers.near_cubes(tile), self.shown.get(&tile));
        let wanted = holes.len();
        holes.retain(|cube| {
            old.is_some_and(|old| old.build.holes.contains(cube)) || is_drawn(cube.cells())
        });
        let is_whole = holes.len() == wanted;
        (holes, is_whole)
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
        let (mut builds, mut is_whole) = (Vec::new(), true);
        for tile in tiles {
            let (holes, has_all) = self.holes(tile, is_drawn);
            is_whole &= has_all;
            builds.push(Build { tile, holes, columns: None });
        }
        // With no tile there, the near view shows as it comes. A tile would hide the cubes that are half done.
        if step == Step::Add && !is_whole {
            return;
        }
        let mut keeps_mesh = false;
        if let Some(shown) = self.shown.get_mut(&region).filter(|_| step == Step::Keep) {
            let (old, new) = (&shown.build, &mut builds[0]);
            shown.checked_at = (!is_whole || old.holes != new.holes).then_some(self.frame);
            if shown.outdated_since.is_none() {
                if old.holes == new.holes {
                    return;
                }
                new.columns = old.columns.clone();
                keeps_mesh = old.cutting_holes().eq(new.cutting_holes());
            }
        }
        let inside = self.shown.iter().filter(|(tile, _)| region.contains(**tile));
        let outdated_since = [inside.filter_map(|(_, shown)| shown.outdated_since).min(), None];
        let holes = builds.iter().flat_map(|build| &build.holes).copied().collect();
        self.running.push(Running { region, holes, outdated_since });
        match (Job { region, builds }) {
            job if keeps_mesh => self.builder.finish(job, None),
            job if job.builds.is_empty() => self.builder.finish(job, Some(Vec::new())),
            job => self.builder.start(job, is_urgent),
        }
    }

    /// The next changes to show. They count as shown from now on.
    pub fn next_update(&mut self) -> Option<FarUpdate> {
        let Finished { job: Job { region, builds }, meshes, is_whole } =
            self.builder.next_finished()?;
        let running = self.running.extract_if(.., |job| job.region == region).next()?;
        let old = Vec::from_iter(self.shown.extract_if(|tile, _| region.contains(*tile)));
        let old_holes = || old.iter().flat_map(|(_, shown)| &shown.build.holes);
        self.has_closed_holes |= old_holes().any(|cube| !running.holes.contains(cube));
        let near =
            running.holes.into_iter().filter(|cube| old_holes().all(|old| old != cube)).collect();
        for build in builds {
            let checked_at = (build.tile.level == 1).then_some(self.frame);
            self.shown.insert(
                build.tile,
                Shown { build, outdated_since: running.outdated_since[1], checked_at },
            );
        }
        self.unread.extend((!is_whole).then(|| region.cells()));
        let removed = old.iter().map(|(tile, _)| *tile).filter(|_| meshes.is_some()).collect();
        self.is_busy = true;
        Some(FarUpdate {
            region: region.cells(),
            removed,
            meshes: meshes.unwrap_or_default(),
            near,
        })
    }
}
