//! How compact a small patch is.

use voxel_arena_core::formats::patch;
use voxel_arena_core::glam::IVec3;
use voxel_arena_core::layer::{Editable, Layer, Patch, Recording};
use voxel_arena_core::voxel::{Cell, CellBox};

use crate::samples::{LIMIT, block};

#[test]
fn a_one_cell_patch_takes_at_most_100_bytes() {
    let (place, replace, erase) =
        ([Cell::AIR, block(1)], [block(1), block(8_388_607)], [block(300), Cell::AIR]);
    for corner in [0, -LIMIT, LIMIT - 15].map(IVec3::splat) {
        for at in CellBox::cube(corner, 16).cells().step_by(63) {
            for [old, new] in [place, replace, erase] {
                let mut layer = Layer::default();
                layer.fill_box(CellBox::cube(corner, 16), block(2)).unwrap();
                layer.write(at, old).unwrap();
                let recording = Recording::begin(&mut layer);
                layer.write(at, new).unwrap();
                let layers = vec![("Ground".into(), recording.end(&mut layer).unwrap())];
                let len = patch::encode(&Patch { layers }).len();
                assert!(len <= 100, "{len} bytes for {old:?} to {new:?} at {at}");
            }
        }
    }
}
