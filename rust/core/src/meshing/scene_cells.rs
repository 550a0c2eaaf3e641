//! Finding the voxels whose block has a scene.

use glam::IVec3;

use super::{CellSource, ChunkRef, MeshSettings, Section};
use crate::blocks::BlockTable;
use crate::layer::stack::hides_below;
use crate::voxel::{Cell, CellBox, PackedVoxel};

/// A voxel that has an instance of its block's scene.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SceneCell {
    /// In world cells.
    pub cell: IVec3,
    /// Its block and its orientation.
    pub voxel: PackedVoxel,
}

/// Those of `section` that no layer hides, buried or not, from the top layer down. Layers are
/// listed from the bottom up. Only level 0 has any.
pub(super) fn scene_cells(
    layers: &[impl CellSource],
    section: Section,
    settings: &MeshSettings,
) -> Vec<SceneCell> {
    let (blocks, cells, mut found) = (&*settings.blocks, section.cells(), Vec::new());
    if !blocks.has_scenes() || section.level > 0 {
        return found;
    }
    for (index, layer) in layers.iter().enumerate().rev() {
        for_each_with_scene(layer, cells, blocks, |cell, held| {
            if !layers[index + 1..].iter().any(|upper| hides(upper, cell, blocks)) {
                let shapes = held.shapes().filter(|voxel| blocks.has_scene(voxel.block()));
                found.extend(shapes.map(|voxel| SceneCell { cell, voxel }));
            }
        });
    }
    found
}

fn for_each_with_scene(
    layer: &impl CellSource,
    cells: CellBox,
    blocks: &BlockTable,
    mut visit: impl FnMut(IVec3, Cell),
) {
    let (size, placement) = (layer.chunk_size(), layer.placement());
    let has_scene = |cell: Cell| cell.shapes().any(|voxel| blocks.has_scene(voxel.block()));
    let parts = size.split(cells.translated(-placement.position)).filter(|_| placement.visible);
    for (coords, part) in parts {
        let may_have = |chunk: &ChunkRef<'_>| match chunk {
            ChunkRef::Packed(chunk) => chunk.distinct_cells().any(|(cell, _)| has_scene(cell)),
            ChunkRef::Expanded(_) => true,
        };
        let Some(chunk) = layer.chunk(coords).filter(may_have) else { continue };
        let mut last = (Cell::AIR, false);
        for row in part.rows() {
            for (x, index) in (row.x..=part.max.x).zip(size.index_of(row)..) {
                let cell = cell_of(chunk, index);
                if cell != last.0 {
                    last = (cell, has_scene(cell));
                }
                if last.1 {
                    visit(row.with_x(x) + placement.position, cell);
                }
            }
        }
    }
}

fn hides(layer: &impl CellSource, cell: IVec3, blocks: &BlockTable) -> bool {
    let (size, placement) = (layer.chunk_size(), layer.placement());
    let at = cell - placement.position;
    let chunk = layer.chunk(size.chunk_of(at)).filter(|_| placement.visible);
    chunk.is_some_and(|c| hides_below(cell_of(c, size.index_of(at)), placement.compositing, blocks))
}

#[inline]
fn cell_of(chunk: ChunkRef<'_>, index: usize) -> Cell {
    match chunk {
        ChunkRef::Packed(chunk) => chunk.get(index),
        ChunkRef::Expanded(arena) => arena.get(index),
    }
}
