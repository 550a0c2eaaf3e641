//! What happens by itself: fluids, falling blocks, and the ticks that blocks' scripts get.
//!
//! All that must last is in the cells. What is to move next is found again from the changes, or when
//! a layer or an area begins to tick, from its edits. A tick is a queue of short tasks on the
//! caller's thread, so it can span frames and never depends on the number of threads.

mod buried;
mod call;
mod clock;
mod fall_limit;
mod falling;
mod fluid;
mod fluid_window;
mod layer_state;
mod layers;
mod neighbors;
mod random;
mod range;
mod rules;
mod scheduled;
mod simulation;
mod task;
mod tracker;
mod writer;

pub(crate) use buried::Buried;
pub use call::{BlockCall, CallKind};
pub use clock::TickClock;
pub use layers::TickedLayer;
pub use rules::{Callbacks, ScriptId, TickRule, TickRules};
pub use simulation::{Simulation, TickStep};
