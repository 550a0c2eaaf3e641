//! What stands on the ground: plants, trees and buildings.

use std::collections::VecDeque;

use glam::IVec3;
use rustc_hash::FxHashSet;

use super::draft::{Draft, Kind};
use super::ground::{Ground, WIDE};
use crate::voxel::CellBox;

/// One thing on the ground.
#[derive(Default)]
pub(super) struct Object {
    /// The first `feet` of them touch the ground.
    pub cells: Vec<IVec3>,
    feet: usize,
    /// Its foot is wider than a trunk.
    pub is_building: bool,
    /// It may go on outside the draft.
    pub is_cut_off: bool,
}

impl Object {
    pub(super) fn feet(&self) -> &[IVec3] {
        &self.cells[..self.feet]
    }
}

/// Every object, and all their cells.
pub(super) fn find_objects(draft: &Draft, ground: &Ground) -> (Vec<Object>, FxHashSet<IVec3>) {
    let feet = ground.area().cells().filter_map(|column| Some(ground.top(column)? + IVec3::Y));
    let feet: Vec<_> = feet.filter(|&foot| !draft.kind(foot).is_open()).collect();
    let is_root = |foot: IVec3| {
        ground.height(foot) == Some(foot.y - 1)
            && matches!(draft.kind(foot), Kind::Solid | Kind::Part)
            && matches!(draft.kind(foot + IVec3::Y), Kind::Solid | Kind::Part | Kind::Leaves)
    };
    let (mut objects, mut taken) = (Vec::new(), FxHashSet::default());
    for &foot in &feet {
        if is_root(foot) && taken.insert(foot) {
            let mut cells = vec![foot];
            let mut next = 0;
            while let Some(&cell) = cells.get(next) {
                let around = CellBox::single(cell).grown(1).cells();
                cells.extend(around.filter(|&other| is_root(other) && taken.insert(other)));
                next += 1;
            }
            let bounds = CellBox::around(cells.iter().copied().map(CellBox::single));
            let is_building = bounds.is_some_and(|b| b.size().with_y(0).max_element() > 2 * WIDE);
            objects.push(Object { feet: cells.len(), cells, is_building, is_cut_off: false });
        }
    }
    // Trunks and branches first, so that each tree then gets the leaves around its own.
    for takes_leaves in [false, true] {
        grow(&mut objects, &mut taken, draft, ground, takes_leaves);
    }
    for foot in feet {
        let stack = (foot.y..=draft.window().max.y).map(|y| foot.with_y(y));
        let cells = stack.take_while(|&cell| !draft.kind(cell).is_open() && taken.insert(cell));
        let cells: Vec<_> = cells.collect();
        if !cells.is_empty() {
            objects.push(Object { cells, feet: 1, ..Object::default() });
        }
    }
    (objects, taken)
}

/// Gives each voxel that is joined to the objects, and clear of the ground, to the nearest of them.
fn grow(
    objects: &mut [Object],
    taken: &mut FxHashSet<IVec3>,
    draft: &Draft,
    ground: &Ground,
    takes_leaves: bool,
) {
    let belongs = |cell: IVec3| {
        let voxel = draft.get(cell);
        let clearance = match draft.kind_of(voxel) {
            Kind::Solid | Kind::Part if !ground.has_block(voxel) => 1,
            Kind::Leaves if takes_leaves => 1,
            Kind::Plant if takes_leaves => 2,
            _ => return false,
        };
        ground.height(cell).is_none_or(|y| cell.y > y + clearance)
    };
    let mut queue = VecDeque::new();
    for (index, object) in objects.iter().enumerate() {
        queue.extend(object.cells.iter().map(|&cell| (index, cell)));
    }
    while let Some((index, cell)) = queue.pop_front() {
        for other in CellBox::single(cell).grown(1).cells() {
            if !draft.window().contains(other) {
                objects[index].is_cut_off = true;
            } else if !taken.contains(&other) && belongs(other) {
                taken.insert(other);
                objects[index].cells.push(other);
                queue.push_back((index, other));
            }
        }
    }
}
