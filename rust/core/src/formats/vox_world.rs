//! Layers as a `.vox` file.

use glam::IVec3;
use rustc_hash::FxHashMap;

use super::vox::{self, VoxError, VoxExport, VoxMaterial};
use crate::blocks::{AlphaMode, Block, BlockTable};
use crate::layer::{Layer, stack};
use crate::voxel::limits::MAX_ARRAY_CELLS;

/// The visible layers, listed from the bottom up, as a `.vox` file. Each cell becomes a cube of
/// its top block, whose colour `tint` can change, for instance to that of its tile.
pub fn export(
    layers: &[&Layer],
    blocks: &BlockTable,
    tint: impl Fn(&Block) -> [u8; 3],
) -> Result<VoxExport, VoxError> {
    // The writer would refuse as many too, but only after gathering gigabytes of them.
    if layers.iter().any(|l| l.placement().visible && l.grid().voxel_count() > MAX_ARRAY_CELLS) {
        return Err(VoxError::TooManyVoxels);
    }
    let (mut materials, mut places) = (Vec::new(), FxHashMap::default());
    for id in layers.iter().flat_map(|layer| layer.grid().count_blocks().into_keys()) {
        places.entry(id).or_insert_with(|| {
            materials.push(material_of(&blocks.block(id), &tint));
            materials.len() as u32 - 1
        });
    }
    let places = &places;
    let visible = layers.iter().enumerate().filter(|(_, layer)| layer.placement().visible);
    let voxels = visible.flat_map(|(index, layer)| {
        let is_covered = move |at: IVec3| {
            layers[index + 1..].iter().any(|above| stack::shown_cell(above, at).is_some())
        };
        let placed =
            layer.grid().voxels().map(|(at, cell, _)| (at + layer.placement().position, cell));
        placed
            .filter(move |&(at, _)| !is_covered(at))
            .filter_map(move |(at, cell)| Some((at, places[&cell.block()?])))
    });
    vox::write(voxels, &materials)
}

fn material_of(block: &Block, tint: impl Fn(&Block) -> [u8; 3]) -> VoxMaterial {
    VoxMaterial {
        color: tint(block),
        opacity: if block.alpha_mode == AlphaMode::Blend {
            f32::from(block.color[3]) / 255.0
        } else {
            1.0
        },
        roughness: block.roughness,
        metallic: block.metallic,
        emission: block.emission,
    }
}
