//! A `Shape3D` as triangles. Its classes are called by name, so that a template may leave them out.

use godot::classes::Mesh;
use godot::prelude::*;

use crate::optional_class::instantiate;

/// Around a round shape. Its triangles then lie within a hundredth of its radius.
const SEGMENTS: i32 = 24;

/// Clockwise seen from outside.
pub fn shape_faces(shape: Gd<Resource>) -> Vec<[Vector3; 3]> {
    let triangles = |faces: PackedVector3Array| faces.as_slice().as_chunks().0.to_vec();
    let class = shape.get_class().to_string();
    if class == "ConcavePolygonShape3D" {
        let mut faces = triangles(shape.get("data").try_to().unwrap_or_default());
        if shape.get("backface_collision").booleanize() {
            faces.extend(faces.clone().into_iter().map(|[a, b, c]| [a, c, b]));
        }
        return faces;
    }
    let mesh = primitive_mesh(&shape, &class).or_else(|| {
        let mut filled = shape.duplicate_resource();
        filled.set("debug_fill", &true.to_variant());
        filled.call("get_debug_mesh", &[]).try_to().ok()
    });
    let mut faces = mesh.map(|mesh| triangles(mesh.get_faces())).unwrap_or_default();
    // Nothing says which way a debug mesh's triangles face.
    let centre = faces.iter().map(|face| face[0]).sum::<Vector3>() / faces.len().max(1) as f32;
    for [a, b, c] in &mut faces {
        let outward = if class == "HeightMapShape3D" { Vector3::UP } else { *a - centre };
        if (*b - *a).cross(*c - *a).dot(outward) > 0.0 {
            std::mem::swap(b, c);
        }
    }
    faces
}

/// For the shapes whose debug meshes have thousands of triangles.
fn primitive_mesh(shape: &Gd<Resource>, class: &str) -> Option<Gd<Mesh>> {
    let (radius, height) = (shape.get("radius"), shape.get("height"));
    let (class, height, rings) = match class {
        "SphereShape3D" => ("SphereMesh", (2.0 * radius.to::<f64>()).to_variant(), 11),
        "CapsuleShape3D" => ("CapsuleMesh", height, 5),
        "CylinderShape3D" => ("CylinderMesh", height, 0),
        _ => return None,
    };
    let mut mesh = instantiate(class)?.try_cast::<Mesh>().ok()?;
    ["radius", "top_radius", "bottom_radius"].iter().for_each(|name| mesh.set(*name, &radius));
    mesh.set("height", &height);
    mesh.set("radial_segments", &SEGMENTS.to_variant());
    mesh.set("rings", &rings.to_variant());
    Some(mesh)
}
