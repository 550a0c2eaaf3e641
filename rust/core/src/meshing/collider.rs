//! The collision faces of a section.
//!
//! The physics engine's time goes with the number of triangles, and that with the number of
//! vertices. So cubes get a vertex only where their surface has a corner, or where the section's
//! border makes one. The eight cells around a lattice point decide that, and every section that
//! touches the point sees all eight, so there are no T-junctions between sections either.

use std::array::from_fn;

use glam::{IVec3, Vec3};

use super::collider_parts::{Collider, ColliderBuffers};
use super::contents::{Content, Piece};
use super::culling::Culling;
use super::occupancy::Rows;
use super::slice::{Slice, for_each_face};
use super::smoothing::{Smoothing, fold};
use super::space::Space;
use super::sweep::{PointRows, triangulate};
use super::weld::wound;
use crate::blocks::Facet;
use crate::voxel::CellBox;

pub(super) fn build(
    culling: Culling<'_>,
    smoothing: &Smoothing,
    space: &Space,
    buffers: &mut ColliderBuffers,
) -> Collider {
    let triangles = &mut buffers.triangles;
    triangles.clear();
    let mut push = |corners: [Vec3; 3]| triangles.push(corners.map(Vec3::into));
    culling.for_each_slice(|slice, mut rows| {
        let is_clockwise = slice.is_clockwise();
        for_each_face(smoothing.take_moved(slice, &mut rows), |u, v| {
            let (points, shifts) = smoothing.corners(slice, u, v);
            let offsets = shifts.map(|shift| shift.offset);
            let positions: [_; 4] = from_fn(|i| space.position(points[i], offsets[i]));
            for triangle in fold(points, offsets) {
                push(wound(triangle, is_clockwise).map(|corner| positions[corner]));
            }
        });
        let plane = space.plane(slice);
        triangulate(
            &rows,
            &joints(culling, slice),
            #[inline(always)]
            |triangle| push(wound(triangle, is_clockwise).map(|[u, v]| plane.position(u, v))),
        );
    });
    let mut push_facet = |cell, facet: &Facet| {
        for triangle in facet.polygon.triangles() {
            push(wound(triangle, false).map(|corner| space.position(cell, corner)));
        }
    };
    culling.for_each_shaped_cell(|cell| culling.for_each_facet(cell, |f| push_facet(cell, f)));
    for_each_facet_out_of_cube(culling, push_facet);
    Collider::new(buffers, space, culling.extent)
}

/// A cube stands for all in its cell, but for a mesh that reaches out of that.
fn for_each_facet_out_of_cube(culling: Culling<'_>, mut visit: impl FnMut(IVec3, &Facet)) {
    let protrudes = |piece: &Piece| culling.blocks.overhang(&piece.block) > 0;
    let is_shared = |pieces: &[Piece]| pieces.len() > 1 && pieces.iter().any(protrudes);
    if !culling.padded.contents.all_pieces().any(is_shared) {
        return;
    }
    let cells = CellBox::cube(IVec3::ZERO, culling.extent as i32).cells();
    for cell in cells.filter(|&cell| culling.padded.content(cell).has(Content::SOLID)) {
        culling.for_each_shape(cell, |culled| {
            if protrudes(culled.piece) {
                culled.facets().for_each(|facet| visit(cell, facet));
            }
        });
    }
}

/// The lattice points at which the faces of `slice` need a vertex, if they touch them.
#[inline]
fn joints(culling: Culling<'_>, slice: Slice) -> PointRows {
    let sides = |flag| {
        let mask = culling.masks.with(flag);
        [0, 1].map(|side| mask.plane(slice.axis(), slice.plane() + side))
    };
    let [back, front] = sides(Content::SOLID);
    let border = 1 | 1 << culling.extent;
    let steps: Rows = from_fn(|v| back[v] ^ back[v] >> 1 | front[v] ^ front[v] >> 1 | border);
    let along_u = |v: usize| steps[v] | steps[v + 1];
    let mut joints: PointRows = from_fn(|v| {
        let changes = back[v] ^ back[v + 1] | front[v] ^ front[v + 1];
        along_u(v) & (changes | changes >> 1)
    });
    [0, culling.extent].into_iter().for_each(|v| joints[v] = along_u(v));

    // What smooth cubes and other shapes leave of a face depends on cells that are too far away.
    let contents = &culling.padded.contents;
    if contents.any_has(Content::SMOOTH) || !contents.agree(Content::COLLIDES, Content::SOLID) {
        let (smooth, collides) = (sides(Content::SMOOTH), sides(Content::COLLIDES));
        let odd: Rows = from_fn(|v| {
            smooth[0][v] | smooth[1][v] | collides[0][v] & !back[v] | collides[1][v] & !front[v]
        });
        for (v, joints) in joints.iter_mut().enumerate() {
            let cells = odd[v] | odd[v + 1];
            *joints |= cells | cells >> 1;
        }
    }
    joints
}
