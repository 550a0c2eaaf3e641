//! The places that a search has reached, by their cells.

use glam::IVec3;

use super::moves::Place;

/// Most paths need no more, and so nothing has to grow.
pub(super) const EXPECTED_NODES: usize = 2048;
const NONE: u32 = u32::MAX;

pub(super) struct Node {
    pub place: Place,
    /// Of the cheapest way to it so far.
    pub cost: f64,
    /// The start is its own.
    pub parent: u32,
    pub is_closed: bool,
    /// The node that came into its slot before it.
    next: u32,
}

/// A hash table whose slots are a square of the map that wraps around. Neighbours then share cache
/// lines, and one slot has a column's nodes at about one height, which a general table cannot tell.
pub(super) struct Nodes {
    all: Vec<Node>,
    /// Each slot's newest node.
    slots: Vec<u32>,
    /// The square's side is two to this power.
    shift: u32,
}

impl Nodes {
    pub fn new() -> Self {
        Self { all: Vec::with_capacity(EXPECTED_NODES), slots: vec![NONE; 1 << 12], shift: 6 }
    }

    #[inline(always)]
    fn slot(&self, cell: IVec3) -> usize {
        // Without these shifts, a shaft or a long corridor would crowd into a few slots.
        let storey = cell.y >> 4;
        let x = cell.x + storey * 29 + (cell.z >> self.shift) * 11;
        let z = cell.z + storey * 47 + (cell.x >> self.shift) * 7;
        let mask = (1 << self.shift) - 1;
        (x & mask | (z & mask) << self.shift) as usize
    }

    /// The first node in the slot of `cell` that is in its column and `fits`.
    #[inline(always)]
    pub fn find_in_column(&self, cell: IVec3, fits: impl Fn(&Node) -> bool) -> Option<u32> {
        let mut index = self.slots[self.slot(cell)];
        while let Some(node) = self.all.get(index as usize) {
            if node.place.cell.x == cell.x && node.place.cell.z == cell.z && fits(node) {
                return Some(index);
            }
            index = node.next;
        }
        None
    }

    #[inline(always)]
    pub fn find(&self, cell: IVec3) -> Option<u32> {
        self.find_in_column(cell, |node| node.place.cell.y == cell.y)
    }

    /// Its cell must be new. Gives its index.
    #[inline(always)]
    pub fn add(&mut self, place: Place, cost: f64, parent: u32) -> u32 {
        if self.all.len() == self.slots.len() {
            self.grow();
        }
        let (index, slot) = (self.all.len() as u32, self.slot(place.cell));
        let next = std::mem::replace(&mut self.slots[slot], index);
        self.all.push(Node { place, cost, parent, is_closed: false, next });
        index
    }

    #[cold]
    fn grow(&mut self) {
        (self.shift, self.slots) = (self.shift + 1, vec![NONE; 4 * self.slots.len()]);
        for index in 0..self.all.len() {
            let slot = self.slot(self.all[index].place.cell);
            self.all[index].next = std::mem::replace(&mut self.slots[slot], index as u32);
        }
    }

    #[inline(always)]
    pub fn get(&mut self, index: u32) -> &mut Node {
        &mut self.all[index as usize]
    }

    /// The cells from the start to a node.
    pub fn path_to(&self, last: u32) -> Vec<IVec3> {
        let parent = |&index: &u32| (index > 0).then(|| self.all[index as usize].parent);
        let indices = std::iter::successors(Some(last), parent);
        let mut path = Vec::from_iter(indices.map(|index| self.all[index as usize].place.cell));
        path.reverse();
        path
    }
}
