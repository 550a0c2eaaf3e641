//! Keeping a world the same on many peers, as state machines that know no network and no clock.
//!
//! All that travels is a [`Change`](crate::grid::Change) to one record of one layer. The
//! [`Authority`] sends a peer the changes to the records that the peer has, and the others whole
//! once they are due. A [`Client`] shows what it is sent, under its own unanswered edits. Lost
//! packets are sent again. Whatever else goes wrong ends the session, and the client joins again.
//! A [`Peer`] is whichever of the two its place in the game asks for.

mod authority;
mod client;
mod fault;
mod host;
mod leaving;
pub mod limits;
mod link;
mod new_edits;
mod notice;
mod peer;
mod pieces;
mod records;
mod request;
mod session;

pub use authority::Authority;
pub use client::Client;
pub use fault::Fault;
pub use host::{Host, PeerId, Permission};
pub use leaving::Leaving;
pub use notice::Notice;
pub use peer::{Connection, Peer};
