//! A solid's shapes on a body.

use godot::classes::{
    BoxShape3D, CollisionShape3D, ConvexPolygonShape3D, PhysicsServer3D, RigidBody3D, Shape3D,
};
use godot::prelude::*;
use rustc_hash::FxHashSet;
use voxel_arena_core::debris::Convex;
use voxel_arena_core::glam::{DAffine3, DMat3, DVec3};

use crate::convert::ToEngine;

/// The most `CollisionShape3D` children of a body.
const MAX_NODES: usize = 64;

/// `matrix` without its scale, mirroring and shear, which no body or shape may have.
pub fn rotation_of(matrix: DMat3) -> DMat3 {
    let x = matrix.x_axis.normalize();
    let y = matrix.y_axis.reject_from_normalized(x).normalize();
    DMat3::from_cols(x, y, x.cross(y))
}

/// `transform` without its scale, mirroring and shear.
pub fn rigid(transform: DAffine3) -> DAffine3 {
    DAffine3::from_mat3_translation(rotation_of(transform.matrix3), transform.translation)
}

/// The size and the place of a box between two corners in cells.
fn fit_box([low, high]: [DVec3; 2], from_cells: DAffine3) -> (Vector3, Transform3D) {
    let rotation = rotation_of(from_cells.matrix3);
    let size = (rotation.transpose() * from_cells.matrix3).abs() * (high - low);
    let centre = from_cells.transform_point3(low.midpoint(high));
    (size.engine(), DAffine3::from_mat3_translation(rotation, centre).engine())
}

fn resource(shape: &Convex, from_cells: DAffine3) -> (Gd<Shape3D>, Transform3D) {
    match shape {
        &Convex::Box(low, high) => {
            let ((size, transform), mut resource) =
                (fit_box([low, high], from_cells), BoxShape3D::new_gd());
            resource.set_size(size);
            (resource.upcast(), transform)
        }
        Convex::Hull(points) => {
            let mut resource = ConvexPolygonShape3D::new_gd();
            let points = points.iter().map(|&point| from_cells.transform_point3(point).engine());
            resource.set_points(&points.collect::<PackedVector3Array>());
            (resource.upcast(), Transform3D::IDENTITY)
        }
    }
}

/// A box that has no node.
struct ExtraBox {
    owner: u32,
    shape: Gd<BoxShape3D>,
    /// The bits of its corners in cells. None while it is disabled.
    corners: Option<[[u64; 3]; 2]>,
}

/// The shapes of one body. Removing one takes time in proportion to all, so only the first few are
/// nodes, and the others are disabled and used again.
#[derive(Default)]
pub struct Shapes {
    extra: Vec<ExtraBox>,
    from_cells: DAffine3,
}

impl Shapes {
    /// Makes `shapes`, in which boxes come before hulls, the body's only ones.
    pub fn replace(&mut self, body: &mut Gd<RigidBody3D>, shapes: &[Convex], from_cells: DAffine3) {
        // Jolt builds a body's compound shape again at each change, unless the body is in no space.
        let (mut server, rid) = (PhysicsServer3D::singleton(), body.get_rid());
        let is_large = shapes.len() > MAX_NODES || !self.extra.is_empty();
        let space = (is_large && body.is_inside_tree()).then(|| server.body_get_space(rid));
        space.inspect(|_| server.body_set_space(rid, Rid::Invalid));
        let (extra, nodes) = shapes.split_at(shapes.len().saturating_sub(MAX_NODES));
        replace_nodes(body, nodes, from_cells);
        self.replace_extra(body, extra, from_cells);
        space.inspect(|&space| server.body_set_space(rid, space));
    }

    fn replace_extra(
        &mut self,
        body: &mut Gd<RigidBody3D>,
        shapes: &[Convex],
        from_cells: DAffine3,
    ) {
        let this = body.clone();
        let key = |corners: [DVec3; 2]| corners.map(|corner| corner.to_array().map(f64::to_bits));
        let boxes = Vec::from_iter(shapes.iter().filter_map(|shape| match *shape {
            Convex::Box(low, high) => Some([low, high]),
            Convex::Hull(_) => None,
        }));
        let mut missing = FxHashSet::from_iter(boxes.iter().copied().map(key));
        let is_in_place = std::mem::replace(&mut self.from_cells, from_cells) == from_cells;
        let is_kept =
            |extra: &mut ExtraBox| is_in_place && extra.corners.is_some_and(|c| missing.remove(&c));
        let kept = Vec::from_iter(self.extra.extract_if(.., is_kept));
        let mut spare = std::mem::replace(&mut self.extra, kept);
        for corners in boxes.into_iter().filter(|&corners| missing.contains(&key(corners))) {
            let ((size, transform), old) = (fit_box(corners, from_cells), spare.pop());
            let mut shape = old.as_ref().map_or_else(BoxShape3D::new_gd, |old| old.shape.clone());
            let owner =
                old.as_ref().map_or_else(|| body.create_shape_owner(&this), |old| old.owner);
            shape.set_size(size);
            body.shape_owner_set_transform(owner, transform);
            match old {
                Some(_) => body.shape_owner_set_disabled(owner, false),
                None => body.shape_owner_add_shape(owner, &shape),
            }
            self.extra.push(ExtraBox { owner, shape, corners: Some(key(corners)) });
        }
        for mut unused in spare {
            unused.corners.take().inspect(|_| body.shape_owner_set_disabled(unused.owner, true));
            self.extra.push(unused);
        }
    }
}

/// Makes `shapes` the body's only `CollisionShape3D` children.
fn replace_nodes(body: &mut Node, shapes: &[Convex], from_cells: DAffine3) {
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
