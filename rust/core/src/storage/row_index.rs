//! Which rows a file has, so that untouched chunks need no query.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, Weak};

use glam::IVec3;
use rustc_hash::FxHashMap;

use super::DatabaseError;
use super::tables::Tables;
use super::unsaved::Batch;
use crate::lock;
use crate::voxel::CellSet;

/// The coordinates of the rows, by layer.
#[derive(Default)]
pub(super) struct RowIndex(Mutex<FxHashMap<String, CellSet>>);

impl RowIndex {
    /// All users of a path share one. A level that opens the file before the last one has left
    /// would otherwise miss the rows that that one still writes.
    pub fn of(path: &Path) -> Arc<Self> {
        static INDEXES: Mutex<Vec<(PathBuf, Weak<RowIndex>)>> = Mutex::new(Vec::new());
        let mut indexes = lock(&INDEXES);
        indexes.retain(|(_, index)| index.strong_count() > 0);
        let known = indexes.iter().find(|known| known.0 == path).and_then(|k| k.1.upgrade());
        known.unwrap_or_else(|| {
            let index = Arc::default();
            indexes.push((path.to_owned(), Arc::downgrade(&index)));
            index
        })
    }

    pub fn read_from(&self, tables: &Tables) -> Result<(), DatabaseError> {
        // Locked first, so that rows which another user adds meanwhile are not overwritten.
        let mut rows = lock(&self.0);
        *rows = tables.index()?;
        Ok(())
    }

    pub fn has(&self, name: &str, coords: IVec3) -> bool {
        lock(&self.0).get(name).is_some_and(|rows| rows.contains(coords))
    }

    pub fn rows(&self, name: &str) -> Vec<IVec3> {
        lock(&self.0).get(name).into_iter().flat_map(CellSet::iter).collect()
    }

    pub fn note_saved(&self, name: &str, saved: &Batch) {
        let mut layers = lock(&self.0);
        let rows = layers.entry(name.into()).or_default();
        if saved.clearing.is_some() {
            *rows = CellSet::default();
        }
        saved.records.keys().for_each(|&coords| _ = rows.insert(coords));
    }
}
