//! Between `.vox` files and layers.

use std::collections::BTreeMap;

use voxel_arena_core::blocks::{AlphaMode, Block, BlockTable};
use voxel_arena_core::formats::import::{ImportError, Imported, ModelFile};
use voxel_arena_core::formats::save::SavedBlock;
use voxel_arena_core::formats::vox::{VoxError, VoxScene};
use voxel_arena_core::formats::vox_world;
use voxel_arena_core::glam::{IVec3, ivec3};
use voxel_arena_core::grid::{ChunkSize, Grid};
use voxel_arena_core::layer::{Editable, Layer, Placement};
use voxel_arena_core::voxel::{CellBox, InputError};

use crate::bytes::Bytes;
use crate::samples::{LIMIT, block, grid_of, id};
use crate::schematics::Existing;

fn words(values: &[u32]) -> Bytes {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

fn chunk(id: &[u8], content: &[u8]) -> Bytes {
    [id, &words(&[content.len() as u32, 0]), content].concat()
}

/// A scene of models of side 256, each given as its voxels, and of instances, each given as a
/// model, a layer and a translation.
fn scene(models: &[&[[u8; 4]]], instances: &[(u32, u32, [i32; 3])]) -> ModelFile<'static> {
    let mut chunks = Vec::new();
    for voxels in models {
        chunks.extend(chunk(b"SIZE", &words(&[256; 3])));
        chunks.extend(chunk(b"XYZI", &[words(&[voxels.len() as u32]), voxels.concat()].concat()));
    }
    let nodes: Vec<u32> = (2..).step_by(2).take(instances.len()).collect();
    chunks.extend(chunk(b"nTRN", &words(&[0, 0, 1, u32::MAX, u32::MAX, 1, 0])));
    chunks.extend(chunk(b"nGRP", &[words(&[1, 0, nodes.len() as u32]), words(&nodes)].concat()));
    for (node, &(model, layer, translation)) in nodes.into_iter().zip(instances) {
        // The pivot is the model's centre.
        let text = translation.map(|value| (value + 128).to_string()).join(" ");
        let fields = words(&[node, 0, node + 1, u32::MAX, layer, 1, 1, 2]);
        let transform = [fields, b"_t".into(), words(&[text.len() as u32]), text.into()];
        chunks.extend(chunk(b"nTRN", &transform.concat()));
        chunks.extend(chunk(b"nSHP", &words(&[node + 1, 0, 1, model, 0])));
    }
    let sizes = words(&[0, chunks.len() as u32]);
    let bytes = [&b"VOX \x96\0\0\0MAIN"[..], &sizes, &chunks].concat();
    ModelFile::Vox(VoxScene::read(&bytes).unwrap())
}

fn import(scene: &ModelFile, separate: bool) -> Result<Imported, ImportError> {
    scene.import("toy", ChunkSize::DEFAULT, separate, &Existing::default())
}

/// Blocks by their place along MagicaVoxel's X axis.
fn row(blocks: &[(i32, u32)]) -> Grid {
    grid_of(blocks.iter().map(|&(x, id)| (ivec3(x, 0, -1), block(id), None)))
}

#[test]
fn colours_take_the_first_free_id_from_their_index_on() {
    let voxels = [[0, 0, 0, 6], [1, 0, 0, 5], [2, 0, 0, 255], [3, 0, 0, 9]];
    let scene = scene(&[&voxels], &[(0, 0, [0; 3])]);
    assert_eq!(
        import(&scene, false).unwrap().layers[0].1,
        row(&[(0, 6), (1, 5), (2, 255), (3, 9)])
    );
    for size in ChunkSize::all() {
        let existing = Existing { is_taken: |id| [5, 7, 255].contains(&id), ..Existing::default() };
        let Imported { layers, blocks } = scene.import("toy", size, false, &existing).unwrap();
        let expected = [(6, "toy 5"), (8, "toy 6"), (9, "toy 9"), (256, "toy 255")];
        let blocks = Vec::from_iter(blocks.iter().map(|block| (block.id.get(), &block.name[..])));
        assert_eq!(blocks, expected);
        assert_eq!(layers[0].1, row(&[(0, 8), (1, 6), (2, 256), (3, 9)]));
        assert_eq!(layers[0].1.size(), size);
    }
    let full = Existing { is_taken: |_| true, ..Existing::default() };
    let none_free = scene.import("toy", ChunkSize::DEFAULT, false, &full);
    assert!(matches!(none_free, Err(ImportError::Input(InputError::OutOfRange { .. }))));
}

#[test]
fn the_winner_of_an_overlap_is_the_same_with_separate_layers() {
    let pair = |color| [[0, 0, 0, color], [1, 0, 0, color]];
    let instances = [(0, 7, [0; 3]), (1, 3, [1, 0, 0]), (2, 7, [2, 0, 0])];
    let scene = scene(&[&pair(1), &pair(2), &pair(3)], &instances);
    let joined = import(&scene, false).unwrap().layers;
    assert_eq!(joined, [("Layer 3".into(), row(&[(0, 1), (1, 2), (2, 3), (3, 3)]))]);
    assert_eq!(
        import(&scene, true).unwrap().layers,
        [("Layer 3".into(), row(&[(1, 2)])), ("Layer 7".into(), row(&[(0, 1), (2, 3), (3, 3)]))]
    );
}

#[test]
fn layers_past_256_join_the_last() {
    let instances: Vec<_> = (0..300).map(|n| (0, n, [n as i32, 0, 0])).collect();
    let layers = import(&scene(&[&[[0, 0, 0, 1]]], &instances), true).unwrap().layers;
    let counts: Vec<_> = layers.iter().map(|layer| layer.1.voxel_count()).collect();
    assert_eq!(counts, [&[1; 255][..], &[45]].concat());
}

#[test]
fn a_scene_with_no_voxels_gives_one_empty_layer() {
    let Imported { layers, blocks } = import(&scene(&[&[]], &[(0, 0, [0; 3])]), true).unwrap();
    assert_eq!((layers, blocks), (vec![("Layer 0".into(), Grid::default())], Vec::new()));
}

#[test]
fn an_import_is_limited_by_the_chunks_that_it_makes() {
    let lattice = CellBox::cube(IVec3::ZERO, 16).cells();
    let one_per_chunk: Vec<_> = lattice.map(|at| (at * 16).extend(1).as_u8vec4().into()).collect();
    let apart: Vec<_> = (0..65).map(|n| (0, 0, [256 * n, 0, 0])).collect();
    assert_eq!(
        import(&scene(&[&one_per_chunk], &apart), false).err(),
        Some(InputError::EditTooLarge.into())
    );

    let corners = import(&scene(&[&[[0, 0, 0, 1], [255; 4]]], &apart), false).unwrap();
    assert_eq!(corners.layers[0].1.voxel_count(), 130);

    let stacked: Vec<_> = (0..65).map(|n| (0, n as u32, [n % 16, n / 16, 0])).collect();
    let stacked = scene(&[&one_per_chunk], &stacked);
    assert_eq!(import(&stacked, false).unwrap().layers[0].1.chunks().len(), 4096);
    assert_eq!(import(&stacked, true).err(), Some(InputError::EditTooLarge.into()));
}

fn export_then_import(layers: &[&Layer], blocks: &BlockTable) -> BTreeMap<[i32; 3], [u8; 4]> {
    let tint = |block: &Block| [block.color[0], block.color[1], block.color[2]];
    let file = vox_world::export(layers, blocks, tint).unwrap();
    let Imported { layers, blocks } =
        import(&ModelFile::read(&file.bytes).unwrap(), false).unwrap();
    let color = |block: &SavedBlock| block.color.map(|channel| (channel * 255.0).round() as u8);
    let material = |id| color(blocks.iter().find(|block| Some(block.id) == id).unwrap());
    layers[0].1.voxels().map(|(at, cell, _)| (at.into(), material(cell.block()))).collect()
}

#[test]
fn export_then_import_gives_what_was_visible() {
    let mut blocks = BlockTable::default();
    let wall = Block { color: [10, 20, 30, 0], ..Block::default() };
    blocks.define(id(1), wall);
    blocks.define(id(2), Block { color: [40, 50, 60, 51], alpha_mode: AlphaMode::Blend, ..wall });
    let (wall, glass) = ([10, 20, 30, 255], [40, 50, 60, 51]);

    let ground = Layer::new(row(&[(-LIMIT, 1), (0, 1), (1, 1), (2, 1), (LIMIT, 1)]));
    let (mut moved, mut hidden) = (Layer::new(row(&[(0, 2)])), Layer::new(row(&[(2, 2), (3, 2)])));
    moved.set_placement(Placement { position: IVec3::X, ..Placement::default() }).unwrap();
    hidden.set_placement(Placement { visible: false, ..Placement::default() }).unwrap();
    let expected = [(-LIMIT, wall), (0, wall), (1, glass), (2, wall), (LIMIT, wall)];
    assert_eq!(
        export_then_import(&[&ground, &moved, &hidden], &blocks),
        expected.map(|(x, material)| ([x, 0, -1], material)).into()
    );
    assert_eq!(export_then_import(&[], &blocks), BTreeMap::new());
}

#[test]
fn an_export_of_too_many_voxels_is_refused() {
    let mut layer = Layer::default();
    layer.fill_box(CellBox::cube(IVec3::ZERO, 528), block(1)).unwrap();
    let result = vox_world::export(&[&layer], &BlockTable::default(), |_| [0; 3]);
    assert_eq!(result.err(), Some(VoxError::TooManyVoxels));
}
