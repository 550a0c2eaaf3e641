//! The surfaces of a section: what each cube face looks like, as vertices.

use super::Surface;
use super::corners::Corner;
use super::culling::Culling;
use super::faces::{CubeFaces, occlusion_of};
use super::greedy::Quad;
use super::section::SIDE;
use super::smoothing::{Smoothing, folds_from_first_corner};
use super::space::Space;
use super::weld::{Joints, wound, wound_halves};
use super::writer::{SmoothedFrames, SurfaceWriter};

/// Drawing one gathered section.
pub(super) struct SectionRenderer<'a> {
    pub culling: Culling<'a>,
    pub smoothing: &'a Smoothing,
    pub space: &'a Space,
    /// Of ambient occlusion.
    pub strength: f32,
}

impl SectionRenderer<'_> {
    pub fn run(&self, faces: &mut CubeFaces, writer: &mut SurfaceWriter) -> Vec<Surface> {
        faces.refill(self.culling, self.smoothing, self.strength > 0.0);
        faces.find_joints(self.culling);
        writer.begin(&self.culling.padded.contents, self.strength);
        for quad in &faces.quads {
            quad.specialized(
                #[inline(always)]
                |quad| match faces.joints.is_plain(quad) {
                    true => self.add_plain_quad(quad, writer),
                    false => self.add_welded_quad(*quad, &faces.joints, writer),
                },
            );
        }
        writer.write_corners(self.space);
        if !faces.smoothed.is_empty() {
            let mut frames = std::mem::take(&mut writer.smoothed_frames);
            frames.begin(self.space);
            for quad in &faces.smoothed {
                self.add_smoothed(quad, &mut frames, writer);
            }
            writer.smoothed_frames = frames;
        }
        self.add_shapes(writer);
        writer.finish()
    }

    #[inline(always)]
    fn add_plain_quad(&self, quad: &Quad, writer: &mut SurfaceWriter) {
        let (style, builder) = writer.style(&self.culling, quad);
        let (points, occlusion) = (quad.corners(), occlusion_of(quad));
        let corner =
            |at: usize| Corner::new(quad.slice, points[at], occlusion.corner(at), style.place);
        let indices = builder.corners.add([corner(0), corner(1), corner(2), corner(3)]);
        let halves = wound_halves(occlusion.cuts_from_first_corner(), quad.slice.is_clockwise());
        builder
            .triangles
            .extend_from_slice(&halves.map(|half| half.map(|at| indices[at as usize % 4])));
    }

    #[inline(never)]
    fn add_welded_quad(&self, quad: Quad, joints: &Joints, writer: &mut SurfaceWriter) {
        let (style, builder) = writer.style(&self.culling, &quad);
        let (mut indices, mut count) = ([0; 4 * SIDE], 0);
        joints.outline(&quad).triangulate(
            #[inline(always)]
            |point, triangle| {
                let at = [0, 1].map(|axis| quad.min[axis] + point.offset[axis] as u8);
                let shade = occlusion_of(&quad).corner(point.corner);
                [indices[count]] =
                    builder.corners.add([Corner::new(quad.slice, at, shade, style.place)]);
                count += 1;
                if let Some(triangle) = triangle {
                    let triangle = wound(triangle, quad.slice.is_clockwise());
                    builder.triangles.push(triangle.map(|at| indices[at]));
                }
            },
        );
    }

    fn add_smoothed(&self, quad: &Quad, frames: &mut SmoothedFrames, writer: &mut SurfaceWriter) {
        let (style, builder) = writer.style(&self.culling, quad);
        let (points, shifts) =
            self.smoothing.corners(quad.slice, quad.min[0].into(), quad.min[1].into());
        let (facing, occlusion) = (quad.slice.face().normal().as_vec3(), occlusion_of(quad));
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
