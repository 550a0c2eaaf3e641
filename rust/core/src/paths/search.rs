//! A*, which can stop after any step and go on later.
//!
//! A step that leads away from the goal makes a path cost more. So such steps are only looked at
//! once no path is left that could cost as little as was hoped.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::collections::hash_map::Entry;
use std::f32::consts::SQRT_2;
use std::sync::Arc;

use glam::IVec3;
use rustc_hash::FxHashMap;

use super::flood::{Flood, FloodStep};
use super::moves::{Moves, Place};
use super::{ChunkSource, Walker};
use crate::blocks::BlockTable;

/// After this many steps that come no nearer to the goal, the search looks whether that is shut in.
const STEPS_BEFORE_FLOOD: u32 = 32;
/// How many places it looks at the first time, which is a room's floor, and each later time.
const FLOOD_STEPS: [usize; 2] = [128, 12];
/// Most paths need no more, and so no table has to grow.
const EXPECTED_PLACES: usize = 800;
/// About a tenth of a millisecond's worth.
const READS_PER_JOB: u64 = 4096;
/// For each of `max_cells`. It bounds the time of a huge walker, which reads millions at one step.
const READS_PER_CELL: u64 = 1024;

struct Node {
    place: Place,
    /// Of the cheapest way to it so far.
    cost: f64,
    /// The start is its own.
    parent: u32,
    is_closed: bool,
}

/// One search for a path.
pub struct Search<L> {
    moves: Moves<L>,
    walker: Walker,
    goal: IVec3,
    /// No step costs less.
    least_cost: f64,
    nodes: Vec<Node>,
    indices: FxHashMap<IVec3, u32>,
    /// No path costs less.
    bound: f64,
    /// The nodes through which a path may cost just that.
    ready: Vec<u32>,
    /// The nodes of which only the direct steps have been taken.
    half_expanded: Vec<u32>,
    /// All others that wait. See [`Self::rank`].
    open: BinaryHeap<Reverse<u128>>,
    cells_left: i64,
    /// To the goal, of all cells so far.
    nearest: IVec3,
    steps_since_nearer: u32,
    /// None once the goal is known to be reachable.
    flood: Option<Flood>,
    due_flood_steps: usize,
    next_flood_steps: usize,
}

impl<L: ChunkSource> Search<L> {
    /// The walker must be [`Walker::checked`], and the ends within the coordinate limit.
    pub fn new(land: L, blocks: Arc<BlockTable>, walker: Walker, ends: [IVec3; 2]) -> Self {
        let least_cost = blocks.least_path_cost().into();
        let mut moves = Moves::new(land, blocks, walker);
        let (start, goal) = (moves.place_at_end(ends[0]), moves.place_at_end(ends[1]));
        let mut search = Self {
            moves,
            walker,
            goal: goal.map_or(ends[1], |goal| goal.cell),
            least_cost,
            nodes: Vec::with_capacity(EXPECTED_PLACES),
            indices: FxHashMap::with_capacity_and_hasher(EXPECTED_PLACES, Default::default()),
            bound: 0.0,
            ready: Vec::with_capacity(EXPECTED_PLACES),
            half_expanded: Vec::with_capacity(EXPECTED_PLACES),
            open: BinaryHeap::new(),
            cells_left: walker.max_cells,
            nearest: ends[0],
            steps_since_nearer: 0,
            flood: goal.map(Flood::new),
            due_flood_steps: 0,
            next_flood_steps: FLOOD_STEPS[0],
        };
        if let Some((start, goal)) = start.zip(goal)
            && goal.cost.is_finite()
        {
            search.nodes.push(Node { place: start, cost: 0.0, parent: 0, is_closed: false });
            search.indices.insert(start.cell, 0);
            search.ready.push(0);
        }
        search
    }

    /// The path with both ends, or nothing.
    pub fn finish(mut self) -> Vec<IVec3> {
        self.advance(u64::MAX).unwrap_or_default()
    }

    /// Works for one short job. Gives what [`Self::finish`] does, if it has ended.
    pub(super) fn advance_briefly(&mut self) -> Option<Vec<IVec3>> {
        self.advance(self.moves.reads() + READS_PER_JOB)
    }

    /// Goes on until that many cells have been read in all.
    fn advance(&mut self, reads: u64) -> Option<Vec<IVec3>> {
        let most_reads = READS_PER_CELL * self.walker.max_cells.max(Walker::DEFAULT_CELLS) as u64;
        while self.moves.reads() < reads.min(most_reads) {
            if self.due_flood_steps > 0
                && let Some(flood) = &mut self.flood
            {
                self.due_flood_steps -= 1;
                let is_searched = |cell| self.indices.contains_key(&cell);
                match flood.step(&mut self.moves, self.nearest, is_searched) {
                    FloodStep::Undecided => {}
                    FloodStep::Reachable => self.flood = None,
                    FloodStep::ShutIn => return Some(Vec::new()),
                }
                continue;
            }
            let Some((index, are_direct)) = self.next_node() else { return Some(Vec::new()) };
            if are_direct {
                let node = &mut self.nodes[index as usize];
                if std::mem::replace(&mut node.is_closed, true) {
                    continue;
                }
                let cell = node.place.cell;
                if cell == self.goal {
                    return Some(self.path_to(index));
                }
                self.cells_left -= 1;
                if self.cells_left == 0 {
                    return Some(Vec::new());
                }
                self.note_progress(cell);
                self.half_expanded.push(index);
            }
            self.expand(index, are_direct);
        }
        (self.moves.reads() >= most_reads).then(Vec::new)
    }

    /// Also says whether its direct steps are due, or its others.
    #[inline(always)]
    fn next_node(&mut self) -> Option<(u32, bool)> {
        if let Some(index) = self.ready.pop() {
            return Some((index, true));
        }
        let total_of = |rank: u128| f64::from_bits((rank >> 64) as u64);
        if self.open.peek().is_none_or(|next| total_of(next.0) > self.bound)
            && let Some(index) = self.half_expanded.pop()
        {
            return Some((index, false));
        }
        let Reverse(rank) = self.open.pop()?;
        self.bound = total_of(rank);
        Some((rank as u32, true))
    }

    #[inline(always)]
    fn expand(&mut self, parent: u32, are_direct: bool) {
        let Node { place: from, cost: cost_so_far, .. } = self.nodes[parent as usize];
        let Self { moves, nodes, indices, open, ready, bound, goal, least_cost, walker, .. } = self;
        moves.steps_from(
            &from,
            *goal,
            are_direct,
            #[inline(always)]
            |place| {
                let cost = cost_so_far + f64::from(place.cost);
                let index = match indices.entry(place.cell) {
                    _ if cost.is_infinite() => return,
                    Entry::Vacant(entry) => {
                        nodes.push(Node { place, cost, parent, is_closed: false });
                        *entry.insert(nodes.len() as u32 - 1)
                    }
                    Entry::Occupied(entry) => {
                        let known = &mut nodes[*entry.get() as usize];
                        known.place.ways_back |= place.ways_back;
                        if known.cost <= cost || known.is_closed {
                            return;
                        }
                        (known.cost, known.parent) = (cost, parent);
                        *entry.get()
                    }
                };
                let rest = (*goal - place.cell).abs();
                let total = cost + *least_cost * fewest_steps(rest, walker.diagonal);
                match total <= *bound {
                    true => ready.push(index),
                    false => open.push(Reverse(Self::rank(total, rest, index))),
                }
            },
        );
    }

    /// Orders by the least cost of a whole path, and then by the squared distance that is left.
    /// The bits of floats that are not negative have the order of the numbers.
    #[inline(always)]
    fn rank(total: f64, rest: IVec3, index: u32) -> u128 {
        let distance = squared_length(rest);
        u128::from(total.to_bits()) << 64 | u128::from(distance.to_bits()) << 32 | u128::from(index)
    }

    /// Makes steps of the flood due once the search has stopped coming nearer.
    fn note_progress(&mut self, cell: IVec3) {
        self.steps_since_nearer += 1;
        if squared_length(self.goal - cell) < squared_length(self.goal - self.nearest) {
            (self.nearest, self.steps_since_nearer) = (cell, 1);
        }
        if self.steps_since_nearer.is_multiple_of(STEPS_BEFORE_FLOOD) {
            self.due_flood_steps = std::mem::replace(&mut self.next_flood_steps, FLOOD_STEPS[1]);
        }
    }

    fn path_to(&self, last: u32) -> Vec<IVec3> {
        let parent = |&index: &u32| (index > 0).then(|| self.nodes[index as usize].parent);
        let indices = std::iter::successors(Some(last), parent);
        let mut path = Vec::from_iter(indices.map(|index| self.nodes[index as usize].place.cell));
        path.reverse();
        path
    }
}

#[inline(always)]
fn squared_length(offset: IVec3) -> f32 {
    offset.as_vec3().length_squared()
}

/// On open ground, where a diagonal step counts as its length.
#[inline(always)]
fn fewest_steps(rest: IVec3, is_diagonal: bool) -> f64 {
    let saved = if is_diagonal { 2.0 - f64::from(SQRT_2) } else { 0.0 };
    f64::from(rest.x + rest.z) - saved * f64::from(rest.x.min(rest.z))
}
