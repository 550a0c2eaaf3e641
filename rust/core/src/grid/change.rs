//! What became of a cube of a layer, in a form that can cross another peer's edits.

use glam::IVec3;

use super::{Edits, Grid};
use crate::voxel::{Attributes, Cell, PendingTicks};

/// What became of one cube of a layer.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Change {
    /// Whether it first lost all its voxels, or in an endless layer all its edits.
    pub resets: bool,
    /// The edits made then.
    pub edits: Edits,
    /// What the cells held in which only attributes or metadata were changed.
    pub before: Grid,
}

impl From<Edits> for Change {
    fn from(edits: Edits) -> Self {
        Self { resets: false, edits, before: Grid::default() }
    }
}

impl Change {
    /// Leaves nothing but `edits`.
    pub fn reset_to(edits: Edits) -> Self {
        Self { resets: true, ..edits.into() }
    }

    /// Leaves nothing.
    pub fn reset() -> Self {
        Self::reset_to(Edits::default())
    }

    /// `edits` to cells that held `old`.
    pub fn over(old: &Grid, edits: Edits) -> Self {
        let mut change = Self::from(edits);
        for (coords, _) in change.edits.written.chunks() {
            for (at, cell, metadata) in old.only(coords).voxels() {
                if has_same_shapes(cell, change.edits.written.get(at)) {
                    change.before.set(at, cell, metadata.cloned());
                }
            }
        }
        change
    }

    /// The part within one chunk of its grids.
    pub fn of_chunk(&self, coords: IVec3) -> Self {
        let (edits, before) = (self.edits.of_chunk(coords), self.before.only(coords));
        Self { resets: self.resets, edits, before }
    }

    /// This change followed by a `newer` one.
    pub fn then(self, newer: &Self) -> Self {
        if newer.resets {
            return newer.clone();
        }
        let replaced = newer.edits.clone().without(&newer.before.clone().into());
        let kept = Edits::from(self.before).without(&replaced).written;
        let added = Edits::from(newer.before.clone()).without(&self.edits);
        Self {
            resets: self.resets,
            before: added.applied_to(kept),
            edits: self.edits.then(&newer.edits),
        }
    }

    /// Its edits for cells that hold `present`, which another peer may have changed. A change to
    /// an attribute or to metadata changes just that, and only if the voxel is still there.
    pub fn merged_into(&self, present: &Grid) -> Edits {
        let mut edits = self.edits.clone();
        for (at, old, old_metadata) in self.before.voxels() {
            let (new, now) = (self.edits.written.get(at), present.get(at));
            if !has_same_shapes(old, now) || !has_same_shapes(old, new) {
                edits.written.set(at, Cell::AIR, None);
                continue;
            }
            let all = [old, new, now].map(Cell::attributes);
            let attributes = Attributes::new(
                merged(all.map(|attributes| attributes.point_type())),
                merged(all.map(|attributes| attributes.tile())),
                merged(all.map(|attributes| attributes.user_data())),
            )
            .with_flow_distance(merged(all.map(Attributes::flow_distance)));
            // Only the authority's ticks count.
            let ticks = PendingTicks::of(present.metadata(at));
            let metadata = [old_metadata, self.edits.written.metadata(at), present.metadata(at)];
            let metadata = merged(metadata.map(|metadata| ticks.put_into(metadata)));
            edits.written.set(at, now.with_attributes(attributes), metadata);
        }
        edits
    }
}

fn has_same_shapes(a: Cell, b: Cell) -> bool {
    a.shapes().eq(b.shapes())
}

fn merged<T: PartialEq>([old, new, present]: [T; 3]) -> T {
    if old == new { present } else { new }
}
