//! The ring and the workers that keep meshes up to date.
//!
//! A [`Pipeline`] is one world's end on the main thread. It turns the layers' change logs into
//! commands on the ring. One task at a time drains the ring into the worker's replica, meshes
//! dirty sections in parallel, and sends the results back.

mod command;
mod command_writer;
mod dirty;
mod dirty_light;
mod handle;
mod job;
mod light_queue;
mod outbox;
mod recent_worst;
mod replica;
mod results;
mod ring;
mod shared_work;
mod task;
mod view;
mod work_queue;

pub use dirty::SMALL_EDIT;
pub use handle::{Pipeline, PipelineOptions};
pub use results::{Delivery, SectionResult};
pub use view::{Detail, View};
