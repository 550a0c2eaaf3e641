//! A world's database: which file its layers use, and when their edits go there.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use rustc_hash::FxHashMap;

use super::piece_rows::{self, PieceRows};
use super::{LayerId, Layers, Pieces, WorldLayer};
use crate::blocks::{BlockNames, IdMap, NameTable};
use crate::executor::{Executor, JobHandle};
use crate::formats::piece::Piece;
use crate::layer::{Editable, Placement};
use crate::storage::{DatabaseError, DatabaseHandle, Problem, Revision, Store};

/// Edits are submitted at most this often. With a frame and the write, it is what a kill can lose.
const SUBMIT_INTERVAL: Duration = Duration::from_millis(100);
/// How often the edits that stay in memory are compressed.
const PACK_INTERVAL: Duration = Duration::from_secs(1);
/// A level is often added a moment before the one that it replaces is freed. A world whose edits
/// wait for longer than this is told that another has its file.
const TAKEOVER_TIMEOUT: Duration = Duration::from_secs(2);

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

/// A file in use.
struct Open {
    handle: Arc<DatabaseHandle>,
    piece_rows: PieceRows,
    revision: Revision,
    is_writer: bool,
    /// Whether a layer's key or name, or edits that were submitted, wait for a write to be started.
    is_write_due: bool,
    /// Since when its edits have waited for another writer, and whether the user was told.
    waits_since: Option<(Duration, bool)>,
}

pub(super) struct Persistence {
    executor: Executor,
    names: Arc<BlockNames>,
    path: Option<PathBuf>,
    /// None for a client.
    open: Option<Open>,
    /// A multiplayer client shows another peer's world, and so leaves its own file alone.
    is_client: bool,
    is_in_play: bool,
    /// Set while its layers hold an authority's voxels: each one's own from before.
    own_edits: Option<FxHashMap<LayerId, (Store, Placement)>>,
    pieces: Pieces,
    /// Its own from before it held an authority's.
    own_pieces: Vec<Piece>,
    next_submit: Duration,
    next_retry: Duration,
    next_pack: Duration,
    packing: Option<JobHandle>,
    problems: Vec<(PathBuf, Problem)>,
}

/// Which file the layers use.
impl Persistence {
    pub fn new(executor: Executor) -> Self {
        let (names, path, open, own_edits, packing, problems) = Default::default();
        let [next_submit, next_retry, next_pack] = [Duration::ZERO; 3];
        let (is_client, is_in_play) = (false, false);
        Self {
            executor,
            names,
            path,
            open,
            is_client,
            is_in_play,
            own_edits,
            pieces: Pieces::default(),
            own_pieces: Vec::new(),
            next_submit,
            next_retry,
            next_pack,
            packing,
            problems,
        }
    }

    /// The file that it has been given, also while it is a client.
    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    pub fn is_client(&self) -> bool {
        self.is_client
    }

    pub fn set_in_play(&mut self, is_in_play: bool) {
        self.is_in_play = is_in_play;
        self.open.iter().for_each(|open| open.handle.set_in_play(is_in_play));
    }

    /// Saves, and then shows the edits of the file at `path`, unless it `is_client`.
    pub fn switch(&mut self, layers: &mut Layers, path: Option<PathBuf>, is_client: bool) {
        self.try_save_once(layers);
        for layer in layers.iter_mut() {
            // What a copy shows is its own, and goes with it to another file.
            let is_copy = path != self.path && layer.store().is_some_and(|s| s.hides_database());
            layer.unbind(is_copy || !layer.is_persistent());
        }
        self.problems = self.take_problems();
        self.pieces.retain(|piece| self.open.is_none() || !piece_rows::is_stored(piece));
        if self.own_edits.is_some() && path.is_some() && !is_client {
            self.pieces.replace(std::mem::take(&mut self.own_pieces));
        }
        if is_client != self.is_client {
            // A client's bodies are not simulated.
            self.pieces.show_all_again();
        }
        (self.open, self.path, self.is_client) = (None, path, is_client);
        self.open = self.path.clone().filter(|_| !is_client).map(|path| {
            let handle = DatabaseHandle::new(path, self.executor.clone());
            handle.set_in_play(self.is_in_play);
            let (revision, piece_rows) = (handle.revision(), PieceRows::new(&handle, &self.pieces));
            Open {
                handle,
                piece_rows,
                revision,
                is_writer: false,
                is_write_due: true,
                waits_since: None,
            }
        });
        // The database would take an authority's voxels for unsaved edits.
        let mut own_edits = self.own_edits.take_if(|_| self.open.is_some());
        for layer in layers.iter_mut() {
            if let Some(all) = &mut own_edits {
                let (own, placement) =
                    all.remove(&layer.id()).unwrap_or((Store::default(), layer.placement()));
                layer.restore(&own);
                // They fitted there before.
                _ = layer.set_placement(placement);
            }
            self.bind(layer);
        }
    }

    /// Has a layer keep its edits in the world's database, under its present key and name.
    pub fn bind(&mut self, layer: &mut WorldLayer) {
        let is_in =
            |store: &Arc<Store>| self.open.as_ref().is_some_and(|open| store.is_in(&open.handle));
        if !layer.store().is_some_and(is_in) {
            // It comes from a world with another file.
            layer.unbind(true);
        }
        if let Some(open) =
            self.open.as_mut().filter(|_| layer.is_persistent() || layer.has_database())
        {
            layer.bind(&open.handle, &self.names);
            open.is_write_due = true;
        }
    }

    /// To be called before an authority's voxels replace its own.
    pub fn stash_own_edits(&mut self, layers: &mut Layers) {
        if self.own_edits.is_none() {
            self.own_pieces = self.pieces.iter().cloned().collect();
        }
        let own = |layer: &mut WorldLayer| (layer.id(), (layer.own_edits(), layer.placement()));
        self.own_edits.get_or_insert_with(|| layers.iter_mut().map(own).collect());
    }

    /// To be called once all that the layers hold has been replaced, as by loading.
    pub fn forget_own_edits(&mut self) {
        self.own_edits.take_if(|_| !self.is_client);
    }

    pub fn names(&self) -> &Arc<BlockNames> {
        &self.names
    }

    /// Follows a change of the block set. Voxels in a database keep their names, and others their ids.
    pub fn set_blocks(&mut self, layers: &mut Layers, blocks: Arc<NameTable>) {
        let names = Arc::new(BlockNames::new(blocks));
        if names.has_same_set(&self.names) {
            return;
        }
        layers.endless_mut().into_iter().for_each(|layer| layer.stop_loading());
        let moved: IdMap = names.take_over(&self.names);
        let is_kept = moved.is_empty() && self.names.is_kept_by(&names);
        if !is_kept {
            self.submit(layers);
        }
        layers.iter_mut().for_each(|layer| layer.set_names(&names, &moved, is_kept));
        let by_name = !is_kept && self.open.is_some();
        self.pieces.change_ids(|piece| match by_name {
            true => names.id_map(&self.names.stored(piece.block_ids())),
            false => moved.clone(),
        });
        self.names = names;
    }
}

/// Debris.
impl Persistence {
    pub fn pieces(&self) -> &Pieces {
        &self.pieces
    }

    pub fn pieces_mut(&mut self) -> &mut Pieces {
        &mut self.pieces
    }

    /// Adds those of the file, unless it has.
    pub fn read_pieces(&mut self, layers: &mut Layers) -> Result<(), DatabaseError> {
        let Some(Open { handle, piece_rows, .. }) = &mut self.open else { return Ok(()) };
        let failure = piece_rows.read(&mut self.pieces, layers, &self.names)?;
        let problem = failure.map(|cause| Problem::UnreadableDebris(cause.to_string()));
        self.problems.extend(problem.map(|problem| (handle.path().into(), problem)));
        Ok(())
    }

    /// Like [`Self::read_pieces`], but it waits a while for a locked file.
    pub fn wait_for_pieces(&mut self, layers: &mut Layers) -> Result<(), DatabaseError> {
        let store = self.open.as_ref().map(|open| open.piece_rows.store().clone());
        store.map_or(Ok(()), |store| store.retry_until_timeout(|| self.read_pieces(layers)))
    }

    /// Replaces them all, those of the file too.
    pub fn replace_pieces(&mut self, pieces: Vec<Piece>) {
        self.pieces.replace(pieces);
        if let Some(open) = &mut self.open {
            open.piece_rows.clear();
            open.is_write_due = true;
        }
    }
}

/// Saving.
impl Persistence {
    /// Hands the edits of all layers to the file, if this world is its writer, and says whether it is.
    pub fn submit(&mut self, layers: &mut Layers) -> bool {
        let Some(open) = &mut self.open else { return false };
        open.is_writer = open.handle.become_writer();
        if !open.is_writer {
            return false;
        }
        let (is_outdated, mut stores) = (open.handle.take_is_outdated(), Vec::new());
        for layer in layers.iter_mut().filter(|layer| layer.has_database()) {
            if layer.store().is_some_and(|store| store.drop_unwritable_clear()) || is_outdated {
                layer.reload();
            }
            if layer.is_persistent() {
                layer.endless_mut().into_iter().for_each(|endless| endless.free_unloaded());
                stores.extend(layer.store().cloned());
            }
        }
        is_outdated.then(|| open.piece_rows.invalidate());
        _ = self.read_pieces(layers);
        if let Some(open) = &mut self.open {
            open.piece_rows.write(&self.pieces, &self.names, false);
            stores.push(open.piece_rows.store().clone());
            Store::submit_all(&stores, &open.handle);
            (open.is_write_due, open.waits_since) = (true, None);
        }
        true
    }

    /// Like [`Self::submit`], and has them written in the background.
    pub fn start_saving(&mut self, layers: &mut Layers) {
        self.submit(layers);
        if let Some(open) = &mut self.open {
            open.is_write_due = false;
            open.handle.save_in_background();
        }
    }

    /// Writes every edit so far. A failure is for the caller to report.
    pub fn save(&mut self, layers: &mut Layers) -> Result<(), SaveDatabaseError> {
        let missing =
            if self.is_client { SaveDatabaseError::Client } else { SaveDatabaseError::NoDatabase };
        let handle = self.open.as_ref().ok_or(missing)?.handle.clone();
        let outcome = if self.submit(layers) { handle.save() } else { Err(DatabaseError::InUse) };
        self.follow_file(layers);
        outcome.map_err(|cause| SaveDatabaseError::Failed(handle.path().into(), cause))
    }

    /// Tries once to write every edit so far. A failure becomes a problem, and the tries go on in
    /// the background, also after the world is gone.
    pub fn try_save_once(&mut self, layers: &mut Layers) {
        if let Some(open) = self.open.as_mut().filter(|open| open.is_writer) {
            open.piece_rows.write(&self.pieces, &self.names, true);
        }
        if self.submit(layers) {
            self.open.iter().for_each(|open| open.handle.try_save_once());
        }
    }

    /// One frame's work, which never waits for a write. Says whether it has more to do.
    pub fn update(&mut self, layers: &mut Layers, now: Duration) -> bool {
        let has_edits = layers.iter().any(WorldLayer::has_unsubmitted_edits);
        let is_due = self.open.as_ref().is_some_and(|open| {
            has_edits
                || open.is_write_due
                || !open.is_writer
                || open.piece_rows.is_behind(&self.pieces)
        });
        if is_due && is_time(&mut self.next_submit, now, SUBMIT_INTERVAL) {
            self.start_saving(layers);
        }
        self.pack(layers, now);
        let is_retry_due = is_time(&mut self.next_retry, now, SUBMIT_INTERVAL);
        let Some(open) = &mut self.open else { return false };
        if is_retry_due {
            open.handle.save_in_background();
            layers.endless_mut().into_iter().for_each(|layer| layer.retry_failed_requests());
        }
        if open.is_writer {
            layers.endless_mut().into_iter().for_each(|layer| layer.freeze_some());
        } else if has_edits
            && let (since, is_told @ false) = open.waits_since.get_or_insert((now, false))
            && now > *since + TAKEOVER_TIMEOUT
        {
            *is_told = true;
            self.problems.push((open.handle.path().into(), Problem::Failed(DatabaseError::InUse)));
        }
        let is_busy = open.handle.is_saving() || open.is_write_due || !open.is_writer;
        self.follow_file(layers);
        layers.load_stored();
        _ = self.read_pieces(layers);
        is_busy
            || self.open.as_ref().is_some_and(|open| open.piece_rows.is_behind(&self.pieces))
            || layers
                .iter()
                .any(|layer| layer.has_unsubmitted_edits() || layer.is_waiting_for_database())
    }

    /// Compresses the edits that stay in memory.
    fn pack(&mut self, layers: &mut Layers, now: Duration) {
        if is_time(&mut self.next_pack, now, PACK_INTERVAL)
            && self.packing.as_ref().is_none_or(JobHandle::is_done)
        {
            let is_writer = self.open.as_ref().is_some_and(|open| open.is_writer);
            let kept = layers.iter_mut().filter(|layer| !is_writer || !layer.is_persistent());
            let stores = Vec::from_iter(
                kept.filter_map(|l| l.store().filter(|s| s.needs_packing()).cloned()),
            );
            if !stores.is_empty() {
                let pack = move || stores.iter().for_each(|store| store.pack());
                self.packing = Some(self.executor.spawn_blocking(pack));
            }
        }
    }

    /// Has the layers catch up once the file can be read after it could not.
    fn follow_file(&mut self, layers: &mut Layers) {
        let Some(open) = &mut self.open else { return };
        let (old, new) =
            (std::mem::replace(&mut open.revision, open.handle.revision()), open.revision);
        (old.reloads != new.reloads).then(|| open.piece_rows.invalidate());
        for layer in layers.iter_mut().filter(|layer| old != new && layer.has_database()) {
            if old.reloads == new.reloads { layer.renew_edition() } else { layer.reload() }
        }
    }

    pub fn take_problems(&mut self) -> Vec<(PathBuf, Problem)> {
        if let Some(Open { handle, .. }) = &self.open {
            self.problems
                .extend(handle.take_problems().into_iter().map(|p| (handle.path().into(), p)));
        }
        std::mem::take(&mut self.problems)
    }
}

/// True at most once in each `interval`.
fn is_time(next: &mut Duration, now: Duration, interval: Duration) -> bool {
    (now >= *next).then(|| *next = now + interval).is_some()
}
