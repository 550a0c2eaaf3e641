use std::sync::Arc;

use glam::IVec3;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::blocks::IdMap;
use crate::formats::row::Row;
use crate::grid::{Chunk, Edits};

/// The [`Row`]s of many records.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Contents {
    /// See [`Row::edits`].
    pub edits: Edits,
    /// See [`Row::frozen`].
    pub frozen: FxHashMap<IVec3, Arc<Chunk>>,
}

impl From<Edits> for Contents {
    fn from(edits: Edits) -> Self {
        Self { edits, frozen: FxHashMap::default() }
    }
}

impl Contents {
    /// The coordinates of its records. Its edits must be in chunks of a record's size.
    pub fn records(&self) -> FxHashSet<IVec3> {
        self.edits.chunks().into_iter().chain(self.frozen.keys().copied()).collect()
    }

    pub(super) fn row(&self, coords: IVec3) -> Row {
        Row { frozen: self.frozen.get(&coords).cloned(), edits: self.edits.of_chunk(coords) }
    }

    /// What a layer with no source shows of it. See [`Row::flattened`].
    pub fn flattened(&self) -> Edits {
        let frozen = self.frozen.iter().map(|(&coords, chunk)| {
            Row { frozen: Some(chunk.clone()), edits: Edits::default() }.flattened(coords)
        });
        let frozen = frozen.reduce(|all, next| all.then(&next));
        frozen.map_or_else(|| self.edits.clone(), |frozen| frozen.then(&self.edits))
    }

    /// The same cells with other block ids.
    pub fn with_ids(self, ids: &IdMap) -> Self {
        let frozen = self.frozen.into_iter().map(|(coords, chunk)| (coords, chunk.with_ids(ids)));
        Self { edits: self.edits.with_ids(ids), frozen: frozen.collect() }
    }
}
