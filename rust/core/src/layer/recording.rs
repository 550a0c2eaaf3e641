//! Making a patch from the change log.

use super::{Cause, Cursor, Entry, Granularity, Layer, LayerPatch};
use crate::grid::Grid;

/// Collects the changes to one layer. Its methods must be given that layer.
#[derive(Debug)]
pub struct Recording {
    cursor: Cursor,
    before: Grid,
    after: Grid,
}

impl Recording {
    /// Starts recording.
    pub fn begin(layer: &mut Layer) -> Self {
        let (before, after) = (Grid::new(layer.grid().size()), Grid::new(layer.grid().size()));
        Self { cursor: layer.subscribe(Cause::CHANGES, Granularity::OldCells), before, after }
    }

    /// Reads the change log. Changes of different causes are not merged there, so a long recording
    /// must do this whenever other peers have edited.
    pub fn catch_up(&mut self, layer: &mut Layer) {
        layer.take_changes(&self.cursor).iter().for_each(|entry| self.add(entry));
    }

    /// What changed since it began, if anything did.
    pub fn end(mut self, layer: &mut Layer) -> Option<LayerPatch> {
        self.catch_up(layer);
        LayerPatch::new(layer.placement().position, self.before, self.after)
    }

    fn add(&mut self, entry: &Entry) {
        let (size, none) = (self.before.size(), &Grid::default());
        let [before, after] = entry.differences().map(|grid| grid.resized(size));
        for (coords, _) in size.split(entry.bounds) {
            let [first, second] = [&self.before, &self.after].map(|grid| grid.only(coords));
            let [third, last] = [&before, &after].map(|grid| grid.only(coords));
            let (old, new) = if entry.cause == Cause::Remote {
                // Undoing must not overwrite another peer's work, so its cells leave the patch.
                [first, second].map(|own| own.overlaid(&third, none).overlaid(&last, none)).into()
            } else if first.is_empty() && second.is_empty() {
                (third, last)
            } else {
                let new = second.clone().overlaid(&third, &last);
                third.overlaid(&second, &first).differences(&new)
            };
            self.before.put(coords, old.chunk(coords).cloned());
            self.after.put(coords, new.chunk(coords).cloned());
        }
    }
}
