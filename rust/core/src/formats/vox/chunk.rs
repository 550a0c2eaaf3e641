//! The container: a header, then one `MAIN` chunk whose children hold everything.

use super::VoxError;
use super::fields::Fields;

const SIGNATURE: &[u8; 4] = b"VOX ";
const MAIN: [u8; 4] = *b"MAIN";

pub(super) struct Chunk<'a> {
    pub id: [u8; 4],
    pub content: Fields<'a>,
    children: Fields<'a>,
}

impl<'a> Chunk<'a> {
    pub fn parse(fields: &mut Fields<'a>) -> Option<Self> {
        let (id, content_len, children_len) = (fields.word()?, fields.u32()?, fields.u32()?);
        Some(Self {
            id,
            content: Fields::new(fields.bytes(content_len)?),
            children: Fields::new(fields.bytes(children_len)?),
        })
    }
}

/// The file's version and the children of its `MAIN` chunk.
pub(super) fn open(bytes: &[u8]) -> Result<(u32, Fields<'_>), VoxError> {
    let mut fields = Fields::new(after_signature(bytes)?);
    let version = fields.u32().ok_or(VoxError::Truncated)?;
    // Other formats share the signature, and their next bytes would pass for a truncated chunk.
    if fields.rest().first_chunk().is_some_and(|id| *id != MAIN) {
        return Err(VoxError::NotVox);
    }
    let main = Chunk::parse(&mut fields).ok_or(VoxError::Truncated)?;
    // Padding is harmless, but a chunk out here means that `MAIN` understates its size.
    match Chunk::parse(&mut fields) {
        Some(stray) if stray.id.iter().all(u8::is_ascii_alphabetic) => {
            Err(VoxError::DamagedChunk(MAIN))
        }
        _ => Ok((version, main.children)),
    }
}

fn after_signature(bytes: &[u8]) -> Result<&[u8], VoxError> {
    match bytes.strip_prefix(SIGNATURE) {
        Some(rest) => Ok(rest),
        None if bytes.is_empty() => Err(VoxError::Empty),
        None if SIGNATURE.starts_with(bytes) => Err(VoxError::Truncated),
        None => Err(VoxError::NotVox),
    }
}
