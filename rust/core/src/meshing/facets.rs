//! Drawing the shapes that are not cubes.

use glam::{IVec3, Vec3};

use super::contents::Content;
use super::culling::CulledShape;
use super::occlusion::{Gradient, Occlusion};
use super::render::SectionRenderer;
use super::slice::Slice;
use super::templates::shaded_face;
use super::writer::SurfaceWriter;
use super::{Finish, VertexAttributes};
use crate::blocks::ShapeId;
use crate::voxel::Face;

/// The ambient occlusion across one facet.
pub(super) struct Shading {
    gradient: Gradient,
    axes: [usize; 2],
}

impl Shading {
    /// `color` with the alpha of a point in the cell.
    #[inline(always)]
    pub fn apply(&self, [red, green, blue, _]: [u8; 4], position: &Vec3) -> [u8; 4] {
        let [u, v] = self.axes.map(|axis| position.as_ref()[axis]);
        [red, green, blue, self.gradient.alpha(u, v)]
    }
}

impl SectionRenderer<'_> {
    pub fn add_shapes(&self, writer: &mut SurfaceWriter) {
        self.culling.for_each_shaped_cell(|cell| {
            self.culling.for_each_shape(cell, |culled| match culled.piece.block.shape {
                _ if culled.piece.is_flowing() => self.add_flowing(cell, culled.piece, writer),
                ShapeId::BuiltIn(_) => self.add_built_in(cell, culled, writer),
                ShapeId::Mesh(_) => self.add_mesh(cell, culled, writer),
            })
        });
    }

    fn add_built_in(&self, cell: IVec3, culled: &CulledShape<'_, '_>, writer: &mut SurfaceWriter) {
        let piece = culled.piece;
        let (templates, corners) =
            writer.templates.of(culled.shape, piece.voxel.transform(), self.space);
        let shown =
            templates.iter().enumerate().filter(|(n, template)| culled.shows(*n, template.side));
        let mut shown = shown.map(|(_, template)| template);
        let Some(mut template) = shown.next() else { return };
        let builder = writer.builders.of(piece, None);
        let finish = Finish::new(&piece.block, piece.attributes.user_data());
        loop {
            let finish = finish.with_tile(self.culling.tile(cell, piece, template.tile_face));
            let shading = self.shading(cell, template.shaded_face, template.side);
            let shift = template.uv_shift(cell.as_vec3().into());
            builder.push_fan(
                template.corners(corners),
                #[inline(always)]
                |at| {
                    let color = shading.apply(piece.block.color, &at.position);
                    let attributes = VertexAttributes { color, uv: (at.uv + shift).into(), finish };
                    (self.space.position(cell, at.position), template.frame, attributes)
                },
            );
            let Some(next) = shown.next() else { return };
            template = next;
        }
    }

    fn add_mesh(&self, cell: IVec3, culled: &CulledShape<'_, '_>, writer: &mut SurfaceWriter) {
        let piece = culled.piece;
        let finish = Finish::new(&piece.block, piece.attributes.user_data());
        for facet in culled.facets() {
            let finish = finish.with_tile(self.culling.tile(cell, piece, facet.tile_face));
            let face = shaded_face(facet, piece.voxel.transform());
            let shading = self.shading(cell, face, facet.side);
            let builder = writer.builders.of(piece, facet.polygon.material);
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
    pub fn shading(&self, cell: IVec3, face: Option<Face>, side: Option<Face>) -> Shading {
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
