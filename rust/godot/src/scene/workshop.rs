//! The parts of colliders that are built ahead, while the old ones still collide.

use std::time::{Duration, Instant};

use voxel_arena_core::meshing::{ColliderPart, Section};

use super::build_cost::BuildCost;
use super::kiln::{Firing, Kiln};
use super::shape::PartShape;

/// Enough to keep the workers busy between two frames.
const MAX_SECTIONS_AHEAD: usize = 32;

struct Piece {
    // Before the part, so that it ends before the shape is freed.
    firing: Option<Firing>,
    part: PartShape,
}

impl Piece {
    fn is_built(&self) -> bool {
        self.firing.as_ref().is_none_or(Firing::is_done)
    }

    fn is_unclaimed(&self) -> bool {
        self.firing.as_ref().is_some_and(|firing| !firing.has_begun())
    }
}

/// What the main thread can do towards a part.
#[derive(Clone, Copy)]
pub enum Chore<'a> {
    Begin(Section, ColliderPart<'a>),
    /// By its places in the workshop.
    Finish(usize, usize),
}

#[derive(Default)]
pub struct Workshop {
    /// Oldest first.
    sections: Vec<(Section, Vec<Piece>)>,
    cost: BuildCost,
}

impl Workshop {
    /// Whether the workers could build another section's parts before they are needed.
    pub fn has_room(&self) -> bool {
        self.sections.len() < MAX_SECTIONS_AHEAD && Kiln::get().is_some()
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
        let part = PartShape::new(part);
        let piece = Piece { firing: Kiln::get().map(|kiln| kiln.fire(part.rid())), part };
        match self.place_of(section) {
            Some(place) => self.sections[place].1.push(piece),
            None => self.sections.push((section, vec![piece])),
        }
    }

    /// None once all of `needed` is built. Rather than wait for a worker, the main thread builds
    /// some later part, unless `needed` `is_urgent`.
    pub fn next_chore<'a>(
        &self,
        needed: impl Iterator<Item = (Section, ColliderPart<'a>)>,
        is_urgent: bool,
    ) -> Option<Chore<'a>> {
        let (mut unclaimed, mut running) = (None, None);
        for (section, part) in needed {
            let is_it = |piece: &Piece| piece.part.fingerprint == part.fingerprint;
            let place = self.place_of(section);
            let found =
                place.and_then(|at| Some((at, self.sections[at].1.iter().position(is_it)?)));
            let Some((at, index)) = found else { return Some(Chore::Begin(section, part)) };
            let piece = &self.sections[at].1[index];
            if piece.is_unclaimed() {
                unclaimed = Some(Chore::Finish(at, index));
            } else if !piece.is_built() {
                running = Some(Chore::Finish(at, index));
            }
        }
        if running.is_some() && !is_urgent {
            unclaimed = unclaimed.or_else(|| self.oldest_unclaimed());
        }
        unclaimed.or(running)
    }

    fn oldest_unclaimed(&self) -> Option<Chore<'static>> {
        self.sections.iter().enumerate().find_map(|(at, (_, pieces))| {
            Some(Chore::Finish(at, pieces.iter().position(Piece::is_unclaimed)?))
        })
    }

    /// The triangles that a chore has the physics engine build on this thread, at worst.
    fn triangles_of(&self, chore: Chore<'_>) -> Option<usize> {
        match chore {
            Chore::Begin(_, part) => Kiln::get().is_none().then_some(part.triangles.len()),
            Chore::Finish(at, index) => Some(self.sections[at].1[index].part.triangles),
        }
    }

    /// None if it builds nothing.
    pub fn expect(&self, chore: Chore<'_>) -> Option<Duration> {
        self.triangles_of(chore).map(|triangles| self.cost.expect(triangles))
    }

    pub fn work(&mut self, chore: Chore<'_>) {
        let (started, mut triangles) = (Instant::now(), self.triangles_of(chore));
        match chore {
            Chore::Begin(section, part) => self.begin(section, part),
            Chore::Finish(at, index) => {
                let piece = &self.sections[at].1[index];
                // Waiting for a worker says nothing of what a whole part costs.
                triangles = triangles.filter(|_| piece.is_unclaimed());
                if let Some(firing) = &piece.firing {
                    firing.finish();
                }
            }
        }
        if let Some(triangles) = triangles {
            self.cost.note(triangles, started.elapsed());
        }
    }

    /// Gives up all parts of a section, built or not.
    pub fn take(&mut self, section: Section) -> Vec<PartShape> {
        let pieces = self.place_of(section).map(|place| self.sections.remove(place).1);
        pieces.into_iter().flatten().map(|piece| piece.part).collect()
    }

    pub fn clear(&mut self) {
        self.sections.clear();
    }
}
