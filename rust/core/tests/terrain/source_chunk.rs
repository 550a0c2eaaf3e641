//! The chunks that scripts decorate, against one layer that gets the same edits.

use voxel_arena_core::executor::Executor;
use voxel_arena_core::grid::{CoarseArea, Line, Sphere};
use voxel_arena_core::layer::{Editable, KEEP, Layer};
use voxel_arena_core::terrain::{SourceChunk, add_decorations};
use voxel_arena_core::voxel::PointType;

use super::*;

#[test]
fn chunks_that_each_draw_everything_make_the_whole() {
    let chunks = CellBox::new(IVec3::splat(-2), IVec3::ONE);
    let plain = generate(&terrain(Settings::default()), chunks.cells());
    let (low, high) =
        (CellBox::new(ivec3(-20, -9, -3), ivec3(4, 2, 17)), CellBox::cube(ivec3(-3, 13, -3), 6));
    let (sphere, ends) =
        (Sphere::new(ivec3(1, -2, 15), 6.5).unwrap(), [ivec3(-30, 30, -9), ivec3(20, -9, 4)]);
    let ids = Vec::from_iter((0..216).map(|index| [KEEP, 0, 12, 13][index % 7 % 4]));
    let (stone, brick, smooth) = (block(3).block(), block(11).block(), PointType::new(3).unwrap());
    for transform in Transform::all().step_by(5) {
        let mut layer = Layer::new(plain.clone());
        layer.replace_block(low, stone, brick).unwrap();
        layer.fill_sphere(sphere, block(0)).unwrap();
        layer.fill_line(Line::new(ends[0], ends[1]).unwrap(), block(4)).unwrap();
        layer.fill_box(high.grown(1), block(5)).unwrap();
        layer.set_box(high, &ids, &Executor::inline()).unwrap();
        layer.smooth_box(high, smooth).unwrap();
        layer.paste(&tree(), ivec3(-3, -3, -2), transform).unwrap();
        for coords in chunks.cells() {
            let mut chunk = SourceChunk::new(coords, plain.chunk(coords).cloned());
            chunk.replace_block(low, stone, brick).unwrap();
            chunk.fill_sphere(sphere, block(0)).unwrap();
            chunk.fill_line(ends[0], ends[1], block(4)).unwrap();
            chunk.fill_box(high.grown(1), block(5)).unwrap();
            chunk.set_box(high, &ids).unwrap();
            chunk.smooth_box(high, smooth).unwrap();
            chunk.paste(&tree(), ivec3(-3, -3, -2), transform);
            assert_eq!(chunk.chunk(), layer.grid().chunk(coords), "{coords} under {transform:?}");
            let own = Layer::new(Grid::of_chunk(SIZE, coords, chunk.chunk().cloned()));
            assert_eq!(chunk.get_box(low), own.get_box(low));
        }
    }
}

#[test]
fn a_tall_decoration_shows_from_afar() {
    let (terrain, mast) =
        (terrain(Settings::default()), CellBox::new(ivec3(5, 0, 9), ivec3(5, 200, 9)));
    for step in [2, 4] {
        let area = CoarseArea { origin: IVec2::ZERO, step };
        let mut land = terrain.generate_coarse(area, &|_| 255, &|| false);
        add_decorations(&terrain, area, &mut land, &mut |coords, plain| {
            let mut chunk = SourceChunk::new(coords, plain);
            chunk.fill_box(mast, block(77)).unwrap();
            chunk.chunk().cloned()
        });
        let added = Vec::from_iter(land.runs.iter().filter(|run| run.cell == block(77)));
        assert!(added.iter().all(|run| Some(run.column) == area.column_at(mast.min.xz())));
        assert_eq!(added.len(), 201);
    }
}
