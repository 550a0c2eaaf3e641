//! Reading and changing a layer by records, whether it is finite or endless.

use glam::IVec3;

use crate::formats::{record, variant};
use crate::streaming::Stream;
use crate::voxel::CellBox;
use crate::voxel::limits::MAX_COORDINATE;
use crate::world::{Change, Edits, Grid, Layer, LayerPatch};

/// A layer as peers share it: all voxels of a finite one, and the edits of an endless one.
pub struct SyncedLayer<'a> {
    /// Its voxels.
    pub layer: &'a mut Layer,
    /// Set if it is endless.
    pub stream: Option<&'a Stream>,
    /// Set if it must take no edits from clients.
    pub is_locked: bool,
}

impl SyncedLayer<'_> {
    /// The records that hold anything.
    pub(super) fn records(&mut self) -> Vec<IVec3> {
        if let Some(stream) = self.stream {
            return stream.edited_records(self.layer);
        }
        let grid = self.layer.grid();
        let parts = grid.chunks().flat_map(|(at, _)| record::SIZE.split(grid.size().cells_of(at)));
        Vec::from_iter(rustc_hash::FxHashSet::from_iter(parts.map(|(coords, _)| coords)))
    }

    /// The change that makes any peer's record the same as this one's.
    pub(super) fn read(&mut self, coords: IVec3) -> Change {
        let edits = match self.stream {
            Some(stream) => stream.edits_in(self.layer, &[coords]),
            None => self.loaded_cells(coords).into(),
        };
        Change { resets: true, edits }
    }

    fn loaded_cells(&self, coords: IVec3) -> Grid {
        match self.layer.grid() {
            grid if grid.size() == record::SIZE => grid.only(coords),
            grid => grid.extract(record::SIZE.cells_of(coords), IVec3::ZERO, record::SIZE),
        }
    }

    /// In world cells, and none if it lies past the limit.
    fn cells_of(&self, coords: IVec3) -> Option<CellBox> {
        let cells = record::SIZE.cells_of(coords).translated(self.layer.placement().position);
        cells.intersection(CellBox::single(IVec3::ZERO).grown(MAX_COORDINATE))
    }

    fn fits(&self, edits: &Edits) -> bool {
        [&edits.written, &edits.erased].iter().all(|grid| self.layer.check_overlay(grid).is_ok())
    }

    /// Makes the authority's changes on a client, where they are nobody's edits.
    pub(super) fn show(&mut self, changes: Vec<(IVec3, Change)>) {
        let (mut edits, mut replaced) = (Edits::default(), Vec::new());
        for (coords, Change { resets, edits: new }) in changes {
            let old = if resets { self.read(coords).edits } else { Edits::default() };
            if old == new || !self.fits(&new) {
                continue;
            }
            if self.stream.is_none() {
                edits = edits.then(&Edits::new(&old.written, Grid::default())).then(&new);
            } else if !resets || old.then(&new) == new {
                edits = edits.then(&new);
            } else {
                // Only here must the source be asked again.
                replaced.push((coords, new));
            }
        }
        let stream = self.stream.filter(|_| !replaced.is_empty());
        self.layer.untapped(|layer| {
            layer.unrecorded(|layer| {
                stream.inspect(|stream| stream.replace_records(layer, &replaced));
                layer.overlay(&edits.erased, &edits.written);
            });
        });
    }

    /// A client's changes as plain edits, unless no script could have made them here.
    pub(super) fn resolve(&mut self, changes: &[(IVec3, &Change)]) -> Option<Edits> {
        let is_sound = |&(coords, change): &(IVec3, &Change)| {
            let mut metadata = change.edits.written.chunks().flat_map(|c| c.1.all_metadata());
            self.cells_of(coords).is_some()
                && metadata.all(|(_, value)| variant::is_plain_value(value.bytes()))
        };
        if self.is_locked || !changes.iter().all(is_sound) {
            return None;
        }
        let reset = Vec::from_iter(changes.iter().filter(|c| c.1.resets).map(|c| c.0));
        let generated = self.stream.map(|s| s.generated(self.layer, &reset)).unwrap_or_default();
        let mut edits = Edits::default();
        for &(coords, change) in changes {
            if !change.resets {
                edits = edits.then(&change.edits);
                continue;
            }
            let [old, new] = [&self.read(coords), change]
                .map(|change| change.edits.applied_to(generated.only(coords)));
            let (before, after) = old.differences(&new);
            edits = edits.then(&Edits::new(&before, after));
        }
        self.fits(&edits).then_some(edits)
    }

    /// What `edits` would change, if anything. It loads their records.
    pub(super) fn preview(&mut self, edits: &Edits) -> Option<LayerPatch> {
        let mut old = Grid::new(record::SIZE);
        for coords in edits.chunks() {
            let cells = self.cells_of(coords).expect("resolved edits are within the limit");
            self.layer.load_area(cells).expect("one record is not too much to load");
            old.put(coords, self.loaded_cells(coords).chunk(coords).cloned());
        }
        let (before, after) = old.differences(&edits.applied_to(old.clone()));
        LayerPatch::new(self.layer.placement().position, before, after)
    }

    /// Makes a client's edits on the authority.
    pub(super) fn accept(&mut self, edits: &Edits) {
        self.layer.unrecorded(|layer| layer.overlay(&edits.erased, &edits.written));
    }
}
