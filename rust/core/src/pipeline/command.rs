//! What crosses from the main thread to the worker.

use std::sync::Arc;

use glam::IVec3;

use super::ring::Slot;
use super::view::Detail;
use crate::grid::{Chunk, ChunkSize};
use crate::layer::{LayerKey, Placement};
use crate::light::EndlessSource;
use crate::meshing::{MeshSettings, Section};
use crate::voxel::{Attributes, CellBox, PackedVoxel};

/// Names a chunk on both sides of the ring. It is used again only after its drop.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct ChunkId(pub u32);

/// One field of a cell, which as a whole is wider than a slot's value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Write {
    /// A plain write, which also resets the other two.
    Voxel(Option<PackedVoxel>),
    Partner(Option<PackedVoxel>),
    Attributes(Attributes),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Command {
    Write {
        chunk: ChunkId,
        index: u32,
        write: Write,
    },
    /// Takes the [`Batch`] with this serial from the side queue.
    TakeBatch {
        serial: u32,
    },
    Drop {
        chunk: ChunkId,
    },
    /// Lets the worker act on all that came before.
    Commit {
        serial: u32,
    },
}

impl Command {
    pub fn to_slot(self) -> Slot {
        match self {
            Self::Write { chunk, index, write } => match write {
                Write::Voxel(voxel) => [0, chunk.0, index, PackedVoxel::to_bits(voxel)],
                Write::Partner(voxel) => [1, chunk.0, index, PackedVoxel::to_bits(voxel)],
                Write::Attributes(attributes) => [2, chunk.0, index, attributes.bits()],
            },
            Self::TakeBatch { serial } => [3, 0, 0, serial],
            Self::Drop { chunk } => [4, chunk.0, 0, 0],
            Self::Commit { serial } => [5, 0, 0, serial],
        }
    }

    pub fn from_slot([id, chunk, index, value]: Slot) -> Self {
        let chunk = ChunkId(chunk);
        let write = |write| Self::Write { chunk, index, write };
        match id {
            0 => write(Write::Voxel(PackedVoxel::from_bits(value))),
            1 => write(Write::Partner(PackedVoxel::from_bits(value))),
            2 => write(Write::Attributes(Attributes::from_bits(value))),
            3 => Self::TakeBatch { serial: value },
            4 => Self::Drop { chunk },
            _ => Self::Commit { serial: value },
        }
    }
}

/// What the worker must know about a layer besides its chunks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct LayerInfo {
    pub key: LayerKey,
    pub size: ChunkSize,
    pub placement: Placement,
    pub is_endless: bool,
}

/// A whole chunk, shared with the main thread until either side changes it.
#[derive(Debug)]
pub(super) struct ChunkUpdate {
    pub id: ChunkId,
    pub layer: LayerKey,
    pub coords: IVec3,
    /// None drops the chunk.
    pub chunk: Option<Arc<Chunk>>,
    /// Where it differs from what the worker has, in the layer's own cells. None for a chunk that
    /// was loaded or unloaded, which no section in view depends on.
    pub changed: Option<CellBox>,
}

/// What a new pipeline takes over from meshes that were made elsewhere.
#[derive(Debug)]
pub(super) struct Resumed {
    /// The sections that are not empty.
    pub shown: Vec<Section>,
    /// The world cells that differ from what those show; none if that is not known.
    pub changed: Option<Vec<CellBox>>,
}

/// All of one commit that is too big for the ring, or that found it full. A bulk edit of any size
/// so takes one slot.
#[derive(Debug, Default)]
pub(super) struct Batch {
    pub serial: u32,
    /// With their epoch.
    pub settings: Option<(u32, MeshSettings)>,
    /// A new [`MeshSettings::slice_height`], which needs no new epoch.
    pub slice_height: Option<i32>,
    /// From the bottom up. A layer that is no longer listed is dropped with its chunks.
    pub layers: Option<Vec<LayerInfo>>,
    pub chunks: Vec<ChunkUpdate>,
    /// With lighting: the endless layers, if those are new.
    pub endless: Option<Vec<EndlessSource>>,
    /// With lighting: the world cells that were edited in endless layers, loaded or not.
    pub endless_edits: Vec<CellBox>,
    /// Only ever in a pipeline's first batch.
    pub resumed: Option<Resumed>,
    /// Sections that enter the view, change in it, or with none leave it.
    pub view: Vec<(Section, Option<Detail>)>,
}

impl Batch {
    pub fn is_empty(&self) -> bool {
        self.has_only_endless_edits() && self.endless_edits.is_empty()
    }

    /// Those go with the ring's commands, and cost little.
    pub fn has_only_endless_edits(&self) -> bool {
        self.settings.is_none()
            && self.slice_height.is_none()
            && self.layers.is_none()
            && self.chunks.is_empty()
            && self.endless.is_none()
            && self.view.is_empty()
    }
}
