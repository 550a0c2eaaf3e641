//! Which bodies show a world's pieces, and whose piece a world is.

use std::collections::BTreeMap;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, Weak};

use godot::prelude::*;
use voxel_arena_core::formats::piece::{PieceId, PieceLayer, PieceState};
use voxel_arena_core::layer::{LayerKey, Placement};
use voxel_arena_core::lock;

use super::WorldHandle;

/// Set when the library loads, since the classes of debris import those of worlds.
pub static DEBRIS_WORK: OnceLock<fn(&WorldHandle, DebrisTask)> = OnceLock::new();

/// What other parts ask of a world's debris. Its node must not be bound, and scripts may run.
#[derive(Clone, Copy, PartialEq)]
pub enum DebrisTask {
    /// Tells the core of the voxels and the pose of every body, before it saves.
    Collect,
    /// Makes, changes and frees bodies, after the core has changed its pieces.
    Show,
    /// Cuts out what `auto_detach` has yet to.
    Detach,
    /// The world is being freed.
    Leave,
}

/// Equal for the same voxels of one world.
pub type Revision = Vec<(LayerKey, u64, Placement)>;

/// The body of one piece.
#[derive(Clone)]
pub struct BodyLink {
    pub body: InstanceId,
    /// The world inside the body.
    pub voxels: Arc<WorldHandle>,
    /// What that held when it was last the same as its piece.
    pub shown: (Arc<[PieceLayer]>, Revision),
    /// Whether the cutaway hides it.
    pub is_cut: bool,
    /// On a multiplayer client: where the body is, on its way to where the piece is.
    pub replica: Option<PieceState>,
}

#[derive(Default)]
pub struct DebrisLinks {
    home: OnceLock<(Weak<WorldHandle>, PieceId)>,
    has_moved: AtomicBool,
    bodies: Mutex<BTreeMap<PieceId, BodyLink>>,
}

impl DebrisLinks {
    /// The world that this one is a piece of, and that piece.
    pub fn home(&self) -> Option<(Arc<WorldHandle>, PieceId)> {
        let (home, id) = self.home.get()?;
        Some((home.upgrade().filter(|home| home.node::<Node>().is_some())?, *id))
    }

    pub fn set_home(&self, home: &Arc<WorldHandle>, id: PieceId) {
        _ = self.home.set((Arc::downgrade(home), id));
    }

    /// Whether `body` shows a piece. After an undo or a load, another may have taken its place.
    pub fn is_body_of(&self, id: PieceId, body: InstanceId) -> bool {
        self.bodies().get(&id).is_some_and(|link| link.body == body)
    }

    /// No script may run while it is held.
    pub fn bodies(&self) -> MutexGuard<'_, BTreeMap<PieceId, BodyLink>> {
        lock(&self.bodies)
    }

    /// Has the poses read that depend on this world's: its own as a piece, and those of its pieces.
    pub fn note_move(&self) {
        self.mark_moved();
        self.bodies().values().for_each(|link| link.voxels.debris().mark_moved());
    }

    pub fn mark_moved(&self) {
        if !self.has_moved.swap(true, Relaxed) {
            self.home().inspect(|(home, _)| home.wake());
        }
    }

    pub fn has_moved(&self) -> bool {
        self.has_moved.load(Relaxed)
    }

    /// The body of a piece counts as moving until it sleeps.
    pub fn set_moving(&self, is_moving: bool) {
        self.has_moved.store(is_moving, Relaxed);
    }
}
