//! Keeping an undo or a redo from losing or doubling the voxels of debris.

use super::Layers;
use crate::formats::piece::PieceEvent;
use crate::grid::{Edits, Grid};
use crate::layer::{Direction, LayerPatch, Patch};
use crate::voxel::InputError;

/// For each layer of a patch, the cells that its pieces were cut from, and those that they may have been
/// welded into.
pub struct PieceCells(Vec<[Grid; 2]>);

impl PieceCells {
    /// The patch's layers must have the names that they were recorded under.
    pub fn new(patch: &Patch, events: &[PieceEvent]) -> Self {
        let has_weld = events.iter().any(|event| matches!(event, PieceEvent::Welded(_)));
        let of_layer = |(name, part): &(String, LayerPatch)| {
            let none = Grid::new(part.before.size());
            let cuts = events.iter().filter_map(|event| match event {
                PieceEvent::Cut(piece) => piece.layers.iter().find(|layer| layer.name == *name),
                PieceEvent::Welded(_) => None,
            });
            let cut = cuts.fold(none.clone(), |all, layer| all.overlaid(&none, &layer.grid));
            [cut, if has_weld { part.after.clone() } else { none }]
        };
        Self(patch.layers.iter().map(of_layer).collect())
    }

    /// If any of the cells has changed since, takes them all out of the patch and says so. Its pieces
    /// must then be left as they are.
    ///
    /// Undoing a cut writes over what has come since, unless the patch `keeps_changes`.
    pub fn leave_out_if_changed(
        &self,
        layers: &mut Layers,
        patch: &mut Patch,
        direction: Direction,
        keeps_changes: bool,
    ) -> Result<bool, InputError> {
        let (mut has_changed, none) = (false, &Grid::default());
        for ((name, part), [cut, welded]) in patch.layers.iter().zip(&self.0) {
            let cut = if keeps_changes || direction == Direction::Apply { cut } else { none };
            let watched = welded.clone().overlaid(none, cut);
            if let Some(layer) = layers.load_stored().named(name).filter(|_| !watched.is_empty()) {
                let watched = part.without(&Edits::from(part.cells()).without(&watched.into()));
                has_changed |= watched.without_conflicts(layer, direction)? != watched;
            }
        }
        for ((_, part), [cut, welded]) in
            patch.layers.iter_mut().zip(&self.0).filter(|_| has_changed)
        {
            *part = part.without(&Edits { written: cut.clone(), erased: welded.clone() });
        }
        Ok(has_changed)
    }
}
