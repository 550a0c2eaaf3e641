//! All edits of one endless layer: its scene's, then its database's, then those not saved yet.
//!
//! Each only says what became of some cells. So laying one over the database twice does no harm,
//! and an unsaved edit is forgotten only after the database has it.

use std::sync::{Arc, Mutex};

use glam::IVec3;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Database, DatabaseError, lock};
use crate::formats::{layer, record};
use crate::world::Edits;

/// What a database has yet to hear of one layer.
#[derive(Clone, Default)]
pub(super) struct Unsaved {
    /// Set if all its rows are to go first. Each such request is an allocation of its own.
    pub clearing: Option<Arc<()>>,
    /// The edits of each record, as layer data.
    pub records: FxHashMap<IVec3, Arc<[u8]>>,
}

impl Unsaved {
    pub fn is_empty(&self) -> bool {
        self.clearing.is_none() && self.records.is_empty()
    }
}

/// All edits that an endless layer without a database had at one time.
#[derive(Clone, Default)]
pub struct Snapshot {
    scene: Edits,
    unsaved: Unsaved,
}

impl Snapshot {
    pub(super) fn records(&self) -> impl Iterator<Item = IVec3> {
        self.scene.chunks().into_iter().chain(self.unsaved.records.keys().copied())
    }
}

/// A database, and the layer's name in it.
pub(super) type Binding = (Arc<Database>, String);

#[derive(Default)]
struct State {
    scene: Edits,
    binding: Option<Binding>,
    unsaved: Unsaved,
}

impl State {
    /// The database, if its rows count.
    fn rows(&self) -> Option<Binding> {
        self.binding.clone().filter(|_| self.unsaved.clearing.is_none())
    }
}

/// Its lock is never held while a database is used.
#[derive(Default)]
pub(super) struct Store(Mutex<State>);

pub(super) fn unpack(bytes: &[u8]) -> Edits {
    layer::decode(bytes).expect("what was packed in memory unpacks")
}

impl Store {
    /// The edits of one record, less any that the database cannot give.
    pub fn read(&self, coords: IVec3) -> Edits {
        let state = lock(&self.0);
        let (mut edits, rows) = (state.scene.of_chunk(coords), state.rows());
        let unsaved = state.unsaved.records.get(&coords).cloned();
        drop(state);
        let saved = rows.and_then(|(database, name)| database.read(&name, coords));
        for newer in saved.into_iter().chain(unsaved.map(|bytes| unpack(&bytes))) {
            edits = edits.then(&newer);
        }
        edits
    }

    /// The coordinates of the records with edits, and whether the database could name its own.
    pub fn edited(&self) -> (FxHashSet<IVec3>, Result<(), DatabaseError>) {
        let state = lock(&self.0);
        let (mut edited, rows) = (state.scene.chunks(), state.rows());
        edited.extend(state.unsaved.records.keys());
        drop(state);
        let saved = rows.map_or(Ok(Vec::new()), |(database, name)| database.records(&name));
        let outcome = saved.map(|saved| edited.extend(saved));
        (edited, outcome)
    }

    pub fn keep(&self, edits: &Edits) {
        let edits = edits.resized(record::SIZE);
        for coords in edits.chunks() {
            let older = lock(&self.0).unsaved.records.get(&coords).cloned();
            let both = older.map(|bytes| unpack(&bytes)).unwrap_or_default();
            let bytes = layer::encode(&both.then(&edits.of_chunk(coords)));
            lock(&self.0).unsaved.records.insert(coords, bytes.into());
        }
    }

    /// The edits that belong to the scene: all of them, unless a database takes the new ones.
    pub fn scene_edits(&self) -> Edits {
        let state = lock(&self.0);
        let own = state.unsaved.records.values().filter(|_| state.binding.is_none());
        own.fold(state.scene.clone(), |edits, bytes| edits.then(&unpack(bytes)))
    }

    /// Replaces what [`Self::scene_edits`] gives.
    pub fn set_scene_edits(&self, edits: &Edits) {
        let mut state = lock(&self.0);
        state.scene = edits.resized(record::SIZE);
        if state.binding.is_none() {
            state.unsaved = Unsaved::default();
        }
    }

    /// Forgets every edit. With a database the scene's stay, since the next start would bring them
    /// back.
    pub fn clear(&self) {
        let mut state = lock(&self.0);
        if state.binding.is_none() {
            state.scene = Edits::default();
        }
        let clearing = state.binding.as_ref().map(|_| Arc::new(()));
        state.unsaved = Unsaved { clearing, ..Unsaved::default() };
    }

    /// Forgets the edits of one record, but for those in a database.
    pub fn forget(&self, coords: IVec3) {
        let mut state = lock(&self.0);
        state.scene.written.put(coords, None);
        state.scene.erased.put(coords, None);
        state.unsaved.records.remove(&coords);
    }

    pub fn binding(&self) -> Option<Binding> {
        lock(&self.0).binding.clone()
    }

    /// Unsaved edits go to the new database, but its rows are never cleared on the old one's account.
    pub fn bind(&self, binding: Option<Binding>) {
        let mut state = lock(&self.0);
        (state.binding, state.unsaved.clearing) = (binding, None);
    }

    pub fn snapshot(&self) -> Snapshot {
        let state = lock(&self.0);
        Snapshot { scene: state.scene.clone(), unsaved: state.unsaved.clone() }
    }

    pub fn restore(&self, snapshot: Snapshot) {
        let mut state = lock(&self.0);
        (state.scene, state.unsaved) = (snapshot.scene, snapshot.unsaved);
    }

    pub fn take_unsaved(&self) -> Unsaved {
        std::mem::take(&mut lock(&self.0).unsaved)
    }

    /// Lays its unsaved edits over `older` ones.
    pub fn underlay(&self, older: Unsaved) {
        let newer = std::mem::replace(&mut lock(&self.0).unsaved, older);
        newer.records.values().for_each(|bytes| self.keep(&unpack(bytes)));
    }

    pub fn has_unsaved(&self) -> bool {
        !lock(&self.0).unsaved.is_empty()
    }

    pub fn unsaved(&self) -> Unsaved {
        lock(&self.0).unsaved.clone()
    }

    /// Forgets what the database now has, unless it has changed again.
    pub fn confirm(&self, saved: &Unsaved) {
        let unsaved = &mut lock(&self.0).unsaved;
        unsaved
            .clearing
            .take_if(|now| saved.clearing.as_ref().is_some_and(|s| Arc::ptr_eq(s, now)));
        for (coords, bytes) in &saved.records {
            if unsaved.records.get(coords).is_some_and(|now| Arc::ptr_eq(bytes, now)) {
                unsaved.records.remove(coords);
            }
        }
    }

    pub fn bytes(&self) -> usize {
        let state = lock(&self.0);
        let unsaved = state.unsaved.records.values().map(|bytes| bytes.len());
        state.scene.written.bytes() + state.scene.erased.bytes() + unsaved.sum::<usize>()
    }
}
