//! The items of a `MeshLibrary` as blocks.

use godot::classes::mesh::{ArrayType, PrimitiveType};
use godot::classes::{ArrayMesh, Material, Mesh, RenderingServer};
use godot::prelude::*;
use voxel_arena_core::blocks::AlphaMode;
use voxel_arena_core::voxel::InputError;

use super::VoxelBlock;
use super::mesh_shape::MeshPlacement;
use super::shape_faces::shape_faces;

/// Where an item lies in the unturned cell.
#[derive(Clone, Copy, PartialEq)]
pub struct ItemFit {
    pub offset: Vector3,
    pub scale: Vector3,
}

pub struct LibraryItem {
    pub name: String,
    mesh: Option<Gd<Mesh>>,
    transform: Transform3D,
    /// The triangles of all its shapes.
    collision: PackedVector3Array,
}

impl LibraryItem {
    pub fn read(library: &mut Gd<Resource>, item: i32) -> Result<Self, InputError> {
        let mut get = |method: &str| library.call(method, vslice![item]);
        let name = get("get_item_name").to_string();
        let name = if name.is_empty() { format!("item {item}") } else { name };
        let mesh = get("get_item_mesh").try_to::<Gd<Mesh>>().ok();
        let mesh = mesh.filter(|mesh| mesh.get_surface_count() > 0);
        let (transform, shapes) = (get("get_item_mesh_transform").to(), get("get_item_shapes"));
        let mut collision = PackedVector3Array::new();
        for [shape, place] in Vec::from_iter(shapes.to::<VarArray>().iter_shared()).as_chunks().0 {
            let faces = shape.try_to().map(shape_faces).unwrap_or_default();
            let place: Transform3D = place.to();
            let order = if place.basis.determinant() < 0.0 { [0, 2, 1] } else { [0, 1, 2] };
            collision.extend(faces.iter().flat_map(|face| order.map(|at| place * face[at])));
        }
        MeshPlacement::check_transform(transform)
            .and(MeshPlacement::check(collision.as_slice()))?;
        Ok(Self { name, mesh, transform, collision })
    }

    /// Whether `block` is what [`Self::to_block`] made of it before.
    pub fn is_block(&self, block: &Gd<VoxelBlock>, fit: ItemFit) -> bool {
        let own = block.bind().mesh_placement();
        let name = block.get_name().to_string();
        let number = name.strip_prefix(&self.name).map(str::trim_start);
        number.is_some_and(|number| number.chars().all(|c| c.is_ascii_digit()))
            && (own.offset, own.scale) == (fit.offset, fit.scale)
            && own.collision == self.collision
            && match &self.mesh {
                Some(mesh) => {
                    own.transform == self.transform && block.get("custom_mesh") == mesh.to_variant()
                }
                None => block.get("color") == Color::TRANSPARENT_WHITE.to_variant(),
            }
    }

    /// It has no id and no name yet.
    pub fn to_block(&self, fit: ItemFit) -> Gd<VoxelBlock> {
        let mut block = VoxelBlock::new_gd();
        let mut other = block.clone();
        let mut set = |property: &str, value: Variant| other.set(property, &value);
        set("custom_mesh_offset", fit.offset.to_variant());
        set("custom_mesh_scale", fit.scale.to_variant());
        set("custom_mesh_collision", self.collision.to_variant());
        set("collidable", (!self.collision.is_empty()).to_variant());
        let Some(mesh) = &self.mesh else {
            // An invisible wall, or a marker.
            set("custom_mesh", mesh_of(&self.collision).to_variant());
            set("color", Color::TRANSPARENT_WHITE.to_variant());
            set("alpha_mode", (AlphaMode::Cutout as i64).to_variant());
            return block;
        };
        set("custom_mesh", mesh.to_variant());
        set("custom_mesh_transform", self.transform.to_variant());
        let materials = (0..mesh.get_surface_count()).map(|at| mesh.surface_get_material(at));
        if materials.clone().any(|material| material.is_none()) {
            // Godot's default material, whose albedo of 0.6 only Compatibility takes for sRGB.
            let renderer = RenderingServer::singleton().get_current_rendering_method();
            let grey = Color::from_rgb(0.6, 0.6, 0.6);
            let grey = if renderer == "gl_compatibility" { grey } else { grey.linear_to_srgb() };
            set("color", grey.to_variant());
            set("roughness", 0.8.to_variant());
            set("metallic", 0.2.to_variant());
        }
        let alpha_mode = materials.flatten().map(|m| alpha_mode(&m)).max().unwrap_or_default();
        set("alpha_mode", (alpha_mode as i64).to_variant());
        let is_solid = alpha_mode == AlphaMode::Opaque && block.bind_mut().has_closed_mesh();
        set("custom_mesh_hides_faces", is_solid.to_variant());
        block
    }
}

fn alpha_mode(material: &Gd<Material>) -> AlphaMode {
    let number = |name: &str| material.get(name).try_to::<i32>().unwrap_or(0);
    let shader = material.get("shader").try_to::<Gd<Resource>>();
    let code = shader.map(|shader| shader.get("code").to_string()).unwrap_or_default();
    let has_holes = ["ALPHA_SCISSOR", "ALPHA_HASH", "discard"].iter().any(|w| code.contains(w));
    match number("transparency") {
        2 | 3 => AlphaMode::Cutout,
        0 if has_holes => AlphaMode::Cutout,
        0 if number("blend_mode") == 0 && !code.contains("ALPHA") => AlphaMode::Opaque,
        _ => AlphaMode::Blend,
    }
}

fn mesh_of(faces: &PackedVector3Array) -> Option<Gd<ArrayMesh>> {
    let mut arrays = VarArray::new();
    arrays.resize(ArrayType::MAX.ord() as usize, &Variant::nil());
    arrays.set(ArrayType::VERTEX.ord() as usize, &faces.to_variant());
    let mut mesh = (!faces.is_empty()).then(ArrayMesh::new_gd)?;
    mesh.add_surface_from_arrays(PrimitiveType::TRIANGLES, &arrays);
    Some(mesh)
}
