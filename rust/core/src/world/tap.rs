//! Following all edits of a layer, apart from the recordings of patches.
//!
//! Unlike those, a tap needs no old values. So it loads nothing of an endless layer, and never
//! sees a generated cell.

use glam::IVec3;
use rustc_hash::FxHashSet;

use super::patch::Recording;
use super::{Edits, Grid, Layer};

/// What happened to a layer, by cubes of side 16.
#[derive(Debug, Default)]
pub struct Tapped {
    /// The cells that changed.
    pub edits: Edits,
    /// The cubes of an endless layer whose edits were replaced, whatever `edits` says of them.
    pub revised: FxHashSet<IVec3>,
}

#[derive(Debug, Default)]
pub(super) struct Tap {
    is_endless: bool,
    cells: Recording,
    erased: Recording,
    settled: Tapped,
}

impl Tap {
    /// To be called before the chunk at `coords` changes.
    pub(super) fn keep(&mut self, cells: &Grid, erased: &Grid, coords: IVec3) {
        self.cells.keep(cells, coords);
        if self.is_endless {
            self.erased.keep(erased, coords);
        }
    }
}

impl Layer {
    /// What happened since the last call. None if that is not known: on the first call, after
    /// [`Self::remove_tap`], and after the layer became endless or finite.
    pub fn tap(&mut self) -> Option<Tapped> {
        let is_endless = self.endless.is_some();
        if self.tap.as_ref().is_none_or(|tap| tap.is_endless != is_endless) {
            self.tap = Some(Box::new(Tap { is_endless, ..Tap::default() }));
            return None;
        }
        self.settle_tap();
        self.tap.as_mut().map(|tap| std::mem::take(&mut tap.settled))
    }

    /// Whether [`Self::tap`] may have anything to tell.
    pub fn has_tapped(&self) -> bool {
        self.tap.as_ref().is_some_and(|tap| {
            let Tapped { edits, revised } = &tap.settled;
            tap.cells.chunks().next().is_some() || !edits.is_empty() || !revised.is_empty()
        })
    }

    /// Stops following its edits.
    pub fn remove_tap(&mut self) {
        self.tap = None;
    }

    /// Hides an edit from the tap.
    pub(crate) fn untapped(&mut self, edit: impl FnOnce(&mut Self)) {
        self.settle_tap();
        let tap = self.tap.take();
        edit(self);
        self.tap = tap;
    }

    pub(super) fn settle_tap(&mut self) {
        let chunks = Vec::from_iter(self.tap.iter().flat_map(|tap| tap.cells.chunks()));
        chunks.into_iter().for_each(|coords| self.settle_tapped(coords));
    }

    /// Turns what the tap kept of a chunk into edits, which must come before it loads or unloads.
    pub(super) fn settle_tapped(&mut self, coords: IVec3) {
        let Some(tap) = &mut self.tap else { return };
        let Some(old) = tap.cells.split_off(coords) else { return };
        let (before, after) = old.changes(&self.grid);
        let mut edits = std::mem::take(&mut tap.settled.edits).then(&Edits::new(&before, after));
        if let Some(old) = tap.erased.split_off(coords) {
            // A cell keeps its mark when it is written again.
            let marked = old.changes(&self.erased).1;
            if !marked.is_empty() {
                let erased = Edits::new(&marked, self.grid.only(coords)).erased;
                edits = edits.then(&Edits { written: Grid::default(), erased });
            }
        }
        tap.settled.edits = edits;
    }

    pub(super) fn tap_revised(&mut self, records: &[IVec3]) {
        if let Some(tap) = &mut self.tap {
            tap.settled.revised.extend(records);
        }
    }
}
