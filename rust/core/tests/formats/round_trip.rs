//! Random edits, written and read again, against a plain map.

use std::collections::BTreeMap;

use proptest::collection::vec;
use proptest::option;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use voxel_arena_core::formats::record::{Decoder, Encoder};
use voxel_arena_core::formats::save::Save;
use voxel_arena_core::formats::{patch, pattern};
use voxel_arena_core::glam::{IVec3, ivec3};
use voxel_arena_core::grid::{Chunk, ChunkSize, Grid, Pattern};
use voxel_arena_core::layer::{Direction, Editable, Layer, Patch, Recording};
use voxel_arena_core::voxel::{BlockId, Cell, CellBox, Metadata};

use crate::samples::{self, LIMIT, attributes, block, grid_of, save_of, voxel};
use crate::voxels;

type Map = BTreeMap<[i32; 3], (Cell, Option<Metadata>)>;

#[derive(Clone, Debug)]
enum Edit {
    Set(IVec3, Cell, Option<Metadata>),
    Fill(CellBox, Cell),
}

fn any_cell() -> impl Strategy<Value = Cell> {
    let shape = || (1..=BlockId::MAX, 0..128_u8).prop_map(|(id, code)| voxel(id, code));
    let attributes = (0..8_i64, prop_oneof![-1..1_i64, 0..4096_i64], any::<u8>())
        .prop_map(|(point_type, tile, user_data)| attributes(point_type, tile, user_data));
    let rich = (shape(), option::of(shape()), attributes)
        .prop_map(|(first, partner, attributes)| Cell::new([Some(first), partner], attributes));
    prop_oneof![Just(Cell::AIR), (1..4_u32).prop_map(block), rich]
}

fn point(reach: i32) -> impl Strategy<Value = IVec3> {
    prop::array::uniform3(-reach..=reach).prop_map(IVec3::from)
}

fn any_edits() -> impl Strategy<Value = Vec<Edit>> {
    let at = prop_oneof![20 => point(2), 10 => point(20), 1 => point(LIMIT)];
    let metadata = option::of(vec(any::<u8>(), 0..200).prop_map(|b| Metadata::new(&b).unwrap()));
    let region = prop_oneof![
        4 => (point(10), point(10)).prop_map(|(a, b)| CellBox::new(a, b)),
        1 => point(1).prop_map(|coords| ChunkSize::DEFAULT.cells_of(coords)),
    ];
    let edit = prop_oneof![
        6 => (at, any_cell(), metadata).prop_map(|(at, cell, data)| Edit::Set(at, cell, data)),
        1 => (region, any_cell()).prop_map(|(region, cell)| Edit::Fill(region, cell)),
    ];
    vec(edit, 0..40)
}

fn any_size() -> impl Strategy<Value = ChunkSize> {
    prop::sample::select(ChunkSize::all().collect::<Vec<_>>())
}

fn apply(layer: &mut Layer, edits: &[Edit]) {
    for edit in edits.iter().cloned() {
        match edit {
            Edit::Set(at, cell, data) => layer.write(at, cell).and(layer.set_metadata(at, data)),
            Edit::Fill(region, cell) => layer.fill_box(region, cell),
        }
        .unwrap();
    }
}

fn layer_after(edits: &[Edit], size: ChunkSize) -> Layer {
    let mut layer = Layer::new(Grid::new(size));
    apply(&mut layer, edits);
    layer
}

fn map_after(edits: &[Edit]) -> Map {
    let mut map = Map::new();
    for edit in edits.iter().cloned() {
        match edit {
            Edit::Set(at, cell, data) => map.extend([(at.into(), (cell, data))]),
            Edit::Fill(region, cell) => {
                map.extend(region.cells().map(|at| (at.into(), (cell, None))))
            }
        }
    }
    map.retain(|_, (cell, _)| !cell.is_air());
    map
}

fn map_of(grid: &Grid) -> Map {
    grid.voxels().map(|(at, cell, data)| (at.into(), (cell, data.cloned()))).collect()
}

fn recorded(layer: &mut Layer, edits: &[Edit]) -> Vec<u8> {
    let recording = Recording::begin(layer);
    apply(layer, edits);
    let layers = recording.end(layer).map(|changes| ("Ground".into(), changes));
    patch::encode(&Patch { layers: layers.into_iter().collect() })
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 24,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn layer_data_and_saves_keep_every_voxel(edits in any_edits(), size in any_size()) {
        let (grid, map) = (layer_after(&edits, size).grid().clone(), map_after(&edits));
        prop_assert_eq!(&map_of(&voxels::decode(&voxels::encode(&grid))?), &map);
        let loaded = Save::decode(&save_of(grid).encode()?)?;
        prop_assert_eq!(&map_of(&loaded.layers[0].grid), &map);
        prop_assert_eq!(loaded.layers[0].grid.voxel_count(), map.len() as u64);
    }

    #[test]
    fn equal_voxels_give_equal_bytes(edits in any_edits()) {
        let backwards = map_after(&edits).into_iter().rev();
        let direct = grid_of(backwards.map(|(at, (cell, data))| (at.into(), cell, data)));
        let expected = voxels::encode(&direct);
        for size in ChunkSize::all() {
            prop_assert_eq!(&voxels::encode(layer_after(&edits, size).grid()), &expected);
        }
        prop_assert_eq!(voxels::encode(&voxels::decode(&expected)?), expected);
    }

    #[test]
    fn a_record_does_not_depend_on_those_before_it(edits in any_edits()) {
        let (mut encoder, mut decoder) = (Encoder::default(), Decoder::default());
        for (_, chunk) in layer_after(&edits, ChunkSize::DEFAULT).grid().sorted_chunks() {
            let record = encoder.encode(chunk);
            prop_assert_eq!(&record, &Encoder::default().encode(chunk));
            prop_assert_eq!(&decoder.decode(&record)?, &**chunk);
        }
    }

    #[test]
    fn a_patch_plays_both_ways_at_any_chunk_size(
        start in any_edits(), edits in any_edits(), sender in any_size(), receiver in any_size(),
    ) {
        let bytes = recorded(&mut layer_after(&start, sender), &edits);
        prop_assert_eq!(&recorded(&mut layer_after(&start, receiver), &edits), &bytes);
        let (patch, mut layer) = (patch::decode(&bytes)?, layer_after(&start, receiver));
        patch.play(&mut [("Ground", &mut layer)], Direction::Apply)?;
        prop_assert_eq!(map_of(layer.grid()), map_after(&[&start[..], &edits].concat()));
        patch.play(&mut [("Ground", &mut layer)], Direction::Revert)?;
        prop_assert_eq!(map_of(layer.grid()), map_after(&start));
    }

    #[test]
    fn a_pattern_keeps_its_box(
        edits in any_edits(), size in any_size(), a in point(20), b in point(20),
    ) {
        let region = CellBox::new(a, b).grown(2);
        let read = pattern::decode(&pattern::encode(&layer_after(&edits, size).copy(region)?))?;
        let inside = map_after(&edits).into_iter().filter(|(at, _)| region.contains((*at).into()));
        let moved = inside.map(|(at, held)| ((IVec3::from(at) - region.min).into(), held));
        prop_assert_eq!(map_of(read.grid()), moved.collect::<Map>());
        prop_assert_eq!(read.size(), region.size());
    }
}

#[test]
fn the_samples_round_trip() {
    assert_eq!(Save::decode(&samples::save().encode().unwrap()), Ok(samples::save()));
    assert_eq!(patch::decode(&patch::encode(&samples::patch())), Ok(samples::patch()));
    assert_eq!(pattern::decode(&pattern::encode(&samples::pattern())), Ok(samples::pattern()));
}

#[test]
fn empty_things_round_trip() {
    let air = Chunk::uniform(ChunkSize::DEFAULT, Cell::AIR);
    assert_eq!(Decoder::default().decode(&Encoder::default().encode(&air)), Ok(air));
    assert_eq!(voxels::encode(&Grid::default()), []);
    assert_eq!(Save::decode(&Save::default().encode().unwrap()), Ok(Save::default()));
    assert_eq!(patch::decode(&patch::encode(&Patch::default())), Ok(Patch::default()));
    for empty in [Pattern::default(), Pattern::new(ivec3(1, 2, 3), Grid::default()).unwrap()] {
        assert_eq!(pattern::decode(&pattern::encode(&empty)), Ok(empty));
    }
}

#[test]
fn changing_a_chunk_leaves_its_neighbour_s_record_alone() {
    let mut layer = Layer::default();
    layer.fill_box(CellBox::new(IVec3::ZERO, ivec3(31, 7, 15)), block(1)).unwrap();
    let neighbour = Chunk::clone(layer.grid().chunk(IVec3::X).unwrap());
    let record = Encoder::default().encode(&neighbour);
    assert!(save_of(layer.grid().clone()).encode().unwrap().ends_with(&record));

    for (at, n) in CellBox::cube(IVec3::ZERO, 16).cells().zip(1_u32..) {
        layer.write(at, block(1 + n.wrapping_mul(0x9E37_79B9) % 1000)).unwrap();
    }
    let bytes = save_of(layer.grid().clone()).encode().unwrap();
    assert!(bytes.ends_with(&record));
    assert_eq!(**Save::decode(&bytes).unwrap().layers[0].grid.chunk(IVec3::X).unwrap(), neighbour);
}
