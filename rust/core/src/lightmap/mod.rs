//! Laying a section's faces out on a lightmap.
//!
//! Nothing of a layout is stored: a game makes it again from the voxels, and must get what the
//! editor baked. So it is worked out in whole numbers, and from flat patches of surface rather than
//! from triangles. How faces were merged, coloured or ordered does not change it.

mod charts;
mod packing;

use std::hash::BuildHasher;

use glam::{IVec3, UVec2, Vec3};
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::meshing::{IndexBuffer, Section, Surface};
use charts::{Charts, STEPS};

/// The side of a texel in local units, as for Godot's imported meshes.
const TEXEL_SIZE: f32 = 0.2;
/// Vast cells would otherwise need vast lightmaps.
const MAX_TEXELS_PER_CELL: f32 = 8.0;

/// A section's surfaces with a place on a lightmap for each vertex.
#[derive(Clone, Debug, PartialEq)]
pub struct Unwrapped {
    /// Each with its `UV2`, from 0 to 1. The triangles are as they were.
    pub surfaces: Vec<(Surface, Vec<[f32; 2]>)>,
    /// Of the lightmap, in texels.
    pub size: UVec2,
    /// Equal if a lightmap of one fits the other.
    pub layout: u64,
}

/// Takes the surfaces that meshing `section` gave.
pub fn unwrap(section: Section, surfaces: &[Surface], cell_size: Vec3) -> Unwrapped {
    let from_anchor = (section.cells().min - section.anchor()).as_vec3();
    let in_steps = |position: [f32; 3]| {
        let cells = Vec3::from(position) / cell_size - from_anchor;
        (cells * STEPS as f32).round().as_ivec3().clamp(-charts::REACH, charts::REACH)
    };
    let corners = |surface: &Surface| -> Vec<[IVec3; 3]> {
        surface.triangles().map(|corners| corners.map(|i| in_steps(surface.positions[i]))).collect()
    };
    let density =
        (cell_size / TEXEL_SIZE).round().clamp(Vec3::ONE, Vec3::splat(MAX_TEXELS_PER_CELL));
    let triangles: Vec<_> = surfaces.iter().flat_map(corners).collect();
    let Charts { charts, chart_of } = Charts::of(&triangles, density.as_ivec3());
    let (places, size) = packing::pack(&Vec::from_iter(charts.iter().map(|chart| chart.size())));

    let mut chart_of = chart_of.into_iter();
    let unwrap_one = |surface: &Surface| {
        let (cut, vertices) = cut_along_charts(surface, &mut chart_of);
        let uv2 = vertices.into_iter().zip(&cut.positions).map(|(chart, &position)| {
            let texel = places[chart].as_vec2() + charts[chart].texel_of(in_steps(position));
            (texel / size.as_vec2()).to_array()
        });
        let uv2 = uv2.collect();
        (cut, uv2)
    };
    let surfaces = surfaces.iter().map(unwrap_one).collect();
    Unwrapped { surfaces, size, layout: FxBuildHasher.hash_one(&charts) }
}

/// The surface with no vertex in two charts, and the chart of each vertex.
fn cut_along_charts(
    surface: &Surface,
    chart_of: &mut impl Iterator<Item = usize>,
) -> (Surface, Vec<usize>) {
    let (mut numbers, mut vertices, mut indices) = (FxHashMap::default(), Vec::new(), Vec::new());
    for (triangle, chart) in surface.triangles().zip(chart_of) {
        indices.extend(triangle.map(|vertex| {
            *numbers.entry((vertex, chart)).or_insert_with(|| {
                vertices.push((vertex, chart));
                vertices.len() as u32 - 1
            })
        }));
    }
    let old = || vertices.iter().map(|&(vertex, _)| vertex);
    let cut = Surface {
        material: surface.material,
        positions: old().map(|vertex| surface.positions[vertex]).collect(),
        frames: old().map(|vertex| surface.frames[vertex]).collect(),
        attributes: old().map(|vertex| surface.attributes[vertex]).collect(),
        indices: match vertices.len() <= 1 << 16 {
            true => IndexBuffer::Narrow(indices.into_iter().map(|index| index as u16).collect()),
            false => IndexBuffer::Wide(indices),
        },
        bounds: surface.bounds,
    };
    (cut, vertices.into_iter().map(|(_, chart)| chart).collect())
}
