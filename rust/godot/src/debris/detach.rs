//! Cutting loose pieces out into worlds of their own.

use godot::classes::RigidBody3D;
use godot::classes::geometry_instance_3d::GiMode;
use godot::prelude::*;
use voxel_arena_core::debris::{Anchor, Piece, Search};
use voxel_arena_core::grid::Edits;
use voxel_arena_core::layer::Placement;

use super::source_world::SourceWorld;
use crate::convert::{self, ToCore};
use crate::layer::VoxelLayer;
use crate::report::Report;
use crate::world::VoxelWorld;

const MEMBER: &str = "VoxelWorld.detach_islands";
/// The properties that a piece's world has as the one that it was cut from.
const COPIED: [&str; 10] = [
    "visible",
    "block_set",
    "cell_size",
    "chunk_size",
    "frame_budget_ms",
    "ambient_occlusion",
    "material_override",
    "cast_shadow",
    "gi_mode",
    "render_layers",
];

/// `layers` has the name and the placement of each of the original's layers.
fn world_of(
    original: &Gd<VoxelWorld>,
    piece: Piece,
    layers: &[(String, Placement)],
) -> Gd<VoxelWorld> {
    let mut world = VoxelWorld::new_alloc();
    COPIED.into_iter().for_each(|name| world.set(name, &original.get(name)));
    // What moves cannot be baked, and its body does the colliding.
    if original.bind().takes_baked_light() {
        world.bind_mut().set_gi_mode(GiMode::DYNAMIC.ord().into());
    }
    world.bind_mut().set_collision_enabled(false);
    let light_world = original.bind().drawn_light_world();
    world.bind_mut().set_light_world(light_world);
    for (index, grid) in piece.layers {
        let ((name, placement), mut node) = (&layers[index], VoxelLayer::new_alloc());
        node.set_name(name);
        world.add_child(&node);
        VoxelLayer::handle(&node)
            .edit(MEMBER, |layer| layer.load(*placement, &Edits::from(grid).into()));
    }
    world
}

fn detach(this: &Gd<VoxelWorld>, search: &Search) -> Option<Array<Gd<RigidBody3D>>> {
    let source = SourceWorld::of(this).or_report(MEMBER)?;
    let (pieces, layers) = VoxelWorld::handle(this).edit(|world| {
        // A new body in place of an unbroken one would only lose what the game has added to it.
        let pieces = world.layers_mut().cut_islands(search, source.is_debris());
        (pieces, Vec::from_iter(world.layers().iter().map(|l| (l.name().into(), l.placement()))))
    });
    let worlds = pieces.or_report(MEMBER)?.into_iter().map(|piece| world_of(this, piece, &layers));
    Some(source.release(worlds.collect()).into_iter().map(Gd::upcast).collect())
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
        Self::for_call(&this, MEMBER)
            .and_then(|_| detach(&this, &search().or_report(MEMBER)?))
            .unwrap_or_default()
    }
}
