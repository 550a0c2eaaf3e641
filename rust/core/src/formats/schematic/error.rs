//! Why a file cannot be read.

use super::limits::{MAX_BLOCKS, MAX_CELLS, MAX_DEPTH, MAX_FILE_BYTES, MAX_REGIONS, MAX_TAGS};

/// Why a file was refused. Each message reads on from "Cannot import 'x.schem': ".
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say it")]
pub enum SchematicError {
    #[error("the file is empty")]
    Empty,
    #[error("it is not a MagicaVoxel, Minecraft Java Edition, Luanti or Qubicle Binary file")]
    Foreign,
    #[error("the file holds no model")]
    NoModel,
    #[error("it has version {0} of its format, which is not supported")]
    Version(i64),
    #[error("the file is truncated")]
    Truncated,
    #[error("the file is damaged: {0}")]
    Damaged(&'static str),
    #[error("the file is damaged: its tag '{0}' is missing or of the wrong type")]
    BadTag(String),
    #[error("it holds more than {} MiB once it is uncompressed", MAX_FILE_BYTES >> 20)]
    TooManyBytes,
    #[error("its size is more than {MAX_CELLS} cells")]
    TooManyCells,
    #[error("it has more than {MAX_REGIONS} regions")]
    TooManyRegions,
    #[error("it has more than {MAX_BLOCKS} kinds of block, or too many states of them")]
    TooManyBlocks,
    #[error("it has more than {MAX_TAGS} tags, or too many in one compound")]
    TooManyTags,
    #[error("its tags are nested more than {MAX_DEPTH} deep")]
    TooDeep,
    #[error("it reaches past the world's range of coordinates")]
    OutOfRange,
}
