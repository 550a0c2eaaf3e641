//! Assembles a file from cells and their materials.

use dot_vox::{Color, Dict, DotVoxData, Frame, Layer, Material, SceneNode, ShapeModel};
use glam::{I64Vec3, IVec3};

use super::limits::{MAX_VOXELS, in_range};
use super::palette::Palette;
use super::tile::{self, Tile};
use super::transform::{FROM_GODOT, transform_cell};
use super::{VoxError, VoxMaterial, material_chunk};

/// More programs accept this than 200, and nothing written here differs between the two.
const VERSION: u32 = 150;
const NO_LAYER: u32 = u32::MAX;

/// A finished `.vox` file.
#[derive(Debug)]
pub struct VoxExport {
    /// The file's content.
    pub bytes: Vec<u8>,
    /// How many different materials the voxels use. More than 255 means that they were reduced.
    pub material_count: usize,
}

/// Encodes `voxels`: distinct cells in Godot's axes, each with an index into `materials`.
///
/// Reading the result gives the same cells, and the same materials if at most 255 are in use and
/// their values are within range. Beyond 255 similar ones are averaged, favouring the most used and
/// never mixing see-through or glowing ones with others.
///
/// # Errors
///
/// If an index is not in `materials`, or the scene is past a limit of
/// [`VoxScene::read`](super::VoxScene::read).
pub fn write(
    voxels: impl Iterator<Item = (IVec3, u32)>,
    materials: &[VoxMaterial],
) -> Result<VoxExport, VoxError> {
    let cells = in_file_axes(voxels)?;
    let palette = Palette::fit(materials, &count_uses(&cells, materials.len())?);
    let tiles = tile::split(cells, &palette.entry_of)?;
    let mut bytes = Vec::new();
    document(tiles, &palette.entries).write_vox(&mut bytes).expect("writing to a Vec cannot fail");
    Ok(VoxExport { bytes, material_count: palette.distinct_count })
}

fn in_file_axes(voxels: impl Iterator<Item = (IVec3, u32)>) -> Result<Vec<(IVec3, u32)>, VoxError> {
    voxels
        .enumerate()
        .map(|(count, (cell, material))| match cell.as_i64vec3() {
            _ if count == MAX_VOXELS => Err(VoxError::TooManyVoxels),
            cell if in_range(cell) => Ok((transform_cell(&FROM_GODOT, cell).as_ivec3(), material)),
            _ => Err(VoxError::OutOfRange),
        })
        .collect()
}

fn count_uses(cells: &[(IVec3, u32)], material_count: usize) -> Result<Vec<u32>, VoxError> {
    let mut uses = vec![0; material_count];
    for &(_, material) in cells {
        *uses.get_mut(material as usize).ok_or(VoxError::MissingMaterial(material))? += 1;
    }
    Ok(uses)
}

fn document(tiles: Vec<Tile>, entries: &[VoxMaterial]) -> DotVoxData {
    DotVoxData {
        version: VERSION,
        index_map: dot_vox::DEFAULT_INDEX_MAP.to_vec(),
        scenes: scene_nodes(&tiles),
        models: tiles.into_iter().map(|tile| tile.model).collect(),
        palette: colors(entries),
        materials: (1..)
            .zip(entries)
            .map(|(id, &entry)| Material { id, properties: material_chunk::properties(entry) })
            .collect(),
        layers: vec![Layer { attributes: Dict::default() }],
    }
}

/// Spare entries keep their default colours, for whoever paints on in the editor.
fn colors(entries: &[VoxMaterial]) -> Vec<Color> {
    let mut colors = dot_vox::DEFAULT_PALETTE.clone();
    for (color, entry) in colors.iter_mut().zip(entries) {
        let [r, g, b] = entry.color;
        *color = Color { r, g, b, a: u8::MAX };
    }
    colors
}

/// The editor's own layout: a root transform, one group, then a transform and a shape per model.
fn scene_nodes(tiles: &[Tile]) -> Vec<SceneNode> {
    let transform_ids = (2..).step_by(2).take(tiles.len());
    let children = transform_ids.clone().collect();
    let mut nodes = vec![
        transform_node(1, NO_LAYER, Frame::default()),
        SceneNode::Group { attributes: Dict::default(), children },
    ];
    for ((model_id, tile), id) in (0..).zip(tiles).zip(transform_ids) {
        nodes.push(transform_node(id + 1, 0, frame_at(tile.translation)));
        let models = vec![ShapeModel { model_id, attributes: Dict::default() }];
        nodes.push(SceneNode::Shape { attributes: Dict::default(), models });
    }
    nodes
}

fn transform_node(child: u32, layer_id: u32, frame: Frame) -> SceneNode {
    SceneNode::Transform { attributes: Dict::default(), frames: vec![frame], child, layer_id }
}

fn frame_at(I64Vec3 { x, y, z }: I64Vec3) -> Frame {
    Frame::new(Dict::from_iter([("_t".to_owned(), format!("{x} {y} {z}"))]))
}
