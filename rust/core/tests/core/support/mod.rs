//! References and generators that the topics share.

pub mod edits;
pub mod game;
pub mod mesh;
pub mod model;
pub mod regions;
pub mod scene;

use std::fmt::Debug;
use std::ops::Range;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use voxel_arena_core::glam::{IVec3, Mat3, Vec3};
use voxel_arena_core::grid::ChunkSize;
use voxel_arena_core::voxel::{BlockId, Cell, CellBox, PackedVoxel, Transform};

/// Runs `test` on the same `cases` values every time. `VOXEL_TEST_SEED` picks other ones.
pub fn for_all<T: Debug>(cases: u32, values: impl Strategy<Value = T>, test: impl Fn(T)) {
    let seed = std::env::var("VOXEL_TEST_SEED").map_or(0, |seed| seed.parse().unwrap());
    let config = Config {
        cases,
        rng_seed: RngSeed::Fixed(seed),
        failure_persistence: None,
        max_shrink_iters: 400,
        ..Config::default()
    };
    let outcome = TestRunner::new(config).run(&values, |value| {
        test(value);
        Ok(())
    });
    outcome.unwrap_or_else(|failure| panic!("{failure}"));
}

pub fn id(block: u32) -> BlockId {
    BlockId::new("block", block.into()).unwrap()
}

pub fn voxel(block: u32, code: u32) -> PackedVoxel {
    PackedVoxel::new(id(block), Transform::from_bits(code))
}

/// A plain cell of `block`, or air for 0.
pub fn plain(block: u32) -> Cell {
    Cell::of_block((block != 0).then(|| id(block)))
}

pub fn span(from: [i32; 3], to: [i32; 3]) -> CellBox {
    CellBox::new(from.into(), to.into())
}

pub fn any_point(range: Range<i32>) -> impl Strategy<Value = IVec3> + Clone {
    [range.clone(), range.clone(), range].prop_map(IVec3::from)
}

/// A box whose lowest corner is in `corners`, with sides up to `longest`.
pub fn any_box(corners: Range<i32>, longest: i32) -> impl Strategy<Value = CellBox> + Clone {
    (any_point(corners), any_point(0..longest)).prop_map(|(min, far)| CellBox::new(min, min + far))
}

/// Every size, but the large ones seldom, since they are slow to scan.
pub fn any_chunk_size() -> impl Strategy<Value = ChunkSize> {
    prop_oneof![5 => Just(4), 5 => Just(8), 7 => Just(16), 2 => Just(32), 1 => Just(64)]
        .prop_map(|side| ChunkSize::new(side).unwrap())
}

/// What a transform code means: tip, then turn, then flip.
pub fn matrix_of(code: u32) -> Mat3 {
    let quarter = std::f32::consts::FRAC_PI_2;
    let tip = match code >> 5 & 3 {
        1 => Mat3::from_rotation_x(quarter),
        2 => Mat3::from_rotation_z(-quarter),
        _ => Mat3::IDENTITY,
    };
    let turn = Mat3::from_rotation_y(quarter * (code & 3) as f32);
    let flip = Vec3::from([2, 4, 3].map(|bit| if code >> bit & 1 == 1 { -1.0 } else { 1.0 }));
    Mat3::from_cols_array(&(Mat3::from_diagonal(flip) * turn * tip).to_cols_array().map(f32::round))
}

/// One code for each of the 48 orientations.
pub fn orientations() -> impl Iterator<Item = u32> {
    (0..96).filter(|code| code & 8 == 0)
}

/// The steps to a cell's neighbours, in the order of the word's visibility bits.
pub const SIDES: [IVec3; 6] =
    [IVec3::X, IVec3::NEG_X, IVec3::Y, IVec3::NEG_Y, IVec3::Z, IVec3::NEG_Z];
