//! From a model file of any format to layers, and the new blocks that they need.

use std::collections::BTreeMap;

use glam::IVec3;
use rustc_hash::FxHashSet;

use super::block_rules::{self, BlockState};
use super::save::SavedBlock;
use super::schematic::{Schematic, SchematicError};
use super::vox::{VoxError, VoxMaterial, VoxScene};
use crate::blocks::AlphaMode;
use crate::grid::{ChunkSize, Grid};
use crate::voxel::limits::MAX_EDIT_CHUNKS;
use crate::voxel::{BlockId, Cell, CellBox, InputError};

/// Past this many, a file's further layers join the last one.
const MAX_SEPARATE_LAYERS: usize = 256;
/// Chunks in which every cell is another block take far more memory than the file's size suggests.
const MAX_SCHEMATIC_BYTES: usize = 512 << 20;
/// How many voxels are written between two measurements of that.
const VOXELS_PER_CHECK: usize = 1 << 20;

/// Why a model was refused. Each message reads on from "Cannot import 'x.vox': ".
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say it")]
pub enum ImportError {
    #[error(transparent)]
    Vox(#[from] VoxError),
    #[error(transparent)]
    Schematic(#[from] SchematicError),
    #[error(transparent)]
    Input(#[from] InputError),
    #[error("its voxels would take more than {} MiB", MAX_SCHEMATIC_BYTES >> 20)]
    TooMuchMemory,
}

/// What an import asks about the world that it is for.
pub trait ExistingBlocks {
    /// Whether no block and no voxel has the id.
    fn is_free(&self, id: BlockId) -> bool;
    /// A block that differs from `block` only in its id.
    fn find_equal(&self, block: &SavedBlock) -> Option<BlockId>;
    /// The block with this name or alias, and the name of its shape, which is empty for a mesh.
    fn find_named(&self, name: &str) -> Option<(BlockId, String)>;
    /// The block that the door with this name or alias becomes when it is opened.
    fn find_open(&self, _name: &str) -> Option<BlockId> {
        None
    }
}

/// The voxels of a file, and the new blocks that they need.
#[derive(Debug)]
pub struct Imported {
    /// From the bottom up, with names that may be empty. No two fill the same cell.
    pub layers: Vec<(String, Grid)>,
    /// By rising id.
    pub blocks: Vec<SavedBlock>,
}

/// A file that has been read and checked.
#[derive(Debug)]
#[allow(missing_docs, reason = "the types say it")]
pub enum ModelFile<'a> {
    Vox(VoxScene),
    Schematic(Schematic<'a>),
}

impl<'a> ModelFile<'a> {
    /// Reads whichever format the bytes are in.
    pub fn read(bytes: &'a [u8]) -> Result<Self, ImportError> {
        Ok(match bytes.starts_with(b"VOX ") {
            true => Self::Vox(VoxScene::read(bytes)?),
            false => Self::Schematic(Schematic::read(bytes)?),
        })
    }

    /// Makes grids with chunks of `size`: one, or with `separate` one for each of the file's layers
    /// or regions. The blocks of a `.vox` file are named after `stem`.
    pub fn import(
        &self,
        stem: &str,
        size: ChunkSize,
        separate: bool,
        existing: &dyn ExistingBlocks,
    ) -> Result<Imported, ImportError> {
        let mut names = match self {
            Self::Vox(scene) => scene.layer_names().to_vec(),
            Self::Schematic(file) => file.regions().iter().map(|(name, _)| name.clone()).collect(),
        };
        names.truncate(if separate { MAX_SEPARATE_LAYERS } else { 1 });
        self.check_size(size, names.len())?;
        let (cells, blocks) = match self {
            Self::Vox(scene) => color_blocks(scene, stem, existing)?,
            Self::Schematic(file) => named_blocks(file.states(), existing)?,
        };
        let grids = self.fill(&cells, size, names.len())?;
        Ok(Imported { layers: names.into_iter().zip(grids).collect(), blocks })
    }

    /// Gives each voxel's layer, its cell, and its place in the file's palette.
    fn for_each_voxel(&self, mut visit: impl FnMut(usize, IVec3, usize)) {
        match self {
            Self::Vox(scene) => scene.for_each_voxel(|layer, at, i| visit(layer, at, i.into())),
            Self::Schematic(file) => file.for_each_voxel(&mut visit),
        }
    }

    /// A chunk counts once for each layer that it will be made in.
    fn check_size(&self, size: ChunkSize, layer_count: usize) -> Result<(), InputError> {
        let boxes: Vec<_> = match self {
            Self::Vox(scene) => {
                scene.instance_boxes().map(|(min, max)| CellBox { min, max }).collect()
            }
            Self::Schematic(file) => file.regions().iter().map(|&(_, cells)| cells).collect(),
        };
        let by_boxes =
            |size: ChunkSize| boxes.iter().map(|b| b.coarsened(size.shift()).volume()).sum();
        // The boxes overestimate sparse and overlapping models, so a refusal is counted again.
        size.check_edit(by_boxes).or_else(|_| {
            size.check_edit(|size| {
                let mut chunks = FxHashSet::default();
                self.for_each_voxel(|layer, at, _| {
                    if chunks.len() as u64 <= MAX_EDIT_CHUNKS {
                        chunks.insert((layer.min(layer_count - 1), size.chunk_of(at)));
                    }
                });
                chunks.len() as u64
            })
        })
    }

    fn fill(
        &self,
        cells: &[Cell],
        size: ChunkSize,
        count: usize,
    ) -> Result<Vec<Grid>, ImportError> {
        let mut grids = vec![Grid::new(size); count];
        // Where parts overlap, the last one wins whichever layer it is on.
        let mut owners = Grid::new(size);
        let (is_limited, mut written, mut fits) =
            (matches!(self, Self::Schematic(_)), 0_usize, true);
        self.for_each_voxel(|layer, at, index| {
            written += 1;
            if fits && is_limited && written.is_multiple_of(VOXELS_PER_CHECK) {
                fits = grids.iter().map(Grid::bytes).sum::<usize>() <= MAX_SCHEMATIC_BYTES;
            }
            if !fits {
                return;
            }
            let layer = layer.min(count - 1);
            if count > 1 {
                if let Some(owner) = owners.get(at).block() {
                    grids[owner.get() as usize - 1].set(at, Cell::AIR, None);
                }
                owners.set(at, Cell::of_block(BlockId::new("", layer as i64 + 1).ok()), None);
            }
            grids[layer].set(at, cells[index], None);
        });
        grids.iter_mut().for_each(Grid::compact);
        if fits { Ok(grids) } else { Err(ImportError::TooMuchMemory) }
    }
}

/// The cell for each entry of a palette, and the new blocks.
type Palette = (Vec<Cell>, Vec<SavedBlock>);

/// The first free id from `next` on, which then moves past it.
pub fn take_free_id(next: &mut i64, existing: &dyn ExistingBlocks) -> Result<BlockId, InputError> {
    loop {
        let id = BlockId::new("the next unused block id", *next)?;
        *next += 1;
        if existing.is_free(id) {
            return Ok(id);
        }
    }
}

/// Each colour in use gets the first free id from its palette index on.
fn color_blocks(
    scene: &VoxScene,
    stem: &str,
    existing: &dyn ExistingBlocks,
) -> Result<Palette, InputError> {
    let mut is_used = [false; 256];
    scene.for_each_voxel(|_, _, index| is_used[usize::from(index)] = true);
    let (mut cells, mut blocks, mut next_id) = (vec![Cell::AIR; 256], Vec::new(), 1);
    for index in (0..=u8::MAX).filter(|&index| is_used[usize::from(index)]) {
        next_id = next_id.max(index.into());
        let id = take_free_id(&mut next_id, existing)?;
        let block = color_block(id, format!("{stem} {index}"), scene.material(index));
        let equal = existing.find_equal(&block);
        cells[usize::from(index)] = Cell::of_block(equal.or(Some(id)));
        blocks.extend(equal.is_none().then_some(block));
    }
    Ok((cells, blocks))
}

fn color_block(id: BlockId, name: String, material: VoxMaterial) -> SavedBlock {
    let VoxMaterial { color, opacity, roughness, metallic, emission } = material;
    let mut block = block_rules::plain_block(id, name, color);
    block.color[3] = opacity;
    block.alpha_mode = if opacity < 1.0 { AlphaMode::Blend } else { AlphaMode::Opaque };
    SavedBlock { roughness, metallic, emission_energy: emission, ..block }
}

/// Each name in use is one block. New ones get the lowest free ids, in alphabetical order.
fn named_blocks(
    states: &[Option<BlockState>],
    existing: &dyn ExistingBlocks,
) -> Result<Palette, InputError> {
    let mut by_name = BTreeMap::<_, Vec<_>>::new();
    states.iter().flatten().for_each(|state| by_name.entry(state.name()).or_default().push(state));
    let (mut found, mut blocks, mut next_id) = (BTreeMap::new(), Vec::new(), 1);
    for (name, states) in by_name {
        let block = match existing.find_named(name) {
            Some(block) => block,
            None => {
                let id = take_free_id(&mut next_id, existing)?;
                let block = block_rules::definition(id, name, &states);
                let shape = block.shape.clone();
                blocks.push(block);
                (id, shape)
            }
        };
        found.insert(name, (block, existing.find_open(name)));
    }
    let cell = |state: &BlockState| {
        let ((id, shape), open) = &found[state.name()];
        block_rules::cell(state, *id, shape, *open)
    };
    Ok((states.iter().map(|state| state.as_ref().map_or(Cell::AIR, cell)).collect(), blocks))
}
