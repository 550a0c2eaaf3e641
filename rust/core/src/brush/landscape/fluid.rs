//! Letting fluid into what a brush has dug.

use glam::IVec3;
use rustc_hash::FxHashSet;

use super::draft::{Draft, Kind};
use crate::voxel::Cell;

/// The sides from which fluid runs into a cell.
const SOURCES: [IVec3; 5] = [IVec3::Y, IVec3::X, IVec3::NEG_X, IVec3::Z, IVec3::NEG_Z];

/// Still fluid over or beside a cell.
pub(super) fn source(draft: &Draft, at: IVec3) -> Option<Cell> {
    let around = SOURCES.iter().map(|side| draft.get(at + side));
    around
        .filter(|cell| cell.attributes().flow_distance() == 0)
        .find(|&cell| draft.kind_of(cell) == Kind::Fluid)
}

/// Fills those of the `emptied` cells that fluid reaches, and goes on through the cells that were
/// dug before. Gives the cells outside the draft into which it would run next.
pub(super) fn flood(
    draft: &mut Draft,
    emptied: Vec<IVec3>,
    was_dug: &dyn Fn(IVec3) -> bool,
) -> Vec<IVec3> {
    let (mut queue, emptied) = (emptied.clone(), emptied.into_iter().collect::<FxHashSet<_>>());
    let (mut flooded, mut outside) = (FxHashSet::default(), Vec::new());
    while let Some(at) = queue.pop() {
        if !draft.window().contains(at) {
            outside.push(at);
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
        let next = SOURCES.iter().map(|side| at - side);
        queue.extend(next.filter(|cell| emptied.contains(cell) || was_dug(*cell)));
    }
    outside
}
