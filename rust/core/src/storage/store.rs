//! All edits of one endless layer: its scene's, then its database's, then the unsaved ones.
//!
//! Each only says what became of some cells. So laying one over the database twice does no harm,
//! and an unsaved edit is forgotten only after the database has it.

use std::sync::{Arc, Mutex};

use glam::IVec3;
use rustc_hash::FxHashSet;

use super::unsaved::{Batch, Unsaved, unpack};
use super::{Database, DatabaseError};
use crate::formats::record;
use crate::grid::Edits;
use crate::lock;

/// All edits that a layer without a database had at one time.
#[derive(Clone, Default)]
pub struct Snapshot {
    scene: Edits,
    unsaved: Batch,
}

impl Snapshot {
    /// The coordinates of the records with edits.
    pub fn records(&self) -> impl Iterator<Item = IVec3> {
        self.scene.chunks().into_iter().chain(self.unsaved.records.keys().copied())
    }
}

/// A database, and the layer's name in it.
type Binding = (Arc<Database>, String);

#[derive(Default)]
struct State {
    scene: Edits,
    binding: Option<Binding>,
    source_identity: String,
}

/// Holds a layer's edits by records. Its lock is never held while a database is used.
#[derive(Default)]
pub struct Store {
    state: Mutex<State>,
    unsaved: Arc<Unsaved>,
}

impl Store {
    /// The edits of one record, less any that the database cannot give.
    pub fn read(&self, coords: IVec3) -> Edits {
        let read =
            |batch: &mut Batch| (batch.clearing.is_some(), batch.records.get(&coords).cloned());
        let (is_cleared, unsaved) = self.unsaved.with_batch(read);
        let scene = lock(&self.state).scene.of_chunk(coords);
        let binding = self.binding().filter(|_| !is_cleared);
        let saved = binding.and_then(|(database, name)| database.read(&name, coords));
        let newer = saved.into_iter().chain(unsaved.map(|bytes| unpack(&bytes)));
        newer.fold(scene, |edits, newer| edits.then(&newer))
    }

    /// The coordinates of the records with edits, and whether the database could name its own.
    pub fn edited(&self) -> (FxHashSet<IVec3>, Result<(), DatabaseError>) {
        let mut edited = lock(&self.state).scene.chunks();
        let is_cleared = self.unsaved.with_batch(|batch| {
            edited.extend(batch.records.keys());
            batch.clearing.is_some()
        });
        let binding = self.binding().filter(|_| !is_cleared);
        let saved = binding.map_or(Ok(Vec::new()), |(database, name)| database.records(&name));
        let outcome = saved.map(|saved| edited.extend(saved));
        (edited, outcome)
    }

    /// Every edit, the database's included.
    pub fn read_all(&self) -> Result<Edits, DatabaseError> {
        let (records, listed) = self.edited();
        listed?;
        let edits = records.into_iter().fold(Edits::default(), |all, at| all.then(&self.read(at)));
        self.binding().map_or(Ok(()), |(database, _)| database.check_reads()).map(|()| edits)
    }

    /// Adds the edits that `edits` finds. It is called later, usually on another thread.
    pub fn add(&self, edits: impl FnOnce() -> Edits + Send + 'static) {
        self.unsaved.push(edits);
    }

    /// Whether [`Self::pack`] has anything to do.
    pub fn needs_packing(&self) -> bool {
        self.unsaved.needs_packing()
    }

    /// Merges and compresses the edits that were added.
    pub fn pack(&self) {
        self.unsaved.with_batch(|_| {});
    }

    /// The edits that belong to the scene: all of them, unless a database takes the new ones.
    pub fn scene_edits(&self) -> Edits {
        let own = self.binding().is_none().then(|| self.unsaved.with_batch(|batch| batch.clone()));
        let scene = lock(&self.state).scene.clone();
        own.unwrap_or_default().records.values().fold(scene, |all, bytes| all.then(&unpack(bytes)))
    }

    /// Replaces what [`Self::scene_edits`] gives.
    pub fn set_scene_edits(&self, edits: &Edits) {
        lock(&self.state).scene = edits.resized(record::SIZE);
        if self.binding().is_none() {
            self.unsaved.with_batch(std::mem::take);
        }
    }

    /// Forgets every edit. With a database the scene's stay, since the next start would bring them
    /// back.
    pub fn clear(&self) {
        let clearing = self.binding().map(|_| Arc::new(()));
        if clearing.is_none() {
            lock(&self.state).scene = Edits::default();
        }
        self.unsaved.with_batch(|batch| *batch = Batch { clearing, ..Batch::default() });
    }

    /// Forgets the edits of one record, but for those in a database.
    pub fn forget(&self, coords: IVec3) {
        self.unsaved.with_batch(|batch| batch.records.remove(&coords));
        let scene = &mut lock(&self.state).scene;
        scene.written.put(coords, None);
        scene.erased.put(coords, None);
    }

    /// It must have no database.
    pub fn snapshot(&self) -> Snapshot {
        let unsaved = self.unsaved.with_batch(|batch| batch.clone());
        Snapshot { scene: lock(&self.state).scene.clone(), unsaved }
    }

    /// Replaces every edit. It must have no database.
    pub fn restore(&self, snapshot: Snapshot) {
        lock(&self.state).scene = snapshot.scene;
        self.unsaved.with_batch(|batch| *batch = snapshot.unsaved);
    }

    /// Its memory, less the edits that wait to be packed.
    pub fn bytes(&self) -> usize {
        let scene = &lock(&self.state).scene;
        scene.written.bytes() + scene.erased.bytes() + self.unsaved.bytes()
    }

    /// Its database, and its name there.
    pub fn binding(&self) -> Option<Binding> {
        lock(&self.state).binding.clone()
    }

    /// Names the source that edits are made on from now.
    pub fn set_source_identity(&self, identity: String) {
        if identity != lock(&self.state).source_identity {
            // Otherwise the database would take the edits so far for the new source's.
            self.save();
        }
        if let Some((database, name)) = self.binding() {
            database.join(&name, &identity, &self.unsaved);
        }
        lock(&self.state).source_identity = identity;
    }

    fn save(&self) {
        if let Some((database, _)) = self.binding().filter(|_| !self.unsaved.is_empty()) {
            database.save_unattended();
        }
    }

    /// Leaves its database, and joins another under a name. Gives the records whose edits may
    /// differ now; those that only a file has are left out unless `lists_rows`.
    ///
    /// The old database is saved first. Edits that could not be saved stay with it, since they would
    /// spoil another. Likewise, edits made with no database go only into one that has none.
    pub fn bind(&self, target: Option<(&Arc<Database>, &str)>, lists_rows: bool) -> Vec<IVec3> {
        let (old, mut records) = (self.binding(), Vec::new());
        let identity = lock(&self.state).source_identity.clone();
        let rows = |database: &Database, name: &str| {
            lists_rows.then(|| database.records(name).ok()).flatten().unwrap_or_default()
        };
        if let Some((database, name)) = &old {
            let is_renamed = target.is_some_and(|new| Arc::ptr_eq(new.0, database));
            if !is_renamed {
                self.save();
            }
            database.leave(&self.unsaved);
            records.extend(rows(database, name));
            let left = self.unsaved.with_batch(|batch| {
                records.extend(batch.records.keys());
                let left = if is_renamed { Batch::default() } else { std::mem::take(batch) };
                // The rows of another name are never cleared on this one's account.
                batch.clearing = None;
                left
            });
            database.adopt(name, &identity, left);
        }
        lock(&self.state).binding = target.map(|(database, name)| (database.clone(), name.into()));
        if let Some((database, name)) = target {
            let older = database.disown(name);
            records.extend(rows(database, name).iter().chain(older.records.keys()));
            let is_other_game = old.is_none()
                && !self.unsaved.is_empty()
                && (!older.is_empty() || database.may_have_rows(name));
            let newer = self.unsaved.with_batch(|batch| std::mem::replace(batch, older)).records;
            match is_other_game {
                true => records.extend(newer.keys()),
                false => newer.into_values().for_each(|bytes| self.add(move || unpack(&bytes))),
            }
            database.join(name, &identity, &self.unsaved);
        }
        records
    }
}
