//! The ring and the workers that keep meshes up to date.
//!
//! A [`Pipeline`] is one world's end on the main thread. It turns the layers' journals into
//! commands on the ring. One task at a time drains the ring into the worker's replica, meshes
//! dirty sections in parallel, and sends the results back.

mod agenda;
mod command;
mod dirty;
mod feeder;
mod handle;
mod inbox;
mod job;
mod replica;
mod ring;
mod task;
mod view;
mod workers;

pub use handle::{Pipeline, PipelineOptions};
pub use inbox::{Delivery, SectionResult};
pub use view::{Detail, View};
pub use workers::Workers;
