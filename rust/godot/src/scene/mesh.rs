//! Handing packed vertex bytes to an `ArrayMesh`.

use std::borrow::Cow;
use std::mem::offset_of;
use std::sync::Mutex;

use godot::classes::mesh::{ArrayCustomFormat, ArrayFormat, PrimitiveType};
use godot::classes::{ArrayMesh, Material};
use godot::prelude::*;
use voxel_arena_core::glam::Vec3;
use voxel_arena_core::lightmap::Unwrapped;
use voxel_arena_core::meshing::{self, Arrays, Buffer, PackedSurface, Surface, VertexAttributes};

use crate::blocks::fades_by_vertex_alpha;
use crate::convert::ToEngine;
use voxel_arena_core::lock;

/// Without this flag Godot converts the bytes as if they were from 4.1.
const FORMAT_VERSION_2: u64 = 1 << 35;

/// Worlds can be flushed on several threads, and the headless renderer's table of meshes has no lock.
static MESH_TABLE: Mutex<()> = Mutex::new(());

fn format(arrays: Arrays, finish_words: usize) -> u64 {
    use ArrayFormat as F;
    let optional = match arrays {
        Arrays::Plain => 0,
        Arrays::Textured => F::TEX_UV.ord(),
        Arrays::NormalMapped => (F::TEX_UV | F::TANGENT).ord(),
    };
    let floats = |format: ArrayCustomFormat| {
        F::CUSTOM0.ord() | (format.ord() as u64) << F::CUSTOM0_SHIFT.ord()
    };
    let finish = [0, floats(ArrayCustomFormat::R_FLOAT), floats(ArrayCustomFormat::RG_FLOAT)];
    (F::VERTEX | F::NORMAL | F::COLOR | F::INDEX).ord()
        | optional
        | finish[finish_words]
        | FORMAT_VERSION_2
}

/// Only a shader can read a vertex's finish, and glTF export would take it for a set of UVs.
fn attribute_data(surface: &Surface, has_finish: bool) -> PackedByteArray {
    let bytes = surface.attribute_bytes();
    if has_finish {
        return bytes.into();
    }
    let vertices = bytes.chunks(size_of::<VertexAttributes>());
    let kept = vertices.map(|vertex| &vertex[..offset_of!(VertexAttributes, finish)]);
    kept.flatten().copied().collect::<Vec<_>>().into()
}

/// Godot wants UV2 before the custom arrays.
fn attribute_data_with_uv2(surface: &Surface, uv2: &[[f32; 2]]) -> PackedByteArray {
    let mut bytes = Vec::with_capacity(surface.attribute_bytes().len() + size_of_val(uv2));
    for (vertex, uv2) in surface.attribute_bytes().chunks(size_of::<VertexAttributes>()).zip(uv2) {
        let (first, finish) = vertex.split_at(offset_of!(VertexAttributes, finish));
        bytes.extend_from_slice(first);
        bytes.extend_from_slice(uv2.map(f32::to_ne_bytes).as_flattened());
        bytes.extend_from_slice(finish);
    }
    bytes.into()
}

/// Leaves out the ambient occlusion for a material that would take it for opacity.
fn suited_to<'a>(material: Option<&Gd<Material>>, surface: &'a Surface) -> Cow<'a, Surface> {
    let mut surface = Cow::Borrowed(surface);
    if matches!(surface.material, meshing::Material::Custom(_))
        && material.is_some_and(fades_by_vertex_alpha)
    {
        surface.to_mut().attributes.iter_mut().for_each(|vertex| vertex.color[3] = u8::MAX);
    }
    surface
}

/// It sets the property that scenes load meshes through, since `add_surface_from_arrays` would
/// pack every vertex again on this thread.
pub fn array_mesh<'a>(
    surfaces: impl IntoIterator<Item = (&'a Surface, Option<Gd<Material>>)>,
    has_finish: bool,
) -> Gd<ArrayMesh> {
    let surfaces: VarArray = surfaces
        .into_iter()
        .map(|(surface, material)| {
            entry(&suited_to(material.as_ref(), surface), material, has_finish).to_variant()
        })
        .collect();
    let mut mesh = ArrayMesh::new_gd();
    set_surfaces(&mut mesh, &surfaces);
    mesh
}

/// Godot shares it with a mesh, or uploads it from where it is.
#[derive(Clone)]
pub struct Bytes(PackedByteArray);

impl AsRef<[u8]> for Bytes {
    fn as_ref(&self) -> &[u8] {
        self.0.as_slice()
    }
}

impl AsMut<[u8]> for Bytes {
    fn as_mut(&mut self) -> &mut [u8] {
        self.0.as_mut_slice()
    }
}

impl Buffer for Bytes {
    fn zeroed(len: usize) -> Self {
        let mut bytes = PackedByteArray::new();
        bytes.resize(len);
        Self(bytes)
    }
}

/// Like [`array_mesh`].
pub fn packed_mesh(surfaces: &[(PackedSurface<Bytes>, Option<Gd<Material>>)]) -> Gd<ArrayMesh> {
    let entries = surfaces.iter().map(|(surface, material)| {
        let format = format(surface.arrays(), surface.finish_words());
        let (counts, buffers) =
            ([surface.vertex_count(), surface.index_count()], surface.buffers());
        let buffers = buffers.each_ref().map(|bytes| &bytes.0);
        dictionary(format, buffers, counts, surface.bounds(), material.as_ref()).to_variant()
    });
    let mut mesh = ArrayMesh::new_gd();
    set_surfaces(&mut mesh, &entries.collect());
    mesh
}

/// Replaces the surfaces of `mesh` with ones that have UV2.
pub fn fill_unwrapped(
    mesh: &mut Gd<ArrayMesh>,
    unwrapped: &Unwrapped,
    material: impl Fn(meshing::Material) -> Option<Gd<Material>>,
) {
    let surfaces = unwrapped.surfaces.iter().map(|(surface, uv2)| {
        let material = material(surface.material);
        let surface = &*suited_to(material.as_ref(), surface);
        let mut entry = entry(surface, material, true);
        entry.set(
            "format",
            (format(Arrays::NormalMapped, 2) | ArrayFormat::TEX_UV2.ord()).cast_signed(),
        );
        entry.set("attribute_data", &attribute_data_with_uv2(surface, uv2));
        entry.to_variant()
    });
    set_surfaces(mesh, &surfaces.collect());
    let [width, height] = unwrapped.size.as_ivec2().to_array();
    mesh.set_lightmap_size_hint(Vector2i::new(width, height));
}

fn set_surfaces(mesh: &mut Gd<ArrayMesh>, surfaces: &VarArray) {
    let _alone = lock(&MESH_TABLE);
    mesh.set("_surfaces", &surfaces.to_variant());
}

fn entry(surface: &Surface, material: Option<Gd<Material>>, has_finish: bool) -> VarDictionary {
    let [positions, frames] = surface.vertex_bytes();
    let mut vertex_data = PackedByteArray::new();
    vertex_data.resize(positions.len() + frames.len());
    let (first, second) = vertex_data.as_mut_slice().split_at_mut(positions.len());
    first.copy_from_slice(positions);
    second.copy_from_slice(frames);

    let sorted = surface.index_bytes_for_blending();
    let indices = PackedByteArray::from(sorted.as_deref().unwrap_or(surface.index_bytes()));
    dictionary(
        format(Arrays::NormalMapped, if has_finish { 2 } else { 0 }),
        [&vertex_data, &attribute_data(surface, has_finish), &indices],
        [surface.positions.len(), 3 * surface.triangle_count()],
        surface.bounds,
        material.as_ref(),
    )
}

fn dictionary(
    format: u64,
    [vertex_data, attribute_data, index_data]: [&PackedByteArray; 3],
    [vertices, indices]: [usize; 2],
    [low, high]: [Vec3; 2],
    material: Option<&Gd<Material>>,
) -> VarDictionary {
    let mut entry = vdict! {
        "format" => format.cast_signed(),
        "primitive" => PrimitiveType::TRIANGLES.ord(),
        "vertex_data" => vertex_data,
        "vertex_count" => vertices as i64,
        "attribute_data" => attribute_data,
        "index_data" => index_data,
        "index_count" => indices as i64,
        "aabb" => Aabb::new(low.engine(), (high - low).engine()),
    };
    if let Some(material) = material {
        entry.set("material", material);
    }
    entry
}
