//! Giving the collidable voxels to navigation bakes.
//!
//! The server's classes are called by name, since gdext has them only among its experimental API.

use std::sync::Mutex;

use godot::classes::Engine;
use godot::classes::mesh::ArrayType;
use godot::prelude::*;
use voxel_arena_core::glam::{DAffine3, DVec3};
use voxel_arena_core::meshing::{self, MeshSettings};
use voxel_arena_core::voxel::CellBox;
use voxel_arena_core::voxel::limits::MAX_COORDINATE;

use crate::callable;
use crate::convert::{self, ToCore, ToEngine};
use crate::handle::WorldHandle;
use voxel_arena_core::lock;

const SERVER: &str = "NavigationServer3D";
/// Of `NavigationMesh.ParsedGeometryType`.
const PARSED_GEOMETRY_STATIC_COLLIDERS: i64 = 1;

static PARSER: Mutex<Option<Rid>> = Mutex::new(None);

/// What a bake needs to know of a visible world.
pub struct NavigationSource {
    pub settings: MeshSettings,
    pub to_global: Transform3D,
    /// 0 without collision.
    pub collision_layer: i64,
}

/// None in an engine that was built without navigation.
fn server() -> Option<Gd<Object>> {
    let engine = Engine::singleton();
    engine.has_singleton(SERVER).then(|| engine.get_singleton(SERVER))?
}

/// Has bakes ask about worlds, unless they do already. The server starts after the extension.
pub fn add_parser(describe: fn(&WorldHandle) -> Option<NavigationSource>) {
    let mut parser = lock(&PARSER);
    if parser.is_none()
        && let Some(mut server) = server()
    {
        let callback = callable::thread_safe("VoxelArena.parse_navigation", move |arguments| {
            if let [mesh, geometry, node] = arguments
                && let Some(world) = node.object_id().and_then(WorldHandle::find)
                && let Some(source) = describe(&world)
            {
                parse(&world, source, mesh, geometry);
            }
        });
        let rid = server.call("source_geometry_parser_create", &[]);
        server.call("source_geometry_parser_set_callback", vslice![rid, callback]);
        *parser = rid.try_to().ok();
    }
}

/// Godot would otherwise free its callback after the library has gone.
pub fn remove_parser() {
    if let Some(parser) = lock(&PARSER).take()
        && let Some(mut server) = server()
    {
        server.call("free_rid", vslice![parser]);
    }
}

/// From cells to the space of the bake's root node. Godot tells no parser which node that is, but
/// moves whatever is added to `geometry` there. So four points are added, read and taken back.
fn cells_to_bake_space(geometry: &Variant, cells_to_global: Transform3D) -> Option<DAffine3> {
    /// Long, so that rounding hardly turns the axes.
    const ARM: f32 = 1024.0;
    let points = [Vector3::ZERO, Vector3::RIGHT * ARM, Vector3::UP * ARM, Vector3::BACK * ARM];
    let mut arrays = VarArray::new();
    arrays.resize(ArrayType::MAX.ord() as usize, &Variant::nil());
    arrays.set(ArrayType::VERTEX.ord() as usize, &PackedVector3Array::from(points).to_variant());
    // Too few for a triangle, so that no index is added.
    arrays.set(ArrayType::INDEX.ord() as usize, &PackedInt32Array::from([0]).to_variant());

    let before = geometry.call("get_vertices", &[]);
    geometry.call("add_mesh_array", vslice![arrays, cells_to_global]);
    let after: PackedFloat32Array = geometry.call("get_vertices", &[]).to();
    geometry.call("set_vertices", std::slice::from_ref(&before));

    let added = after.as_slice().get(before.to::<PackedFloat32Array>().len()..)?;
    let moved: [[f32; 3]; 4] = added.as_chunks().0.try_into().ok()?;
    let [origin, x, y, z] = moved.map(|point| DVec3::from(point.map(f64::from)));
    let axis = |end: DVec3| (end - origin) / f64::from(ARM);
    Some(DAffine3::from_cols(axis(x), axis(y), axis(z), origin))
}

/// The cells that a bake's filter can reach; none for all.
fn filtered_cells(
    mesh: &Variant,
    geometry: &Variant,
    cells_to_global: Transform3D,
) -> Option<CellBox> {
    let filter: Aabb = mesh.call("get_filter_baking_aabb", &[]).to();
    let offset: Vector3 = mesh.call("get_filter_baking_aabb_offset", &[]).to();
    let to_cells =
        filter.has_volume().then(|| cells_to_bake_space(geometry, cells_to_global))??.inverse();
    let limit = DVec3::splat(MAX_COORDINATE.into());
    let corner = |index| {
        let point = (filter.get_corner(index) + offset).core().as_dvec3();
        CellBox::single(to_cells.transform_point3(point).clamp(-limit, limit).floor().as_ivec3())
    };
    to_cells.is_finite().then(|| CellBox::around((0..8).map(corner)))?
}

/// Reads the voxels rather than the shown colliders, which may be a few frames behind.
fn parse(world: &WorldHandle, source: NavigationSource, mesh: &Variant, geometry: &Variant) {
    let NavigationSource { settings, to_global, collision_layer } = source;
    let number = |getter: &str| mesh.call(getter, &[]).to::<i64>();
    let wants_colliders = number("get_parsed_geometry_type") == PARSED_GEOMETRY_STATIC_COLLIDERS;
    if wants_colliders && collision_layer & number("get_collision_mask") == 0 {
        return;
    }
    let within =
        filtered_cells(mesh, geometry, to_global.scaled_local(settings.cell_size.engine()));
    let mut faces = world.read(|layers| meshing::solid_faces(layers, &settings, within));
    if to_global.basis.determinant() < 0.0 {
        // Mirrored, a floor would pass for a ceiling.
        faces.iter_mut().for_each(|triangle| triangle.reverse());
    }
    if !faces.is_empty() {
        geometry.call("add_faces", vslice![convert::face_array(&faces), to_global]);
    }
}
