//! Decoding equal stored bytes only once, so that the instances of a model share their voxels.

use std::collections::BTreeMap;
use std::hash::BuildHasher;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, Weak};

use rustc_hash::FxBuildHasher;

use super::{FormatError, layer};
use crate::grid::Edits;
use crate::lock;

/// What a layer's stored bytes hold.
#[derive(Debug)]
pub struct Model {
    /// No other model ever has it.
    pub id: u64,
    /// A layer that takes them shares each chunk until it changes it.
    pub contents: Edits,
    /// The scene that they were made from, if they have a player's edits too.
    scene: Option<Edits>,
    bytes: Box<[u8]>,
    hash: u64,
}

/// By the hash of their bytes.
fn living() -> MutexGuard<'static, BTreeMap<u64, Weak<Model>>> {
    static MODELS: Mutex<BTreeMap<u64, Weak<Model>>> = Mutex::new(BTreeMap::new());
    lock(&MODELS)
}

impl Model {
    /// Like [`layer::decode`], but gives the model of equal bytes while anyone holds one.
    pub fn decode(bytes: &[u8]) -> Result<Arc<Self>, FormatError> {
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        let hash = FxBuildHasher.hash_one(bytes);
        let known = living().get(&hash).and_then(Weak::upgrade);
        if let Some(model) = known.filter(|model| *model.bytes == *bytes) {
            return Ok(model);
        }
        let (contents, scene) = (layer::decode(bytes)?, layer::decode_scene(bytes)?);
        let id = NEXT_ID.fetch_add(1, Ordering::Relaxed);
        let model = Arc::new(Self { id, contents, scene, bytes: bytes.into(), hash });
        living().insert(hash, Arc::downgrade(&model));
        Ok(model)
    }

    /// Whether it was copied from a layer that showed a database's edits.
    pub fn has_players_edits(&self) -> bool {
        self.scene.is_some()
    }

    /// What it holds without a player's edits.
    pub fn scene(&self) -> &Edits {
        self.scene.as_ref().unwrap_or(&self.contents)
    }
}

impl Drop for Model {
    fn drop(&mut self) {
        let mut models = living();
        if models.get(&self.hash).is_some_and(|model| model.strong_count() == 0) {
            models.remove(&self.hash);
        }
    }
}
