//! Where the water of a square of land runs: from each node of a lattice, the lowest way to the sea.

use std::array::from_fn;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::IVec2;

/// How many nodes lie along the square's side.
pub(super) const NODES: i32 = 36;
const COUNT: usize = (NODES * NODES) as usize;
/// The outer nodes are left out, so that no valley reaches the next square.
const BORDER: i32 = 2;
/// Water of fewer nodes is a lake, through which rivers run on, unless there is nothing larger.
const SEA_NODES: usize = 12;
/// A river begins where it drains this many nodes.
pub(super) const SPRING_FLOW: u32 = 7;
/// And only up to this far above the sea, since it cuts down to there.
const SPRING_HEIGHT: i32 = 32;

pub(super) struct Node {
    /// Of the land over the water. Below 0 is wet.
    pub height: i32,
    /// From 0 to 7. It keeps rivers on a plain from running straight.
    pub roughness: i32,
}

/// A stretch of river between two nodes.
pub(super) struct Stretch {
    pub ends: [IVec2; 2],
    /// How many nodes it drains.
    pub flow: u32,
}

fn coords(index: usize) -> IVec2 {
    IVec2::new(index as i32 % NODES, index as i32 / NODES)
}

fn is_inner(at: IVec2) -> bool {
    at.min_element() >= BORDER && at.max_element() < NODES - BORDER
}

/// Each with its distance, in tenths.
fn neighbors(index: usize) -> impl Iterator<Item = (usize, i32)> {
    let steps = (0..9).map(|step| IVec2::new(step % 3, step / 3) - 1);
    steps.filter(|&step| step != IVec2::ZERO).filter_map(move |step| {
        let (at, length) = (coords(index) + step, if step.x * step.y == 0 { 10 } else { 14 });
        is_inner(at).then_some(((at.x + at.y * NODES) as usize, length))
    })
}

/// The nodes of the largest waters.
fn seas(nodes: &[Node; COUNT]) -> Vec<usize> {
    let mut is_open: [bool; COUNT] = from_fn(|at| nodes[at].height < 0 && is_inner(coords(at)));
    let mut waters = Vec::new();
    for start in 0..COUNT {
        let mut water = Vec::from_iter(std::mem::take(&mut is_open[start]).then_some(start));
        let mut done = 0;
        while let Some(&at) = water.get(done) {
            let beside = neighbors(at).filter(|next| next.1 == 10).map(|next| next.0);
            water.extend(beside.filter(|&next| std::mem::take(&mut is_open[next])));
            done += 1;
        }
        waters.extend((!water.is_empty()).then_some(water));
    }
    let enough = waters.iter().map(Vec::len).max().unwrap_or(0).min(SEA_NODES);
    waters.into_iter().filter(|water| water.len() >= enough).flatten().collect()
}

/// The rivers of a square. From the end of each stretch another goes on, or the sea is there.
pub(super) fn rivers(node_at: impl Fn(IVec2) -> Node) -> Vec<Stretch> {
    let nodes: [Node; COUNT] = from_fn(|index| node_at(coords(index)));
    let mut open = BinaryHeap::from_iter(seas(&nodes).into_iter().map(|at| Reverse((0, at, at))));
    // Each node and the next one downstream, from the sea upwards.
    let (mut ways, mut is_reached) = (Vec::new(), [false; COUNT]);
    while let Some(Reverse((cost, at, downstream))) = open.pop() {
        if !std::mem::replace(&mut is_reached[at], true) {
            ways.push((at, downstream));
            for (next, length) in neighbors(at).filter(|next| !is_reached[next.0]) {
                let Node { height, roughness } = nodes[next];
                open.push(Reverse((cost + length * (2 + roughness + height.max(0)), next, at)));
            }
        }
    }
    let (mut flows, mut is_river, mut stretches) = ([1; COUNT], [false; COUNT], Vec::new());
    for (at, downstream) in ways.into_iter().rev().filter(|way| way.0 != way.1) {
        flows[downstream] += flows[at];
        if is_river[at] || flows[at] >= SPRING_FLOW && nodes[at].height <= SPRING_HEIGHT {
            is_river[downstream] = true;
            stretches.push(Stretch { ends: [at, downstream].map(coords), flow: flows[at] });
        }
    }
    stretches
}
