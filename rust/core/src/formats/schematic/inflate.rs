//! Decompressing within the limit. A first run only counts, so a compression bomb takes no memory.

use std::io::{self, ErrorKind, Read};

use flate2::bufread::{GzDecoder, ZlibDecoder};

use super::limits::MAX_FILE_BYTES;
use super::{Result, SchematicError};

pub(super) fn gzip(bytes: &[u8]) -> Result<Vec<u8>> {
    inflate(&[], [&mut GzDecoder::new(bytes), &mut GzDecoder::new(bytes)])
}

/// `header`, followed by what `bytes` hold.
pub(super) fn zlib(header: &[u8], bytes: &[u8]) -> Result<Vec<u8>> {
    inflate(header, [&mut ZlibDecoder::new(bytes), &mut ZlibDecoder::new(bytes)])
}

fn inflate(header: &[u8], [counted, kept]: [&mut dyn Read; 2]) -> Result<Vec<u8>> {
    let explain = |error: io::Error| match error.kind() {
        ErrorKind::UnexpectedEof => SchematicError::Truncated,
        _ => SchematicError::Damaged("its compressed data is not valid"),
    };
    let length = io::copy(&mut counted.take(MAX_FILE_BYTES as u64 + 1), &mut io::sink());
    let length = header.len() + length.map_err(explain)? as usize;
    if length > MAX_FILE_BYTES {
        return Err(SchematicError::TooManyBytes);
    }
    let mut bytes = vec![0; length];
    let (start, rest) = bytes.split_at_mut(header.len());
    start.copy_from_slice(header);
    kept.read_exact(rest).map_err(explain)?;
    Ok(bytes)
}
