//! Drawing flowing fluid. A source is a plain cube.

use glam::{IVec3, Vec3};

use super::contents::Piece;
use super::render::SectionRenderer;
use super::writer::SurfaceWriter;
use super::{Finish, VertexAttributes};
use crate::blocks::Coverage;
use crate::voxel::Face;

/// Divided by a fluid's delay, it gives [`Finish::with_flow_speed`].
const SPEED_AT_DELAY_1: u16 = 60;

impl SectionRenderer<'_> {
    fn same_fluid(&self, cell: IVec3, piece: &Piece) -> Option<&Piece> {
        let mut pieces = self.culling.padded.pieces(cell).iter();
        pieces.find(|other| other.voxel.block() == piece.voxel.block())
    }

    /// How high the fluid stands at the lowest corner of `cell`. The four cells there agree on it, so
    /// their surfaces join.
    fn corner_height(&self, cell: IVec3, piece: &Piece) -> f32 {
        let (motion, mut sum, mut count) = (piece.block.motion, 0, 0);
        for at in [IVec3::new(1, 0, 1), IVec3::Z, IVec3::X, IVec3::ZERO].map(|step| cell - step) {
            let Some(fluid) = self.same_fluid(at, piece) else {
                count += u8::from(self.culling.padded.pieces(at).is_empty());
                continue;
            };
            if !fluid.is_flowing() || self.same_fluid(at + IVec3::Y, piece).is_some() {
                return 1.0;
            }
            // Fluid outweighs air, or a stream one cell wide would be half as high.
            sum += 4 * motion.fluid_level(fluid.attributes.flow_distance());
            count += 4;
        }
        f32::from(sum) / f32::from(count * motion.fluid_level(0))
    }

    pub(super) fn add_flowing(&self, cell: IVec3, piece: &Piece, writer: &mut SurfaceWriter) {
        let heights =
            [0, 1].map(|x| [0, 1].map(|z| self.corner_height(cell + IVec3::new(x, 0, z), piece)));
        let finish = Finish::new(&piece.block, piece.attributes.user_data());
        for face in Face::ALL {
            let is_inside = face == Face::PosY && heights != [[1.0; 2]; 2];
            if !is_inside && self.culling.cover(cell, face, piece) == Coverage::FULL {
                continue;
            }
            let [[near_left, far_left], [near_right, far_right]] = heights;
            let downhill = Vec3::new(
                near_left + far_left - near_right - far_right,
                0.0,
                near_left + near_right - far_left - far_right,
            ) / 2.0;
            let [mut right, mut down] = face.texture_axes().map(|axis| axis.normal().as_vec3());
            let (mut normal, mut moves) = (face.normal().as_vec3(), face.axis() != 1);
            if face == Face::PosY && downhill.length() > 1e-3 {
                // The tile's down points along the flow.
                (normal, down, moves) = (normal + downhill, downhill.normalize(), true);
                right = Vec3::Y.cross(down);
            }
            let mut finish = finish.with_tile(self.culling.tile(cell, piece, face));
            if moves {
                finish = finish.with_flow_speed(SPEED_AT_DELAY_1 / piece.block.motion.fluid_delay);
            }
            let frame = self.space.frame(normal, right, false);
            let shading = self.shading(cell, Some(face), (!is_inside).then_some(face));
            writer.builders.of(piece, None).push_fan(&face.corners(), |corner| {
                let height = heights[corner.x as usize][corner.z as usize];
                let at = corner.as_vec3() * Vec3::new(1.0, height, 1.0);
                let uv = [right, down].map(|axis| axis.dot(at - 0.5) + 1.5);
                let color = shading.apply(piece.block.color, &at);
                (self.space.position(cell, at), frame, VertexAttributes { color, uv, finish })
            });
        }
    }
}
