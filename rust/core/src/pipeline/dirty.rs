//! Which sections need meshing, and in what order.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

use glam::IVec3;

use crate::meshing::Section;
use crate::voxel::{CellBox, CellSet, Face};

/// Up to this many touching sections are one small edit, and appear in one frame. That is enough
/// for any edit 15 cells across. Showing more at once would overrun the frame budget.
pub const SMALL_EDIT: usize = 18;
/// Of the backlog, one mesh in this many is the oldest rather than the nearest, so that steady
/// work nearby starves none.
const OLDEST_EVERY: usize = 4;

/// The sets say what is dirty. The queues only give an order, and may hold sections that are not.
#[derive(Default)]
pub(super) struct DirtySections {
    /// Not yet sorted into small edits and backlog.
    unsorted: CellSet,
    unsorted_order: VecDeque<IVec3>,
    backlog: CellSet,
    oldest: VecDeque<IVec3>,
    nearest: BinaryHeap<Reverse<(i64, [i32; 3])>>,
    /// Those that are drawn in one mesh with the last that was taken.
    siblings: Vec<IVec3>,
    focus: IVec3,
    taken: usize,
}

impl DirtySections {
    /// Marks every section within `reach` of the world cells `changed`.
    pub fn mark(&mut self, changed: CellBox, reach: i32) {
        for Section { coords, .. } in Section::touching(changed.grown(reach)) {
            if self.unsorted.insert(coords) {
                self.unsorted_order.push_back(coords);
            }
        }
    }

    pub fn len(&self) -> usize {
        self.unsorted.len() + self.backlog.len()
    }

    pub fn all(&self) -> CellSet {
        let mut all = self.backlog.clone();
        self.unsorted.iter().for_each(|coords| _ = all.insert(coords));
        all
    }

    pub fn has_edits(&self) -> bool {
        !self.unsorted.is_empty()
    }

    pub fn set_focus(&mut self, focus: IVec3) {
        if std::mem::replace(&mut self.focus, focus) != focus {
            self.requeue();
        }
    }

    fn distance(&self, coords: IVec3) -> i64 {
        (coords - self.focus).as_i64vec3().length_squared()
    }

    fn requeue(&mut self) {
        self.nearest =
            self.backlog.iter().map(|c| Reverse((self.distance(c), c.to_array()))).collect();
        let mut left = self.backlog.clone();
        self.oldest.retain(|&coords| left.remove(coords));
    }

    /// The sections of the oldest small edit. Larger ones met on the way join the backlog.
    pub fn take_edit(&mut self) -> Option<Vec<Section>> {
        while let Some(seed) = self.unsorted_order.pop_front() {
            let mut group = self.take_touching(seed);
            if group.len() > SMALL_EDIT {
                group.retain(|&coords| self.backlog.insert(coords));
                group.sort_unstable_by_key(|&coords| self.distance(coords));
                for &coords in &group {
                    self.nearest.push(Reverse((self.distance(coords), coords.to_array())));
                }
                self.oldest.extend(group);
            } else if !group.is_empty() {
                group.iter().for_each(|&coords| _ = self.backlog.remove(coords));
                return Some(group.into_iter().map(Section::at).collect());
            }
        }
        None
    }

    /// Removes and gives the unsorted sections that are joined to `seed`. An edit dirties a box of
    /// sections, so joining by faces keeps each edit in one piece.
    fn take_touching(&mut self, seed: IVec3) -> Vec<IVec3> {
        let mut group = Vec::from_iter(self.unsorted.remove(seed).then_some(seed));
        let mut next = 0;
        while let Some(&coords) = group.get(next) {
            let neighbours = Face::ALL.map(|face| coords + face.normal());
            group.extend(neighbours.into_iter().filter(|&at| self.unsorted.remove(at)));
            next += 1;
        }
        group
    }

    /// The next section of the backlog. Those of one mesh come in a row, so that it is joined once.
    pub fn take_backlog(&mut self) -> Option<Section> {
        let mut siblings = std::iter::from_fn(|| self.siblings.pop());
        if let Some(coords) = siblings.find(|&coords| self.backlog.remove(coords)) {
            return Some(Section::at(coords));
        }
        let section = self.take_nearest_or_oldest()?;
        self.siblings.extend((0..8).map(|octant| section.parent().child(octant).coords));
        Some(section)
    }

    fn take_nearest_or_oldest(&mut self) -> Option<Section> {
        if self.nearest.len().max(self.oldest.len()) > 4 * self.backlog.len() {
            self.requeue();
        }
        self.taken += 1;
        loop {
            let coords = match self.taken.is_multiple_of(OLDEST_EVERY) {
                true => self.oldest.pop_front()?,
                false => self.nearest.pop()?.0.1.into(),
            };
            if self.backlog.remove(coords) {
                return Some(Section::at(coords));
            }
        }
    }
}
