//! One endless layer's source and edits.

use std::sync::Arc;

use glam::IVec3;

use super::loader::Loader;
use super::store::{Snapshot, Store};
use super::{Database, DatabaseError};
use crate::formats::record;
use crate::world::{Edits, Endless, Grid, Layer, Source, Supplier};

/// Makes a layer endless. Its methods must be given that layer.
pub struct Stream {
    tag: u64,
    identity: String,
    source: Arc<dyn Source>,
    store: Arc<Store>,
}

impl Stream {
    /// What the layer holds becomes its scene's edits. Events name the layer by `tag`.
    pub fn new(layer: &mut Layer, source: Arc<dyn Source>, tag: u64) -> Self {
        let (identity, store) = Default::default();
        let mut stream = Self { tag, identity, source: source.clone(), store };
        stream.store.set_scene_edits(&layer.take_contents());
        stream.set_source(layer, source);
        stream
    }

    /// Has the scene's edits saved too, for when no scene would bring them back. Like any from
    /// before it had a database, they go only into one that has none.
    pub fn save_scene_edits(&self) {
        self.store.keep(&self.store.scene_edits());
    }

    /// Loads everything again, and keeps the edits.
    pub fn set_source(&mut self, layer: &mut Layer, source: Arc<dyn Source>) {
        let identity = source.identity();
        if identity != self.identity {
            // So that the database does not take the edits so far for the new source's.
            self.save(layer);
        }
        (self.identity, self.source) = (identity, source.clone());
        layer.set_supplier(Some((self.tag, Box::new(Loader::new(source, self.store.clone())))));
        if let Some((database, name)) = self.store.binding() {
            database.join(&name, &self.identity, &self.store);
        }
    }

    fn save(&self, layer: &mut Layer) {
        layer.keep_edits();
        if let Some((database, _)) = self.store.binding().filter(|_| self.store.has_unsaved()) {
            database.save_unattended();
        }
    }

    /// Makes the layer finite, holding its scene's edits. Unbind it first.
    pub fn end(self, layer: &mut Layer) {
        layer.set_supplier(None);
        layer.replace_contents(&self.store.scene_edits());
    }

    /// Shows and keeps the edits that a database has under a name, or with none leaves it. The
    /// database that it had is saved first, and given back for its problems to be heard. Edits that
    /// could not be saved stay with that database, since they would spoil another. Likewise,
    /// edits from when it had no database go only into one that has none of its own.
    pub fn bind(
        &self,
        layer: &mut Layer,
        target: Option<(&Arc<Database>, &str)>,
    ) -> Option<Arc<Database>> {
        let old = self.store.binding();
        if let Some((database, name)) = &old {
            let new_name = target.filter(|new| Arc::ptr_eq(new.0, database)).map(|new| new.1);
            if new_name == Some(name) {
                return None;
            }
            layer.keep_edits();
            if new_name.is_none() {
                self.save(layer);
            }
            database.leave(&self.store);
            let mut records = rows_to_reload(layer, database, name);
            records.extend(self.store.unsaved().records.keys());
            layer.revise(&records, || {
                if new_name.is_none() {
                    database.adopt(name, &self.identity, self.store.take_unsaved());
                }
                self.store.bind(None);
            });
        }
        if let Some((database, name)) = target {
            self.join(layer, database, name, old.is_none());
        }
        old.map(|(database, _)| database)
    }

    fn join(&self, layer: &mut Layer, database: &Arc<Database>, name: &str, had_none: bool) {
        let older = database.disown(name);
        let mut records = rows_to_reload(layer, database, name);
        records.extend(older.records.keys());
        layer.keep_edits();
        let is_other_game = had_none
            && self.store.has_unsaved()
            && (!older.is_empty() || database.may_have_rows(name));
        if is_other_game {
            records.extend(self.store.unsaved().records.keys());
        }
        layer.revise(&records, || {
            if is_other_game {
                self.store.take_unsaved();
            }
            self.store.bind(Some((database.clone(), name.to_owned())));
            self.store.underlay(older);
            database.join(name, &self.identity, &self.store);
        });
    }

    /// Loads the edited areas again, once the database can be read after it could not.
    pub fn refresh(&self, layer: &mut Layer) {
        let mut records = self.edited_records(layer);
        let (size, endless) = (layer.area_size(), layer.endless());
        records.retain(|&coords| {
            let area = size.chunk_of(record::SIZE.cells_of(coords).min);
            endless.is_some_and(|endless| endless.loaded().contains(area))
        });
        layer.revise(&records, || {});
        // Whoever follows the layer's edits has missed those rows, also where nothing is loaded.
        layer.remove_tap();
    }

    /// The coordinates of the cubes of side 16 that have edits.
    pub fn edited_records(&self, layer: &mut Layer) -> Vec<IVec3> {
        layer.keep_edits();
        Vec::from_iter(self.store.edited().0)
    }

    /// The edits in some of [`Self::edited_records`].
    pub fn edits_in(&self, layer: &mut Layer, records: &[IVec3]) -> Edits {
        layer.keep_edits();
        records.iter().fold(Edits::default(), |all, &coords| all.then(&self.store.read(coords)))
    }

    /// Every edit, the database's included.
    pub fn all_edits(&self, layer: &mut Layer) -> Result<Edits, DatabaseError> {
        layer.keep_edits();
        let (records, listed) = self.store.edited();
        listed?;
        let edits = self.edits_in(layer, &Vec::from_iter(records));
        self.store.binding().map_or(Ok(()), |(database, _)| database.check_reads())?;
        Ok(edits)
    }

    /// Replaces every edit, the database's included. With a database, the scene's stay beneath.
    pub fn replace_edits(&self, layer: &mut Layer, edits: &Edits) {
        self.revise(layer, edits, |store| {
            store.clear();
            store.keep(edits);
        });
    }

    /// Replaces the edits of some records. It must have no database.
    pub(crate) fn replace_records(&self, layer: &mut Layer, records: &[(IVec3, Edits)]) {
        layer.revise(&Vec::from_iter(records.iter().map(|record| record.0)), || {
            for (coords, edits) in records {
                self.store.forget(*coords);
                self.store.keep(edits);
            }
        });
    }

    /// Some records as the source makes them.
    pub(crate) fn generated(&self, layer: &mut Layer, records: &[IVec3]) -> Grid {
        let mut grid = Grid::new(record::SIZE);
        if !records.is_empty() {
            // The source may allow only one call at a time.
            layer.endless_mut().map(Endless::stop);
            let mut unedited = Loader::new(self.source.clone(), Arc::default());
            for (coords, area) in unedited.fetch(records, record::SIZE) {
                grid.put(coords, area.chunk(coords).cloned());
            }
        }
        grid
    }

    /// The edits that are saved with the scene: all, unless a database takes the new ones.
    pub fn scene_edits(&self, layer: &mut Layer) -> Edits {
        layer.keep_edits();
        self.store.scene_edits()
    }

    /// Replaces what [`Self::scene_edits`] gives.
    pub fn set_scene_edits(&self, layer: &mut Layer, edits: &Edits) {
        self.revise(layer, edits, |store| store.set_scene_edits(edits));
    }

    /// It must have no database.
    pub fn snapshot(&self, layer: &mut Layer) -> Snapshot {
        layer.keep_edits();
        self.store.snapshot()
    }

    /// Replaces every edit. It must have no database.
    pub fn restore(&self, layer: &mut Layer, snapshot: Snapshot) {
        let mut records = self.edited_records(layer);
        records.extend(snapshot.records());
        layer.revise(&records, || self.store.restore(snapshot));
    }

    fn revise(&self, layer: &mut Layer, new: &Edits, change: impl FnOnce(&Store)) {
        let mut records = self.edited_records(layer);
        records.extend(new.resized(record::SIZE).chunks());
        layer.revise(&records, || change(&self.store));
    }

    /// The memory that its edits take outside the layer.
    pub fn bytes(&self) -> usize {
        self.store.bytes()
    }
}

/// None if the layer holds nothing yet, which spares this thread from opening the database.
fn rows_to_reload(layer: &Layer, database: &Database, name: &str) -> Vec<IVec3> {
    let is_bare = layer.endless().is_none_or(|endless| endless.loaded().is_empty())
        && layer.contents().is_empty();
    if is_bare { Vec::new() } else { database.records(name).unwrap_or_default() }
}
