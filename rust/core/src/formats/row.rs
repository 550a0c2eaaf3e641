//! What a database keeps of one record of one layer.

use std::sync::Arc;

use glam::IVec3;

use super::container::Container;
use super::error::ensure;
use super::grid::{Allowance, MAX_RECORD_COORDINATE};
use super::{FormatError, blocks, layer, record};
use crate::blocks::{BlockNames, IdMap, StoredBlock};
use crate::grid::{Chunk, Edits, Grid, mark};
use crate::voxel::BlockId;

const ROW: Container = Container { name: "database row", magic: b"VXAR", version: 1 };
const PLACE: u8 = 1;
const BLOCKS: u8 = 2;
const EDITS: u8 = 3;
const FROZEN: u8 = 4;

/// The edits of one record, and the cells that they were made on.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Row {
    /// What the source made there, which then takes the place of whatever a source makes.
    pub frozen: Option<Arc<Chunk>>,
    /// They lie over those cells and the scene's edits.
    pub edits: Edits,
}

impl From<Edits> for Row {
    fn from(edits: Edits) -> Self {
        Self { frozen: None, edits }
    }
}

impl Row {
    /// This row followed by a `newer` one. What is frozen stays so.
    pub fn then(self, newer: &Self) -> Self {
        Self { frozen: self.frozen.or(newer.frozen.clone()), edits: self.edits.then(&newer.edits) }
    }

    /// The edits that make the record at `coords` the same, whatever its source.
    pub fn flattened(self, coords: IVec3) -> Edits {
        let Some(frozen) = self.frozen else { return self.edits };
        let all = Arc::new(Chunk::uniform(record::SIZE, mark()));
        let [all, frozen] = [all, frozen].map(|c| Grid::of_chunk(record::SIZE, coords, Some(c)));
        Edits::new(&all, self.edits.applied_to(frozen))
    }

    /// The ids in its cells, rising.
    pub fn block_ids(&self) -> Vec<BlockId> {
        let mut counts = self.edits.written.count_blocks();
        self.frozen.iter().for_each(|chunk| chunk.count_blocks(&mut counts));
        counts.into_keys().collect()
    }

    /// The same cells with other block ids.
    pub fn with_ids(self, ids: &IdMap) -> Self {
        Self { frozen: self.frozen.map(|c| c.with_ids(ids)), edits: self.edits.with_ids(ids) }
    }
}

/// A row as it was written.
#[derive(Debug, PartialEq)]
pub struct StoredRow {
    row: Row,
    /// None for a row of database version 1, which is plain layer data.
    blocks: Option<Vec<StoredBlock>>,
}

impl StoredRow {
    /// Whether it names its own blocks and place, as every row does since database version 2.
    pub fn has_names(&self) -> bool {
        self.blocks.is_some()
    }

    /// See [`Row::frozen`].
    pub fn is_frozen(&self) -> bool {
        self.row.frozen.is_some()
    }

    /// Gives its blocks the ids that they have in `names`. `old_blocks` names those of version 1.
    pub fn resolved(self, names: &BlockNames, old_blocks: &[StoredBlock]) -> Row {
        let ids = self.row.block_ids();
        let blocks = self.blocks.as_deref().unwrap_or(old_blocks).iter();
        let ids = names.id_map(blocks.filter(|block| ids.binary_search(&block.id).is_ok()));
        self.row.with_ids(&ids)
    }
}

/// The row holds its own key, so that the checksum covers that too.
pub fn encode(layer: &str, coords: IVec3, row: &Row, names: &BlockNames) -> Vec<u8> {
    ROW.write(|writer| {
        writer.part(PLACE, |part| {
            part.bytes(layer.as_bytes());
            part.vector(coords);
        });
        writer.part(BLOCKS, |part| blocks::write(part, &names.stored(row.block_ids())));
        writer.part(EDITS, |part| layer::write_parts(part, &row.edits.written, &row.edits.erased));
        if let Some(frozen) = &row.frozen {
            writer.part(FROZEN, |part| part.raw(&record::Encoder::default().encode(frozen)));
        }
    })
}

/// The inverse of [`encode`]. It refuses the row of any other place.
pub fn decode(layer: &str, coords: IVec3, bytes: &[u8]) -> Result<StoredRow, FormatError> {
    const MISPLACED: &str = "it belongs to another chunk";
    if ROW.check_start(bytes).is_err() {
        let edits = layer::decode(bytes)?;
        ensure(edits.chunks().into_iter().eq([coords]), MISPLACED)?;
        return Ok(StoredRow { row: edits.into(), blocks: None });
    }
    let parts = ROW.open(bytes)?.single_parts([PLACE, BLOCKS, EDITS, FROZEN])?;
    let [Some(mut place), Some(mut names), Some(mut edits), frozen] = parts else {
        return Err(FormatError::Damaged("a part is missing"));
    };
    let edits = layer::read_parts(&mut edits, &mut Allowance::default())?;
    let is_in_place = place.text()? == layer && place.only_vector(MAX_RECORD_COORDINATE)? == coords;
    ensure(is_in_place && edits.chunks().iter().all(|&at| at == coords), MISPLACED)?;
    let frozen = frozen.map(|part| record::Decoder::default().decode(part.0)).transpose()?;
    let row = Row { frozen: frozen.map(Arc::new), edits };
    Ok(StoredRow { row, blocks: Some(blocks::read(&mut names)?) })
}
