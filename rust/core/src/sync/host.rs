use std::sync::Arc;

use crate::blocks::BlockTable;
use crate::layer::Patch;
use crate::streaming::Interest;
use crate::world::{World, WorldLayer};

/// As the network numbers it.
pub type PeerId = i32;

/// Which clients may edit the world.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Permission {
    /// Every edit is taken back.
    Nobody,
    /// [`Host::allows`] decides, for which areas must be loaded.
    Filter,
    /// Every edit is made.
    Everybody,
}

/// The game around one peer's world. Its own methods may run scripts, which may use the world.
pub trait Host {
    /// Gives `work` the world, which is locked only meanwhile.
    fn with_world<T>(&mut self, work: impl FnOnce(&mut World) -> T) -> T;
    /// On a client: adds the layers that it lacks, and puts them in this order from the bottom up.
    fn arrange_layers(&mut self, names: &[&str]);
    /// On the authority: what a peer's observers are near.
    fn interests(&mut self, peer: PeerId) -> Vec<Interest>;
    /// On the authority: which clients may edit.
    fn permission(&self) -> Permission;
    /// On the authority: whether a peer may make an edit.
    fn allows(&mut self, peer: PeerId, patch: Patch) -> bool;

    /// On the authority: its world's blocks, for the cuts that clients ask for.
    fn blocks(&mut self) -> Arc<BlockTable> {
        Arc::default()
    }

    /// Like [`Self::with_world`]. None if no layer has that name.
    fn with_layer<T>(&mut self, name: &str, work: impl FnOnce(&mut WorldLayer) -> T) -> Option<T> {
        self.with_world(|world| world.layers_mut().named(name).map(work))
    }
}
