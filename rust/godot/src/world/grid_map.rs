//! Importing a `GridMap`. It is called by name, since an export template may leave it out.

use std::collections::{BTreeMap, HashSet};

use godot::global::Error;
use godot::meta::ClassId;
use godot::meta::shape::{ClassHeritage, GodotShape};
use godot::prelude::*;
use voxel_arena_core::formats::import::take_free_id;
use voxel_arena_core::glam::Mat3;
use voxel_arena_core::grid::{Edits, Grid};
use voxel_arena_core::voxel::limits::check_number;
use voxel_arena_core::voxel::{Attributes, BlockId, Cell, PackedVoxel, Transform};

use super::VoxelWorld;
use super::layers::add_layer;
use super::node::check_cell_size;
use crate::blocks::{ItemFit, LibraryItem, VoxelBlock};
use crate::convert::{self, ToCore};
use crate::handle::WorldBlocks;
use crate::layer::VoxelLayer;
use crate::report::{self, Failure};

/// An argument that scripts see as a `GridMap`, without the library importing that class.
#[derive(Debug)]
struct GridMapArgument(Option<Gd<Object>>);

impl GodotConvert for GridMapArgument {
    type Via = Option<Gd<Object>>;

    fn godot_shape() -> GodotShape {
        let class_id = ClassId::new_dynamic("GridMap");
        GodotShape::Class { class_id, heritage: ClassHeritage::Node, is_nullable: true }
    }
}

impl FromGodot for GridMapArgument {
    fn try_from_godot(object: Self::Via) -> Result<Self, ConvertError> {
        Ok(Self(object))
    }
}

/// How a `GridMap` puts an item in its cell, in cells.
struct CellFit {
    origin: Vector3,
    scale: Vector3,
}

impl CellFit {
    fn of(grid_map: &Gd<Object>, cell_size: Vector3) -> Result<Self, Failure> {
        let scale = check_number("cell_scale", grid_map.get("cell_scale").to(), -100.0..=100.0)?;
        let origin = ["cell_center_x", "cell_center_y", "cell_center_z"]
            .map(|name| if grid_map.get(name).booleanize() { 0.0 } else { -0.5 });
        let scale = Vector3::splat(scale as f32) / cell_size;
        Ok(Self { origin: Vector3::from_array(origin), scale })
    }

    /// A `GridMap` turns an item about its origin, and never stretches it. A world turns a block
    /// about its cell's centre, and then stretches it to `cell_size`. So the fit undoes the turn.
    fn turned(&self, transform: Transform) -> ItemFit {
        let back = convert::basis(transform.inverse());
        let scale = (back * self.scale).abs() * self.scale.x.signum();
        ItemFit { offset: back * self.origin, scale }
    }
}

/// Finds or makes the block for an item in one fit.
struct ItemBlocks<'a> {
    known: Vec<Gd<VoxelBlock>>,
    new: Vec<Gd<VoxelBlock>>,
    names: HashSet<String>,
    existing: WorldBlocks<'a>,
    next_id: i64,
}

impl<'a> ItemBlocks<'a> {
    fn new(world: &Gd<VoxelWorld>, existing: WorldBlocks<'a>) -> Self {
        let known = world.bind().block_set().map(|set| set.bind().all_blocks()).unwrap_or_default();
        let names = known.iter().map(|block| block.get_name().to_string()).collect();
        Self { known, new: Vec::new(), names, existing, next_id: 1 }
    }

    fn id_of(&mut self, item: &LibraryItem, fit: ItemFit) -> Result<BlockId, Failure> {
        let same = self.known.iter().find(|block| item.is_block(block, fit));
        if let Some(id) = same.and_then(|block| block.bind().block_id()) {
            return Ok(id);
        }
        let id = take_free_id(&mut self.next_id, &self.existing)?;
        let numbered = (2..).map(|number| format!("{} {number}", item.name));
        let mut names = [item.name.clone()].into_iter().chain(numbered);
        let mut block = item.to_block(fit);
        block.set_name(&names.find(|name| self.names.insert(name.clone())).unwrap_or_default());
        block.set("id", &id.get().to_variant());
        self.new.push(block);
        Ok(id)
    }
}

fn import(this: &mut Gd<VoxelWorld>, grid_map: Option<Gd<Object>>) -> Result<(), Failure> {
    let mut grid_map = grid_map
        .filter(|object| object.is_class("GridMap"))
        .ok_or_else(|| Failure::new(Error::ERR_INVALID_PARAMETER, "grid_map is no GridMap"))?;
    let mut library = (grid_map.get("mesh_library").try_to::<Gd<Resource>>())
        .map_err(|_| Failure::new(Error::ERR_UNCONFIGURED, "grid_map has no mesh_library"))?;
    let cell_size = check_cell_size(grid_map.get("cell_size").to())?;
    let fit = CellFit::of(&grid_map, cell_size)?;

    let handle = VoxelWorld::handle(this);
    // Each item with the blocks that it has so far.
    let (mut blocks, mut items) =
        (ItemBlocks::new(this, WorldBlocks::of(&handle)), BTreeMap::new());
    let upright = fit.turned(Transform::IDENTITY);
    for &number in library.call("get_item_list", &[]).to::<PackedInt32Array>().as_slice() {
        let item = LibraryItem::read(&mut library, number).map_err(|cause| {
            Failure::new(Error::ERR_INVALID_DATA, format_args!("in item {number}, {cause}"))
        })?;
        let id = blocks.id_of(&item, upright)?;
        items.insert(number, (item, vec![(upright, id)]));
    }
    let turns: [_; 24] = std::array::from_fn(|index| {
        let basis = grid_map.call("get_basis_with_orthogonal_index", vslice![index as i32]);
        let [x, y, z] = basis.to::<Basis>().to_cols().map(ToCore::core);
        let transform = Transform::nearest(Mat3::from_cols(x, y, z));
        (transform, fit.turned(transform))
    });

    let mut grid = Grid::new(handle.lock().layers().chunk_size());
    let (get_item, get_turn) =
        (StringName::from("get_cell_item"), StringName::from("get_cell_item_orientation"));
    for cell in grid_map.call("get_used_cells", &[]).to::<Array<Vector3i>>().iter_shared() {
        // A `GridMap` shows nothing for an item that its library lacks.
        let number = grid_map.call(&get_item, vslice![cell]).to();
        let Some((item, ids)) = items.get_mut(&number) else { continue };
        let turn = grid_map.call(&get_turn, vslice![cell]).to::<u8>();
        let &(transform, fit) = turns.get(usize::from(turn)).unwrap_or(&turns[0]);
        let id = match ids.iter().find(|known| known.0 == fit) {
            Some(known) => known.1,
            None => blocks.id_of(item, fit).inspect(|&id| ids.push((fit, id)))?,
        };
        let voxel = Some(PackedVoxel::new(id, transform));
        grid.set(cell.core(), Cell::new([voxel, None], Attributes::default()), None);
    }

    let is_empty = !handle.lock().layers().any_endless()
        && handle.read(|layers| layers.iter().all(|layer| layer.grid().is_empty()));
    let layer = VoxelLayer::new_alloc();
    VoxelLayer::handle(&layer).with(|layer| layer.replace_contents(&Edits::from(grid).into()));
    add_layer(this, layer, &grid_map.get("name").stringify())?;
    VoxelWorld::handle(this).add_blocks(blocks.new);
    if is_empty {
        this.bind_mut().set_cell_size(cell_size);
    }
    Ok(())
}

#[godot_api(secondary)]
impl VoxelWorld {
    /// Adds the cells of a [GridMap] as one top layer named after it, with their orientations. The
    /// items of its library are added to [member block_set] as blocks, with their meshes, materials
    /// and collision shapes, unless it has them; a set that is shared or comes from a file is copied first.
    ///
    /// A world with no voxels also takes its [member GridMap.cell_size], and then looks the same under
    /// the same transform. The [GridMap] stays as it is. If it fails, nothing changes.
    #[func(gd_self)]
    fn import_grid_map(mut this: Gd<Self>, grid_map: GridMapArgument) -> Error {
        const MEMBER: &str = "VoxelWorld.import_grid_map";
        if Self::for_call(&this, MEMBER).is_none() {
            return Error::ERR_UNAVAILABLE;
        }
        report::code(MEMBER, import(&mut this, grid_map.0))
    }
}
