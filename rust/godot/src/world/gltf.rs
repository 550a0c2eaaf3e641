//! Writing baked surfaces as glTF.
//!
//! Godot encodes the geometry and users' materials. The rest is done here, since Godot leaves a `.glb`
//! unaligned, converts a glow's colour the wrong way, and reads textures and `ArrayMesh`es back from
//! the renderer, which waits for the main thread.

use std::collections::HashMap;

use godot::classes::base_material_3d::{Feature, Flags, TextureParam};
use godot::classes::mesh::{ArrayType, PrimitiveType};
use godot::classes::{BaseMaterial3D, Image, ImporterMesh, Json, Material};
use godot::global::Error;
use godot::prelude::*;
use voxel_arena_core::meshing::{self, BakedMaterial, Surface};

use crate::blocks::{
    CompiledBlocks, main_thread, material_by_id, tile_images, untextured_material,
};
use crate::files;
use crate::optional_class::instantiate;
use crate::report::Failure;

/// Godot's limit for one mesh.
pub(super) const MAX_SURFACES: usize = 256;
const EMISSIVE_STRENGTH: &str = "KHR_materials_emissive_strength";
/// A sampler's filters.
const NEAREST: i32 = 9728;
const NEAREST_MIPMAP_LINEAR: i32 = 9986;

pub fn write(
    path: &GString,
    surfaces: &[(BakedMaterial, Surface)],
    blocks: &CompiledBlocks,
) -> Result<(), Failure> {
    let material = |(baked, _): &(BakedMaterial, Surface)| match baked.material {
        meshing::Material::Standard { .. } => Some(untextured_material(*baked).upcast()),
        meshing::Material::Custom(id) => material_by_id(id)?.try_cast().ok(),
    };
    let materials: Vec<Option<Gd<BaseMaterial3D>>> = surfaces.iter().map(material).collect();
    let no_module =
        || Failure::new(Error::ERR_UNAVAILABLE, "this build of Godot has no glTF module");
    let state = File::state_of(surfaces, &materials).ok_or_else(no_module)?;
    let encode = move || File::encode(state);
    let file = match materials.iter().flatten().any(has_texture) {
        true => {
            main_thread::run(encode).ok_or_else(|| Failure::blocked("a material's textures"))?
        }
        false => encode(),
    };
    let mut file = file.ok_or_else(no_module)?;
    for (index, ((baked, _), material)) in surfaces.iter().zip(&materials).enumerate() {
        if let Some((entry, material)) = file.material_of(index).zip(material.as_ref()) {
            file.add_tiles(entry.clone(), *baked, blocks);
            file.set_emission(entry, material);
        }
    }
    file.write(path)
}

fn has_texture(material: &Gd<BaseMaterial3D>) -> bool {
    (0..TextureParam::MAX.ord()).any(|slot| {
        material.clone().call("get_texture", vslice![slot]).try_to::<Gd<Object>>().is_ok()
    })
}

/// The arrays of a surface. glTF multiplies every material by the vertex colours, and wants those linear.
fn arrays(surface: &Surface, material: Option<&Gd<BaseMaterial3D>>) -> VarArray {
    let has_flag = |flag| material.is_none_or(|material| material.get_flag(flag));
    let is_srgb = has_flag(Flags::SRGB_VERTEX_COLOR);
    let (mut normals, mut tangents) = (PackedVector3Array::new(), PackedFloat32Array::new());
    for frame in &surface.frames {
        let [x, y, tangent_x, signed] = frame.map(|value| f32::from(value) / 65535.0);
        let signed = signed * 2.0 - 1.0;
        let tangent = Vector3::octahedron_decode(Vector2::new(tangent_x, signed.abs()));
        normals.push(Vector3::octahedron_decode(Vector2::new(x, y)));
        tangents.extend([tangent.x, tangent.y, tangent.z, signed.signum()]);
    }
    let positions = surface.positions.iter().copied().map(Vector3::from_array);
    let uvs = surface.attributes.iter().map(|vertex| Vector2::from_array(vertex.uv));
    let colors = surface.attributes.iter().map(|vertex| {
        let color = Color::from_rgba8(vertex.color[0], vertex.color[1], vertex.color[2], 255);
        if is_srgb { color.srgb_to_linear() } else { color }
    });
    let indices = surface.triangles().flatten().map(|index| index as i32);

    let mut arrays = VarArray::new();
    arrays.resize(ArrayType::MAX.ord() as usize, &Variant::nil());
    let mut set = |kind: ArrayType, array: Variant| arrays.set(kind.ord() as usize, &array);
    set(ArrayType::VERTEX, PackedVector3Array::from_iter(positions).to_variant());
    set(ArrayType::NORMAL, normals.to_variant());
    set(ArrayType::TANGENT, tangents.to_variant());
    set(ArrayType::TEX_UV, PackedVector2Array::from_iter(uvs).to_variant());
    set(ArrayType::INDEX, PackedInt32Array::from_iter(indices).to_variant());
    if has_flag(Flags::ALBEDO_FROM_VERTEX_COLOR) {
        set(ArrayType::COLOR, PackedColorArray::from_iter(colors).to_variant());
    }
    arrays
}

/// The list under `key`, which is made if need be.
fn list(parent: &mut VarDictionary, key: &str) -> VarArray {
    parent.get_or_insert(key, &VarArray::new()).try_to().unwrap_or_default()
}

/// Likewise for an object.
fn object(parent: &mut VarDictionary, key: &str) -> VarDictionary {
    parent.get_or_insert(key, &VarDictionary::new()).try_to().unwrap_or_default()
}

fn item(parent: &mut VarDictionary, key: &str, index: usize) -> Option<VarDictionary> {
    list(parent, key).get(index)?.try_to().ok()
}

fn pad(bytes: &mut Vec<u8>, filler: u8) {
    bytes.resize(bytes.len().next_multiple_of(4), filler);
}

struct File {
    json: VarDictionary,
    buffer: Vec<u8>,
    /// The index of each tile's texture, by its name.
    textures: HashMap<String, i64>,
}

impl File {
    /// A `GLTFState`.
    fn state_of(
        surfaces: &[(BakedMaterial, Surface)],
        materials: &[Option<Gd<BaseMaterial3D>>],
    ) -> Option<Gd<RefCounted>> {
        let (mut meshes, mut nodes) = (VarArray::new(), VarArray::new());
        for (surfaces, materials) in
            surfaces.chunks(MAX_SURFACES).zip(materials.chunks(MAX_SURFACES))
        {
            let mut geometry = ImporterMesh::new_gd();
            for ((_, surface), material) in surfaces.iter().zip(materials) {
                geometry.add_surface(PrimitiveType::TRIANGLES, &arrays(surface, material.as_ref()));
                let (last, material) = (geometry.get_surface_count() - 1, material.clone());
                geometry.set_surface_material(last, material.map(Gd::upcast::<Material>).as_ref());
            }
            let (mut mesh, mut node) = (instantiate("GLTFMesh")?, instantiate("GLTFNode")?);
            let number =
                if meshes.is_empty() { String::new() } else { (meshes.len() + 1).to_string() };
            mesh.call("set_mesh", vslice![geometry]);
            node.call("set_mesh", vslice![meshes.len() as i64]);
            node.call("set_name", vslice![format!("Voxels{number}")]);
            meshes.push(&mesh.to_variant());
            nodes.push(&node.to_variant());
        }
        let mut state = instantiate("GLTFState")?;
        state.call("set_scene_name", vslice!["VoxelWorld"]);
        state.call("set_root_nodes", vslice![PackedInt32Array::from_iter(0..nodes.len() as i32)]);
        state.call("set_meshes", vslice![meshes]);
        state.call("set_nodes", vslice![nodes]);
        Some(state)
    }

    fn encode(mut state: Gd<RefCounted>) -> Option<Self> {
        instantiate("GLTFDocument")?.call("generate_buffer", vslice![state]);
        let buffer = state.call("get_buffers", &[]).to::<AnyArray>().get(0)?;
        let (json, buffer) = (state.call("get_json", &[]).to(), buffer.to::<PackedByteArray>());
        Some(Self { json, buffer: buffer.to_vec(), textures: HashMap::new() })
    }

    fn material_of(&mut self, surface: usize) -> Option<VarDictionary> {
        let mut mesh = item(&mut self.json, "meshes", surface / MAX_SURFACES)?;
        let index = item(&mut mesh, "primitives", surface % MAX_SURFACES)?.get("material")?;
        item(&mut self.json, "materials", index.try_to::<u32>().ok()? as usize)
    }

    /// Appends to a top-level list, and gives the index.
    fn push(&mut self, key: &str, entry: VarDictionary) -> i64 {
        let mut entries = list(&mut self.json, key);
        entries.push(&entry);
        entries.len() as i64 - 1
    }

    /// A reference to the texture of `image`, which is added on first use.
    fn texture(&mut self, image: &Gd<Image>) -> VarDictionary {
        let name = image.get_name().to_string();
        if !self.textures.contains_key(&name) {
            let png = image.save_png_to_buffer();
            pad(&mut self.buffer, 0);
            let (offset, length) = (self.buffer.len() as i64, png.len() as i64);
            self.buffer.extend(png.as_slice());
            let view = self.push(
                "bufferViews",
                vdict! { "buffer" => 0, "byteOffset" => offset, "byteLength" => length },
            );
            let source = self.push(
                "images",
                vdict! { "name" => name.as_str(), "bufferView" => view, "mimeType" => "image/png" },
            );
            let sampler = self.push(
                "samplers",
                vdict! { "magFilter" => NEAREST, "minFilter" => NEAREST_MIPMAP_LINEAR },
            );
            let texture =
                self.push("textures", vdict! { "source" => source, "sampler" => sampler });
            self.textures.insert(name.clone(), texture);
        }
        vdict! { "index" => self.textures[&name] }
    }

    fn add_tiles(
        &mut self,
        mut entry: VarDictionary,
        baked: BakedMaterial,
        blocks: &CompiledBlocks,
    ) {
        let [albedo, normals] =
            tile_images(&blocks.materials, baked).map(|image| Some(self.texture(&image?)));
        if let Some(albedo) = albedo {
            object(&mut entry, "pbrMetallicRoughness").set("baseColorTexture", &albedo);
            if baked.finish.emission() > 0.0 {
                entry.set("emissiveTexture", &albedo);
            }
        }
        if let Some(normals) = normals {
            entry.set("normalTexture", &normals);
        }
    }

    fn set_emission(&mut self, mut entry: VarDictionary, material: &Gd<BaseMaterial3D>) {
        if !material.get_feature(Feature::EMISSION) {
            return;
        }
        let light =
            material.get_emission().srgb_to_linear() * material.get_emission_energy_multiplier();
        // The factor may not pass 1.
        let strength = light.r.max(light.g).max(light.b).max(1.0);
        entry.set(
            "emissiveFactor",
            &varray![light.r / strength, light.g / strength, light.b / strength],
        );
        if strength > 1.0 || entry.contains_key("extensions") {
            object(&mut entry, "extensions")
                .set(EMISSIVE_STRENGTH, &vdict! { "emissiveStrength" => strength });
            let mut used = list(&mut self.json, "extensionsUsed");
            if !used.contains(EMISSIVE_STRENGTH) {
                used.push(EMISSIVE_STRENGTH);
            }
        }
    }

    fn write(mut self, path: &GString) -> Result<(), Failure> {
        pad(&mut self.buffer, 0);
        let is_binary = path.get_extension().to_lower() == "glb";
        let mut buffer: VarDictionary = vdict! { "byteLength" => self.buffer.len() as i64 };
        if !is_binary {
            let beside = GString::from(&format!("{}.bin", path.get_basename()));
            files::write(&beside, &self.buffer)?;
            buffer.set("uri", &beside.get_file().uri_encode());
        }
        self.json.set("buffers", &varray![&buffer]);
        let text = Json::stringify_ex(&self.json.to_variant()).full_precision(true).done();
        let mut text = text.to_string().into_bytes();
        if !is_binary {
            return files::write(path, &text);
        }
        pad(&mut text, b' ');
        let number = |value: usize| (value as u32).to_le_bytes();
        let header = [
            *b"glTF",
            number(2),
            number(28 + text.len() + self.buffer.len()),
            number(text.len()),
            *b"JSON",
        ];
        let buffer_header = [number(self.buffer.len()), *b"BIN\0"];
        files::write(
            path,
            &[header.as_flattened(), &text, buffer_header.as_flattened(), &self.buffer].concat(),
        )
    }
}
