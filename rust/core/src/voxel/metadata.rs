//! What few cells have, and chunks therefore keep beside their arrays.

use std::sync::Arc;

use super::limits::{InputError, MAX_METADATA_BYTES};

/// The calls that a cell's script is yet to get. Being in the cell, they are saved, copied and
/// erased with it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct PendingTicks {
    /// The ticks until its scheduled one, as of when this was written; 0 for none.
    pub delay: u32,
    /// A bit for each [`Face`](super::Face) whose neighbour has changed.
    pub neighbors: u8,
}

impl PendingTicks {
    /// Those of a cell.
    pub fn of(metadata: Option<&Metadata>) -> Self {
        metadata.map(|metadata| metadata.ticks).unwrap_or_default()
    }

    /// Whether there are none.
    pub fn is_empty(self) -> bool {
        self == Self::default()
    }

    /// A cell's metadata with these in place of its own.
    pub fn put_into(self, metadata: Option<&Metadata>) -> Option<Metadata> {
        let value = metadata.and_then(|metadata| metadata.value.clone());
        (value.is_some() || !self.is_empty()).then_some(Metadata { value, ticks: self })
    }
}

/// The encoded value that a game attached to a voxel, and its pending ticks. It has at least one of
/// the two. The core never looks inside the value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Metadata {
    value: Option<Arc<[u8]>>,
    ticks: PendingTicks,
}

impl Metadata {
    /// Refuses more than [`MAX_METADATA_BYTES`].
    pub fn new(value: &[u8]) -> Result<Self, InputError> {
        if value.len() > MAX_METADATA_BYTES {
            return Err(InputError::MetadataTooLarge(value.len()));
        }
        Ok(Self { value: Some(value.into()), ticks: PendingTicks::default() })
    }

    /// The encoded value.
    pub fn value(&self) -> Option<&[u8]> {
        self.value.as_deref()
    }
}
