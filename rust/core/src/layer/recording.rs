//! Making a patch from the change log.

use super::{Cause, Cursor, Entry, Granularity, Layer, LayerPatch};
use crate::grid::{Compared, Grid};

/// Collects the changes to one layer. Its methods must be given that layer.
#[derive(Debug)]
pub struct Recording {
    cursor: Cursor,
    patch: PatchBuilder,
}

impl Recording {
    /// Starts recording. What ticks do is left out, unless a script that they called asks.
    pub fn begin(layer: &mut Layer) -> Self {
        let causes = match layer.cause() {
            Cause::Tick => Cause::CHANGES,
            _ => &[Cause::Edit, Cause::Remote, Cause::Restore],
        };
        Self {
            cursor: layer.subscribe(causes, Granularity::OldCells),
            patch: PatchBuilder::new(layer),
        }
    }

    /// Reads the change log. Changes of different causes are not merged there, so a long recording
    /// must do this whenever other peers have edited.
    pub fn catch_up(&mut self, layer: &mut Layer) {
        for entry in layer.take_changes(&self.cursor) {
            // Undoing must not overwrite another peer's work, so its cells leave the patch.
            self.patch.add(&entry, entry.cause == Cause::Remote);
        }
    }

    /// What changed since it began, if anything did.
    pub fn end(mut self, layer: &mut Layer) -> Option<LayerPatch> {
        self.catch_up(layer);
        self.patch.finish(layer)
    }
}

impl LayerPatch {
    /// What some of a layer's entries have changed, if anything.
    pub fn of_entries(layer: &Layer, entries: &[Entry]) -> Option<Self> {
        let mut patch = PatchBuilder::new(layer);
        entries.iter().for_each(|entry| patch.add(entry, false));
        patch.finish(layer)
    }
}

#[derive(Debug)]
struct PatchBuilder {
    before: Grid,
    after: Grid,
}

impl PatchBuilder {
    fn new(layer: &Layer) -> Self {
        Self { before: Grid::new(layer.grid().size()), after: Grid::new(layer.grid().size()) }
    }

    fn add(&mut self, entry: &Entry, drops_cells: bool) {
        let (size, none) = (self.before.size(), &Grid::default());
        let [before, after] = entry.differences().map(|grid| grid.resized(size));
        for (coords, _) in size.split(entry.bounds) {
            let [first, second] = [&self.before, &self.after].map(|grid| grid.only(coords));
            let [third, last] = [&before, &after].map(|grid| grid.only(coords));
            let (old, new) = if drops_cells {
                [first, second].map(|own| own.overlaid(&third, none).overlaid(&last, none)).into()
            } else if first.is_empty() && second.is_empty() {
                (third, last)
            } else {
                let new = second.clone().overlaid(&third, &last);
                third.overlaid(&second, &first).differences(&new, Compared::AllButTicks)
            };
            self.before.put(coords, old.chunk(coords).cloned());
            self.after.put(coords, new.chunk(coords).cloned());
        }
    }

    fn finish(self, layer: &Layer) -> Option<LayerPatch> {
        LayerPatch::new(layer.placement().position, self.before, self.after)
    }
}
