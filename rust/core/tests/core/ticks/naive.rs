//! The rules of the manual, cell by cell, for fluids that step at every tick.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::*;

const SIDEWAYS: [IVec3; 4] = [IVec3::X, IVec3::NEG_X, IVec3::Z, IVec3::NEG_Z];

/// Each cell's block and flow distance.
#[derive(Default)]
pub struct Map(HashMap<IVec3, (u32, u8)>);

impl Map {
    fn get(&self, at: IVec3) -> (u32, u8) {
        self.0.get(&at).copied().unwrap_or_default()
    }

    pub fn set(&mut self, at: IVec3, block: u32, distance: u8) {
        self.0.insert(at, (block, distance));
    }

    pub fn cells(&self) -> BTreeMap<[i32; 3], Cell> {
        let cell = |(block, distance)| {
            plain(block).with_attributes(Cell::AIR.attributes().with_flow_distance(distance))
        };
        self.0
            .iter()
            .filter(|(_, held)| held.0 != 0)
            .map(|(&at, &held)| (at.into(), cell(held)))
            .collect()
    }

    fn is_solid(&self, at: IVec3) -> bool {
        [STONE, SAND].contains(&self.get(at).0)
    }

    fn is_source(&self, at: IVec3) -> bool {
        matches!(self.get(at), (BRINE | OIL, 0))
    }

    pub fn tick(&mut self, region: CellBox) {
        self.drop_sand(region);
        for fluid in [BRINE, OIL] {
            let next = region.cells().filter_map(|at| Some((at, self.next(at, fluid)?)));
            self.0.extend(Vec::from_iter(next));
        }
    }

    /// Section by section from the bottom up, since a source's rise depends on its neighbours.
    fn drop_sand(&mut self, region: CellBox) {
        let mut cells = Vec::from_iter(region.cells());
        cells.sort_by_key(|at| [at.y >> 4, at.z >> 4, at.x >> 4, at.y, at.z, at.x]);
        for at in cells {
            let (below, around) = (at - IVec3::Y, SIDEWAYS.map(|side| at + side));
            if self.get(at).0 == SAND && !self.is_solid(below) {
                let is_held = around.iter().any(|&other| self.get(other) == self.get(below))
                    || around.iter().all(|&other| self.is_solid(other));
                self.0.insert(
                    at,
                    if self.is_source(below) && is_held { self.get(below) } else { (0, 0) },
                );
                self.set(below, SAND, 0);
            }
        }
    }

    /// None if the fluid leaves the cell as it is.
    fn next(&self, at: IVec3, fluid: u32) -> Option<(u32, u8)> {
        let is_flowing = self.get(at).0 == fluid && !self.is_source(at);
        if !is_flowing && ![0, WEED].contains(&self.get(at).0) {
            return None;
        }
        let (around, below) = (SIDEWAYS.map(|side| at + side), at - IVec3::Y);
        let sources = around.iter().filter(|&&other| self.get(other) == (fluid, 0)).count();
        if motion(fluid).fluid_renews
            && sources >= 2
            && (self.is_solid(below) || self.get(below) == (fluid, 0))
        {
            return Some((fluid, 0));
        }
        let falling = (self.get(at + IVec3::Y).0 == fluid).then_some(1);
        let fed = around
            .into_iter()
            .filter(|&from| self.feeds(from, at, fluid))
            .map(|from| self.get(from).1 + 1);
        fed.chain(falling).min().map(|distance| (fluid, distance)).or(is_flowing.then_some((0, 0)))
    }

    fn feeds(&self, from: IVec3, to: IVec3, fluid: u32) -> bool {
        let ((block, distance), below) = (self.get(from), from - IVec3::Y);
        if block != fluid || distance >= motion(fluid).fluid_reach {
            return false;
        }
        let is_in_lake = self.is_source(below)
            || SIDEWAYS.iter().any(|&side| self.get(from + side) == (fluid, 0));
        let steps = |start| self.steps_to_drop(start, motion(fluid).fluid_reach - distance);
        (self.is_solid(below) || distance == 0 && is_in_lake)
            && SIDEWAYS
                .iter()
                .filter_map(|&side| steps(from + side))
                .min()
                .is_none_or(|least| steps(to) == Some(least))
    }

    fn steps_to_drop(&self, start: IVec3, limit: u8) -> Option<u8> {
        let mut front = HashSet::from([start]);
        (0..limit).find(|_| {
            front.retain(|&at| !self.is_solid(at) && !self.is_source(at));
            let has_drop = front.iter().any(|&at| !self.is_solid(at - IVec3::Y));
            front = front.iter().flat_map(|&at| SIDEWAYS.map(|side| at + side)).collect();
            has_drop
        })
    }
}
