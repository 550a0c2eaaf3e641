//! Drawing the shapes that are not cubes.

use glam::{IVec3, Vec3};

use super::contents::Content;
use super::culling::Exposure;
use super::occlusion::{Gradient, Occlusion};
use super::painter::Painter;
use super::render::Job;
use super::slice::Slice;
use super::stamps::shaded_face;
use super::{Finish, VertexAttributes};
use crate::blocks::ShapeId;
use crate::voxel::Face;

/// The ambient occlusion across one facet.
struct Shading {
    gradient: Gradient,
    axes: [usize; 2],
}

impl Shading {
    /// `color` with the alpha of a point in the cell.
    #[inline(always)]
    fn apply(&self, [red, green, blue, _]: [u8; 4], position: &Vec3) -> [u8; 4] {
        let [u, v] = self.axes.map(|axis| position.as_ref()[axis]);
        [red, green, blue, self.gradient.alpha(u, v)]
    }
}

impl Job<'_> {
    pub fn add_shapes(&self, painter: &mut Painter) {
        self.culling.for_each_shaped_cell(|cell| {
            self.culling.for_each_shape(cell, |exposure| match exposure.piece.block.shape {
                ShapeId::BuiltIn(_) => self.add_built_in(cell, exposure, painter),
                ShapeId::Mesh(_) => self.add_mesh(cell, exposure, painter),
            })
        });
    }

    fn add_built_in(&self, cell: IVec3, exposure: &Exposure<'_, '_>, painter: &mut Painter) {
        let piece = exposure.piece;
        let (stamps, corners) =
            painter.stamps.of(exposure.shape, piece.voxel.transform(), self.space);
        let shown = stamps.iter().enumerate().filter(|(n, stamp)| exposure.shows(*n, stamp.side));
        let mut shown = shown.map(|(_, stamp)| stamp);
        let Some(mut stamp) = shown.next() else { return };
        let builder = painter.builders.of(piece, None);
        let finish = Finish::new(&piece.block, piece.attributes.user_data());
        loop {
            let finish = finish.with_tile(piece.tile(stamp.tile_face));
            let shading = self.shading(cell, stamp.shaded_face, stamp.side);
            let shift = stamp.uv_shift(cell.as_vec3().into());
            builder.push_fan(
                stamp.corners(corners),
                #[inline(always)]
                |at| {
                    let color = shading.apply(piece.block.color, &at.position);
                    let attributes = VertexAttributes { color, uv: (at.uv + shift).into(), finish };
                    (self.space.position(cell, at.position), stamp.frame, attributes)
                },
            );
            let Some(next) = shown.next() else { return };
            stamp = next;
        }
    }

    fn add_mesh(&self, cell: IVec3, exposure: &Exposure<'_, '_>, painter: &mut Painter) {
        let piece = exposure.piece;
        let finish = Finish::new(&piece.block, piece.attributes.user_data());
        for facet in exposure.facets() {
            let finish = finish.with_tile(piece.tile(facet.tile_face));
            let face = shaded_face(facet, piece.voxel.transform());
            let shading = self.shading(cell, face, facet.side);
            let builder = painter.builders.of(piece, facet.polygon.material);
            builder.push_fan(&facet.polygon.vertices, |at| {
                let tint =
                    |i: usize| u16::from(piece.block.color[i]) * u16::from(at.color[i]) / 255;
                let in_cell = at.position.clamp(Vec3::ZERO, Vec3::ONE);
                let color = shading.apply(std::array::from_fn(|i| tint(i) as u8), &in_cell);
                (
                    self.space.position(cell, at.position),
                    self.space.frame(at.normal, at.tangent, at.mirrored),
                    VertexAttributes { color, uv: at.uv.into(), finish },
                )
            });
        }
    }

    /// For a facet that looks towards `face`, if any, and lies on a `side` of its cell or inside.
    #[inline(always)]
    fn shading(&self, cell: IVec3, face: Option<Face>, side: Option<Face>) -> Shading {
        let gradient = |occlusion| Gradient::new(occlusion, self.strength);
        let Some(face) = face else {
            return Shading { gradient: gradient(Occlusion(0)), axes: [0; 2] };
        };
        let cell = cell.as_usizevec3().to_array();
        let slice = Slice::new(side.unwrap_or(face), cell[face.axis()]);
        let is_on_side = side.is_some() && slice.axis() == face.axis();
        let level = if is_on_side { slice.front() } else { slice.level() + 1 };
        let front = self.culling.masks.with(Content::OPAQUE).plane(face.axis(), level);
        let axes @ [u, v] = Slice::new(face, 0).plane_axes();
        Shading { gradient: gradient(Occlusion::at(front, cell[u], cell[v])), axes }
    }
}
