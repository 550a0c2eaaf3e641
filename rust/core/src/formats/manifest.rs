//! What a database says of its rows as a whole.

use std::sync::Arc;

use glam::IVec3;

use super::container::Container;
use super::{FormatError, blocks};
use crate::blocks::StoredBlock;

const MANIFEST: Container = Container { name: "database manifest", magic: b"VXAM", version: 1 };
const TOTALS: u8 = 1;
const LAYER: u8 = 2;
const OLD_BLOCKS: u8 = 3;

/// One storage key.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct LayerEntry {
    /// No other entry has it.
    pub key: String,
    /// The layer's name when it was last stored.
    pub name: String,
    /// What its rows have in their column `layer`. It never changes.
    pub rows: String,
    /// The identity of the source that its rows of version 1 were made on, or else empty.
    pub old_source: String,
}

/// Tells whether a row has gone missing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Totals {
    /// How many rows there are.
    pub count: u32,
    /// The exclusive or of the checksums of their keys.
    checksum: u32,
}

impl Totals {
    /// Counts a row that is added, or else removed.
    pub fn change(&mut self, layer: &str, coords: IVec3, is_added: bool) {
        let mut hasher = crc32fast::Hasher::new();
        hasher.update(layer.as_bytes());
        hasher.update(coords.to_array().map(i32::to_le_bytes).as_flattened());
        self.checksum ^= hasher.finalize();
        self.count = self.count.wrapping_add_signed(if is_added { 1 } else { -1 });
    }
}

/// A database holds it twice, so that one damaged page cannot take it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Manifest {
    /// Of all rows.
    pub totals: Totals,
    /// In the order in which they were first stored.
    pub layers: Vec<LayerEntry>,
    /// The names of the blocks in rows of version 1.
    pub old_blocks: Arc<[StoredBlock]>,
}

impl Manifest {
    /// Its bytes.
    pub fn encode(&self) -> Vec<u8> {
        MANIFEST.write(|writer| {
            writer.part(TOTALS, |part| {
                part.number(self.totals.count);
                part.number(self.totals.checksum);
            });
            for LayerEntry { key, name, rows, old_source } in &self.layers {
                let texts = [key, name, rows, old_source];
                writer
                    .part(LAYER, |part| texts.iter().for_each(|text| part.bytes(text.as_bytes())));
            }
            writer.part(OLD_BLOCKS, |part| blocks::write(part, &self.old_blocks));
        })
    }

    /// The inverse of [`Self::encode`].
    pub fn decode(bytes: &[u8]) -> Result<Self, FormatError> {
        let mut manifest = Self::default();
        MANIFEST.open(bytes)?.parts(&[TOTALS, LAYER, OLD_BLOCKS], |tag, part| {
            match tag {
                TOTALS => {
                    manifest.totals = Totals { count: part.number()?, checksum: part.number()? }
                }
                LAYER => manifest.layers.push(LayerEntry {
                    key: part.text()?,
                    name: part.text()?,
                    rows: part.text()?,
                    old_source: part.text()?,
                }),
                _ => manifest.old_blocks = blocks::read(part)?.into(),
            }
            Ok(())
        })?;
        Ok(manifest)
    }
}
