//! The files of Minecraft, Luanti and Qubicle, each written here from its specification.

mod bad_input;
mod build;
mod readers;
mod rules;

use std::collections::BTreeMap;

use voxel_arena_core::formats::import::{ExistingBlocks, ImportError, Imported, ModelFile};
use voxel_arena_core::formats::save::SavedBlock;
use voxel_arena_core::grid::ChunkSize;
use voxel_arena_core::voxel::BlockId;

use crate::samples::id;

/// A world with no blocks, by default.
pub struct Existing {
    pub is_taken: fn(u32) -> bool,
    /// Each one's name, id and shape.
    pub named: Vec<(&'static str, u32, &'static str)>,
}

impl Default for Existing {
    fn default() -> Self {
        Self { is_taken: |_| false, named: Vec::new() }
    }
}

impl ExistingBlocks for Existing {
    fn is_free(&self, id: BlockId) -> bool {
        !(self.is_taken)(id.get())
    }

    fn find_equal(&self, _: &SavedBlock) -> Option<BlockId> {
        None
    }

    fn find_named(&self, name: &str) -> Option<(BlockId, String)> {
        self.named.iter().find(|block| block.0 == name).map(|block| (id(block.1), block.2.into()))
    }
}

fn import(bytes: &[u8]) -> Result<Imported, ImportError> {
    ModelFile::read(bytes)?.import("", ChunkSize::DEFAULT, false, &Existing::default())
}

/// The name of each voxel's block.
fn names(bytes: &[u8]) -> BTreeMap<[i32; 3], String> {
    let Imported { layers, blocks } = import(bytes).unwrap();
    let name = |id: BlockId| blocks[id.get() as usize - 1].name.clone();
    layers[0].1.voxels().map(|(at, cell, _)| (at.into(), name(cell.block().unwrap()))).collect()
}

/// A seeded xorshift that gives a number below its argument.
fn random(seed: u64) -> impl FnMut(usize) -> usize {
    let offset: u64 = std::env::var("VOXEL_TEST_SEED").map_or(0, |seed| seed.parse().unwrap());
    let mut state = (seed + (offset << 32) + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    move |bound| {
        state ^= state << 13;
        state ^= state >> 7;
        state ^= state << 17;
        (state >> 16) as usize % bound
    }
}
