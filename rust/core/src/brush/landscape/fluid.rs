//! Letting fluid into what a brush has dug.

use glam::IVec3;
use rustc_hash::FxHashSet;

use super::draft::{Draft, Kind};
use crate::voxel::Cell;

/// The sides from which fluid runs into a cell.
const SOURCES: [IVec3; 5] = [IVec3::Y, IVec3::X, IVec3::NEG_X, IVec3::Z, IVec3::NEG_Z];

/// How far from where fluid enters it, and how large, a pit may be that is filled.
pub(super) const PIT_REACH: i32 = 64;
const MAX_PIT_CELLS: usize = 1 << 16;

/// Where the fluid of a [`flood`] would run next.
#[derive(Default)]
pub(super) struct Spill {
    /// Dug cells outside the draft.
    pub outside: Vec<IVec3>,
    /// Air that the stroke did not dig.
    pub openings: Vec<IVec3>,
}

/// Still fluid over or beside a cell.
pub(super) fn source(draft: &Draft, at: IVec3) -> Option<Cell> {
    let around = SOURCES.iter().map(|side| draft.get(at + side));
    around
        .filter(|cell| cell.attributes().flow_distance() == 0)
        .find(|&cell| draft.kind_of(cell) == Kind::Fluid)
}

/// Fills those of the `emptied` cells that fluid reaches, and goes on through the cells that were
/// dug before.
pub(super) fn flood(
    draft: &mut Draft,
    emptied: Vec<IVec3>,
    was_dug: &dyn Fn(IVec3) -> bool,
) -> Spill {
    let (mut queue, emptied) = (emptied.clone(), emptied.into_iter().collect::<FxHashSet<_>>());
    let (mut flooded, mut spill) = (FxHashSet::default(), Spill::default());
    while let Some(at) = queue.pop() {
        if !draft.window().contains(at) {
            spill.outside.push(at);
            continue;
        }
        let was_fluid = |cell: IVec3| draft.kind(cell) == Kind::Fluid && !flooded.contains(&cell);
        let gives_way = match draft.kind(at) {
            Kind::Plant => !SOURCES.iter().any(|side| was_fluid(at + side)),
            kind => kind == Kind::Air,
        };
        let Some(fluid) = gives_way.then(|| source(draft, at)).flatten() else { continue };
        draft.set(at, fluid, None);
        flooded.insert(at);
        for next in SOURCES.map(|side| at - side) {
            if emptied.contains(&next) || was_dug(next) {
                queue.push(next);
            } else if draft.is_free(next) {
                spill.openings.push(next);
            }
        }
    }
    spill
}

/// Fills the pits behind `openings`, each up to the highest level that it holds.
pub(super) fn fill_pits(draft: &mut Draft, mut openings: Vec<IVec3>) {
    openings.sort_unstable_by_key(|at| at.y);
    let mut leaking = FxHashSet::default();
    for start in openings {
        // A plant that is still there and has no air beside it grows in the fluid.
        let is_dry = draft.kind(start) == Kind::Air
            || draft.is_free(start)
                && SOURCES.iter().any(|side| draft.kind(start - side) == Kind::Air);
        let Some(fluid) = source(draft, start).filter(|_| is_dry) else { continue };
        let (mut pit, mut queue) = (FxHashSet::from_iter([start]), vec![start]);
        let mut holds = true;
        while holds && let Some(at) = queue.pop() {
            holds =
                draft.window().contains(at) && pit.len() <= MAX_PIT_CELLS && !leaking.contains(&at);
            // Downwards is taken first, so that a way out is found soon.
            let next = SOURCES.iter().rev().map(|side| at - side);
            queue.extend(next.filter(|&cell| draft.is_free(cell) && pit.insert(cell)));
        }
        if holds {
            pit.into_iter().for_each(|at| draft.set(at, fluid, None));
        } else {
            leaking.extend(pit.into_iter().filter(|at| at.y == start.y));
        }
    }
}
