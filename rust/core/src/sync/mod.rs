//! Keeping a world the same on many peers, as state machines that know no network and no clock.
//!
//! All that travels is a [`Change`](crate::world::Change) to one record of one layer. The
//! [`Authority`] sends a peer the changes to the records that the peer has, and the others whole
//! once they are due. A [`Client`] shows what it is sent, under its own unanswered edits. Whatever
//! goes wrong ends the session, and the client joins again, which is the only repair there is.

mod authority;
mod client;
mod guest;
mod layer;
pub mod limits;
mod link;
mod request;

pub use authority::Authority;
pub use client::{Client, Notice};
pub use layer::SyncedLayer;

use crate::formats::FormatError;
use crate::formats::message::Listing;
use crate::streaming::Interest;
use crate::world::Patch;

/// As the network numbers it.
pub type PeerId = i32;

/// One peer's world. Layers go by name.
pub trait Replica {
    /// From the bottom up.
    fn layer_names(&mut self) -> Vec<String>;
    /// None if there is no such layer.
    fn with_layer<T>(&mut self, name: &str, work: impl FnOnce(SyncedLayer<'_>) -> T) -> Option<T>;
    /// On a client: adds those of `layers` that it lacks, and places and orders them all.
    fn arrange(&mut self, layers: &[Listing]);
    /// On the authority: what a peer's observers are near.
    fn interests(&mut self, peer: PeerId) -> Vec<Interest>;
    /// On the authority: whether to ask [`Self::allows`], for which areas must be loaded.
    fn has_filter(&self) -> bool;
    /// On the authority: whether a peer may make an edit. It may edit the world itself.
    fn allows(&mut self, peer: PeerId, patch: Patch) -> bool;
}

/// Why a peer's message was dropped.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say it")]
pub enum Fault {
    #[error(transparent)]
    Unreadable(#[from] FormatError),
    #[error("it is too large: a message has over {0} bytes")]
    TooLarge(usize),
    #[error("it is too frequent: over {} edits wait for an answer", limits::MAX_UNANSWERED)]
    TooFrequent,
    #[error("it is out of turn, or not that peer's to send")]
    OutOfTurn,
    #[error("it has protocol version {0}; give all peers the same Voxel Arena")]
    OtherVersion(u8),
}

/// Has a world stop following its edits.
pub fn remove_taps(world: &mut impl Replica) {
    for name in world.layer_names() {
        world.with_layer(&name, |synced| synced.layer.remove_tap());
    }
}
