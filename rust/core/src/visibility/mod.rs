//! Which sections no camera can see: caves, and land behind hills.
//!
//! Sight passes from section to section through their [`Portals`](crate::meshing::Portals), each of
//! which narrows the directions that are left. A section is hidden if none of those reaches what it
//! draws. Every estimate errs towards drawing.

mod search;
mod state;
mod window;

pub use state::Visibility;
