//! Every kind of edit, as a value.

use proptest::prelude::*;
use voxel_arena_core::executor::Executor;
use voxel_arena_core::glam::IVec3;
use voxel_arena_core::grid::{ChunkSize, Line, Sphere};
use voxel_arena_core::layer::{Editable, KEEP, Placement};
use voxel_arena_core::voxel::{
    Attributes, BlockId, Cell, CellBox, InputError, Metadata, PointType, Tile, Transform,
};

use super::{any_box, any_chunk_size, any_point, plain, voxel};

/// Few enough that floods into the open give up quickly.
pub const MAX_FLOOD: usize = 400;

/// Blocks are ids with 0 for air; shapes are a block and a transform code.
#[derive(Clone, Debug)]
pub enum Edit {
    Write(IVec3, u32, u32),
    Erase(IVec3),
    Merge(IVec3, u32, u32),
    /// Removes the cell's first or second shape, or one that it does not hold.
    Unmerge(IVec3, usize),
    PointType(IVec3, u8),
    Tile(IVec3, i32),
    UserData(IVec3, u8),
    Metadata(IVec3, Option<u8>),
    Box(CellBox, u32),
    Sphere(IVec3, f64, u32),
    Line(IVec3, IVec3, u32),
    /// The ids repeat until they fill the box.
    SetBox(CellBox, Vec<i32>),
    Flood(IVec3, u32),
    Replace(CellBox, u32, u32),
    Smooth(CellBox, u8),
    Paste(CellBox, IVec3, u32),
    Clear,
    Move(IVec3),
    Resize(ChunkSize),
}

impl Edit {
    /// Gives the count of the edits that have one.
    pub fn apply(&self, layer: &mut impl Editable) -> Result<u64, InputError> {
        let block = |id: u32| BlockId::or_air("block", id.into()).unwrap();
        let point_type = |axes: u8| PointType::new(axes.into()).unwrap();
        let mut attribute = |at, change: &dyn Fn(Attributes) -> Attributes| {
            layer.update(at, |cell| cell.with_attributes(change(cell.attributes())))
        };
        match *self {
            Self::PointType(at, axes) => attribute(at, &|a| a.with_point_type(point_type(axes)))?,
            Self::Tile(at, slot) => {
                attribute(at, &|a| a.with_tile(Tile::or_none("slot", slot.into()).unwrap()))?;
            }
            Self::UserData(at, byte) => attribute(at, &|a| a.with_user_data(byte))?,
            Self::Write(at, id, code) => layer.write(at, Cell::plain(Some(voxel(id, code))))?,
            Self::Erase(at) => layer.write(at, Cell::AIR)?,
            Self::Merge(at, id, code) => layer.update(at, |c| c.merged_with(voxel(id, code)))?,
            Self::Unmerge(at, which) => layer.update(at, |cell| {
                cell.without(cell.shapes().nth(which).unwrap_or(voxel(BlockId::MAX, 77)))
            })?,
            Self::Metadata(at, byte) => {
                layer.set_metadata(at, byte.map(|byte| Metadata::new(&[byte]).unwrap()))?;
            }
            Self::Box(region, id) => layer.fill_box(region, plain(id))?,
            Self::Sphere(at, radius, id) => {
                layer.fill_sphere(Sphere::new(at, radius)?, plain(id))?
            }
            Self::Line(from, to, id) => layer.fill_line(Line::new(from, to)?, plain(id))?,
            Self::SetBox(region, ref ids) => {
                let ids = ids.iter().copied().cycle().take(region.volume() as usize);
                layer.set_box(region, &Vec::from_iter(ids), &Executor::default())?;
            }
            Self::Flood(at, id) => {
                return Ok(layer.flood_fill(at, block(id), MAX_FLOOD as i64)? as u64);
            }
            Self::Replace(region, old, new) => {
                return layer.replace_block(region, block(old), block(new));
            }
            Self::Smooth(region, axes) => layer.smooth_box(region, point_type(axes))?,
            Self::Paste(region, origin, code) => {
                let pattern = layer.copy(region)?;
                layer.paste(&pattern, origin, Transform::from_bits(code))?;
            }
            Self::Clear => layer.clear(),
            Self::Move(position) => {
                layer.set_placement(Placement { position, ..layer.layer().placement() })?;
            }
            Self::Resize(size) => layer.set_chunk_size(size),
        }
        Ok(0)
    }
}

/// Mostly few enough cells that edits meet each other.
fn any_cell() -> impl Strategy<Value = IVec3> {
    prop_oneof![5 => any_point(-1..1), 2 => any_point(-4..4), 1 => any_point(-18..18)]
}

/// Some are whole chunks of the smaller sizes, which take other paths.
fn any_region() -> impl Strategy<Value = CellBox> {
    let aligned = (any_point(-1..1), 2..5).prop_map(|(at, n)| CellBox::cube(at << n, 1 << n));
    prop_oneof![5 => any_box(-6..2, 8), 2 => aligned, 1 => any_box(-18..2, 20)]
}

/// Mostly the test cubes; also shapes, undefined ids and the largest.
fn any_block() -> impl Strategy<Value = u32> {
    prop_oneof![8 => 1..4_u32, 3 => 1..190_u32, 1 => Just(BlockId::MAX)]
}

fn any_block_or_air() -> impl Strategy<Value = u32> {
    prop_oneof![1 => Just(0), 2 => any_block()]
}

pub fn any_cell_edit() -> impl Strategy<Value = Edit> {
    let shape = || (any_cell(), any_block(), prop_oneof![Just(0), 0..128_u32]);
    let slot = prop_oneof![Just(-1), Just(0), 0..4096];
    prop_oneof![
        4 => shape().prop_map(|(at, id, code)| Edit::Write(at, id, code)),
        2 => any_cell().prop_map(Edit::Erase),
        3 => shape().prop_map(|(at, id, code)| Edit::Merge(at, id, code)),
        1 => (any_cell(), 0..3_usize).prop_map(|(at, which)| Edit::Unmerge(at, which)),
        1 => (any_cell(), 0..8_u8).prop_map(|(at, axes)| Edit::PointType(at, axes)),
        1 => (any_cell(), slot).prop_map(|(at, slot)| Edit::Tile(at, slot)),
        1 => (any_cell(), any::<u8>()).prop_map(|(at, byte)| Edit::UserData(at, byte)),
        2 => (any_cell(), prop::option::weighted(0.8, 0..3_u8)).prop_map(|(at, m)| Edit::Metadata(at, m)),
    ]
}

fn any_bulk_edit() -> impl Strategy<Value = Edit> {
    let ids = prop_oneof![
        prop::collection::vec(prop_oneof![Just(KEEP), 0..3], 1..12),
        prop::collection::vec(0..3, 1..12),
        (2..700).prop_map(|count| Vec::from_iter(0..count)),
    ];
    let radius = prop_oneof![0.0..9.0, (0..9).prop_map(f64::from)];
    let block = any_block_or_air;
    prop_oneof![
        4 => (any_region(), block()).prop_map(|(region, id)| Edit::Box(region, id)),
        2 => (any_cell(), radius, block()).prop_map(|(at, r, id)| Edit::Sphere(at, r, id)),
        1 => (any_cell(), any_cell(), block()).prop_map(|(a, b, id)| Edit::Line(a, b, id)),
        3 => (any_region(), ids).prop_map(|(region, ids)| Edit::SetBox(region, ids)),
        2 => (any_cell(), block()).prop_map(|(at, id)| Edit::Flood(at, id)),
        2 => (any_region(), 0..4_u32, block()).prop_map(|(r, old, new)| Edit::Replace(r, old, new)),
        2 => (any_region(), 0..8_u8).prop_map(|(region, axes)| Edit::Smooth(region, axes)),
        2 => (any_region(), any_cell(), prop_oneof![Just(0), 0..96_u32])
            .prop_map(|(region, origin, code)| Edit::Paste(region, origin, code)),
    ]
}

pub fn any_edit() -> impl Strategy<Value = Edit> {
    prop_oneof![
        30 => any_cell_edit(),
        20 => any_bulk_edit(),
        1 => Just(Edit::Clear),
        2 => any_point(-5..5).prop_map(Edit::Move),
        2 => any_chunk_size().prop_map(Edit::Resize),
    ]
}
