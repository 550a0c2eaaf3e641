//! The sections in which endless layers show, on both sides of the ring.
//!
//! A section is put in view only once all that its mesh depends on is loaded. So it is meshed
//! once, and loading or unloading a chunk dirties nothing.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use crate::meshing::Section;
use crate::voxel::CellSet;

/// What a section in view has. Each is more than those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Detail {
    /// Whatever it had before its areas were unloaded.
    Stale,
    /// A mesh.
    Drawn,
    /// A mesh and a collider.
    Collidable,
}

/// Compares two serials of commits, which wrap around.
pub(super) fn is_at_least(serial: u32, other: u32) -> bool {
    serial.wrapping_sub(other).cast_signed() >= 0
}

/// The main thread's side.
#[derive(Default)]
pub struct View {
    details: FxHashMap<Section, Detail>,
    changes: Vec<(Section, Option<Detail>)>,
    /// The sections with no result yet, and the commit that asked for one if it is sent.
    awaited: FxHashMap<Section, Option<u32>>,
    /// Where colliders are needed first.
    pub centers: Vec<Section>,
}

impl View {
    /// What was last asked for.
    pub fn detail(&self, section: Section) -> Option<Detail> {
        self.details.get(&section).copied()
    }

    /// All that are in view.
    pub fn sections(&self) -> impl Iterator<Item = Section> {
        self.details.keys().copied()
    }

    /// Asks for a section, or with no detail takes it out of view.
    pub fn set(&mut self, section: Section, detail: Option<Detail>) {
        let old = match detail {
            Some(detail) => self.details.insert(section, detail),
            None => self.details.remove(&section),
        };
        if old == detail {
            return;
        }
        self.changes.push((section, detail));
        if detail > Some(Detail::Stale) {
            self.awaited.insert(section, None);
        } else {
            self.awaited.remove(&section);
        }
    }

    /// Whether the section's collider has been delivered.
    pub fn is_collidable(&self, section: Section) -> bool {
        self.detail(section) == Some(Detail::Collidable) && !self.awaited.contains_key(&section)
    }

    /// Whether the section's mesh has been delivered.
    pub fn is_drawn(&self, section: Section) -> bool {
        self.detail(section) > Some(Detail::Stale) && !self.awaited.contains_key(&section)
    }

    /// How many sections were asked for and not delivered yet.
    pub fn awaited(&self) -> usize {
        self.awaited.len()
    }

    /// To the nearest of its centers, squared.
    pub(super) fn distance(&self, section: Section) -> Option<i64> {
        self.centers
            .iter()
            .map(|center| (center.coords - section.coords).as_i64vec3().length_squared())
            .min()
    }

    pub(super) fn has_changes(&self) -> bool {
        !self.changes.is_empty()
    }

    pub(super) fn take_changes(&mut self, serial: u32) -> Vec<(Section, Option<Detail>)> {
        for (section, _) in &self.changes {
            self.awaited.entry(*section).and_modify(|asked| *asked = Some(serial));
        }
        std::mem::take(&mut self.changes)
    }

    /// Notes that a section is as the commit `serial` left it.
    pub(super) fn mark_delivered(&mut self, section: Section, serial: u32) {
        if let Some(&Some(asked)) = self.awaited.get(&section)
            && is_at_least(serial, asked)
        {
            self.awaited.remove(&section);
        }
    }
}

/// The worker's side.
#[derive(Default)]
pub(super) struct ViewReplica {
    details: FxHashMap<Section, Detail>,
    changed: CellSet,
    /// Ground to stand on, then what loses its collider or its mesh, and then scenery. Each is in the
    /// order asked for, which is nearest first, and may hold sections that are done.
    queues: [VecDeque<Section>; 3],
}

impl ViewReplica {
    pub fn detail(&self, section: Section) -> Option<Detail> {
        self.details.get(&section).copied()
    }

    pub fn details(&self) -> impl Iterator<Item = (Section, Detail)> {
        self.details.iter().map(|(&section, &detail)| (section, detail))
    }

    /// Has a section that was taken be taken again, ahead of its kind.
    pub fn put_back(&mut self, section: Section) {
        let is_scenery = self.detail(section) == Some(Detail::Drawn);
        self.changed.insert(section.coords);
        self.queues[if is_scenery { 2 } else { 0 }].push_front(section);
    }

    pub fn update(&mut self, changes: Vec<(Section, Option<Detail>)>) {
        for (section, detail) in changes {
            let old = match detail {
                Some(detail) => self.details.insert(section, detail),
                None => self.details.remove(&section),
            };
            let queue = match detail {
                Some(Detail::Stale) => continue,
                Some(Detail::Collidable) => 0,
                _ if detail < old => 1,
                _ => 2,
            };
            self.changed.insert(section.coords);
            self.queues[queue].push_back(section);
        }
    }

    pub fn has_changed(&self) -> bool {
        !self.changed.is_empty()
    }

    /// Whether any but scenery has changed. A result with less replaces one that may still be
    /// waiting, so it must not wait for room itself.
    pub fn has_urgent_changes(&self) -> bool {
        self.queues[..2].iter().any(|queue| !queue.is_empty())
    }

    pub fn take_changed(&mut self, only_urgent: bool) -> Option<Section> {
        let queues = &mut self.queues[..if only_urgent { 2 } else { 3 }];
        loop {
            let section = queues.iter_mut().find_map(VecDeque::pop_front)?;
            if self.changed.remove(section.coords) {
                return Some(section);
            }
        }
    }
}
