//! The collision faces of a section.

use std::hash::BuildHasher;

use glam::Vec3;
use rustc_hash::FxBuildHasher;

use super::culling::Culling;
use super::section::{CubeFaces, Space};
use super::smoothing::{Smoothing, fold};
use super::weld::{Outline, wound};

/// Triangles as `ConcavePolygonShape3D` takes them, clockwise seen from outside.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Collider {
    /// Measured from the section's anchor.
    pub triangles: Vec<[[f32; 3]; 3]>,
    /// Equal for equal triangles. It saves the physics engine from building the same shape again.
    pub fingerprint: u64,
}

pub(super) fn build(
    culling: Culling<'_>,
    smoothing: &Smoothing,
    space: Space,
    faces: &mut CubeFaces,
    triangles: &mut Vec<[[f32; 3]; 3]>,
) -> Collider {
    // One key for all, since colliders ignore block type.
    faces.refill(culling, smoothing, false, |_| |_, _| 0);
    faces.find_joints(culling);
    triangles.clear();
    let mut push = |corners: [Vec3; 3], is_clockwise| {
        triangles.push(wound(corners, is_clockwise).map(Vec3::into))
    };

    let mut outline = Outline::default();
    for quad in &faces.quads {
        faces.joints.trace(quad, &mut outline);
        let position = |index: usize| {
            let at = outline.points()[index];
            space.position(quad.slice.point(at.u.into(), at.v.into()), Vec3::ZERO)
        };
        outline.triangulate(|triangle| push(triangle.map(position), quad.slice.is_clockwise()));
    }
    for quad in &faces.bent {
        let (points, shifts) = smoothing.corners(quad);
        let offsets = shifts.map(|shift| shift.offset);
        for triangle in fold(points, offsets) {
            push(
                triangle.map(|corner| space.position(points[corner], offsets[corner])),
                quad.slice.is_clockwise(),
            );
        }
    }
    culling.for_each_shaped_cell(|cell| {
        culling.for_each_facet(cell, |_, facet| {
            for triangle in facet.polygon.triangles() {
                push(triangle.map(|corner| space.position(cell, corner)), false);
            }
        });
    });

    if triangles.is_empty() {
        return Collider::default();
    }
    let bytes: &[u8] = bytemuck::cast_slice(triangles);
    Collider { fingerprint: FxBuildHasher.hash_one(bytes), triangles: triangles.clone() }
}
