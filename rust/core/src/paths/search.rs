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
use rustc_hash::{FxHashMap, FxHashSet};

use super::moves::{Moves, Place};
use super::{Land, Walker};
use crate::blocks::BlockTable;

/// After this many steps that come no nearer to the goal, the search looks whether that is shut in.
const PATIENCE: u32 = 32;
/// How many places it looks at the first time, which is a room's floor, and each later time.
const FLOOD_STEPS: [usize; 2] = [128, 12];
/// Most paths need no more, and so no table has to grow.
const EXPECTED_PLACES: usize = 800;

struct Node {
    place: Place,
    /// Of the cheapest way to it so far.
    cost: f64,
    /// The start is its own.
    parent: u32,
    is_closed: bool,
}

/// The places from which the goal can be reached, found backwards from it.
struct Flood {
    reached: FxHashSet<IVec3>,
    places: Vec<Place>,
    /// Indices of `places`, from the nearest to the search on, so that the two meet soon.
    open: BinaryHeap<Reverse<(u32, usize)>>,
}

/// One search for a path.
pub struct Search<L> {
    moves: Moves<L>,
    walker: Walker,
    /// As the caller gave them.
    ends: [IVec3; 2],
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
}

impl<L: Land> Search<L> {
    /// The walker must be [`Walker::checked`], and the ends within the coordinate limit.
    pub fn new(land: L, blocks: Arc<BlockTable>, walker: Walker, ends: [IVec3; 2]) -> Self {
        let least_cost = blocks.least_path_cost().into();
        let mut moves = Moves::new(land, blocks, walker);
        let (start, goal) = (moves.end(ends[0]), moves.end(ends[1]));
        let mut search = Self {
            moves,
            walker,
            ends,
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
            flood: goal.map(|goal| Flood {
                reached: FxHashSet::default(),
                places: vec![goal],
                open: [Reverse((0, 0))].into(),
            }),
        };
        if let Some((start, goal)) = start.zip(goal)
            && (goal.cost.is_finite() || start.cell == goal.cell)
        {
            search.nodes.push(Node { place: start, cost: 0.0, parent: 0, is_closed: false });
            search.indices.insert(start.cell, 0);
            search.ready.push(0);
        }
        search
    }

    /// The path with both ends, or nothing.
    pub fn finish(mut self) -> Vec<IVec3> {
        self.advance(usize::MAX).unwrap_or_default()
    }

    /// Works for about a tenth of a millisecond. Gives what [`Self::finish`] does, if it has ended.
    pub(super) fn advance_briefly(&mut self) -> Option<Vec<IVec3>> {
        let Walker { height, width, max_climb, .. } = self.walker;
        self.advance((1500 / (width * width * (height + max_climb))).max(1) as usize)
    }

    fn advance(&mut self, steps: usize) -> Option<Vec<IVec3>> {
        for _ in 0..steps {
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
                if self.cells_left == 0 || self.is_goal_shut_in(cell) {
                    return Some(Vec::new());
                }
                self.half_expanded.push(index);
            }
            self.expand(index, are_direct);
        }
        None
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

    /// Without this, a goal in a sealed room would have all the land outside searched.
    fn is_goal_shut_in(&mut self, cell: IVec3) -> bool {
        self.steps_since_nearer += 1;
        if squared_length(self.goal - cell) < squared_length(self.goal - self.nearest) {
            (self.nearest, self.steps_since_nearer) = (cell, 1);
        }
        let is_due = self.steps_since_nearer.is_multiple_of(PATIENCE);
        let Some(Flood { reached, places, open }) = self.flood.as_mut().filter(|_| is_due) else {
            return false;
        };
        let steps = FLOOD_STEPS[usize::from(!reached.is_empty())];
        reached.insert(self.goal);
        for _ in 0..steps {
            let Some(Reverse((_, index))) = open.pop() else { return true };
            let (to, known) = (places[index], places.len());
            if self.indices.contains_key(&to.cell) {
                self.flood = None;
                return false;
            }
            if to.cost.is_finite() {
                self.moves.steps_to(&to, |cell| !reached.contains(&cell), |from| places.push(from));
            }
            for (index, from) in places.iter().enumerate().skip(known) {
                reached.insert(from.cell);
                open.push(Reverse((squared_length(self.nearest - from.cell).to_bits(), index)));
            }
        }
        false
    }

    fn path_to(&self, last: u32) -> Vec<IVec3> {
        let parent = |&index: &u32| (index > 0).then(|| self.nodes[index as usize].parent);
        let between = std::iter::successors(parent(&last), parent).filter(|&index| index > 0);
        let cells = between.map(|index| self.nodes[index as usize].place.cell);
        let mut path =
            Vec::from_iter([self.ends[1]].into_iter().chain(cells).chain([self.ends[0]]));
        path.dedup();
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
