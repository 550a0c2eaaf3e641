//! Reading a world's voxel light.

use godot::prelude::*;
use voxel_arena_core::light::{Light, brightness};
use voxel_arena_core::voxel::limits::check_number;

use super::VoxelWorld;
use crate::convert::{ToCore, ToEngine};
use crate::report::Report;

impl VoxelWorld {
    fn light_at(this: &Gd<Self>, cell: Vector3i, member: &str) -> Option<Light> {
        let handle = Self::for_call(this, member)?;
        Self::prepare_light_read(this);
        handle.with(|world| world.light().get(cell.core())).or_report(member)
    }

    /// Gives the core its settings, which it lacks from a change until the next frame.
    fn prepare_light_read(this: &Gd<Self>) {
        let handle = Self::handle(this);
        handle.refresh_resources();
        if handle.has_stale_blocks() || handle.lock().meshes().settings().is_none() {
            this.clone().bind_mut().prepare();
        }
    }
}

#[godot_api(secondary)]
impl VoxelWorld {
    /// Returns the sky light in a cell, from 0 to 15, as of the last [signal idle] or [method flush].
    /// [member sky_energy] does not change it. Without [member lighting] it is 15.
    ///
    /// Outside an endless world's view it loads what it needs, and so is slow.
    #[func(gd_self)]
    fn get_sky_light(this: Gd<Self>, cell: Vector3i) -> i32 {
        Self::light_at(&this, cell, "VoxelWorld.get_sky_light").map_or(0, Light::sky)
    }

    /// Returns the red, green and blue light that blocks give a cell, each from 0 to 15. See
    /// [method get_sky_light]. Without [member lighting] it is 0.
    #[func(gd_self)]
    fn get_block_light(this: Gd<Self>, cell: Vector3i) -> Vector3i {
        Self::light_at(&this, cell, "VoxelWorld.get_block_light")
            .unwrap_or_default()
            .block()
            .engine()
    }

    /// Returns the sky light times [member sky_energy], plus the block light, at a global point. It is
    /// blended between cells, and is a colour to multiply a creature's by:
    /// `material.albedo_color = world.sample_light(global_position)`.
    ///
    /// It loads nothing: outside an endless world's view it gives the open sky. Without
    /// [member lighting] it is the light of [member light_world], or else white.
    #[func(gd_self)]
    fn sample_light(this: Gd<Self>, point: Vector3) -> Color {
        const MEMBER: &str = "VoxelWorld.sample_light";
        let check = |axis: f32| {
            check_number("point", axis.into(), f32::MIN.into()..=f32::MAX.into()).map(drop)
        };
        let this = this.bind().drawn_light_world().unwrap_or_else(|| this.clone());
        let is_valid =
            |_: &_| point.to_array().into_iter().try_for_each(check).or_report(MEMBER).is_some();
        let Some(handle) = Self::for_call(&this, MEMBER).filter(is_valid) else {
            return Color::WHITE;
        };
        Self::prepare_light_read(&this);
        let (to_cells, sky_energy) =
            (this.bind().cells_to_global().inverse(), this.bind().drawn_sky_energy());
        let levels = handle
            .with(|world| world.light().sample(to_cells.transform_point3(point.core().as_dvec3())));
        let [red, green, blue] =
            brightness(levels, sky_energy as f32).to_array().map(|light| light.min(1.0));
        Color::from_rgb(red, green, blue).linear_to_srgb()
    }
}
