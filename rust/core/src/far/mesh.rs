//! From a tile's columns to quads.

use std::ops::Range;

use glam::{IVec2, IVec3, Vec3, Vec3Swizzles};

use super::Tile;
use super::columns::{Columns, Span};
use super::looks::Look;
use crate::grid::CoarseArea;
use crate::meshing::{
    Finish, Material, MeshSettings, Section, Surface, SurfaceBuilder, VertexAttributes, brightness,
    frame,
};
use crate::voxel::Face;

const SIDE: i32 = CoarseArea::SIDE;

/// What one tile draws.
#[derive(Debug)]
pub struct FarMesh {
    /// Which one.
    pub tile: Tile,
    /// Where its vertices are measured from, in the world's own space.
    pub origin: Vec3,
    /// Each quad has four vertices of its own, which a shader may rely on.
    pub surface: Surface,
}

/// X and Z count columns, and Y cells.
#[derive(Clone, Copy)]
struct Quad {
    min: IVec3,
    max: IVec3,
    paint: Paint,
}

#[derive(Clone, Copy, PartialEq)]
struct Paint {
    color: [u8; 3],
    finish: Finish,
    /// It is lit as if it looked this way.
    face: Face,
    /// Whether it may only close a tile or a hole, inside the land that goes on there.
    is_cut: bool,
}

impl Paint {
    /// Where water is cut open, the near view's goes on and is seen through. So the cut looks like the bed.
    fn new(look: Look, face: Face, is_cut: bool) -> Self {
        let (color, finish, face) = match look.bed.filter(|_| is_cut && face != Face::NegY) {
            Some((color, finish)) => (color, finish, Face::PosY),
            None if face == Face::PosY => (look.top, look.finish, face),
            None => (look.side, look.finish, face),
        };
        Self { color, finish, face, is_cut }
    }
}

/// Joins the equal quads that follow each other along `axis`. They must be in that order.
fn merge(quads: &mut Vec<Quad>, axis: usize) {
    quads.dedup_by(|next, last| {
        let (mut min, mut max) = (last.min, last.max);
        (min[axis], max[axis]) = (last.max[axis], next.max[axis]);
        let follows = (next.min, next.max, next.paint) == (min, max, last.paint);
        if follows {
            last.max = max;
        }
        follows
    });
}

/// All that look one way. The tile's border counts as air, so that it is closed whatever lies beside it.
fn quads_of(columns: &Columns, uncut: &Columns, slice_height: i32, face: Face) -> Vec<Quad> {
    let (mut quads, normal) = (Vec::new(), face.normal());
    for column in 0..CoarseArea::COLUMNS {
        let (at, spans) =
            (IVec2::new(column as i32 % SIDE, column as i32 / SIDE), columns.get(column));
        let beside = Some(at + normal.xz()).filter(|at| at.as_uvec2().max_element() < SIDE as u32);
        let beside = beside.map(|at| (at.x + at.y * SIDE) as usize);
        let is_side_cut = beside.is_none_or(|at| columns.get(at) != uncut.get(at));
        let beside = beside.map_or(&[][..], |at| columns.get(at));
        let mut add = |span: Span| {
            let (mut min, mut max) =
                (at.extend(span.bottom).xzy(), (at + 1).extend(span.top).xzy());
            let plane = if face.is_positive() { max } else { min }[face.axis()];
            (min[face.axis()], max[face.axis()]) = (plane, plane);
            let is_cut = match face {
                Face::PosY => {
                    span.top <= slice_height
                        && uncut.get(column).iter().all(|old| old.top != span.top)
                }
                Face::NegY => uncut.get(column).iter().all(|old| old.bottom != span.bottom),
                _ => is_side_cut,
            };
            quads.push(Quad { min, max, paint: Paint::new(span.look, face, is_cut) });
        };
        for (index, &span) in spans.iter().enumerate() {
            let is_open_below = || {
                columns.floor != Some(span.bottom)
                    && spans.get(index + 1).is_none_or(|below| below.top < span.bottom)
            };
            match face {
                Face::PosY if index == 0 || spans[index - 1].bottom > span.top => add(span),
                Face::NegY if is_open_below() => add(span),
                Face::PosY | Face::NegY => {}
                _ => span.for_each_part_outside(beside.iter().map(Span::heights), &mut add),
            }
        }
    }
    for axis in [0, 2].into_iter().filter(|&axis| axis != face.axis()) {
        let key = |q: &Quad| (q.min.y, q.max.y, q.min[2 - axis], q.min[axis]);
        quads.sort_unstable_by_key(key);
        merge(&mut quads, axis);
    }
    quads
}

/// The heights that are not drawn in each quarter of a tile, from the top.
fn cuts(holes: &[Section], slice_height: i32) -> [Vec<Range<i32>>; 4] {
    let mut cuts: [_; 4] =
        std::array::from_fn(|_| Vec::from_iter(slice_height.checked_add(1).map(|y| y..i32::MAX)));
    for hole in holes {
        let (cells, quarter) = (hole.cells(), hole.coords & 1);
        cuts[(quarter.x + 2 * quarter.z) as usize].push(cells.min.y..cells.max.y + 1);
    }
    cuts.iter_mut().for_each(|cuts| cuts.sort_unstable_by_key(|cut| std::cmp::Reverse(cut.end)));
    cuts
}

/// None if nothing is left to draw.
pub(super) fn mesh(
    tile: Tile,
    uncut: &Columns,
    holes: &[Section],
    settings: &MeshSettings,
) -> Option<FarMesh> {
    let cuts = cuts(holes, settings.slice_height);
    let quarter =
        |column: i32| (2 * (column % SIDE) / SIDE + 2 * (2 * column / SIDE / SIDE)) as usize;
    let columns = &uncut.without(|column| &cuts[quarter(column as i32)]);
    let (area, mut builder) = (tile.area(), SurfaceBuilder::default());
    let origin = area.origin.extend(columns.heights().end).xzy();
    // What occlusion takes from a near step, on the whole.
    let step_shadow = i32::from(u8::MAX - brightness(1, settings.ambient_occlusion));
    let lighting = |face: Face| {
        let right = face.texture_axes()[0].normal().as_vec3();
        (frame(face.normal().as_vec3(), right, false), step_shadow * i32::from(face != Face::PosY))
    };
    for face in Face::ALL {
        let [right, down] = face.texture_axes().map(|axis| axis.normal().as_vec3());
        let (own, upward) = (lighting(face), lighting(Face::PosY));
        let [u, v] = [1, 2].map(|next| IVec3::AXES[(face.axis() + next) % 3]);
        let triangles =
            if face.is_positive() { [[0, 2, 1], [0, 3, 2]] } else { [[0, 1, 2], [0, 2, 3]] };
        for Quad { min, max, paint } in quads_of(columns, uncut, settings.slice_height, face) {
            let ([red, green, blue], finish) = (paint.color, paint.finish);
            let (frame, shadow) = if paint.face == face { own } else { upward };
            // A high wall is dark only at its foot.
            let shade = u8::MAX - (shadow * area.step / (max.y - min.y).max(area.step)) as u8;
            // The shader draws a cut behind what it touches, and knows it by an even shade.
            let shade = shade & !1 | u8::from(!paint.is_cut);
            let vertex = |corner: IVec3| {
                let point =
                    (corner * IVec3::new(area.step, 1, area.step) - IVec3::Y * origin.y).as_vec3();
                let (color, uv) = ([red, green, blue, shade], [right.dot(point), down.dot(point)]);
                (point * settings.cell_size, frame, VertexAttributes { color, uv, finish })
            };
            let corners = [min, min + u * (max - min), max, min + v * (max - min)];
            builder.push_quad(corners.map(vertex), triangles);
        }
    }
    let origin = origin.as_vec3() * settings.cell_size;
    (builder.next_index() > 0).then(|| FarMesh {
        tile,
        origin,
        surface: builder.finish(Material::default()),
    })
}
