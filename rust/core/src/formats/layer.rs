//! The voxels that a layer keeps in its scene.

use super::FormatError;
use super::container::Container;
use super::grid::{self, Allowance};
use super::wire::{Reader, Writer};
use crate::grid::{Edits, Grid};

const LAYER: Container = Container { name: "layer", magic: b"VXAL", version: 1 };
pub(super) const VOXELS: u8 = 1;
pub(super) const ERASED: u8 = 2;
const SCENE: u8 = 128;

/// Nothing takes no bytes.
pub fn encode(contents: &Edits) -> Vec<u8> {
    if contents.is_empty() {
        return Vec::new();
    }
    LAYER.write(|layer| write_parts(layer, &contents.written, &contents.erased))
}

/// For a layer that shows a database's edits: a copy must be able to tell them from its `scene`.
pub fn encode_with_scene(contents: &Edits, scene: &Edits) -> Vec<u8> {
    let size = contents.written.size();
    if contents.resized(size) == scene.resized(size) {
        return encode(contents);
    }
    LAYER.write(|layer| {
        write_parts(layer, &contents.written, &contents.erased);
        layer.part(SCENE, |part| write_parts(part, &scene.written, &scene.erased));
    })
}

/// The scene of [`encode_with_scene`], if it differs from the contents.
pub(super) fn decode_scene(bytes: &[u8]) -> Result<Option<Edits>, FormatError> {
    if bytes.is_empty() {
        return Ok(None);
    }
    let ([_, _, scene], mut allowance) =
        (LAYER.open(bytes)?.single_parts([VOXELS, ERASED, SCENE])?, Allowance::UNLIMITED);
    scene.map(|mut part| read_parts(&mut part, &mut allowance)).transpose()
}

/// The inverse of [`encode`].
pub fn decode(bytes: &[u8]) -> Result<Edits, FormatError> {
    if bytes.is_empty() {
        return Ok(Edits::default());
    }
    let mut allowance = Allowance::UNLIMITED;
    read_parts(&mut LAYER.open(bytes)?, &mut allowance)
}

pub(super) fn write_parts(writer: &mut Writer, written: &Grid, erased: &Grid) {
    writer.part(VOXELS, |part| grid::write(part, written));
    if !erased.is_empty() {
        writer.part(ERASED, |part| grid::write(part, erased));
    }
}

pub(super) fn read_parts(
    reader: &mut Reader<'_>,
    allowance: &mut Allowance,
) -> Result<Edits, FormatError> {
    let [written, erased] = reader.single_parts([VOXELS, ERASED])?;
    Ok(Edits { written: grid::read(written, allowance)?, erased: grid::read(erased, allowance)? })
}
