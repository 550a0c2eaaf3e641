//! Arrays that cover whole chunks, which are built before their ids are known to be good.

use voxel_arena_core::executor::Executor;
use voxel_arena_core::grid::{ChunkSize, Grid};
use voxel_arena_core::layer::{Editable, KEEP, Layer};
use voxel_arena_core::voxel::InputError;

use crate::support::{plain, span};

#[test]
fn one_odd_id_in_a_whole_chunk_is_kept_or_refused() {
    for size in ChunkSize::all().take(4) {
        let side = size.side();
        let region = span([-side, 0, 0], [side, side - 1, side - 1]);
        let mut layer = Layer::new(Grid::new(size));
        layer.fill_box(region, plain(9)).unwrap();
        let mut ids = Vec::from_iter((0..region.volume() as i32).map(|index| index / 5 % 3));
        for place in [0, side as usize, ids.len() - 2] {
            let before = layer.get_box(region).unwrap();
            ids.rotate_left(1);
            let mut odd = ids.clone();
            odd[place] = -1;
            assert!(matches!(
                layer.set_box(region, &odd, &Executor::default()),
                Err(InputError::OutOfRange { .. })
            ));
            assert!(layer.get_box(region).unwrap() == before);

            odd[place] = KEEP;
            layer.set_box(region, &odd, &Executor::default()).unwrap();
            odd[place] = before[place];
            assert!(layer.get_box(region).unwrap() == odd);
        }
    }
}

#[test]
fn an_array_large_enough_for_several_threads_reads_back() {
    let region = span([-70, 0, -3], [79, 127, 124]);
    let mut layer = Layer::new(Grid::new(ChunkSize::default()));
    let mut ids = Vec::from_iter((0..region.volume() as i32).map(|index| index / 1009 % 5));
    layer.set_box(region, &ids, &Executor::default()).unwrap();
    assert!(layer.get_box(region).unwrap() == ids);

    let before = ids.clone();
    ids.rotate_left(77);
    ids[1_234_567] = -1;
    assert!(layer.set_box(region, &ids, &Executor::default()).is_err());
    assert!(layer.get_box(region).unwrap() == before);
}
