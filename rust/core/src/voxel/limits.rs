//! The limits on what callers may ask for, and the error for going past them.

use std::ops::RangeInclusive;

use glam::IVec3;

/// The largest magnitude of a cell coordinate.
pub const MAX_COORDINATE: i32 = (1 << 23) - 1;
/// The most chunks of side 16 that one edit, import or patch may touch.
pub const MAX_EDIT_CHUNKS: u64 = 1 << 18;
/// The most chunks of side 16 that one call may load or wait for.
pub const MAX_LOAD_CHUNKS: u64 = 1 << 15;
/// The most cells in one array, in or out.
pub const MAX_ARRAY_CELLS: u64 = 1 << 27;
/// The most bytes in one cell's metadata.
pub const MAX_METADATA_BYTES: usize = 64 << 10;

/// Why a call was refused. A refused call has changed nothing.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say it")]
pub enum InputError {
    #[error("{name} is {value}, but must be {} to {}", .range.start(), .range.end())]
    OutOfRange { name: &'static str, value: i64, range: RangeInclusive<i64> },
    #[error("{name} is {value}, but must be a number from {} to {}", .range.start(), .range.end())]
    NumberOutOfRange { name: &'static str, value: f64, range: RangeInclusive<f64> },
    #[error("{name} is {value}, but must be finite")]
    NotFinite { name: &'static str, value: f64 },
    #[error(
        "{name} reaches ({}, {}, {}), but coordinates must be -{MAX_COORDINATE} to {MAX_COORDINATE}",
        .cell.x, .cell.y, .cell.z
    )]
    CellOutOfRange { name: &'static str, cell: IVec3 },
    #[error("the stored voxels cannot be read from the database: {0}")]
    Database(String),
    #[error("chunk_size is {0}, but must be 4, 8, 16, 32 or 64")]
    ChunkSize(i64),
    #[error(
        "the area is too large: one edit may touch at most {MAX_EDIT_CHUNKS} chunks of side 16, \
         or that volume of larger ones"
    )]
    EditTooLarge,
    #[error(
        "the area is too large: one call may load at most {MAX_LOAD_CHUNKS} chunks of side 16 of \
         an endless layer"
    )]
    LoadTooLarge,
    #[error(
        "these voxels would take gigabytes in chunks of side {0}; use a chunk_size nearer to 16"
    )]
    ResizeTooLarge(i32),
    #[error("that is too many cells: one array holds at most {MAX_ARRAY_CELLS}")]
    ArrayTooLarge,
    #[error("ids has {actual} elements, but the box has {expected} cells")]
    WrongLength { actual: usize, expected: u64 },
    #[error("the flood reaches more than max_cells ({0}) cells; close the gap or raise the limit")]
    FloodTooLarge(u64),
    #[error(
        "the value takes {0} bytes, but a cell's metadata may take at most {MAX_METADATA_BYTES}"
    )]
    MetadataTooLarge(usize),
    #[error("the patch changes a layer named '{0}', which this world does not have")]
    MissingLayer(String),
    #[error(
        "the layer's stored voxels could not be read and are kept as they are; call clear() on it \
         to give them up"
    )]
    UnreadableLayer,
    #[error("{0} recordings are running; call end_patch for each")]
    TooManyRecordings(usize),
    #[error("no patch is being recorded; call begin_patch first")]
    NoRecording,
}

/// `value` as a `T`, if it lies in `range`.
#[inline]
pub fn check_range<T: TryFrom<i64>>(
    name: &'static str,
    value: i64,
    range: RangeInclusive<i64>,
) -> Result<T, InputError> {
    match T::try_from(value) {
        Ok(narrow) if range.contains(&value) => Ok(narrow),
        _ => Err(InputError::OutOfRange { name, value, range }),
    }
}

/// `value`, if it lies in `range`. NaN lies in none.
pub fn check_number(
    name: &'static str,
    value: f64,
    range: RangeInclusive<f64>,
) -> Result<f64, InputError> {
    if range.contains(&value) {
        Ok(value)
    } else {
        Err(InputError::NumberOutOfRange { name, value, range })
    }
}

/// `cell`, if each of its coordinates is within the limit.
#[inline]
pub fn check_cell(name: &'static str, cell: IVec3) -> Result<IVec3, InputError> {
    if cell.min_element() >= -MAX_COORDINATE && cell.max_element() <= MAX_COORDINATE {
        Ok(cell)
    } else {
        Err(InputError::CellOutOfRange { name, cell })
    }
}

/// `cells` as a length, if one array may hold so many.
pub fn check_array(cells: u64) -> Result<usize, InputError> {
    if cells <= MAX_ARRAY_CELLS { Ok(cells as usize) } else { Err(InputError::ArrayTooLarge) }
}
