//! The one colour that a voxel has on a map.

use godot::classes::BaseMaterial3D;
use godot::classes::base_material_3d::{Flags, TextureParam};
use godot::prelude::*;
use voxel_arena_core::blocks::{AlphaMode, Polygon};
use voxel_arena_core::voxel::{BlockId, Cell, Face, PackedVoxel, Transform};

use super::atlas::{Atlas, Layout};
use super::textures::Pixels;
use super::{CompiledBlocks, material_by_id};

const WHITE: [u8; 4] = [255; 4];

fn multiply(a: [u8; 4], b: [u8; 4]) -> [u8; 4] {
    std::array::from_fn(|at| ((u16::from(a[at]) * u16::from(b[at]) + 127) / 255) as u8)
}

/// The sRGB colour of a cell's top. Its alpha is full unless the block blends.
pub fn average_color(blocks: &CompiledBlocks, cell: Cell) -> [u8; 4] {
    let Some(voxel) = cell.first() else { return [0; 4] };
    let block = blocks.shapes.block(voxel.block());
    let tile =
        cell.attributes().tile().or(block.tile_of(voxel.transform().source_face(Face::PosY)));
    let tile = tile.filter(|_| blocks.materials.wait_for_pixels());
    let tile = tile.and_then(|tile| blocks.materials.mean_color(tile));

    let facets = &blocks.shapes.shape(&block, voxel, |_| false).facets;
    let vertices = || facets.iter().flat_map(|facet| &facet.polygon.vertices);
    let tint = std::array::from_fn(|at| {
        let sum: usize = vertices().map(|vertex| usize::from(vertex.color[at])).sum();
        sum.checked_div(vertices().count()).unwrap_or(255) as u8
    });
    let tint = multiply(tint, block.color);

    let material = block.material.or_else(|| facets.first()?.polygon.material);
    let material = material.and_then(|id| material_by_id(id)?.try_cast::<BaseMaterial3D>().ok());
    let [red, green, blue, alpha] = match material {
        Some(material) => material_color(&material, tint),
        None => multiply(tint, tile.unwrap_or(WHITE)),
    };
    [red, green, blue, if block.alpha_mode == AlphaMode::Blend { alpha } else { 255 }]
}

/// The colours of the blocks that do not get them from the atlas: those with a material or a mesh.
pub fn own_colors(blocks: &CompiledBlocks) -> impl Iterator<Item = (BlockId, [u8; 4])> {
    let has_own = |&id: &BlockId| {
        let (block, voxel) = (blocks.shapes.block(id), PackedVoxel::new(id, Transform::IDENTITY));
        let facets = &blocks.shapes.shape(&block, voxel, |_| false).facets;
        let is_tinted =
            |polygon: &Polygon| polygon.vertices.iter().any(|vertex| vertex.color != WHITE);
        block.material.is_some()
            || facets.iter().any(|f| f.polygon.material.is_some() || is_tinted(&f.polygon))
    };
    blocks
        .shapes
        .ids()
        .filter(has_own)
        .map(|id| (id, average_color(blocks, Cell::of_block(Some(id)))))
}

fn material_color(material: &Gd<BaseMaterial3D>, tint: [u8; 4]) -> [u8; 4] {
    let mean = material.get_texture(TextureParam::ALBEDO).and_then(|texture| {
        let area = Rect2i::from_components(0, 0, texture.get_width(), texture.get_height());
        Atlas::new(Pixels::new(&texture), Layout::whole(area), false).mean_color(0)
    });
    let albedo = material.get_albedo();
    let own = multiply([albedo.r8(), albedo.g8(), albedo.b8(), albedo.a8()], mean.unwrap_or(WHITE));
    if material.get_flag(Flags::ALBEDO_FROM_VERTEX_COLOR) { multiply(own, tint) } else { own }
}
