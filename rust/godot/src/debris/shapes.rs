//! A solid's shapes as the children of a body.

use godot::classes::{BoxShape3D, CollisionShape3D, ConvexPolygonShape3D, Shape3D};
use godot::prelude::*;
use voxel_arena_core::debris::Convex;
use voxel_arena_core::glam::{DAffine3, DMat3};

use crate::convert::ToEngine;

/// `matrix` without its scale, mirroring and shear, which no body or shape may have.
pub fn rotation_of(matrix: DMat3) -> DMat3 {
    let x = matrix.x_axis.normalize();
    let y = matrix.y_axis.reject_from_normalized(x).normalize();
    DMat3::from_cols(x, y, x.cross(y))
}

fn resource(shape: &Convex, from_cells: DAffine3) -> (Gd<Shape3D>, Transform3D) {
    match shape {
        Convex::Box(low, high) => {
            let rotation = rotation_of(from_cells.matrix3);
            let mut resource = BoxShape3D::new_gd();
            let scale = (rotation.transpose() * from_cells.matrix3).abs();
            resource.set_size((scale * (high - low)).engine());
            let centre = from_cells.transform_point3(low.midpoint(*high));
            (resource.upcast(), DAffine3::from_mat3_translation(rotation, centre).engine())
        }
        Convex::Hull(points) => {
            let mut resource = ConvexPolygonShape3D::new_gd();
            let points = points.iter().map(|&point| from_cells.transform_point3(point).engine());
            resource.set_points(&points.collect::<PackedVector3Array>());
            (resource.upcast(), Transform3D::IDENTITY)
        }
    }
}

/// Makes `shapes` the body's only `CollisionShape3D` children.
pub fn replace(body: &mut Node, shapes: &[Convex], from_cells: DAffine3) {
    let children = body.get_children();
    let mut old =
        children.iter_shared().filter_map(|child| child.try_cast::<CollisionShape3D>().ok());
    for shape in shapes {
        let (resource, transform) = resource(shape, from_cells);
        let mut node = old.next().unwrap_or_else(CollisionShape3D::new_alloc);
        node.set_transform(transform);
        node.set_shape(&resource);
        if node.get_parent().is_none() {
            body.add_child(&node);
        }
    }
    old.for_each(Gd::free);
}
