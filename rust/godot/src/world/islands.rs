//! Cutting loose pieces out into worlds of their own.

use godot::classes::RigidBody3D;
use godot::classes::geometry_instance_3d::GiMode;
use godot::prelude::*;
use voxel_arena_core::debris::{Anchor, Piece, Search};
use voxel_arena_core::voxel::InputError;
use voxel_arena_core::world::{Layer, Placement, stack};

use super::{SharedWorld, VoxelWorld};
use crate::convert::{self, ToCore};
use crate::debris::Origin;
use crate::layer::{LayerState, SharedLayer, VoxelLayer};
use crate::report::Report;

const MEMBER: &str = "VoxelWorld.detach_islands";

fn cut(
    layers: &mut [&mut Layer],
    search: &Search,
    is_debris: bool,
) -> Result<Vec<Piece>, InputError> {
    search.load(layers)?;
    let stack: Vec<_> = layers.iter().map(|layer| &**layer).collect();
    let islands = search.find(&stack)?;
    let is_inside = |cells| search.region().union(cells) == search.region();
    // A new body in place of an unbroken one would only lose what the game has hung on it.
    if is_debris && islands.is_one_whole() && stack::visible_bounds(&stack).is_some_and(is_inside) {
        return Ok(Vec::new());
    }
    Ok(islands.cut(layers))
}

impl VoxelWorld {
    /// An empty world that looks like this one, and leaves colliding to a body.
    fn new_lookalike(&self) -> Gd<Self> {
        let mut node = Self::new_alloc();
        node.set_visible(self.base().is_visible());
        let mut world = node.bind_mut();
        world.set_block_set(self.block_set.clone());
        world.set_cell_size(self.cell_size);
        world.set_chunk_size(self.get_chunk_size());
        world.set_frame_budget_ms(self.frame_budget_ms);
        world.set_ambient_occlusion(self.ambient_occlusion);
        world.set_material_override(self.material_override.clone());
        world.set_cast_shadow(self.cast_shadow);
        // What moves cannot be baked.
        let is_baked = self.gi_mode == i64::from(GiMode::STATIC.ord());
        world.set_gi_mode(if is_baked { GiMode::DYNAMIC.ord().into() } else { self.gi_mode });
        world.set_render_layers(self.render_layers);
        world.set_collision_enabled(false);
        drop(world);
        node
    }

    /// `sources` has the name and the placement of each of this world's layers.
    fn world_of(&self, piece: Piece, sources: &[(String, Placement)]) -> Gd<Self> {
        let mut world = self.new_lookalike();
        for (index, grid) in piece.layers {
            let (name, placement) = &sources[index];
            let mut node = VoxelLayer::new_alloc();
            node.set_name(name);
            world.add_child(&node);
            SharedLayer::of(&node).edit(MEMBER, |layer| {
                layer.set_placement(*placement).map(|()| layer.replace_grid(&grid))
            });
        }
        world
    }

    fn detach(
        this: &Gd<Self>,
        shared: &SharedWorld,
        search: &Search,
    ) -> Option<Array<Gd<RigidBody3D>>> {
        let layers = shared.layers();
        layers.iter().for_each(|layer| layer.refresh_source());
        let is_locked = |state: &LayerState| {
            state.unreadable.is_some() && stack::visible_bounds(&[&state.layer]).is_some()
        };
        if layers.iter().any(|layer| is_locked(&layer.lock())) {
            return Err(LayerState::LOCKED).or_report(MEMBER);
        }
        let origin = Origin::of(this).or_report(MEMBER)?;
        let pieces = shared.edit_layers(|layers| cut(layers, search, origin.is_debris()));
        let pieces = pieces.or_report(MEMBER)?;
        shared.wake();

        let describe = |layer: &SharedLayer| (layer.name(), layer.lock().layer.placement());
        let sources: Vec<_> = layers.iter().map(|layer| describe(layer)).collect();
        let worlds =
            pieces.into_iter().map(|piece| this.bind().world_of(piece, &sources)).collect();
        Some(origin.release(worlds).into_iter().map(Gd::upcast).collect())
    }
}

#[godot_api(secondary)]
impl VoxelWorld {
    /// Cuts out the pieces that lie wholly inside a box and touch neither a voxel outside it nor
    /// [param anchor], which is measured in cells. Voxels of all visible layers hold together where
    /// their cells share a face. The cut is an ordinary edit.
    ///
    /// The largest pieces, up to [param max_bodies] (at most 1,024) that have [param min_voxels] or
    /// more, become [VoxelDebris] bodies beside this node, and are returned largest first. The rest
    /// vanish. The part of the box that has voxels may be as large as a cube of side 256.
    ///
    /// On the world of a [VoxelDebris], the new bodies go beside that body and keep its motion. A
    /// body that is still in one piece is left as it is.
    #[func(gd_self)]
    fn detach_islands(
        this: Gd<Self>,
        from: Vector3i,
        to: Vector3i,
        #[opt(default = Aabb::default())] anchor: Aabb,
        #[opt(default = 1)] min_voxels: i64,
        #[opt(default = 64)] max_bodies: i64,
    ) -> Array<Gd<RigidBody3D>> {
        let search = || {
            let corner = anchor.position.core().as_dvec3();
            let anchor = Anchor::new(corner, corner + anchor.size.core().as_dvec3())?;
            Search::new(convert::cell_box(from, to)?, anchor, min_voxels, max_bodies)
        };
        SharedWorld::for_call(&this, MEMBER)
            .and_then(|shared| Self::detach(&this, &shared, &search().or_report(MEMBER)?))
            .unwrap_or_default()
    }
}
