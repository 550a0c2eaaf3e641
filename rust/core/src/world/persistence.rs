//! A world's database: which file its layers use, and when that is written.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use rustc_hash::FxHashMap;

use super::{LayerId, Layers, WorldLayer};
use crate::executor::{Executor, JobHandle};
use crate::formats::record;
use crate::layer::Editable;
use crate::storage::{Database, DatabaseError, Problem, Snapshot};

/// The most play that a crash can lose, but for a save in progress.
const SAVE_INTERVAL: Duration = Duration::from_secs(2);

/// Why a world's edits were not written.
#[derive(Debug, PartialEq, Eq)]
pub enum SaveDatabaseError {
    /// The world has no database.
    NoDatabase,
    /// It is a multiplayer client.
    Client,
    /// The file at this path failed.
    Failed(PathBuf, DatabaseError),
}

#[derive(Default)]
pub(super) struct Persistence {
    database: Option<Arc<Database>>,
    /// The files that it had before, which may still hold edits that could not be written.
    former: Vec<Arc<Database>>,
    /// A multiplayer client shows another peer's world, and so leaves its own file alone.
    is_client: bool,
    /// Set while its layers hold an authority's edits: each endless layer's own from before.
    own_edits: Option<FxHashMap<LayerId, Snapshot>>,
    last_autosave: Option<Duration>,
    is_autosave_due: bool,
    autosave: Option<JobHandle>,
    problems: Vec<(PathBuf, Problem)>,
}

impl Persistence {
    fn active(&self) -> Option<Arc<Database>> {
        self.database.clone().filter(|_| !self.is_client)
    }

    /// The file that it has been given, also while it is a client.
    pub fn path(&self) -> Option<&Path> {
        self.database.as_deref().map(Database::path)
    }

    pub fn is_client(&self) -> bool {
        self.is_client
    }

    /// Saves, and then shows the edits of the file at `path`, unless it `is_client`.
    pub fn switch(&mut self, layers: &mut Layers, path: Option<PathBuf>, is_client: bool) {
        self.wait_for_autosave();
        self.former.extend(self.database.take());
        self.database = path.map(|path| {
            let known = self.former.extract_if(.., |database| database.path() == path).next();
            known.filter(|known| known.has_adopted_edits()).unwrap_or_else(|| Database::new(path))
        });
        (self.is_client, self.last_autosave) = (is_client, None);
        let mut own_edits = self.active().and_then(|_| self.own_edits.take());
        for layer in layers.iter_mut().filter(|layer| layer.is_endless()) {
            // The database would take an authority's edits for unsaved ones.
            let own = own_edits.as_mut().map(|all| all.remove(&layer.id()).unwrap_or_default());
            if let Some((own, endless)) = own.zip(layer.endless_mut()) {
                endless.replace_edits(Vec::from_iter(own.records()), |store| store.restore(own));
            }
            if !is_client {
                // Another file has other edits, also where nothing is loaded.
                layer.renew_edition();
            }
            self.bind(layer);
        }
    }

    /// Has an endless layer keep its edits in the world's database, under its present name.
    pub fn bind(&mut self, layer: &mut WorldLayer) {
        self.rebind(layer, self.active());
    }

    /// Saves a layer's edits, and parts it from the database.
    pub fn unbind(&mut self, layer: &mut WorldLayer) {
        self.wait_for_autosave();
        self.rebind(layer, None);
    }

    fn rebind(&mut self, layer: &mut WorldLayer, database: Option<Arc<Database>>) {
        let name = layer.name().to_owned();
        let Some(endless) = layer.endless_mut() else { return };
        let (old, new) = (endless.store().binding(), database.as_ref().map(|d| (d, &name[..])));
        if old.as_ref().map(|(d, name)| (Arc::as_ptr(d), &name[..]))
            != new.map(|(d, name)| (Arc::as_ptr(d), name))
        {
            // With nothing to load again, this thread need not open the file.
            let holds_any = !endless.loaded().is_empty() || !endless.layer().contents().is_empty();
            endless.change_store(|store| store.bind(new, holds_any));
            old.inspect(|(database, _)| self.collect_problems(database));
        }
    }

    /// To be called before an authority's edits replace its own.
    pub fn put_own_edits_aside(&mut self, layers: &mut Layers) {
        let snapshot =
            |layer: &mut WorldLayer| Some((layer.id(), layer.endless_mut()?.store().snapshot()));
        self.own_edits.get_or_insert_with(|| layers.iter_mut().filter_map(snapshot).collect());
    }

    /// To be called once all that the layers hold has been replaced, as by loading.
    pub fn forget_own_edits(&mut self) {
        self.own_edits.take_if(|_| !self.is_client);
    }

    /// The files that it does not use, but that have edits to write.
    fn unfinished(&mut self) -> Vec<Arc<Database>> {
        self.former.retain(|database| database.has_adopted_edits());
        let suspended = self.database.iter().filter(|d| self.is_client && d.has_adopted_edits());
        self.former.iter().chain(suspended).cloned().collect()
    }

    /// Writes every edit so far. A failure is for the caller to report.
    pub fn save(&mut self, layers: &mut Layers) -> Result<(), SaveDatabaseError> {
        let missing =
            if self.is_client { SaveDatabaseError::Client } else { SaveDatabaseError::NoDatabase };
        let database = self.active().ok_or(missing)?;
        self.save_with(layers, Database::save)
            .transpose()
            .map(drop)
            .map_err(|error| SaveDatabaseError::Failed(database.path().into(), error))
    }

    /// Writes every edit so far. A failure becomes a problem.
    pub fn save_unattended(&mut self, layers: &mut Layers) {
        self.save_with(layers, Database::save_unattended);
    }

    fn save_with<T>(
        &mut self,
        layers: &mut Layers,
        save: impl FnOnce(&Database) -> T,
    ) -> Option<T> {
        self.wait_for_autosave();
        layers.endless_mut().into_iter().for_each(|layer| _ = layer.store());
        for database in self.unfinished() {
            database.save_unattended();
            self.collect_problems(&database);
        }
        let outcome = self.active().map(|database| save(&database));
        self.check_database(layers);
        outcome
    }

    fn wait_for_autosave(&mut self) {
        self.autosave.take().into_iter().for_each(JobHandle::wait);
    }

    /// Has edits packed and written in the background, if that is due. It never waits.
    pub fn autosave(
        &mut self,
        layers: &mut Layers,
        executor: &Executor,
        now: Duration,
        has_unloaded: bool,
    ) {
        if self.last_autosave.is_none_or(|last| now >= last + SAVE_INTERVAL) {
            (self.last_autosave, self.is_autosave_due) = (Some(now), true);
        }
        self.is_autosave_due |= has_unloaded;
        if self.is_autosave_due && self.autosave.as_ref().is_none_or(JobHandle::is_done) {
            self.is_autosave_due = false;
            let stores = layers.endless_mut().into_iter().map(|layer| layer.store().clone());
            let stores = Vec::from_iter(stores.filter(|store| store.needs_packing()));
            let mut databases = self.unfinished();
            databases.iter().for_each(|database| self.collect_problems(database));
            databases.extend(self.active());
            if !stores.is_empty() || databases.iter().any(|database| database.needs_saving()) {
                self.autosave = Some(executor.spawn_blocking(move || {
                    stores.iter().for_each(|store| store.pack());
                    databases.iter().for_each(|database| database.save_unattended());
                }));
            }
        }
        self.check_database(layers);
    }

    /// Collects its problems. Once it can be read after it could not, edited areas load again.
    fn check_database(&mut self, layers: &mut Layers) {
        let Some(database) = self.active() else { return };
        self.collect_problems(&database);
        if !database.take_recovery() {
            return;
        }
        for layer in layers.iter_mut().filter(|layer| layer.is_endless()) {
            layer.renew_edition();
            let Some(endless) = layer.endless_mut() else { continue };
            let mut records = Vec::from_iter(endless.store().edited().0);
            let size = endless.area_size();
            records.retain(|&at| {
                endless.loaded().contains(size.chunk_of(record::SIZE.cells_of(at).min))
            });
            endless.change_store(|_| records);
        }
    }

    fn collect_problems(&mut self, database: &Database) {
        let problems = database.take_problems().into_iter();
        self.problems.extend(problems.map(|problem| (database.path().into(), problem)));
    }

    pub fn take_problems(&mut self) -> Vec<(PathBuf, Problem)> {
        std::mem::take(&mut self.problems)
    }
}
