//! A whole world as surfaces that ordinary materials can draw.

use std::collections::BTreeMap;

use glam::Vec3;
use rustc_hash::FxHashMap;

use super::surface::SurfaceBuilder;
use super::{Finish, Material, MeshSettings, Mesher, Surface, VertexAttributes, used_sections};
use crate::layer::Layer;

/// What one ordinary material must show.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct BakedMaterial {
    /// A user's material, or else the alpha mode and the sides of ours.
    pub material: Material,
    /// The default for a user's material, which is used as it is.
    pub finish: Finish,
    /// The block's sRGB colour, where vertex colours will not do: for a glow, or with `by_color`.
    pub color: [u8; 3],
}

impl BakedMaterial {
    fn of(material: Material, vertex: &VertexAttributes, by_color: bool) -> Self {
        let finish = match material {
            Material::Standard { .. } => vertex.finish.without_user_data().without_flow(),
            Material::Custom(_) => Finish::default(),
        };
        let [red, green, blue, _] = vertex.color;
        let has_color =
            finish.emission() > 0.0 || by_color && matches!(material, Material::Standard { .. });
        Self { material, finish, color: if has_color { [red, green, blue] } else { [0; 3] } }
    }
}

/// Meshes all visible layers, listed from the bottom up, in the world's own space. Ambient
/// occlusion darkens the vertex colours, except under a user's material. With `by_color`, each colour
/// gets a surface of its own.
pub fn bake(
    layers: &[&Layer],
    settings: &MeshSettings,
    by_color: bool,
) -> Vec<(BakedMaterial, Surface)> {
    let settings = MeshSettings { collision: false, slice_height: i32::MAX, ..settings.clone() };
    let mut mesher = Mesher::default();
    let mut builders: BTreeMap<BakedMaterial, SurfaceBuilder> = BTreeMap::new();
    for section in used_sections(layers, None) {
        let anchor = section.anchor().as_vec3() * settings.cell_size;
        for surface in mesher.mesh(layers, section, &settings).surfaces {
            // A vertex belongs to one face, and so to one material.
            let mut moved = FxHashMap::default();
            for triangle in surface.triangles() {
                let baked =
                    BakedMaterial::of(surface.material, &surface.attributes[triangle[0]], by_color);
                let builder = builders.entry(baked).or_default();
                let corners = triangle.map(|vertex| {
                    *moved.entry(vertex).or_insert_with(|| {
                        let mut attributes = surface.attributes[vertex];
                        if matches!(baked.material, Material::Standard { .. }) {
                            attributes.color = shaded(attributes.color);
                        }
                        builder.push_vertices([(
                            anchor + Vec3::from(surface.positions[vertex]),
                            surface.frames[vertex],
                            attributes,
                        )]);
                        builder.next_index() - 1
                    })
                });
                builder.triangles.push(corners);
            }
        }
    }
    builders.into_iter().map(|(key, mut builder)| (key, builder.finish(key.material))).collect()
}

/// The colour with the occlusion in its alpha multiplied in.
fn shaded([red, green, blue, light]: [u8; 4]) -> [u8; 4] {
    const GAMMA: f32 = 2.2;
    let channel = |srgb: u8| {
        let linear = (f32::from(srgb) / 255.0).powf(GAMMA) * f32::from(light) / 255.0;
        (linear.powf(GAMMA.recip()) * 255.0 + 0.5) as u8
    };
    [channel(red), channel(green), channel(blue), 255]
}
