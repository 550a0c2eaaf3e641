//! The reads and writes of single cells, which scripts make by the million.
//!
//! They lock the world themselves and are never inlined, so that all of each is compiled with the
//! core, for speed. The Godot crate is compiled for size.

use std::sync::Mutex;

use glam::IVec3;

use super::{LayerId, World};
use crate::layer::Editable;
use crate::lock;
use crate::voxel::{Cell, InputError};

/// Air if the layer is not in that world.
#[inline(never)]
pub fn read_cell(world: &Mutex<World>, layer: LayerId, at: IVec3) -> Result<Cell, InputError> {
    let mut world = lock(world);
    let Some(layer) = world.layers_mut().with_id(layer) else { return Ok(Cell::AIR) };
    layer.with_stored_voxels().read_cell(at)
}

/// Does nothing if the layer is not in that world.
#[inline(never)]
pub fn write_cell(
    world: &Mutex<World>,
    layer: LayerId,
    at: IVec3,
    cell: Cell,
) -> Result<(), InputError> {
    let mut world = lock(world);
    let Some(layer) = world.layers_mut().with_id(layer) else { return Ok(()) };
    layer.check_editable()?;
    layer.with_stored_voxels().write(at, cell)
}
