//! Each limit, from both sides.

use std::sync::Arc;

use voxel_arena_core::formats::record::{Decoder, Encoder};
use voxel_arena_core::formats::save::{MAX_LAYERS, Save};
use voxel_arena_core::formats::{FormatError, patch, pattern};
use voxel_arena_core::glam::{IVec3, ivec3};
use voxel_arena_core::grid::{Chunk, ChunkSize, Grid};
use voxel_arena_core::voxel::{BlockId, Cell};

use crate::bad_input::assert_damaged;
use crate::bytes::{self, part, sized, solid, vector};
use crate::samples::{LIMIT, attributes, block, grid_of, save_of, saved_layer, voxel};
use crate::voxels;

#[test]
fn each_width_of_index_round_trips_with_the_longest_cells() {
    let (mut encoder, mut decoder) = (Encoder::default(), Decoder::default());
    for count in [1, 2, 3, 4, 5, 16, 17, 256, 257, 4096] {
        let mut chunk = Chunk::uniform(ChunkSize::DEFAULT, Cell::AIR);
        for index in 0..4096 {
            let shapes = [BlockId::MAX - index % count, BlockId::MAX].map(|id| Some(voxel(id, 95)));
            chunk.set(index as usize, Cell::new(shapes, attributes(7, 4095, 255)), None);
        }
        assert_eq!(decoder.decode(&encoder.encode(&chunk)), Ok(chunk), "{count} cells");
    }
}

#[test]
fn metadata_may_take_64_kib() {
    let read = |len| {
        let entry = [vec![0], sized(&vec![1; len])].concat();
        Decoder::default().decode(&bytes::record(&solid(), &part(2, &entry)))
    };
    assert_eq!(read(65_536).unwrap().metadata(0).unwrap().bytes().len(), 65_536);
    assert_eq!(read(65_537), Err(FormatError::TooLarge("a cell's metadata")));
}

#[test]
fn a_layer_at_one_end_of_the_world_can_reach_the_other() {
    let position = ivec3(LIMIT, -LIMIT, LIMIT);
    let mut save = save_of(grid_of([(-2 * position, block(1), None)]));
    save.layers[0].placement.position = position;
    assert_eq!(Save::decode(&save.encode().unwrap()).as_ref(), Ok(&save));
    let grid = &save.layers[0].grid;
    assert_eq!(voxels::decode(&voxels::encode(grid)).as_ref(), Ok(grid));
}

#[test]
fn nothing_lies_past_the_coordinate_limit() {
    let record = bytes::record(&solid(), &[]);
    for x in [(1 << 20) + 1, -(1 << 20) - 1, i32::MAX, i32::MIN] {
        let data = bytes::layer_data(&bytes::grid([[x, 0, 0]], &record));
        assert_damaged(voxels::decode(&data), "a position is past the limit");
    }
    let voxels = part(1, &bytes::solid_grid());
    let read = |y| Save::decode(&bytes::save(&bytes::save_layer(b"A", [0, y, 0], &voxels)));
    assert!(read(LIMIT - 15).is_ok() && read(-LIMIT).is_ok());
    assert_damaged(read(LIMIT - 14), "a layer reaches past the coordinate limit");
    assert_damaged(read(-LIMIT - 1), "a position is past the limit");
}

#[test]
fn a_file_may_have_1024_layers() {
    let too_many = Some(FormatError::TooLarge("it has more than 1024 layers"));
    let layers = (0..MAX_LAYERS).map(|n| saved_layer(&n.to_string(), Grid::default())).collect();
    let mut save = Save { layers, ..Save::default() };
    let full = save.encode().unwrap();
    assert_eq!(Save::decode(&full).as_ref(), Ok(&save));
    save.layers.push(saved_layer("More", Grid::default()));
    assert_eq!(save.encode().err(), too_many);

    // The layer that is too many is damaged, which a reader that stops at once never sees.
    let more = bytes::save_layer(b"More", [0; 3], &part(1, &[0xFF]));
    assert_eq!(Save::decode(&bytes::save(&[&full[9..], &more].concat())).err(), too_many);
    let after = part(3, &bytes::solid_grid());
    let layers =
        (0..=MAX_LAYERS).flat_map(|n| bytes::patch_layer(n.to_string().as_bytes(), &after));
    assert_eq!(patch::decode(&bytes::patch(&layers.collect::<Vec<_>>())).err(), too_many);
}

#[test]
fn a_patch_or_a_pattern_holds_no_more_than_one_edit() {
    let too_many = Some(FormatError::TooLarge("it has more chunks than one edit may change"));
    let record = bytes::record(&solid(), &[]);
    let most = bytes::grid((0..1 << 18).map(|n| [n % 64, n / 64 % 64, n / 4096]), &record);
    let read =
        |grid: &[u8]| patch::decode(&bytes::patch(&bytes::patch_layer(b"A", &part(3, grid))));
    assert_eq!(read(&most).unwrap().layers[0].1.after.voxel_count(), 1 << 30);
    let more = [most, bytes::grid([[0, 0, 64]], &record)].concat();
    assert_eq!(read(&more).err(), too_many);
    assert_eq!(pattern::decode(&bytes::pattern(&vector([1024; 3]), &more)).err(), too_many);
}

#[test]
fn equal_records_share_their_memory() {
    let record = bytes::record(&bytes::cells(&[[0; 3], [256, 0, 0]], &[1; 512]), &[]);
    let grid = voxels::decode(&bytes::layer_data(&bytes::grid([[0; 3], [1; 3]], &record))).unwrap();
    assert!(Arc::ptr_eq(grid.chunk(IVec3::ZERO).unwrap(), grid.chunk(IVec3::ONE).unwrap()));
}
