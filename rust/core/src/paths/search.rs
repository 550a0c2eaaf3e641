//! A*, which can stop after any step and go on later.
//!
//! A step that leads away from the goal makes a path cost more. So such steps are only looked at
//! once no path is left that could cost as little as was hoped.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::convert::identity;
use std::f32::consts::SQRT_2;
use std::sync::Arc;

use glam::IVec3;

use super::flood::{Flood, FloodStep};
use super::moves::{Moves, Place};
use super::nodes::{EXPECTED_NODES, Node, Nodes};
use super::{ChunkSource, Walker};
use crate::blocks::BlockTable;
use crate::grid::ones;

/// After this many steps that come no nearer to the goal, the search looks whether that is shut in.
const STEPS_BEFORE_FLOOD: u32 = 128;
/// How many places it looks at the first time, which is a room's floor, and each later time.
const FLOOD_STEPS: [usize; 2] = [128, 24];
/// About a tenth of a millisecond's worth.
const READS_PER_JOB: u64 = 4096;
/// For each of `max_cells`. It bounds the time of a huge walker, which reads millions at one step.
const READS_PER_CELL: u64 = 1024;

/// One search for a path.
pub struct Search<L> {
    moves: Moves<L>,
    walker: Walker,
    goal: IVec3,
    /// No step costs less.
    least_cost: f64,
    nodes: Nodes,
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
            nodes: Nodes::new(),
            bound: 0.0,
            ready: Vec::with_capacity(EXPECTED_NODES),
            half_expanded: Vec::with_capacity(EXPECTED_NODES),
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
            search.ready.push(search.nodes.add(start, 0.0, 0));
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
                let is_searched = |cell| self.nodes.find(cell).is_some();
                match flood.step(&mut self.moves, self.nearest, is_searched) {
                    FloodStep::Undecided => {}
                    FloodStep::Reachable => self.flood = None,
                    FloodStep::ShutIn => return Some(Vec::new()),
                }
                continue;
            }
            let Some((index, are_direct)) = self.next_node() else { return Some(Vec::new()) };
            if are_direct {
                let node = self.nodes.get(index);
                if std::mem::replace(&mut node.is_closed, true) {
                    continue;
                }
                let cell = node.place.cell;
                if cell == self.goal {
                    return Some(self.nodes.path_to(index));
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
        let Node { place: from, cost: cost_so_far, .. } = *self.nodes.get(parent);
        let Self { moves, nodes, open, ready, bound, goal, least_cost, walker, .. } = self;
        let directions = moves.directions(&from, *goal, are_direct);
        let mut reach = identity(
            #[inline(always)]
            |nodes: &mut Nodes, place: Place| {
                let cost = cost_so_far + f64::from(place.cost);
                let index = match nodes.find(place.cell) {
                    _ if cost.is_infinite() => return,
                    None => nodes.add(place, cost, parent),
                    Some(index) => {
                        let known = nodes.get(index);
                        known.place.ways_back |= place.ways_back;
                        if known.cost <= cost || known.is_closed {
                            return;
                        }
                        (known.cost, known.parent) = (cost, parent);
                        index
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
        if !are_direct {
            moves.climbs_from(&from, |place| reach(nodes, place));
        }
        for group in directions {
            for direction in ones(group) {
                // Half of all steps lead where a way as cheap is known, and need no cell read.
                let is_no_better = |node: &Node| {
                    node.cost <= cost_so_far + 1.0 && from.can_only_reach(&node.place)
                };
                if nodes.find_in_column(from.beside(direction), is_no_better).is_none() {
                    moves.steps_towards(
                        &from,
                        direction,
                        &mut identity(
                            #[inline(always)]
                            |place| reach(nodes, place),
                        ),
                    );
                }
            }
        }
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
