//! A layer whose edits go on to a store.

use std::sync::{Arc, LazyLock};

use glam::IVec3;

use super::error::Result;
use super::{Store, Update};
use crate::formats::record;
use crate::formats::row::Row;
use crate::grid::{Chunk, Edits};
use crate::layer::{Cause, Cursor, Editable, Granularity, Layer};
use crate::voxel::{Cell, CellBox, InputError};

/// As an [`Editable`] it is finite. It is then empty until it reads all of its store, and takes
/// edits meanwhile as an endless layer does where nothing is loaded.
pub struct StoredLayer {
    layer: Layer,
    store: Arc<Store>,
    /// Reads the edits that the store has not been given.
    unstored: Cursor,
}

impl StoredLayer {
    /// Empties `layer`, whose voxels `store` must have.
    pub fn new(mut layer: Layer, store: Arc<Store>, is_endless: bool) -> Self {
        layer.set_endless(is_endless);
        layer.load_contents(None);
        let causes = &[Cause::Edit, Cause::Tick, Cause::Schedule, Cause::Remote];
        let unstored = layer.subscribe(causes, Granularity::Edits);
        Self { layer, store, unstored }
    }

    /// Its edits must have been passed on.
    pub fn into_layer(self) -> Layer {
        self.layer
    }

    /// It may lack the latest edits.
    pub fn store(&self) -> &Arc<Store> {
        &self.store
    }

    /// Whether the store lacks any.
    pub fn has_new_edits(&self) -> bool {
        self.layer.has_changes(&self.unstored)
    }

    /// Forgets the changes that the store has not been given, since they came from it.
    pub fn skip_new_edits(&mut self) {
        self.layer.take_changes(&self.unstored);
    }

    /// Gives the store the edits so far. `generated` is called with each edited record, and says how
    /// to find what the source makes there. With `freezes`, those cells are kept with the edits.
    pub fn move_edits_to_store<F>(&mut self, freezes: bool, mut generated: impl FnMut(IVec3) -> F)
    where
        F: Fn() -> Option<Arc<Chunk>> + Send + Sync + 'static,
    {
        for entry in self.layer.take_changes(&self.unstored) {
            let records = record::SIZE.split(entry.bounds);
            let edits = Arc::new(LazyLock::new(move || entry.edits().resized(record::SIZE)));
            for (coords, _) in records {
                let (edits, generated) = (edits.clone(), generated(coords));
                self.store.add(coords, move || {
                    let (edits, generated) = (edits.of_chunk(coords), generated());
                    // The box around a large chunk's edits may take in records that have none.
                    let frozen = generated.clone().filter(|_| freezes && !edits.is_empty());
                    Update { row: Row { frozen, edits }, generated }
                });
            }
        }
    }

    /// The store of a finite layer, which by then has every edit so far.
    pub fn current_store(&mut self) -> &Arc<Store> {
        if self.has_new_edits() {
            let air = Arc::new(Chunk::uniform(record::SIZE, Cell::AIR));
            let air = Some(air).filter(|_| !self.layer.is_partial());
            self.move_edits_to_store(false, |_| {
                let air = air.clone();
                move || air.clone()
            });
        }
        &self.store
    }

    /// Reads all of its store, unless it has.
    #[inline]
    pub fn load(&mut self) -> Result<()> {
        if self.layer.is_partial() { self.read_store() } else { Ok(()) }
    }

    #[cold]
    fn read_store(&mut self) -> Result<()> {
        let contents = self.current_store().read_all()?.flattened();
        self.layer.load_contents(Some(&contents));
        Ok(())
    }

    /// Replaces all that it shows. `change` must give the store the same.
    pub fn replace(&mut self, contents: &Edits, change: impl FnOnce(&Store)) {
        if self.layer.needs_old_cells() {
            _ = self.load();
        }
        self.layer.replace_contents(contents);
        self.skip_new_edits();
        change(&self.store);
    }
}

impl Editable for StoredLayer {
    #[inline]
    fn layer(&self) -> &Layer {
        &self.layer
    }

    #[inline]
    fn layer_mut(&mut self) -> &mut Layer {
        &mut self.layer
    }

    fn is_loaded(&self, _: IVec3) -> bool {
        !self.layer.is_partial()
    }

    fn load_area(&mut self, _: CellBox) -> Result<(), InputError> {
        if !self.layer.is_partial() {
            return Ok(());
        }
        Ok(self.store.clone().retry_until_timeout(|| self.load())?)
    }
}
