//! Patches as bytes, to keep or to send.

use glam::IVec3;

use super::FormatError;
use super::container::Container;
use super::error::ensure;
use super::grid::{self, Allowance};
use super::piece::{Piece, PieceEvent};
use super::save::LayerNames;
use super::wire::Reader;
use crate::blocks::BlockNames;
use crate::layer::{LayerPatch, Patch};
use crate::voxel::limits::MAX_COORDINATE;

const PATCH: Container = Container { name: "patch", magic: b"VXAP", version: 1 };
const LAYER: u8 = 1;
const DEBRIS: u8 = 128;

const POSITION: u8 = 1;
const BEFORE: u8 = 2;
const AFTER: u8 = 3;

/// The patch as bytes. One that is past the limits is written too, but [`decode`] refuses it.
pub fn encode(patch: &Patch) -> Vec<u8> {
    encode_with_debris(patch, &[])
}

/// Like [`encode`], with what became of debris while it was recorded.
pub fn encode_with_debris(patch: &Patch, events: &[PieceEvent]) -> Vec<u8> {
    PATCH.write(|writer| {
        for (name, layer) in &patch.layers {
            writer.part(LAYER, |writer| {
                writer.bytes(name.as_bytes());
                if layer.position != IVec3::ZERO {
                    writer.part(POSITION, |part| part.vector(layer.position));
                }
                for (tag, cells) in [(BEFORE, &layer.before), (AFTER, &layer.after)] {
                    if !cells.is_empty() {
                        writer.part(tag, |part| grid::write(part, cells));
                    }
                }
            });
        }
        for event @ (PieceEvent::Cut(piece) | PieceEvent::Welded(piece)) in events {
            writer.part(DEBRIS, |part| {
                part.byte(matches!(event, PieceEvent::Welded(_)).into());
                part.raw(&piece.encode(&BlockNames::default()));
            });
        }
    })
}

/// The inverse of [`encode`].
pub fn decode(bytes: &[u8]) -> Result<Patch, FormatError> {
    Ok(decode_with_debris(bytes)?.0)
}

/// The inverse of [`encode_with_debris`].
pub fn decode_with_debris(bytes: &[u8]) -> Result<(Patch, Vec<PieceEvent>), FormatError> {
    let (mut patch, mut names) = (Patch::default(), LayerNames::default());
    let (mut allowance, mut events) = (Allowance::default(), Vec::new());
    PATCH.open(bytes)?.parts(&[LAYER, DEBRIS], |tag, part| {
        if tag == DEBRIS {
            let event = part.choice::<fn(_) -> _>(&[PieceEvent::Cut, PieceEvent::Welded])?;
            events.push(event(
                Piece::read(part.rest(), &BlockNames::default(), &mut allowance)?.into(),
            ));
            return Ok(());
        }
        let name = part.text()?;
        names.add(&name)?;
        patch.layers.push((name, read_layer(part, &mut allowance)?));
        Ok(())
    })?;
    Ok((patch, events))
}

fn read_layer(
    reader: &mut Reader<'_>,
    allowance: &mut Allowance,
) -> Result<LayerPatch, FormatError> {
    let [position, before, after] = reader.single_parts([POSITION, BEFORE, AFTER])?;
    let position = position.map_or(Ok(IVec3::ZERO), |part| part.only_vector(MAX_COORDINATE))?;
    let (before, after) = (grid::read_edit(before, allowance)?, grid::read_edit(after, allowance)?);
    ensure(!before.is_empty() || !after.is_empty(), "a layer has no changes")?;
    Ok(LayerPatch { position, before, after })
}
