//! Edits as data, which can be made or undone again.

use glam::IVec3;

use super::Editable;
use crate::grid::{Compared, Edits, Grid};
use crate::voxel::limits::check_range;
use crate::voxel::{Cell, InputError};

/// Which way a patch is played.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    /// Makes the edits.
    Apply,
    /// Undoes them.
    Revert,
}

/// The cells of one layer that changed, in the layer's own coordinates.
///
/// A cell that did not change is air in both grids, and one that did is filled in at least one.
#[derive(Clone, Debug, PartialEq)]
pub struct LayerPatch {
    /// Where the layer stood, which turns its cells into world cells.
    pub position: IVec3,
    /// What they held.
    pub before: Grid,
    /// What they hold.
    pub after: Grid,
}

impl LayerPatch {
    /// None if nothing changed.
    pub(crate) fn new(position: IVec3, before: Grid, after: Grid) -> Option<Self> {
        (!before.is_empty() || !after.is_empty()).then_some(Self { position, before, after })
    }

    /// Each changed world cell, with what it held and what it holds.
    pub fn changes(&self) -> Result<Vec<(IVec3, Cell, Cell)>, InputError> {
        // Scripts get these in a dictionary, which takes far more memory than an array.
        let count = self.before.voxel_count().max(self.after.voxel_count());
        check_range::<u64>("the number of changed cells", count.cast_signed(), 0..=1 << 24)?;
        let held = self.before.voxels().map(|(at, old, _)| (at, old, self.after.get(at)));
        let added = self.after.voxels().filter(|&(at, ..)| self.before.get(at).is_air());
        let all = held.chain(added.map(|(at, new, _)| (at, Cell::AIR, new)));
        Ok(all.map(|(at, old, new)| (at + self.position, old, new)).collect())
    }

    /// Only the cells of `layer` that still hold what playing it would replace. It loads them.
    pub fn without_conflicts(
        &self,
        layer: &mut impl Editable,
        direction: Direction,
    ) -> Result<Self, InputError> {
        let (expected, size) = (self.sides(direction).0, self.before.size());
        let mut conflicts = Edits::default();
        for (coords, _) in self.before.chunks().chain(self.after.chunks()) {
            let cells = size.cells_of(coords);
            layer.load_area(cells.translated(layer.layer().placement().position))?;
            let present = layer.layer().grid().extract(cells, IVec3::ZERO, size);
            let (old, new) = expected.only(coords).differences(&present, Compared::AllButTicks);
            conflicts = conflicts.then(&Edits::new(&old, new));
        }
        Ok(self.without(&conflicts))
    }

    /// Filled in each changed cell.
    pub(crate) fn cells(&self) -> Grid {
        self.before.clone().overlaid(&Grid::default(), &self.after)
    }

    /// Without the cells that `edits` touch.
    pub(crate) fn without(&self, edits: &Edits) -> Self {
        let [before, after] = [&self.before, &self.after]
            .map(|grid| Edits::from(grid.clone()).without(edits).written);
        Self { position: self.position, before, after }
    }

    /// The grid that goes, and the one that comes.
    pub(crate) fn sides(&self, direction: Direction) -> (&Grid, &Grid) {
        match direction {
            Direction::Apply => (&self.before, &self.after),
            Direction::Revert => (&self.after, &self.before),
        }
    }
}

/// Edits to any number of layers, which go by name.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Patch {
    /// Only those that changed.
    pub layers: Vec<(String, LayerPatch)>,
}

impl Patch {
    /// Plays the patch on named layers: all of it, or on an error none.
    pub fn play(
        &self,
        layers: &mut [(&str, &mut impl Editable)],
        direction: Direction,
    ) -> Result<(), InputError> {
        let mut targets = Vec::new();
        for (name, patch) in &self.layers {
            let target = layers.iter().position(|layer| layer.0 == name);
            let target = target.ok_or_else(|| InputError::MissingLayer(name.clone()))?;
            let (erased, written) = patch.sides(direction);
            layers[target].1.layer().check_overlay(erased)?;
            layers[target].1.layer().check_overlay(written)?;
            targets.push((target, erased, written));
        }
        for (target, erased, written) in targets {
            layers[target].1.overlay(erased, written);
        }
        Ok(())
    }
}
