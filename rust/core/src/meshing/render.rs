//! The surfaces of a section: what each cube face looks like, as vertices.

use super::Surface;
use super::culling::Culling;
use super::faces::{CubeFaces, content_of, occlusion_of};
use super::greedy::Quad;
use super::painter::{BentFrames, Painter};
use super::smoothing::{Smoothing, folds_from_first_corner};
use super::space::Space;
use super::weld::{Joints, wound, wound_halves};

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
        painter.begin(&self.culling.padded.contents, self.strength);
        for quad in &faces.quads {
            quad.specialized(
                #[inline(always)]
                |quad| match faces.joints.is_plain(quad) {
                    true => self.add_plain_quad(quad, painter),
                    false => self.add_welded_quad(*quad, &faces.joints, painter),
                },
            );
        }
        if !faces.bent.is_empty() {
            let mut frames = std::mem::take(&mut painter.bent_frames);
            frames.begin(self.space);
            faces.bent.iter().for_each(|quad| self.add_bent_face(quad, &mut frames, painter));
            painter.bent_frames = frames;
        }
        self.add_shapes(painter);
        painter.finish()
    }

    #[inline(always)]
    fn add_plain_quad(&self, quad: &Quad, painter: &mut Painter) {
        let contents = &self.culling.padded.contents;
        let (style, builder) = painter.style(contents, content_of(quad), quad.slice.face());
        let (plane, occlusion) = (self.space.plane(quad.slice), occlusion_of(quad));
        let ([u0, v0], [u1, v1]) = (quad.min, quad.max);
        let ([a, b], [d, c]) = (style.uvs([u0, u1], v0), style.uvs([u0, u1], v1));
        let vertex = |u: u8, v: u8, uv, corner| {
            let attributes = style.attributes(uv, occlusion.corner(corner));
            (plane.position(u.into(), v.into()), style.frame, attributes)
        };
        builder.push_quad(
            [
                vertex(u0, v0, a, 0),
                vertex(u1, v0, b, 1),
                vertex(u1, v1, c, 2),
                vertex(u0, v1, d, 3),
            ],
            wound_halves(occlusion.cuts_from_first_corner(), quad.slice.is_clockwise()),
        );
    }

    #[inline(never)]
    fn add_welded_quad(&self, quad: Quad, joints: &Joints, painter: &mut Painter) {
        let contents = &self.culling.padded.contents;
        let (style, builder) = painter.style(contents, content_of(&quad), quad.slice.face());
        let (plane, occlusion) = (self.space.plane(quad.slice), occlusion_of(&quad));
        let first = builder.next_index();
        joints.outline(&quad).triangulate(
            #[inline(always)]
            |point, triangle| {
                let [u, v] = [0, 1].map(|axis| quad.min[axis] + point.offset[axis] as u8);
                let attributes =
                    style.attributes(style.uvs([u; 2], v)[0], occlusion.corner(point.corner));
                let position = plane.position(u.into(), v.into());
                builder.push_vertices([(position, style.frame, attributes)]);
                if let Some(triangle) = triangle {
                    builder.push_triangle(first, wound(triangle, quad.slice.is_clockwise()));
                }
            },
        );
    }

    fn add_bent_face(&self, quad: &Quad, frames: &mut BentFrames, painter: &mut Painter) {
        let (contents, face) = (&self.culling.padded.contents, quad.slice.face());
        let (style, builder) = painter.style(contents, content_of(quad), face);
        let (points, shifts) =
            self.smoothing.corners(quad.slice, quad.min[0].into(), quad.min[1].into());
        let (facing, occlusion) = (face.normal().as_vec3(), occlusion_of(quad));
        let mut packed = [style.frame; 4];
        for (frame, shift) in packed.iter_mut().zip(&shifts) {
            if shift.normal.dot(facing) > 0.0 {
                *frame = frames.get(style, shift, self.space);
            }
        }
        let vertices = std::array::from_fn(
            #[inline(always)]
            |corner| {
                let (point, offset) = (points[corner], shifts[corner].offset);
                // Where a corner has moved, the step that shaded it is gone.
                let shade = occlusion.corner(corner) * u8::from(shifts[corner].filled == 0);
                let uv = style.projection.uv(point.as_vec3() + offset);
                let attributes = style.attributes(uv.into(), shade);
                (self.space.position(point, offset), packed[corner], attributes)
            },
        );
        let offsets = shifts.map(|shift| shift.offset);
        let triangles =
            wound_halves(folds_from_first_corner(points, offsets), quad.slice.is_clockwise());
        builder.push_quad(vertices, triangles);
    }
}
