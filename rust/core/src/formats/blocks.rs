//! A list of the names of block ids.

use super::FormatError;
use super::error::ensure;
use super::wire::{Reader, Writer};
use crate::blocks::StoredBlock;
use crate::voxel::BlockId;

pub(super) fn write(writer: &mut Writer, blocks: &[StoredBlock]) {
    for block in blocks {
        writer.number(block.id.get());
        writer.number(block.original_id.get());
        writer.bytes(block.name.as_bytes());
    }
}

pub(super) fn read_id(reader: &mut Reader<'_>) -> Result<BlockId, FormatError> {
    BlockId::new("", reader.number()?.into())
        .map_err(|_| FormatError::Damaged("a block's id is out of range"))
}

pub(super) fn read(reader: &mut Reader<'_>) -> Result<Vec<StoredBlock>, FormatError> {
    let mut blocks = Vec::<StoredBlock>::new();
    while !reader.is_empty() {
        let (id, original_id, name) = (read_id(reader)?, read_id(reader)?, reader.text()?);
        let is_valid = !name.is_empty() && blocks.last().is_none_or(|last| last.id < id);
        ensure(is_valid, "its block names are empty or out of order")?;
        blocks.push(StoredBlock { id, original_id, name });
    }
    Ok(blocks)
}
