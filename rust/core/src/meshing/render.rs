//! The surfaces of a section: what each face looks like, as vertices.

use glam::{IVec3, Vec2, Vec3};

use super::contents::{Content, Piece};
use super::culling::Culling;
use super::faces::{CubeFaces, content_of, occlusion_of};
use super::greedy::Quad;
use super::occlusion::{Occlusion, brightness};
use super::section::SIDE;
use super::smoothing::{Smoothing, folds_from_first_corner};
use super::space::Space;
use super::surface::{Frame, SurfaceBuilder, frame};
use super::weld::{Joints, wound, wound_halves};
use super::{Finish, Material, Surface, VertexAttributes};
use crate::blocks::{Facet, MaterialId, ShapeId, ShapeVertex};
use crate::voxel::{Face, Transform};

/// Turns a section's lattice points into the UVs of a face, which repeat every cell.
#[derive(Clone, Copy, Debug)]
struct Projection {
    right: Vec3,
    down: Vec3,
    /// Keeps UVs positive.
    origin: Vec2,
}

impl Projection {
    /// For the side `face` of a block, before its `transform`.
    fn new(face: Face, transform: Transform) -> Self {
        let axes = face.texture_axes().map(|axis| transform.face(axis));
        let [right, down] = axes.map(|axis| axis.normal().as_vec3());
        let origin = axes.map(|axis| if axis.is_positive() { 0.0 } else { SIDE as f32 });
        Self { right, down, origin: origin.into() }
    }

    #[inline]
    fn uv(self, point: Vec3) -> Vec2 {
        self.origin + Vec2::new(self.right.dot(point), self.down.dot(point))
    }
}

/// What the vertices of one side of one kind of cube share.
#[derive(Clone, Copy, Debug)]
struct Style {
    surface: usize,
    frame: Frame,
    mirrored: bool,
    projection: Projection,
    /// How the UV changes along the slice's `u` and `v`.
    uv_steps: [Vec2; 2],
    color: [u8; 4],
    finish: Finish,
}

impl Style {
    #[inline(always)]
    fn attributes(&self, uv: Vec2, alpha: u8) -> VertexAttributes {
        let color = u32::from_le_bytes(self.color) & 0x00FF_FFFF | u32::from(alpha) << 24;
        VertexAttributes { color: color.to_le_bytes(), uv: uv.into(), finish: self.finish }
    }
}

const UNMADE: u32 = u32::MAX;

/// The surfaces in the making, and what has been worked out about their faces.
#[derive(Debug, Default)]
pub(super) struct Painter {
    /// Those in use, each with the builder of the same index.
    materials: Vec<Material>,
    builders: Vec<SurfaceBuilder>,
    styles: Vec<Style>,
    /// For each side of each content, which of them it has.
    style_places: Vec<u32>,
}

impl Painter {
    fn surface(&mut self, piece: &Piece, mesh_material: Option<MaterialId>) -> usize {
        let material = Material::of(&piece.block, mesh_material);
        self.materials.iter().position(|&known| known == material).unwrap_or_else(|| {
            self.materials.push(material);
            self.builders
                .resize_with(self.builders.len().max(self.materials.len()), Default::default);
            self.materials.len() - 1
        })
    }

    #[inline(always)]
    fn style(&mut self, job: &Job<'_>, quad: &Quad) -> (&Style, &mut SurfaceBuilder) {
        let (content, face) = (content_of(quad), quad.slice.face());
        let slot = content.index() * 6 + face.index();
        if self.style_places[slot] == UNMADE {
            let style = self.new_style(job.culling.padded.contents.pieces(content), face);
            self.style_places[slot] = self.styles.len() as u32;
            self.styles.push(style);
        }
        let style = &self.styles[self.style_places[slot] as usize];
        (style, &mut self.builders[style.surface])
    }

    #[cold]
    fn new_style(&mut self, pieces: &[Piece], face: Face) -> Style {
        let piece = pieces.iter().find(|piece| piece.is_drawn).unwrap_or(&pieces[0]);
        let transform = piece.voxel.transform();
        let tile_face = transform.source_face(face);
        let (projection, mirrored) =
            (Projection::new(tile_face, transform), transform.is_mirrored());
        Style {
            surface: self.surface(piece, None),
            frame: frame(face.normal().as_vec3(), projection.right, mirrored),
            mirrored,
            projection,
            uv_steps: face.plane_axes().map(|a| Vec2::new(projection.right[a], projection.down[a])),
            color: piece.block.color,
            finish: finish_of(piece, tile_face),
        }
    }
}

fn finish_of(piece: &Piece, tile_face: Face) -> Finish {
    let tile = piece.attributes.tile().or(piece.block.tile_of(tile_face));
    Finish::new(&piece.block, tile, piece.attributes.user_data())
}

/// Drawing one gathered section.
pub(super) struct Job<'a> {
    pub culling: Culling<'a>,
    pub smoothing: &'a Smoothing,
    pub space: &'a Space,
    /// Of ambient occlusion.
    pub strength: f32,
}

impl Job<'_> {
    pub fn run(&self, faces: &mut CubeFaces, painter: &mut Painter) -> Vec<Surface> {
        faces.refill(self.culling, self.smoothing, self.strength > 0.0);
        faces.find_joints(self.culling);
        painter.styles.clear();
        painter.style_places.clear();
        painter.style_places.resize(self.culling.padded.contents.len() * 6, UNMADE);

        let alphas = [0.0, 1.0, 2.0, 3.0].map(|shade| brightness(shade, self.strength));
        for quad in &faces.quads {
            quad.specialized(
                #[inline(always)]
                |quad| self.add_quad(quad, &faces.joints, alphas, painter),
            );
        }
        for quad in &faces.bent {
            self.add_bent_face(quad, alphas, painter);
        }
        self.culling.for_each_shaped_cell(|cell| {
            self.culling
                .for_each_facet(cell, |piece, facet| self.add_facet(cell, piece, facet, painter));
        });

        let built = painter.materials.drain(..).zip(&mut painter.builders);
        let mut surfaces: Vec<_> =
            built.map(|(material, builder)| builder.finish(material)).collect();
        surfaces.sort_unstable_by_key(|surface| surface.material);
        surfaces
    }

    #[inline(always)]
    fn add_quad(&self, quad: &Quad, joints: &Joints, alphas: [u8; 4], painter: &mut Painter) {
        let ((style, builder), occlusion) = (painter.style(self, quad), occlusion_of(quad));
        let (plane, is_clockwise) = (self.space.plane(quad.slice), quad.slice.is_clockwise());
        let vertex = |[u, v]: [u8; 2], corner: usize| {
            let [du, dv] = style.uv_steps;
            let uv = style.projection.origin + du * f32::from(u) + dv * f32::from(v);
            let alpha = alphas[usize::from(occlusion.corner(corner))];
            (plane.position(u.into(), v.into()), style.frame, style.attributes(uv, alpha))
        };
        let outline = joints.outline(quad);
        if outline.is_plain() {
            let [a, b, c, d] = quad.corners();
            let triangles = wound_halves(occlusion.cuts_from_first_corner(), is_clockwise);
            builder.push_quad([vertex(a, 0), vertex(b, 1), vertex(c, 2), vertex(d, 3)], triangles);
        } else {
            let first = builder.next_index();
            outline.triangulate(
                #[inline(always)]
                |point, triangle| {
                    let at = [0, 1].map(|axis| quad.min[axis] + point.offset[axis] as u8);
                    builder.push_vertices([vertex(at, point.corner)]);
                    if let Some(triangle) = triangle {
                        builder.push_triangle(first, wound(triangle, is_clockwise));
                    }
                },
            );
        }
    }

    fn add_bent_face(&self, quad: &Quad, alphas: [u8; 4], painter: &mut Painter) {
        let ((style, builder), occlusion) = (painter.style(self, quad), occlusion_of(quad));
        let (points, shifts) =
            self.smoothing.corners(quad.slice, quad.min[0].into(), quad.min[1].into());
        let facing = quad.slice.face().normal().as_vec3();
        let vertex = |corner: usize| {
            let (point, shift) = (points[corner], shifts[corner]);
            // Where a corner has moved, the step that shaded it is gone.
            let shade = if shift.offset == Vec3::ZERO { occlusion.corner(corner) } else { 0 };
            let frame = match shift.normal.dot(facing) > 0.0 {
                true => {
                    let across = shift.normal.cross(style.projection.down);
                    let tangent = if style.mirrored { -across } else { across };
                    self.scaled_frame(shift.normal, tangent, style.mirrored)
                }
                false => style.frame,
            };
            let uv = style.projection.uv(point.as_vec3() + shift.offset);
            let attributes = style.attributes(uv, alphas[usize::from(shade)]);
            (self.space.position(point, shift.offset), frame, attributes)
        };
        let offsets = shifts.map(|shift| shift.offset);
        let triangles =
            wound_halves(folds_from_first_corner(points, offsets), quad.slice.is_clockwise());
        builder.push_quad([vertex(0), vertex(1), vertex(2), vertex(3)], triangles);
    }

    fn add_facet(&self, cell: IVec3, piece: &Piece, facet: &Facet, painter: &mut Painter) {
        let surface = painter.surface(piece, facet.polygon.material);
        let builder = &mut painter.builders[surface];
        let finish = finish_of(piece, facet.tile_face);
        let face = piece.voxel.transform().face(facet.tile_face);
        let (occlusion, [u, v]) = (self.facet_occlusion(cell, face, facet), face.plane_axes());
        let alpha = |position: Vec3| match occlusion {
            Occlusion(0) => u8::MAX,
            _ => {
                let point = Vec2::new(position[u], position[v]).clamp(Vec2::ZERO, Vec2::ONE);
                brightness(occlusion.within(point), self.strength)
            }
        };
        let vertex = |at: &ShapeVertex, frame, uv: Vec2, [red, green, blue, _]: [u8; 4]| {
            let attributes = VertexAttributes {
                color: [red, green, blue, alpha(at.position)],
                uv: uv.into(),
                finish,
            };
            (self.space.position(cell, at.position), frame, attributes)
        };
        let frame_at = |at: &ShapeVertex| self.scaled_frame(at.normal, at.tangent, at.mirrored);

        let (corners, color) = (&facet.polygon.vertices[..], piece.block.color);
        if matches!(piece.block.shape, ShapeId::Mesh(_)) {
            let tint = |at: &ShapeVertex| {
                std::array::from_fn(|i| (u16::from(color[i]) * u16::from(at.color[i]) / 255) as u8)
            };
            builder.push_fan(corners, |at| vertex(at, frame_at(at), at.uv, tint(at)));
        } else {
            // Our shapes are flat-shaded, and their UVs run on from the neighbouring cubes'.
            let (frame, first) = (frame_at(&corners[0]), &corners[0]);
            let projection = Projection::new(facet.tile_face, piece.voxel.transform());
            let shift = projection.uv(cell.as_vec3() + first.position) - first.uv;
            builder.push_fan(corners, |at| vertex(at, frame, at.uv + shift, color));
        }
    }

    /// A facet that looks along an axis is shaded by the cells around it; others are not.
    fn facet_occlusion(&self, cell: IVec3, face: Face, facet: &Facet) -> Occlusion {
        let axis = face.axis();
        if facet.polygon.vertices[0].normal[axis].abs() < 0.99 {
            return Occlusion::default();
        }
        let level = cell[axis] + 1 + facet.side.map_or(0, |side| side.normal()[axis]);
        let [u, v] = face.plane_axes().map(|axis| cell[axis] as usize);
        Occlusion::at(self.culling.masks.with(Content::OPAQUE).plane(axis, level as usize), u, v)
    }

    #[inline]
    fn scaled_frame(&self, normal: Vec3, tangent: Vec3, mirrored: bool) -> Frame {
        frame(normal / self.space.cell_size, tangent * self.space.cell_size, mirrored)
    }
}
