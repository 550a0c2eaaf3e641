//! Colliders for the sections in which physics bodies are, made at once rather than in their turn.

use std::time::{Duration, Instant};

use rustc_hash::FxHashMap;

use super::{Layers, Meshes};
use crate::layer::Layer;
use crate::layer::stack::StackCursor;
use crate::meshing::{CellSource, Collider, MeshSettings, Mesher, Section};
use crate::pipeline::Detail;
use crate::voxel::CellBox;

/// How long one call may wait for areas to load, and for how long it may make colliders.
const MAX_WAIT: Duration = Duration::from_millis(8);
const MAX_WORK: Duration = Duration::from_millis(30);
/// A collider stays for so many calls after its last body, which may well return.
const KEPT_FOR: u64 = 120;

/// The world cells of one physics body.
#[derive(Clone, Copy, Debug)]
pub struct BodyCells {
    /// Those that it can touch in the next physics step.
    pub next_step: CellBox,
    /// Those that it is heading for, which are loaded ahead.
    pub ahead: CellBox,
}

/// The caller's physics shapes, one for each section. Deliveries replace them as usual.
pub trait SectionShapes {
    /// Whether a section has one.
    fn has(&self, section: Section) -> bool;
    /// Gives a section one, and wakes the bodies there if it differs.
    fn set(&mut self, section: Section, collider: &Collider);
    /// Takes it away, and wakes none.
    fn remove(&mut self, section: Section);
}

struct BodyCollider {
    /// The number of the last call in which a body was there.
    last_needed: u64,
    is_outdated: bool,
    /// False while the section has only been empty, so that nothing is left to put right.
    has_had_shape: bool,
}

/// It keeps its colliders up to date until the pipeline's have taken their places, since the
/// pipeline sends nothing for a section that it has never seen filled.
pub(super) struct Ground {
    cursor: StackCursor,
    made: FxHashMap<Section, BodyCollider>,
    calls: u64,
    mesher: Mesher,
}

/// How far the pipeline is.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Backlog {
    None,
    /// Edits that will show within a frame or two.
    Small,
    Large,
}

impl Ground {
    pub fn new(layers: &mut Layers) -> Self {
        let (made, calls, mesher) = Default::default();
        Self { cursor: StackCursor::new(&mut layers.stack_mut()), made, calls, mesher }
    }

    pub fn is_empty(&self) -> bool {
        self.made.is_empty()
    }

    /// To be called when the mesh settings change.
    pub fn invalidate(&mut self) {
        self.made.values_mut().for_each(|made| made.is_outdated = true);
    }

    fn follow_changes(&mut self, layers: &mut Layers, reach: i32) {
        let changes = self.cursor.take(&mut layers.stack_mut());
        let Some(changes) = changes.filter(|changes| changes.old_layers == layers.len()) else {
            return self.invalidate();
        };
        let changed = changes.boxes.into_iter().flat_map(|(index, cells)| {
            Section::touching(cells.translated(layers[index].placement().position).grown(reach))
        });
        for section in changed {
            self.made.entry(section).and_modify(|made| made.is_outdated = true);
        }
    }

    /// Says for each body whether its ground is there.
    pub fn update(
        &mut self,
        (layers, meshes, backlog): (&mut Layers, &mut Meshes, Backlog),
        bodies: &[BodyCells],
        shapes: &mut impl SectionShapes,
    ) -> Vec<bool> {
        let (started, delivered) = (Instant::now(), meshes.take_replaced());
        let Some(settings) = meshes.settings() else { return vec![true; bodies.len()] };
        self.calls += 1;
        // A delivery has replaced the collider. It may be from before an edit, or have none.
        delivered.iter().for_each(|section| _ = self.made.remove(section));
        self.follow_changes(layers, settings.reach);
        let step = Step { meshes, settings, backlog, started, is_endless: layers.any_endless() };
        let needed = Vec::from_iter(bodies.iter().map(|b| step.lacking(b.next_step, shapes)));
        for &section in needed.iter().flatten() {
            let new = BodyCollider { last_needed: 0, is_outdated: true, has_had_shape: false };
            self.made.entry(section).or_insert(new).last_needed = self.calls;
        }
        let ahead =
            bodies.iter().filter(|_| step.is_endless).map(|b| step.lacking(b.ahead, shapes));
        let to_load = needed.iter().flatten().copied().chain(ahead.flatten());
        let to_load = Vec::from_iter(to_load.map(|section| section.cells().grown(settings.reach)));
        layers.endless_mut().into_iter().for_each(|layer| layer.load_for_bodies(&to_load));

        // Bodies in their order come first, so that each in turn gets all of its ground.
        let others = self.made.iter().filter(|(_, made)| made.last_needed < self.calls);
        let sections = needed.iter().flatten().chain(others.map(|pair| pair.0));
        for section in Vec::from_iter(sections.copied()) {
            self.update_section(section, &step, layers, shapes);
        }
        let is_made = |at: &Section| self.made.get(at).is_none_or(|made| !made.is_outdated);
        needed.iter().map(|sections| sections.iter().all(is_made)).collect()
    }

    /// Makes a section's collider if that is outdated, and forgets it once it needs no more care.
    fn update_section(
        &mut self,
        section: Section,
        step: &Step<'_>,
        layers: &mut Layers,
        shapes: &mut impl SectionShapes,
    ) {
        let Some(made) = self.made.get_mut(&section) else { return };
        let kept_for = if made.is_outdated { 0 } else { KEPT_FOR };
        let detail = step.meshes.pipeline().and_then(|pipeline| pipeline.view().detail(section));
        let is_left = made.last_needed + kept_for < self.calls;
        let loses_land =
            is_left && step.is_endless && !has_collidable_land(layers, section, detail);
        if loses_land || made.is_outdated && step.can_mesh(section, layers) {
            let stack = layers.stack().into_iter().filter(|layer| layer.placement().visible);
            let stack = Vec::from_iter(stack.filter(|layer| !(loses_land && layer.is_endless())));
            let collider = self.mesher.mesh(&stack, section, step.settings).collider;
            made.has_had_shape |= shapes.has(section) || !collider.triangles.is_empty();
            made.is_outdated = false;
            match loses_land && collider.triangles.is_empty() {
                true => shapes.remove(section),
                false => shapes.set(section, &collider),
            }
        }
        let is_current = !made.is_outdated && step.backlog == Backlog::None;
        if is_current && (is_left || step.is_streamed(section))
            || loses_land && !shapes.has(section)
            || is_left && !made.has_had_shape
        {
            self.made.remove(&section);
        }
    }
}

/// What holds throughout one [`Ground::update`].
struct Step<'a> {
    meshes: &'a Meshes,
    settings: &'a MeshSettings,
    backlog: Backlog,
    started: Instant,
    is_endless: bool,
}

impl Step<'_> {
    fn is_streamed(&self, section: Section) -> bool {
        !self.is_endless || self.meshes.is_collidable(section.cells())
    }

    /// The sections of some cells for which the pipeline may not have made a collider yet.
    fn lacking(&self, cells: CellBox, shapes: &impl SectionShapes) -> Vec<Section> {
        let is_behind = match self.backlog {
            Backlog::None => false,
            // Old ground is left to the edit, which replaces all its sections in one frame.
            Backlog::Small => !Section::touching(cells).any(|at| shapes.has(at)),
            Backlog::Large => true,
        };
        Section::touching(cells).filter(|&at| is_behind || !self.is_streamed(at)).collect()
    }

    /// Whether there is time for a section, and its cells are loaded. It waits a little for those.
    fn can_mesh(&self, section: Section, layers: &mut Layers) -> bool {
        let (cells, deadline) =
            (section.cells().grown(self.settings.reach), self.started + MAX_WAIT);
        self.started.elapsed() < MAX_WORK
            && !layers.load_stored().iter().any(|layer| layer.is_waiting_for_database())
            && layers.endless_mut().iter_mut().all(|l| l.wait_until_loaded(cells, deadline))
    }
}

/// Whether the pipeline has endless layers collide in a section. Finite ones always do.
fn has_collidable_land(layers: &Layers, section: Section, detail: Option<Detail>) -> bool {
    let is_here = |layer: &&Layer| {
        !layer.is_endless() && layer.placement().visible && layer.has_chunks(section.cells())
    };
    detail == Some(Detail::Collidable)
        || detail == Some(Detail::Drawn) && layers.stack().iter().any(is_here)
}
