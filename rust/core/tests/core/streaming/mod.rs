//! Endless layers, against their source and a plain map of the edits.

mod edits;
mod view;

use std::sync::atomic::Ordering::Relaxed;

use voxel_arena_core::executor::Executor;
use voxel_arena_core::glam::IVec3;
use voxel_arena_core::layer::Editable;
use voxel_arena_core::streaming::Interest;
use voxel_arena_core::voxel::{Cell, CellBox};

use crate::support::game::{Floor, GROUND, Game};
use crate::support::{plain, span};
