//! Results that wait for the main thread.

use std::collections::VecDeque;

use rustc_hash::{FxHashMap, FxHashSet};

use super::view::{View, is_at_least};
use crate::light::SectionLight;
use crate::meshing::{Portals, Section, SectionMesh};

/// Colliders go out of turn within this many sections of an observer, squared. Others often are
/// never built, since the observer has passed by then.
const NEAR: i64 = 6;
/// After this many colliders out of turn, the oldest result is delivered.
const MAX_GROUND_IN_A_ROW: usize = 3;

/// What a section now looks like and collides as.
#[derive(Debug)]
pub struct SectionResult {
    /// Which one.
    pub section: Section,
    /// Replaces all that the section had.
    pub mesh: SectionMesh,
    /// Only in an endless world's view, and only if it draws anything.
    pub portals: Option<Portals>,
    pub(super) epoch: u32,
    /// The last commit that it reflects.
    pub(super) serial: u32,
    /// That of the oldest result which it has replaced, or else its own.
    pub(super) first_serial: u32,
    /// Whether it comes from a change of the view alone, and no edit waits for it.
    pub is_streamed: bool,
}

impl SectionResult {
    /// An empty result is valid for any settings, and the worker sends it only once.
    pub fn is_always_valid(&self) -> bool {
        self.mesh.is_empty()
    }

    fn collides(&self) -> bool {
        !self.mesh.collider.triangles.is_empty()
    }
}

#[derive(Debug)]
pub(super) struct LightResult {
    pub section: Section,
    pub light: Option<SectionLight>,
    pub is_edit: bool,
}

/// What the worker has made since its last report.
#[derive(Debug, Default)]
pub(super) struct Report {
    /// The sections of each small edit.
    pub edits: Vec<Vec<SectionResult>>,
    pub backlog: Vec<SectionResult>,
    /// Sections in view that were empty, and still are.
    pub still_empty: Vec<Section>,
    /// Each mesh's light comes with it or before it.
    pub light: Vec<LightResult>,
    pub panics: Vec<String>,
    /// Of the worker's settings.
    pub epoch: u32,
    /// The last commit that the worker has seen.
    pub serial: u32,
    /// The edits up to this commit are meshed, although later ones may keep the worker busy.
    pub meshed: u32,
    /// How many sections are still dirty from edits.
    pub pending: usize,
    pub replica_bytes: usize,
}

impl Report {
    pub fn bytes(&self) -> usize {
        self.edits.iter().flatten().chain(&self.backlog).map(|result| result.mesh.bytes()).sum()
    }
}

/// Results that must appear in the same frame.
#[derive(Debug)]
pub struct Delivery {
    /// Never empty.
    pub results: Vec<SectionResult>,
    /// Whether they come from a small edit rather than from the backlog.
    pub is_edit: bool,
}

impl Delivery {
    /// The oldest commit that any of its edits was first meshed for.
    pub fn first_commit(&self) -> Option<u32> {
        first_commit(self.results.iter())
    }
}

fn first_commit<'a>(results: impl Iterator<Item = &'a SectionResult>) -> Option<u32> {
    let serials = results.filter(|result| !result.is_streamed).map(|result| result.first_serial);
    serials.reduce(|a, b| if is_at_least(a, b) { b } else { a })
}

/// Keeps only the newest result of each section.
#[derive(Default)]
pub(super) struct ResultQueue {
    results: FxHashMap<Section, SectionResult>,
    /// How many of them are streamed.
    streamed: usize,
    edits: VecDeque<Vec<Section>>,
    /// The sections of `edits`. Each is in one of them, and leaves only with it.
    edited: FxHashSet<Section>,
    /// May name sections whose result is gone, or has become part of an edit.
    backlog: VecDeque<Section>,
    /// Those of the backlog that are streamed and collide. The physics engine may fall behind a
    /// fast observer, and must then be behind at the edge of its reach, not under its feet.
    ground: Vec<Section>,
    ground_in_a_row: usize,
    /// The view's centers, while none of `ground` is known to be near them.
    far_from: Option<Vec<Section>>,
    /// Streamed sections that lose their mesh or their collider. They go first, since they free
    /// memory, and each shape on a body makes every change to that body slower.
    removals: Vec<Section>,
    /// The sections whose last delivery has a collider.
    colliding: FxHashSet<Section>,
    /// Those of the backlog that collide and were not previewed. Their result may be gone.
    not_previewed: VecDeque<Section>,
    /// Of results that were given out or thrown away, until the worker is told.
    pub released_bytes: usize,
}

impl ResultQueue {
    /// How many results of edits it holds.
    pub fn len(&self) -> usize {
        self.results.len() - self.streamed
    }

    /// See [`Delivery::first_commit`].
    pub fn first_commit(&self) -> Option<u32> {
        (self.len() > 0).then(|| first_commit(self.results.values())).flatten()
    }

    pub fn add(&mut self, edits: Vec<Vec<SectionResult>>, backlog: Vec<SectionResult>) {
        for edit in edits {
            self.queue_edit(edit.iter().map(|result| result.section));
            edit.into_iter().for_each(|result| _ = self.keep(result));
        }
        for result in backlog {
            let section = result.section;
            if result.collides() {
                self.ground.extend(result.is_streamed.then_some(section));
                self.not_previewed.push_back(section);
                self.far_from = None;
            } else if result.is_streamed
                && (result.mesh.is_empty() || self.colliding.contains(&section))
            {
                self.removals.push(section);
            }
            if self.keep(result) {
                self.backlog.push_back(section);
            }
        }
        // Limits the queue, since the caller may never ask for previews.
        self.not_previewed.drain(..self.not_previewed.len().saturating_sub(2 * self.results.len()));
    }

    /// An edit that shares a section with waiting ones must appear with them. It takes the place
    /// of the oldest, or else steady editing would keep sending that to the back.
    fn queue_edit(&mut self, sections: impl Iterator<Item = Section>) {
        let (mut joined, shared): (Vec<_>, Vec<_>) =
            sections.partition(|&section| self.edited.insert(section));
        let mut place = self.edits.len();
        for section in shared {
            if let Some(index) = self.edits.iter().position(|edit| edit.contains(&section)) {
                joined.extend(self.edits.remove(index).into_iter().flatten());
                place = place.min(index);
            }
        }
        self.edits.insert(place, joined);
    }

    /// Says whether the section had no result waiting.
    fn keep(&mut self, mut result: SectionResult) -> bool {
        let old = self.results.remove(&result.section);
        result.first_serial = old.as_ref().map_or(result.serial, |old| old.first_serial);
        result.is_streamed &= old.as_ref().is_none_or(|old| old.is_streamed);
        self.streamed += usize::from(result.is_streamed);
        self.streamed -= usize::from(old.as_ref().is_some_and(|old| old.is_streamed));
        self.results.insert(result.section, result);
        self.released_bytes += old.as_ref().map_or(0, |old| old.mesh.bytes());
        old.is_none()
    }

    /// Shows each result of the backlog that collides once, oldest first.
    pub fn preview(&mut self, epoch: u32) -> Option<&SectionResult> {
        let sections = std::iter::from_fn(|| self.not_previewed.pop_front());
        sections.filter_map(|at| self.results.get(&at)).find(|result| result.epoch == epoch)
    }

    fn next_of_backlog(&mut self, view: &View) -> Option<Section> {
        if self.ground_in_a_row < MAX_GROUND_IN_A_ROW
            && let Some(section) = self.take_near_ground(view)
        {
            self.ground_in_a_row += 1;
            return Some(section);
        }
        self.ground_in_a_row = 0;
        self.removals.pop().or_else(|| self.backlog.pop_front())
    }

    fn take_near_ground(&mut self, view: &View) -> Option<Section> {
        if self.far_from.as_ref() == Some(&view.centers) {
            return None;
        }
        self.ground
            .retain(|section| self.results.get(section).is_some_and(SectionResult::collides));
        let nearest = (0..self.ground.len()).min_by_key(|&place| view.distance(self.ground[place]));
        let is_near = |&place: &usize| view.distance(self.ground[place]).is_some_and(|d| d <= NEAR);
        let near = nearest.filter(is_near).map(|place| self.ground.swap_remove(place));
        self.far_from = near.is_none().then(|| view.centers.clone());
        near
    }

    /// The next results of `epoch`: the oldest small edit, or else one section of the backlog.
    /// `backlog_first` turns that order around.
    pub fn take(&mut self, epoch: u32, backlog_first: bool, view: &View) -> Option<Delivery> {
        loop {
            let is_edit = !self.edits.is_empty() && (!backlog_first || self.backlog.is_empty());
            let mut sections =
                if is_edit { self.edits.pop_front()? } else { vec![self.next_of_backlog(view)?] };
            if is_edit {
                sections.iter().for_each(|section| _ = self.edited.remove(section));
            } else {
                sections.retain(|section| !self.edited.contains(section));
            }
            let mut results: Vec<_> =
                sections.iter().filter_map(|section| self.results.remove(section)).collect();
            self.released_bytes += results.iter().map(|result| result.mesh.bytes()).sum::<usize>();
            self.streamed -= results.iter().filter(|result| result.is_streamed).count();
            results.retain(|result| result.epoch == epoch || result.is_always_valid());
            for result in &results {
                _ = match result.collides() {
                    true => self.colliding.insert(result.section),
                    false => self.colliding.remove(&result.section),
                };
            }
            if !results.is_empty() {
                return Some(Delivery { results, is_edit });
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use glam::IVec3;

    use super::*;
    use crate::meshing::Surface;

    fn streamed(x: i32, triangles: usize) -> SectionResult {
        let mut mesh = SectionMesh::default();
        mesh.collider.triangles = vec![Default::default(); triangles];
        SectionResult {
            section: Section::at(IVec3::X * x),
            mesh,
            portals: None,
            epoch: 0,
            serial: 0,
            first_serial: 0,
            is_streamed: true,
        }
    }

    #[test]
    fn ground_near_an_observer_comes_first_and_starves_nothing() {
        let (mut results, mut view) = (ResultQueue::default(), View::default());
        view.centers = vec![Section::at(IVec3::X * 5)];
        let (scenery, ground) = ([20, 21].map(|x| streamed(x, 1)), (1..=5).map(|x| streamed(x, 1)));
        results.add(Vec::new(), scenery.into_iter().chain(ground).collect());
        let taken = std::iter::from_fn(|| results.take(0, false, &view));
        let order =
            Vec::from_iter(taken.flat_map(|d| d.results).map(|result| result.section.coords.x));
        assert_eq!(order, [5, 4, 3, 20, 21, 1, 2]);
    }

    #[test]
    fn a_collider_that_is_no_longer_wanted_goes_before_scenery_comes() {
        let (mut results, view) = (ResultQueue::default(), View::default());
        results.add(Vec::new(), vec![streamed(1, 1)]);
        results.take(0, false, &view);
        let mut drawn = streamed(1, 0);
        drawn.mesh.surfaces.push(Surface::default());
        results.add(Vec::new(), vec![streamed(20, 1), drawn]);
        assert_eq!(results.take(0, false, &view).unwrap().results[0].section.coords.x, 1);
    }
}
