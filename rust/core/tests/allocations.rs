//! A binary of its own, since counting replaces the allocator.

use std::sync::Arc;

use voxel_arena_core::blocks::{Block, BlockTable, BuiltInShape, ShapeId};
use voxel_arena_core::glam::IVec3;
use voxel_arena_core::grid::Sphere;
use voxel_arena_core::layer::{Editable, Layer};
use voxel_arena_core::meshing::{MeshSettings, Mesher, Section};
use voxel_arena_core::voxel::{BlockId, Cell, CellBox, PointType};

#[test]
fn a_warm_mesher_allocates_only_its_output() {
    let [stone, ramp] = [1, 2].map(|id| BlockId::new("id", id).unwrap());
    let mut blocks = BlockTable::default();
    let shape = ShapeId::BuiltIn(BuiltInShape::named("ramp").unwrap());
    blocks.define(ramp, Block { shape, ..Block::default() });
    let settings = MeshSettings { blocks: Arc::new(blocks), ..MeshSettings::default() };

    let mut layer = Layer::default();
    layer
        .fill_sphere(Sphere::new(IVec3::splat(8), 9.0).unwrap(), Cell::of_block(Some(stone)))
        .unwrap();
    layer.smooth_box(CellBox::cube(IVec3::ZERO, 8), PointType::SMOOTH_XYZ).unwrap();
    layer.write(IVec3::splat(15), Cell::of_block(Some(ramp))).unwrap();

    let mut mesher = Mesher::default();
    let mut mesh = || mesher.mesh(&[&layer], Section::at(IVec3::ZERO), &settings);
    assert_eq!(mesh().surfaces.len(), 1);
    // The list of surfaces, the four buffers of the one, and the collider's triangles and parts.
    assert_eq!(allocation_counter::measure(|| drop(mesh())).count_total, 7);
}
