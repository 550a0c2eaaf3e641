//! Running a world's ticks, and the calls between them and scripts.

mod calls;
mod run;

pub use run::run_due;
