//! The database of an endless world: which layers use it, when it is saved, and its errors.

use std::sync::Arc;
use std::time::{Duration, Instant};

use godot::classes::Engine;
use godot::global::Error;
use godot::prelude::*;
use voxel_arena_core::formats::record;
use voxel_arena_core::streaming::{Database, DatabaseError, Problem, Saver};

use super::{SharedWorld, VoxelWorld};
use crate::convert::ToEngine;
use crate::files;
use crate::layer::{LayerState, SharedLayer};
use crate::report::{self, Failure, Report};

const MEMBER: &str = "VoxelWorld.database_path";
/// The most play that a crash can lose, but for a save in hand.
const SAVE_EVERY: Duration = Duration::from_secs(2);

impl From<DatabaseError> for Failure {
    fn from(error: DatabaseError) -> Self {
        let code = match error {
            DatabaseError::Locked => Error::ERR_BUSY,
            DatabaseError::ReadOnly => Error::ERR_FILE_NO_PERMISSION,
            DatabaseError::Foreign | DatabaseError::Newer(_) => Error::ERR_FILE_UNRECOGNIZED,
            DatabaseError::Moved => Error::ERR_FILE_NOT_FOUND,
            DatabaseError::NoFolder => Error::ERR_FILE_BAD_PATH,
            DatabaseError::CannotOpen => Error::ERR_FILE_CANT_OPEN,
            DatabaseError::Damaged => Error::ERR_FILE_CORRUPT,
            DatabaseError::Full | DatabaseError::Other(_) => Error::ERR_FILE_CANT_WRITE,
        };
        Self::new(code, error)
    }
}

fn failure(database: &Database, error: DatabaseError) -> Failure {
    let mut failure =
        Failure::from(error).about("use", &database.path().to_string_lossy()[..].into());
    failure.message += ". Unsaved edits stay in memory for the next try";
    failure
}

impl SharedWorld {
    /// Has an endless layer keep its edits in the world's database, under its present name.
    pub fn bind(&self, layer: &SharedLayer) {
        if layer.lock().stream.is_some() {
            let (database, name) = (self.database(), layer.name());
            rebind(layer, database.as_ref().map(|database| (database, &name[..])));
        }
    }

    /// Saves a layer's edits, and parts it from the database.
    pub fn unbind(&self, layer: &SharedLayer) {
        rebind(layer, None);
    }

    fn keep_edits(&self) {
        self.edit_layers(|layers| layers.iter_mut().for_each(|layer| layer.keep_edits()));
    }

    /// Passes on the edits of one listed chunk of each layer, and says whether any are left.
    fn keep_due_edits(&self) -> bool {
        self.edit_layers(|layers| layers.iter_mut().fold(false, |any, l| l.keep_due_edits() | any))
    }

    /// Tries again to save the files that the world has left with unsaved edits.
    fn save_former_databases(&self) {
        for database in self.former_databases() {
            database.save_unattended();
            log_problems(&database);
        }
    }

    /// Writes every edit so far, if the world has a database.
    fn save_now(&self) -> Result<(), Failure> {
        let Some(database) = self.database() else { return Ok(()) };
        self.layers().iter().for_each(|layer| self.bind(layer));
        self.keep_edits();
        self.save_former_databases();
        let saved = database.save();
        self.report_problems(&database);
        saved.map_err(|error| failure(&database, error))
    }

    /// For when the game may end before the next save in the background.
    pub(super) fn save_before_leaving(&self) {
        self.save_unattended().inspect(|database| self.report_problems(database));
    }

    fn save_unattended(&self) -> Option<Arc<Database>> {
        self.keep_edits();
        self.save_former_databases();
        self.database().inspect(|database| database.save_unattended())
    }

    /// For the worlds that a game took out of the tree and never freed.
    pub fn save_all_at_exit() {
        let databases = Self::all().into_iter().filter_map(|world| world.save_unattended());
        databases.for_each(|database| log_problems(&database));
    }

    /// Saves the other worlds that use its file: a level is often added before the last is freed.
    pub(super) fn save_namesakes(&self) {
        let Some(own) = self.database().filter(|_| report::is_main_thread()) else { return };
        for other in Self::all().iter().filter(|other| other.id != self.id && other.is_active()) {
            if other.database().is_some_and(|database| database.path() == own.path()) {
                other.save_before_leaving();
            }
        }
    }

    fn report_problems(&self, database: &Database) {
        log_problems(database);
        if database.take_recovery() {
            for layer in self.layers() {
                let LayerState { layer, stream, .. } = &mut *layer.lock();
                stream.iter().for_each(|stream| stream.refresh(layer));
            }
            self.wake();
        }
    }
}

fn rebind(layer: &SharedLayer, target: Option<(&Arc<Database>, &str)>) {
    let mut state = layer.lock();
    let LayerState { layer, stream: Some(stream), .. } = &mut *state else { return };
    let old = stream.bind(layer, target);
    drop(state);
    old.inspect(|database| log_problems(database));
}

fn log_problems(database: &Database) {
    for problem in database.take_problems() {
        let path = database.path().display();
        match problem {
            Problem::Failed(error) => report::error(MEMBER, failure(database, error).message),
            Problem::DamagedRow(name, coords, cause) => {
                let cell = record::SIZE.cells_of(coords).min.engine();
                let chunk = format!("the chunk of '{name}' at cell {cell} in '{path}'");
                report::error(MEMBER, format_args!("{chunk} loads without its edits: {cause}"));
            }
            Problem::OtherSource(name) => godot_warn!(
                "{MEMBER}: the edits of '{name}' in '{path}' were made on a different source, so they may not fit the land around them."
            ),
        }
    }
}

/// When a world's databases are next saved, and the threads that do it.
#[derive(Default)]
pub struct Autosave {
    savers: Vec<Saver>,
    last: Option<Instant>,
    /// Whether the next save still waits for edits to be packed.
    is_packing: bool,
}

impl Autosave {
    fn save_soon(&mut self, database: &Arc<Database>) {
        if database.needs_saving() {
            if !self.savers.iter().any(|saver| saver.saves(database)) {
                self.savers.push(Saver::new(database.clone()));
            }
            self.savers.iter().filter(|saver| saver.saves(database)).for_each(Saver::save_soon);
        }
    }
}

impl VoxelWorld {
    pub(super) fn switch_database(&mut self) {
        self.autosave = Autosave::default();
        // The editor's edits belong to the scene, and the game may be using the file.
        let is_used = !self.database_path.is_empty() && !Engine::singleton().is_editor_hint();
        let path = is_used.then(|| files::system_path(&self.database_path).map_err(|f| f.message));
        self.shared.set_database(path.and_then(|path| path.or_report(MEMBER)));
        if self.shared.database().is_some() {
            self.shared.restore_own_edits();
            self.shared.save_namesakes();
        }
        self.shared.layers().iter().for_each(|layer| self.shared.bind(layer));
        self.shared.wake();
    }

    /// Packs edits until `deadline`, and has them written in the background, if a save is due.
    pub(super) fn save_in_background(&mut self, has_unloaded: bool, deadline: Instant) {
        let Self { autosave, shared, .. } = self;
        let is_time = autosave.last.is_none_or(|last| last.elapsed() >= SAVE_EVERY);
        if is_time {
            autosave.last = Some(Instant::now());
            if !std::mem::replace(&mut autosave.is_packing, true) {
                shared.edit_layers(|layers| layers.iter_mut().for_each(|l| l.list_due_edits()));
            }
            for database in shared.former_databases() {
                autosave.save_soon(&database);
                log_problems(&database);
            }
        }
        let was_packing = autosave.is_packing;
        while autosave.is_packing {
            autosave.is_packing = shared.keep_due_edits();
            if Instant::now() >= deadline {
                break;
            }
        }
        let Some(database) = shared.database() else { return };
        if is_time || has_unloaded || was_packing && !autosave.is_packing {
            autosave.save_soon(&database);
        }
        shared.report_problems(&database);
    }
}

#[godot_api(secondary)]
impl VoxelWorld {
    /// Writes all edits of the endless layers to [member database_path] in one transaction, and
    /// returns once they would survive a crash or a power cut. On a failure they stay in memory for
    /// the next try. The world also saves by itself, so this is needed only to be sure.
    #[func(gd_self)]
    fn save_database(this: Gd<Self>) -> Error {
        const MEMBER: &str = "VoxelWorld.save_database";
        let Some(shared) = SharedWorld::for_call(&this, MEMBER) else {
            return Error::ERR_UNAVAILABLE;
        };
        let outcome = match shared.database() {
            Some(_) => shared.save_now(),
            None if shared.is_guest() => Err(Failure::new(
                Error::ERR_UNAVAILABLE,
                "in a multiplayer game only the authority writes the database",
            )),
            None if Engine::singleton().is_editor_hint() => Err(Failure::new(
                Error::ERR_UNAVAILABLE,
                "the editor never writes the game's database; its edits are saved with the scene",
            )),
            None => Err(Failure::new(
                Error::ERR_UNCONFIGURED,
                "database_path is empty, or names no usable file",
            )),
        };
        report::code(MEMBER, outcome)
    }
}
