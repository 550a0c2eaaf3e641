//! What the version 1 fixtures hold, and the makings of other worlds.

use voxel_arena_core::blocks::{AlphaMode, BlockMotion};
use voxel_arena_core::formats::save::{Save, SavedBlock, SavedLayer};
use voxel_arena_core::glam::{IVec3, ivec3};
use voxel_arena_core::grid::{Chunk, ChunkSize, Grid, Pattern};
use voxel_arena_core::layer::{Compositing, LayerPatch, Patch, Placement};
use voxel_arena_core::voxel::{
    Attributes, BlockId, Cell, CellBox, Metadata, PackedVoxel, PendingTicks, PointType, Tile,
    Transform,
};

pub const LIMIT: i32 = 8_388_607;

/// `var_to_bytes(7)`.
pub const SEVEN: &[u8] = b"\x02\0\0\0\x07\0\0\0";
/// `var_to_bytes({"gold": 7})`.
pub const CHEST: &[u8] = b"\x1b\0\0\0\x01\0\0\0\x04\0\0\0\x04\0\0\0gold\x02\0\0\0\x07\0\0\0";

pub fn id(id: u32) -> BlockId {
    BlockId::new("id", id.into()).unwrap()
}

pub fn block(block: u32) -> Cell {
    Cell::of_block(Some(id(block)))
}

pub fn voxel(block: u32, transform: u8) -> PackedVoxel {
    PackedVoxel::new(id(block), Transform::new("transform", transform.into()).unwrap())
}

pub fn tile(slot: i64) -> Option<Tile> {
    Tile::or_none("tile", slot).unwrap()
}

pub fn attributes(point_type: i64, slot: i64, user_data: u8) -> Attributes {
    Attributes::new(PointType::new(point_type).unwrap(), tile(slot), user_data)
}

pub fn metadata(bytes: &[u8]) -> Option<Metadata> {
    Some(Metadata::new(bytes).unwrap())
}

pub fn grid_of(voxels: impl IntoIterator<Item = (IVec3, Cell, Option<Metadata>)>) -> Grid {
    let mut grid = Grid::default();
    for (at, cell, metadata) in voxels {
        grid.set(at, cell, metadata);
    }
    grid
}

pub fn saved_layer(name: &str, grid: Grid) -> SavedLayer {
    SavedLayer {
        name: name.into(),
        key: name.into(),
        frozen: Default::default(),
        placement: Placement::default(),
        grid,
        erased: Grid::default(),
    }
}

pub fn save_of(grid: Grid) -> Save {
    Save { layers: vec![saved_layer("Ground", grid)], ..Save::default() }
}

fn merged() -> Cell {
    Cell::new([Some(voxel(2, 0)), Some(voxel(3, 16))], attributes(0, -1, 9))
}

/// One voxel of each kind, all within one record.
fn assorted() -> [(IVec3, Cell, Option<Metadata>); 6] {
    let largest = Cell::new([Some(voxel(BlockId::MAX, 95)), None], attributes(7, 4095, 255));
    [
        (ivec3(0, 0, 0), block(1), None),
        (ivec3(1, 0, 0), block(1).with_attributes(attributes(0, 0, 0)), None),
        (ivec3(0, 1, 0), block(1).with_attributes(attributes(5, 12, 200)), metadata(SEVEN)),
        (ivec3(0, 0, 1), Cell::plain(Some(voxel(2, 8))), None),
        (ivec3(3, 4, 5), merged(), metadata(CHEST)),
        (ivec3(15, 15, 15), largest, None),
    ]
}

pub fn record() -> Chunk {
    Chunk::clone(grid_of(assorted()).chunk(IVec3::ZERO).unwrap())
}

/// Has a record for each width of index, and a voxel at both ends of the world.
pub fn layer() -> Grid {
    let solid = ChunkSize::DEFAULT.cells_of(ivec3(-1, -1, -1)).cells();
    let varied = [(1, 2), (2, 16), (3, 256)].into_iter().flat_map(|(record, blocks)| {
        let cells = CellBox::cube(ivec3(16 * record, 0, -16), 16).cells();
        cells.zip(1..=blocks).map(|(at, id)| (at, block(id), None))
    });
    let ends = [
        (ivec3(-LIMIT, LIMIT, -LIMIT), block(4), metadata(SEVEN)),
        (ivec3(LIMIT, -LIMIT, LIMIT), block(5), None),
    ];
    grid_of(solid.map(|at| (at, block(3), None)).chain(assorted()).chain(varied).chain(ends))
}

pub fn save() -> Save {
    let placement = Placement {
        position: ivec3(-5, 70, 300),
        visible: false,
        compositing: Compositing::Replace,
    };
    let stone = SavedBlock {
        id: id(1),
        original_id: id(1),
        name: "Камень".into(),
        color: [0.5, 0.25, 0.125, 1.0],
        tile: tile(0),
        face_tiles: [None; 6],
        shape: "cube".into(),
        alpha_mode: AlphaMode::Opaque,
        double_sided: false,
        collidable: true,
        roughness: 1.0,
        metallic: 0.0,
        emission_energy: 0.0,
        light: Default::default(),
        motion: Default::default(),
        destruction: Default::default(),
        path: Default::default(),
        images: None,
    };
    let glass = SavedBlock {
        id: id(BlockId::MAX),
        original_id: id(BlockId::MAX),
        name: "ガラス".into(),
        color: [0.0, 0.75, 1.0, 0.5],
        tile: None,
        face_tiles: [0, 1, -1, 3, 200, 4095].map(tile),
        shape: "slab_bottom".into(),
        alpha_mode: AlphaMode::Blend,
        double_sided: true,
        collidable: false,
        roughness: 0.25,
        metallic: 0.75,
        emission_energy: 2.5,
        light: Default::default(),
        motion: Default::default(),
        destruction: Default::default(),
        path: Default::default(),
        images: None,
    };
    let unnamed = SavedBlock {
        id: id(2),
        original_id: id(2),
        name: String::new(),
        alpha_mode: AlphaMode::Cutout,
        ..stone.clone()
    };
    let props = grid_of([(ivec3(-1, -17, 2), merged(), metadata(SEVEN))]);
    Save {
        layers: vec![
            saved_layer("Ground", layer()),
            SavedLayer { placement, ..saved_layer("Bob's 家具", props) },
            saved_layer("Κενό", Grid::default()),
        ],
        blocks: vec![stone, glass, unnamed],
        ..Save::default()
    }
}

/// With flowing fluid and pending ticks.
pub fn record_2() -> Chunk {
    let mut chunk = record();
    for distance in 1..=7 {
        chunk.set(
            100 + usize::from(distance),
            block(16).with_attributes(attributes(0, 3, 9).with_flow_distance(distance)),
            None,
        );
    }
    chunk.set(200, block(1), PendingTicks { delay: 100_000, neighbors: 0 }.put_into(None));
    chunk.set(
        201,
        block(1),
        PendingTicks { delay: 0, neighbors: 0b10_0001 }.put_into(metadata(SEVEN).as_ref()),
    );
    chunk
}

pub fn save_with_ticks() -> Save {
    let motion = BlockMotion {
        falls: true,
        is_displaceable: false,
        fluid_reach: 6,
        fluid_delay: 300,
        fluid_renews: true,
    };
    let blocks = vec![SavedBlock { motion, ..save().blocks[0].clone() }];
    let grid = Grid::of_chunk(ChunkSize::DEFAULT, IVec3::ONE, Some(record_2().into()));
    Save { blocks, fluid_waits: [(5, 2), (300, 299)].into(), ..save_of(grid) }
}

pub fn patch() -> Patch {
    let (replaced, erased, labelled) = (ivec3(3, 4, 5), ivec3(-1, -2, -3), ivec3(-20, 0, 0));
    let ground = LayerPatch {
        position: IVec3::ZERO,
        before: grid_of([replaced, erased, labelled].map(|at| (at, block(1), None))),
        after: grid_of(assorted().into_iter().chain([(labelled, block(1), metadata(SEVEN))])),
    };
    let props = LayerPatch {
        position: ivec3(-5, 70, 300),
        before: grid_of([(ivec3(-1, -17, 2), merged(), metadata(SEVEN))]),
        after: Grid::default(),
    };
    Patch { layers: vec![("Ground".into(), ground), ("Bob's 家具".into(), props)] }
}

pub fn pattern() -> Pattern {
    let voxels = assorted().into_iter().chain([(ivec3(17, 0, 2), block(6), None)]);
    Pattern::new(ivec3(20, 16, 70), grid_of(voxels)).unwrap()
}
