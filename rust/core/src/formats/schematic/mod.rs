//! Files whose cells name their blocks: Minecraft's four formats, Luanti's `.mts` and Qubicle's `.qb`.
//!
//! Each reader hands its states, regions and cells to a [`Collector`], in Godot's axes, and keeps no
//! cells itself. It runs once to check the whole file, and again for each visit of the voxels, so a
//! bad file is refused before any voxel takes memory.

mod collector;
mod cursor;
mod error;
mod inflate;
mod legacy;
mod legacy_ids;
mod limits;
mod litematic;
mod mts;
mod nbt;
mod qubicle;
mod sponge;
mod structure;

use std::borrow::Cow;

use glam::IVec3;

use super::block_rules::BlockState;
use crate::voxel::CellBox;
use collector::{Collector, Contents};
pub use error::SchematicError;
pub use limits::MAX_FILE_BYTES;

type Result<T> = std::result::Result<T, SchematicError>;
type Reader = fn(&[u8], &mut Collector) -> Result<()>;

/// A file that has been checked, so that nothing can fail afterwards.
#[derive(Debug)]
pub struct Schematic<'a> {
    /// With nothing compressed.
    bytes: Cow<'a, [u8]>,
    reader: Reader,
    contents: Contents,
}

impl<'a> Schematic<'a> {
    /// The content tells the format, since programs save several under one extension.
    pub fn read(bytes: &'a [u8]) -> Result<Self> {
        let (bytes, reader): (Cow<[u8]>, Reader) = match bytes {
            [] => return Err(SchematicError::Empty),
            [0x1f, 0x8b, ..] => (inflate::gzip(bytes)?.into(), read_minecraft),
            _ if qubicle::has_header(bytes) => (bytes.into(), qubicle::read),
            [nbt::COMPOUND, ..] => (bytes.into(), read_minecraft),
            [b'M', b'T', b'S', b'M', ..] => (mts::inflated(bytes)?.into(), mts::read),
            _ => return Err(SchematicError::Foreign),
        };
        let mut collector = Collector::new(None);
        reader(&bytes, &mut collector)?;
        Ok(Self { bytes, reader, contents: collector.finish()? })
    }

    /// By the index that [`Self::for_each_voxel`] gives. Those that no voxel has are none.
    pub fn states(&self) -> &[Option<BlockState>] {
        &self.contents.states
    }

    /// Each region's name, which may be empty, and its box. There is at least one.
    pub fn regions(&self) -> &[(String, CellBox)] {
        &self.contents.regions
    }

    /// Visits each voxel with its region, its cell and its state. Of overlapping ones, the winner
    /// comes last.
    pub fn for_each_voxel(&self, visit: &mut dyn FnMut(usize, IVec3, usize)) {
        let outcome = (self.reader)(&self.bytes, &mut Collector::new(Some(visit)));
        debug_assert_eq!(outcome, Ok(()));
    }
}

fn read_minecraft(bytes: &[u8], collector: &mut Collector) -> Result<()> {
    let mut root = nbt::root(bytes)?;
    if let Some(nested) = root.find("Schematic") {
        root = nested.compound()?;
    }
    let has = |name| root.find(name).is_some();
    if has("Regions") {
        litematic::read(&root, collector)
    } else if has("size") && has("blocks") {
        structure::read(&root, collector)
    } else if root.find("Blocks").is_some_and(|blocks| blocks.bytes().is_ok()) {
        legacy::read(&root, collector)
    } else if has("Version") && has("Width") {
        sponge::read(&root, collector)
    } else {
        Err(SchematicError::NoModel)
    }
}
