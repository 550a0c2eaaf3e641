//! The parts of colliders that are built ahead, while the old ones still collide.

use std::time::{Duration, Instant};

use godot::builtin::Vector3;
use voxel_arena_core::meshing::{ColliderPart, Section};

use super::cost::Cost;
use super::shape::PartShape;
use super::shape_baker::{Baking, ShapeBaker};

/// Enough to keep the workers busy between two frames.
const MAX_SECTIONS_AHEAD: usize = 32;

struct QueuedPart {
    // Before the part, so that it ends before the shape is freed.
    baking: Option<Baking>,
    part: PartShape,
}

impl QueuedPart {
    fn is_built(&self) -> bool {
        self.baking.as_ref().is_none_or(Baking::is_done)
    }

    fn is_unclaimed(&self) -> bool {
        self.baking.as_ref().is_some_and(|baking| !baking.has_begun())
    }
}

/// What the main thread can do towards a part.
#[derive(Clone, Copy)]
pub enum ShapeStep<'a> {
    Begin(Section, ColliderPart<'a>),
    /// By its places in the queue.
    Finish(usize, usize),
}

pub struct ShapeQueue {
    /// Oldest first.
    sections: Vec<(Section, Vec<QueuedPart>)>,
    /// By the triangle.
    cost: Cost,
    cell_size: Vector3,
}

impl Default for ShapeQueue {
    fn default() -> Self {
        Self { sections: Vec::new(), cost: Cost::new(2e-6, 128), cell_size: Vector3::ONE }
    }
}

impl ShapeQueue {
    /// Whether the workers could build another section's parts before they are needed.
    pub fn has_room(&self) -> bool {
        self.sections.len() < MAX_SECTIONS_AHEAD && ShapeBaker::get().is_some()
    }

    /// Hands a section's parts to the workers, unless they have some of it already.
    pub fn begin_ahead<'a>(
        &mut self,
        section: Section,
        parts: impl Iterator<Item = ColliderPart<'a>>,
    ) {
        if self.place_of(section).is_none() {
            parts.for_each(|part| self.begin(section, part));
        }
    }

    fn place_of(&self, section: Section) -> Option<usize> {
        self.sections.iter().position(|(held, _)| *held == section)
    }

    fn begin(&mut self, section: Section, part: ColliderPart<'_>) {
        let part = PartShape::new(part, self.cell_size);
        let queued =
            QueuedPart { baking: ShapeBaker::get().map(|baker| baker.bake(part.rid())), part };
        match self.place_of(section) {
            Some(place) => self.sections[place].1.push(queued),
            None => self.sections.push((section, vec![queued])),
        }
    }

    /// None once all of `needed` is built. Rather than wait for a worker, the main thread builds
    /// some later part, unless `needed` `is_urgent`.
    pub fn next_step<'a>(
        &self,
        needed: impl Iterator<Item = (Section, ColliderPart<'a>)>,
        is_urgent: bool,
    ) -> Option<ShapeStep<'a>> {
        let (mut unclaimed, mut running) = (None, None);
        for (section, part) in needed {
            let is_it = |queued: &QueuedPart| queued.part.fingerprint == part.fingerprint;
            let place = self.place_of(section);
            let found =
                place.and_then(|at| Some((at, self.sections[at].1.iter().position(is_it)?)));
            let Some((at, index)) = found else { return Some(ShapeStep::Begin(section, part)) };
            let queued = &self.sections[at].1[index];
            if queued.is_unclaimed() {
                unclaimed = Some(ShapeStep::Finish(at, index));
            } else if !queued.is_built() {
                running = Some(ShapeStep::Finish(at, index));
            }
        }
        if running.is_some() && !is_urgent {
            unclaimed = unclaimed.or_else(|| self.oldest_unclaimed());
        }
        unclaimed.or(running)
    }

    fn oldest_unclaimed(&self) -> Option<ShapeStep<'static>> {
        self.sections.iter().enumerate().find_map(|(at, (_, parts))| {
            Some(ShapeStep::Finish(at, parts.iter().position(QueuedPart::is_unclaimed)?))
        })
    }

    /// The triangles that a step has the physics engine build on this thread, at worst.
    fn triangles_of(&self, step: ShapeStep<'_>) -> Option<usize> {
        match step {
            ShapeStep::Begin(_, part) => {
                ShapeBaker::get().is_none().then_some(part.triangles.len())
            }
            ShapeStep::Finish(at, index) => Some(self.sections[at].1[index].part.triangles),
        }
    }

    /// None if it builds nothing.
    pub fn estimate(&self, step: ShapeStep<'_>) -> Option<Duration> {
        self.triangles_of(step).map(|triangles| self.cost.estimate(triangles))
    }

    pub fn work(&mut self, step: ShapeStep<'_>) {
        let (started, mut triangles) = (Instant::now(), self.triangles_of(step));
        match step {
            ShapeStep::Begin(section, part) => self.begin(section, part),
            ShapeStep::Finish(at, index) => {
                let queued = &self.sections[at].1[index];
                // Waiting for a worker says nothing of what a whole part costs.
                triangles = triangles.filter(|_| queued.is_unclaimed());
                if let Some(baking) = &queued.baking {
                    baking.finish();
                }
            }
        }
        if let Some(triangles) = triangles {
            self.cost.record(triangles, started.elapsed());
        }
    }

    /// Gives up all parts of a section, built or not.
    pub fn take(&mut self, section: Section) -> Vec<PartShape> {
        let parts = self.place_of(section).map(|place| self.sections.remove(place).1);
        parts.into_iter().flatten().map(|queued| queued.part).collect()
    }

    pub fn restart(&mut self, cell_size: Vector3) {
        self.clear();
        self.cell_size = cell_size;
    }

    pub fn clear(&mut self) {
        self.sections.clear();
    }
}
