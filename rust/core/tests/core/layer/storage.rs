//! What chunks keep, and what that costs.

use proptest::prelude::*;
use voxel_arena_core::executor::Executor;
use voxel_arena_core::glam::IVec3;
use voxel_arena_core::grid::{Chunk, ChunkSize, Grid, Sphere};
use voxel_arena_core::layer::{Cause, Editable, Granularity, Layer};
use voxel_arena_core::voxel::Cell;

use crate::support::{for_all, id, plain, span};

fn has_array(layer: &Layer, coords: IVec3) -> bool {
    !layer.grid().chunk(coords).unwrap().indices().words().is_empty()
}

#[test]
fn a_chunk_of_one_value_has_no_array_however_it_came_about() {
    let ways: [fn(&mut Layer); 7] = [
        |layer| layer.fill_box(span([0; 3], [7; 3]), plain(1)).unwrap(),
        |layer| layer.set_box(span([0; 3], [7; 3]), &[1; 512], &Executor::default()).unwrap(),
        |layer| span([0; 3], [7; 3]).cells().for_each(|at| layer.write(at, plain(1)).unwrap()),
        |layer| (0..8).for_each(|y| layer.fill_box(span([0, y, 0], [7, y, 7]), plain(1)).unwrap()),
        |layer| layer.fill_sphere(Sphere::new(IVec3::ZERO, 13.0).unwrap(), plain(1)).unwrap(),
        |layer| _ = layer.replace_block(span([0; 3], [7; 3]), None, Some(id(2))).unwrap(),
        |layer| {
            layer.fill_box(span([0; 3], [7; 3]), plain(1)).unwrap();
            layer.set_chunk_size(ChunkSize::new(4).unwrap());
        },
    ];
    for (number, way) in ways.into_iter().enumerate() {
        let mut layer = Layer::new(Grid::new(ChunkSize::new(8).unwrap()));
        layer.write(IVec3::ONE, plain(2)).unwrap();
        assert!(has_array(&layer, IVec3::ZERO));
        way(&mut layer);
        assert!(!has_array(&layer, IVec3::ZERO), "way {number}");
    }
}

#[test]
fn a_chunk_equals_an_array_while_its_table_grows_and_shrinks() {
    let phase = (prop::sample::select(&[2, 5, 16, 18, 40, 600_u32]), any::<bool>()).prop_flat_map(
        |(kinds, compacts)| {
            (
                prop::collection::vec(
                    (0..512_usize, prop_oneof![9 => Just(1), 1 => 0..60_usize], 0..kinds),
                    0..500,
                ),
                Just(compacts),
            )
        },
    );
    for_all(30, prop::collection::vec(phase, 1..6), |phases| {
        let mut chunk = Chunk::uniform(ChunkSize::new(8).unwrap(), Cell::AIR);
        let mut array = [Cell::AIR; 512];
        for (runs, compacts) in phases {
            for (start, len, block) in runs {
                let (range, cell) = (start..512.min(start + len), plain(block));
                assert_eq!(
                    chunk.fill(range.clone(), cell),
                    array[range.clone()].iter().any(|&c| c != cell)
                );
                array[range].fill(cell);
            }
            if compacts {
                chunk.compact();
            }
            assert!((0..512).map(|index| chunk.get(index)).eq(array));
            assert_eq!(chunk.voxel_count() as usize, array.iter().filter(|c| !c.is_air()).count());
            for (cell, count) in chunk.distinct_cells() {
                assert_eq!(count as usize, array.iter().filter(|&&other| other == cell).count());
            }
        }
    });
}

#[test]
fn every_cell_of_the_largest_chunk_may_differ() {
    let mut layer = Layer::new(Grid::new(ChunkSize::new(64).unwrap()));
    let (region, mut ids) = (span([-64; 3], [-1; 3]), Vec::from_iter(1..=1 << 18));
    layer.set_box(region, &ids, &Executor::default()).unwrap();
    layer.write(region.min, plain(8_388_607)).unwrap();
    ids[0] = 8_388_607;
    assert!(layer.get_box(region).unwrap() == ids);
}

#[test]
fn a_copy_of_a_grid_does_not_see_later_edits() {
    let mut layer = Layer::default();
    layer.fill_box(span([0; 3], [31; 3]), plain(1)).unwrap();
    let copy = layer.grid().clone();
    layer.write(IVec3::ZERO, plain(2)).unwrap();
    assert_eq!([copy.get(IVec3::ZERO), layer.grid().get(IVec3::splat(16))], [plain(1); 2]);
}

#[test]
fn the_change_log_grows_with_the_chunks_and_not_with_the_edits() {
    let mut layer = Layer::default();
    let cursor = layer.subscribe(Cause::ALL, Granularity::Chunks);
    for edit in 0..100_000 {
        layer.write(IVec3::new(edit % 32, 0, 0), plain(1 + edit as u32 % 3)).unwrap();
    }
    let entries = layer.take_changes(&cursor);
    assert_eq!(entries.len(), 2);
    assert!(entries.iter().all(|change| change.cells.is_none()));
}
