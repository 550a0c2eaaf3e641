//! Letting double-sided glass blend in order with other kinds.

use glam::{Vec2, Vec2Swizzles, Vec3};

use super::surface::{Frame, SurfaceBuilder, frame};
use super::{Material, Surface};
use crate::blocks::AlphaMode;

const ONE_SIDED: Material =
    Material::Standard { alpha_mode: AlphaMode::Blend, double_sided: false };
const DOUBLE_SIDED: Material =
    Material::Standard { alpha_mode: AlphaMode::Blend, double_sided: true };

/// Where several kinds of glass meet, makes one surface of them, in which the back of a double-sided
/// face is a face of its own. [`Surface::index_bytes_for_blending`] can order only those.
pub fn merge_glass(surfaces: &mut Vec<Surface>) {
    let is_glass = |surface: &Surface| [ONE_SIDED, DOUBLE_SIDED].contains(&surface.material);
    let Some(double) = surfaces.iter().find(|s| s.material == DOUBLE_SIDED) else { return };
    if !double.has_several_looks() && surfaces.iter().all(|s| s.material != ONE_SIDED) {
        return;
    }
    let mut builder = SurfaceBuilder::default();
    surfaces.iter().filter(|s| is_glass(s)).for_each(|glass| add(&mut builder, glass, false));
    // Last, since of two faces in one place, the one that is seen from behind is of the nearer block.
    add(&mut builder, double, true);
    surfaces.retain(|surface| !is_glass(surface));
    surfaces.push(builder.finish(ONE_SIDED));
}

fn add(builder: &mut SurfaceBuilder, surface: &Surface, is_back: bool) {
    let (first, order) = (builder.next_index(), if is_back { [0, 2, 1] } else { [0, 1, 2] });
    let moved = |triangle: [usize; 3]| order.map(|corner| first + triangle[corner] as u32);
    builder.triangles.extend(surface.triangles().map(moved));
    builder.positions.extend(&surface.positions);
    builder.attributes.extend(&surface.attributes);
    builder
        .frames
        .extend(surface.frames.iter().map(|&own| if is_back { reversed(own) } else { own }));
}

/// With the opposite normal, and the same tangent and binormal.
fn reversed(frame_of_front: Frame) -> Frame {
    let [x, y, tangent_x, signed] = frame_of_front.map(|value| f32::from(value) / 65535.0);
    let signed = signed * 2.0 - 1.0;
    frame(-direction(Vec2::new(x, y)), direction(Vec2::new(tangent_x, signed.abs())), signed > 0.0)
}

fn direction(octahedral: Vec2) -> Vec3 {
    let flat = octahedral * 2.0 - 1.0;
    let z = 1.0 - flat.abs().element_sum();
    (if z >= 0.0 { flat } else { (1.0 - flat.yx().abs()) * flat.signum() }).extend(z)
}
