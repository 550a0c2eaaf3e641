//! The multiplayer protocol, over a network of queues.

mod agreement;
mod convergence;
mod debris;
mod limits;
mod network;
#[allow(dead_code, reason = "it is shared with the other topics")]
#[path = "../core/support/mod.rs"]
mod support;
