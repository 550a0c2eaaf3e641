//! Tests on files that are built here byte by byte, apart from the writer.

mod bad_input;
mod build;
mod materials;
mod placement;
mod round_trip;
mod visibility;

use glam::IVec3;
use proptest::test_runner::{Config, RngSeed};

use super::VoxScene;

fn read(bytes: &[u8]) -> VoxScene {
    VoxScene::read(bytes).unwrap()
}

/// Each visit as a cell in Godot's axes and a colour index.
fn voxels(scene: &VoxScene) -> Vec<([i32; 3], u8)> {
    let mut voxels = Vec::new();
    scene.for_each_voxel(|_, cell, color| voxels.push((cell.to_array(), color)));
    voxels
}

fn colors(scene: &VoxScene) -> Vec<u8> {
    voxels(scene).into_iter().map(|(_, color)| color).collect()
}

/// The box around all of the scene's voxels, found without `instance_boxes`.
fn extent(scene: &VoxScene) -> Option<(IVec3, IVec3)> {
    let cells = voxels(scene).into_iter().map(|(cell, _)| IVec3::from(cell));
    cells.clone().reduce(IVec3::min).zip(cells.reduce(IVec3::max))
}

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(150), failure_persistence: None, ..Config::default() }
}
