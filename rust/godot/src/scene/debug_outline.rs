//! Showing a collider while "Visible Collision Shapes" is on.

use godot::classes::base_material_3d::{ShadingMode, Transparency};
use godot::classes::mesh::{ArrayType, PrimitiveType};
use godot::classes::{
    ArrayMesh, ConcavePolygonShape3D, Engine, ProjectSettings, StandardMaterial3D,
};
use godot::prelude::*;

use super::Location;
use super::instance::{Drawing, Instance};

/// A shape's own debug mesh is invisible unless a `CollisionShape3D` gives it a colour.
fn edge_mesh(shape: &ConcavePolygonShape3D) -> Gd<ArrayMesh> {
    let faces = shape.get_faces();
    let edges = faces.as_slice().as_chunks().0.iter().flat_map(|&[a, b, c]| [a, b, b, c, c, a]);
    let mut arrays = VarArray::new();
    arrays.resize(ArrayType::MAX.ord() as usize, &Variant::nil());
    let vertices: PackedVector3Array = edges.collect();
    arrays.set(ArrayType::VERTEX.ord() as usize, &vertices.to_variant());

    let color = ProjectSettings::singleton().get_setting("debug/shapes/collision/shape_color");
    let mut material = StandardMaterial3D::new_gd();
    material.set_albedo(color.try_to().unwrap_or(Color::CYAN));
    material.set_shading_mode(ShadingMode::UNSHADED);
    material.set_transparency(Transparency::ALPHA);

    let mut mesh = ArrayMesh::new_gd();
    mesh.add_surface_from_arrays(PrimitiveType::LINES, &arrays);
    mesh.surface_set_material(0, &material);
    mesh
}

/// Draws a shape's edges, in the project's colour for collision shapes. None unless the game shows
/// collision shapes.
pub(super) fn debug_outline(
    shape: &ConcavePolygonShape3D,
    local: Transform3D,
    location: &Location,
) -> Option<Instance> {
    let tree = Engine::singleton().get_main_loop()?.try_cast::<SceneTree>().ok()?;
    let mesh = tree.is_debugging_collisions_hint().then(|| edge_mesh(shape))?;
    let outline = Instance::new(Drawing { mesh, local, triangles: 0 });
    outline.enter(location);
    Some(outline)
}
