//! Going through the sections of one interest, nearest first.

use std::collections::VecDeque;
use std::sync::Arc;

use glam::IVec3;

use super::Interest;
use crate::meshing::Section;
use crate::voxel::CellBox;

pub(super) struct Scan {
    pub interest: Interest,
    /// Offsets from the lowest of the interest's own sections.
    order: Arc<[IVec3]>,
    next: usize,
    /// The places in `order` that wait for their areas.
    waiting: VecDeque<usize>,
}

/// All that the order of an interest's sections depends on.
fn shape(interest: Interest) -> (IVec3, i32) {
    (
        Section::of(interest.cells.max).coords - Section::of(interest.cells.min).coords,
        interest.reach(),
    )
}

fn nearest_first((extent, view): (IVec3, i32)) -> Arc<[IVec3]> {
    let side = Section::at(IVec3::ZERO).cells().size().x;
    let gap = |offset: IVec3| ((offset - extent).max(-offset) - 1).max(IVec3::ZERO) * side;
    let candidates = CellBox::new(IVec3::ZERO, extent).grown(view / side + 1).cells();
    let mut order = Vec::from_iter(candidates.filter(|&o| gap(o).length_squared() <= view * view));
    order.sort_unstable_by_key(|&offset| (2 * offset - extent).as_i64vec3().length_squared());
    order.into()
}

impl Scan {
    /// Takes its order from one of `others` if it can, since sorting is slow.
    pub fn new<'a>(interest: Interest, mut others: impl Iterator<Item = &'a Self>) -> Self {
        let alike = others.find(|other| shape(other.interest) == shape(interest));
        let order = alike.map_or_else(|| nearest_first(shape(interest)), |o| o.order.clone());
        Self { interest, order, next: 0, waiting: VecDeque::new() }
    }

    fn section_at(&self, place: usize) -> Option<Section> {
        Some(Section::at(Section::of(self.interest.cells.min).coords + self.order.get(place)?))
    }

    /// The next section. It may lie just outside the interest.
    pub fn peek(&self) -> Option<Section> {
        self.section_at(self.next)
    }

    /// Goes past the section that [`Self::peek`] gave.
    pub fn advance(&mut self, must_wait: bool) {
        self.waiting.extend(must_wait.then_some(self.next));
        self.next += 1;
    }

    pub fn waiting_count(&self) -> usize {
        self.waiting.len()
    }

    /// The section that has waited longest, if it `is_ready`.
    pub fn take_waiting(&mut self, is_ready: impl FnOnce(Section) -> bool) -> Option<Section> {
        let section = self.section_at(*self.waiting.front()?).filter(|&s| is_ready(s))?;
        self.waiting.pop_front();
        Some(section)
    }

    /// Goes back to the first section that waits, whose request may be lost.
    pub fn rewind(&mut self) {
        self.next = self.waiting.drain(..).next().unwrap_or(self.next);
    }

    pub fn restart(&mut self) {
        self.waiting.clear();
        self.next = 0;
    }

    /// How many of its sections it has dealt with, and how many it has.
    pub fn counts(&self) -> [usize; 2] {
        [self.next - self.waiting.len(), self.order.len()]
    }

    pub fn is_done(&self) -> bool {
        self.next == self.order.len() && self.waiting.is_empty()
    }
}
