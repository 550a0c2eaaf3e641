use crate::layer::Patch;
use crate::streaming::Interest;
use crate::world::{World, WorldLayer};

/// As the network numbers it.
pub type PeerId = i32;

/// The game around one peer's world. Its own methods may run scripts, which may use the world.
pub trait Host {
    /// Gives `work` the world, which is locked only meanwhile.
    fn with_world<T>(&mut self, work: impl FnOnce(&mut World) -> T) -> T;
    /// On a client: adds the layers that it lacks, and puts them in this order from the bottom up.
    fn arrange_layers(&mut self, names: &[&str]);
    /// On the authority: what a peer's observers are near.
    fn interests(&mut self, peer: PeerId) -> Vec<Interest>;
    /// On the authority: whether to ask [`Self::allows`], for which areas must be loaded.
    fn has_filter(&self) -> bool;
    /// On the authority: whether a peer may make an edit.
    fn allows(&mut self, peer: PeerId, patch: Patch) -> bool;

    /// Like [`Self::with_world`]. None if no layer has that name.
    fn with_layer<T>(&mut self, name: &str, work: impl FnOnce(&mut WorldLayer) -> T) -> Option<T> {
        self.with_world(|world| world.layers_mut().named(name).map(work))
    }
}
