use std::sync::Arc;

use voxel_arena_core::blocks::BlockTable;
use voxel_arena_core::meshing::MeshSettings;

use crate::support::mesh::mesh_all;
use crate::support::scene::{GLASS, Scene, WOOD, any_cube, any_fill_box, any_plans, blocks};
use crate::support::{for_all, id};

#[test]
fn sections_list_exactly_the_shown_voxels_that_have_a_scene() {
    let mut table = BlockTable::clone(&blocks());
    table.give_scene(id(WOOD));
    table.give_scene(id(GLASS));
    let table = Arc::new(table);
    for_all(48, (any_plans((any_fill_box(), any_cube(4)), 12), -4..8), |(plans, slice_height)| {
        let scene = Scene::new(&plans);
        let settings =
            MeshSettings { blocks: table.clone(), slice_height, ..MeshSettings::default() };
        let listed = mesh_all(&scene.layers, &settings).into_values().flat_map(|mesh| mesh.scenes);
        let mut listed = Vec::from_iter(listed.map(|s| (s.cell.to_array(), s.voxel.block().get())));
        let mut expected = Vec::new();
        for cell in scene.cells() {
            let shown = scene.at(cell).iter().filter(|piece| matches!(piece.block, WOOD | GLASS));
            expected.extend(shown.map(|piece| (cell.to_array(), piece.block)));
        }
        listed.sort_unstable();
        expected.sort_unstable();
        assert_eq!(listed, expected);
    });
}
