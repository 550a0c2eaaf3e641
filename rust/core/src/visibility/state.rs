//! Keeping the hidden sections up to date as cameras move and sections change.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, TryRecvError, channel};

use glam::DVec3;
use rustc_hash::{FxHashMap, FxHashSet};

use super::search::{TOLERANCE, mark_seen};
use crate::executor::Executor;
use crate::meshing::{Portals, Section};

/// Sections farther than this many cells from the first camera are always drawn. That bounds a search.
const MAX_DISTANCE: f64 = 400.0;
/// With more cameras, little would be hidden from all.
const MAX_CAMERAS: usize = 8;
/// While sections stream in, a search starts once in this many frames.
const FRAMES_BETWEEN: u32 = 10;

type Hidden = FxHashSet<Section>;

struct Job {
    cameras: Vec<DVec3>,
    result: Receiver<Hidden>,
    /// The sections that have come since it began. None once any has changed.
    added: Option<Vec<Section>>,
}

/// What one world hides from its cameras.
pub struct Visibility {
    executor: Executor,
    portals: FxHashMap<Section, Arc<Portals>>,
    hidden: Hidden,
    /// Those that `hidden` is for. None if nothing is known.
    cameras: Option<Vec<DVec3>>,
    last_cameras: Vec<DVec3>,
    search: Option<Job>,
    /// The frames since sections came or went; none if the last search knew them all.
    outdated_for: Option<u32>,
    has_changed: bool,
}

/// How far any camera is from where it was, in tolerances.
fn distance(old: &[DVec3], new: &[DVec3]) -> f32 {
    let steps = old
        .iter()
        .zip(new)
        .map(|(old, new)| ((*old - *new).as_vec3() / TOLERANCE).abs().max_element());
    if old.len() == new.len() { steps.fold(0.0, f32::max) } else { f32::INFINITY }
}

impl Visibility {
    /// Hides nothing.
    pub fn new(executor: Executor) -> Self {
        let (portals, hidden, cameras, last_cameras, search, outdated_for, has_changed) =
            Default::default();
        Self { executor, portals, hidden, cameras, last_cameras, search, outdated_for, has_changed }
    }

    /// Whether no camera can see a section.
    pub fn hides(&self, section: Section) -> bool {
        self.hidden.contains(&section)
    }

    /// To be called for each section that is shown anew.
    pub fn set(&mut self, section: Section, portals: Option<Portals>, is_streamed: bool) {
        let old = self.portals.get(&section);
        if old.map(Arc::as_ref) == portals.as_ref() {
            return;
        }
        // What streams in or out at the edge of the view opens no new line of sight, and nor does
        // an edit that leaves the hollows as they are.
        let is_reshaped = old.map(|old| &old.hollows) != portals.as_ref().map(|new| &new.hollows);
        let may_reveal = is_reshaped && (!is_streamed || old.is_some() && portals.is_some());
        match portals {
            Some(portals) => self.portals.insert(section, Arc::new(portals)),
            None => self.portals.remove(&section),
        };
        self.outdated_for.get_or_insert(0);
        self.has_changed |= self.hidden.remove(&section);
        if let Some(search) = &mut self.search {
            search.added.take_if(|_| may_reveal);
            search.added.iter_mut().for_each(|added| added.push(section));
        }
        if may_reveal {
            self.show_all();
        }
    }

    fn show_all(&mut self) {
        self.has_changed |= !self.hidden.is_empty();
        (self.hidden, self.cameras) = Default::default();
    }

    /// To be called just before each frame is drawn, with the places of all cameras in world cells.
    /// With none, nothing is hidden. Says whether [`Self::hides`] has changed since the last call.
    pub fn update(&mut self, cameras: &[DVec3]) -> bool {
        let speed = distance(&std::mem::replace(&mut self.last_cameras, cameras.into()), cameras);
        self.receive(cameras);
        let moved = self.cameras.as_ref().map_or(f32::INFINITY, |known| distance(known, cameras));
        if moved > 1.0 {
            self.show_all();
        }
        self.outdated_for.iter_mut().for_each(|frames| *frames += 1);
        let is_due = moved > 0.3 || self.outdated_for >= Some(FRAMES_BETWEEN);
        // For a faster camera, each result would be outdated before it is used.
        if is_due
            && self.search.is_none()
            && speed <= 0.5
            && (1..=MAX_CAMERAS).contains(&cameras.len())
        {
            self.start(cameras.into());
        }
        std::mem::take(&mut self.has_changed)
    }

    fn receive(&mut self, now: &[DVec3]) {
        let result = self.search.as_ref().map(|search| search.result.try_recv());
        let search = self.search.take_if(|_| !matches!(result, Some(Err(TryRecvError::Empty))));
        if let (Some(Job { cameras, added: Some(added), .. }), Some(Ok(mut hidden))) =
            (search, result)
            && distance(&cameras, now) <= 1.0
        {
            added.iter().for_each(|section| _ = hidden.remove(section));
            self.has_changed |= hidden != self.hidden;
            (self.hidden, self.cameras) = (hidden, Some(cameras));
        }
    }

    fn start(&mut self, cameras: Vec<DVec3>) {
        let is_near = |point: DVec3| (point - cameras[0]).abs().max_element() < MAX_DISTANCE;
        if !cameras.iter().all(|&camera| is_near(camera)) {
            return;
        }
        let known = self.portals.iter().filter(|(at, _)| is_near(at.cells().min.as_dvec3()));
        let known = Vec::from_iter(known.map(|(&section, portals)| (section, portals.clone())));
        let ((sender, result), places) = (channel(), cameras.clone());
        (self.search, self.outdated_for) =
            (Some(Job { cameras, result, added: Some(Vec::new()) }), None);
        // Not on the workers, where an edit would wait for it.
        self.executor.spawn_blocking(move || {
            let mut is_seen = vec![false; known.len()];
            places.into_iter().for_each(|camera| mark_seen(&known, camera, &mut is_seen));
            let hidden = known.iter().zip(is_seen).filter(|(_, is_seen)| !is_seen);
            _ = sender.send(hidden.map(|((section, _), _)| *section).collect());
        });
    }
}
