//! Patches as bytes, to keep or to send.

use glam::IVec3;

use super::container::Container;
use super::error::ensure;
use super::save::check_layer_names;
use super::wire::Reader;
use super::{FormatError, grid, record};
use crate::voxel::limits::MAX_COORDINATE;
use crate::world::{LayerPatch, Patch};

const PATCH: Container = Container { name: "patch", magic: b"VXAP", version: 1 };
const LAYER: u8 = 1;

const POSITION: u8 = 1;
const BEFORE: u8 = 2;
const AFTER: u8 = 3;

/// The patch as bytes.
pub fn encode(patch: &Patch) -> Vec<u8> {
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
    })
}

/// The inverse of [`encode`].
pub fn decode(bytes: &[u8]) -> Result<Patch, FormatError> {
    let mut patch = Patch::default();
    PATCH.open(bytes)?.parts(&[LAYER], |_, part| {
        patch.layers.push((part.text()?, read_layer(part)?));
        Ok(())
    })?;
    check_layer_names(patch.layers.iter().map(|layer| layer.0.as_str()))?;
    Ok(patch)
}

fn read_layer(reader: &mut Reader<'_>) -> Result<LayerPatch, FormatError> {
    let [position, before, after] = reader.single_parts([POSITION, BEFORE, AFTER])?;
    let position = position.map_or(Ok(IVec3::ZERO), |mut part| part.vector(MAX_COORDINATE))?;
    let (before, after) = (grid::read(before)?, grid::read(after)?);
    ensure(!before.is_empty() || !after.is_empty(), "a layer has no changes")?;
    if before.check_as_edit(record::SIZE).and(after.check_as_edit(record::SIZE)).is_err() {
        return Err(FormatError::TooLarge("it changes more chunks than one edit may"));
    }
    Ok(LayerPatch { position, before, after })
}
