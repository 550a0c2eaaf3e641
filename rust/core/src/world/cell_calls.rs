//! The reads and writes of single cells, which scripts make by the million.
//!
//! They lock the world themselves and are never inlined, so that all of each is compiled with the
//! core, for speed. The Godot crate is compiled for size. They take plain numbers, and their
//! callees are inlined, since a vector that is stored in parts and loaded whole stalls the processor.

use std::sync::Mutex;

use glam::IVec3;

use super::{LayerId, World};
use crate::layer::Editable;
use crate::lock;
use crate::voxel::{Cell, InputError, PackedVoxel};

/// A cell's first shape. None also if the layer is not in that world.
#[inline(never)]
pub fn read_voxel(
    world: &Mutex<World>,
    layer: LayerId,
    x: i32,
    y: i32,
    z: i32,
) -> Result<Option<PackedVoxel>, InputError> {
    let mut world = lock(world);
    let Some(layer) = world.layers_mut().with_id(layer) else { return Ok(None) };
    Ok(layer.with_stored_voxels().read_cell(IVec3::new(x, y, z))?.first())
}

/// A plain write. It does nothing if the layer is not in that world.
#[inline(never)]
pub fn write_voxel(
    world: &Mutex<World>,
    layer: LayerId,
    x: i32,
    y: i32,
    z: i32,
    voxel: Option<PackedVoxel>,
) -> Result<(), InputError> {
    let mut world = lock(world);
    let Some(layer) = world.layers_mut().with_id(layer) else { return Ok(()) };
    layer.check_editable()?;
    layer.with_stored_voxels().write(IVec3::new(x, y, z), Cell::plain(voxel))
}
