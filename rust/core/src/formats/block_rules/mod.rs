//! What a block of another game is like, judged by the words of its name.
//!
//! No game's list of blocks is known here, so a mod's `maple_stairs` is as much a stair as any.

mod color;
mod definition;
mod kind;
mod orientation;
mod state;
mod words;

pub use definition::{definition, plain_block, stand_ins};
pub use orientation::cell;
pub use state::BlockState;
