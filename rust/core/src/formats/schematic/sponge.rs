//! The Sponge schematic, `.schem`, in versions 1 to 3.

use super::collector::{Collector, NOT_IN_PALETTE, StateId, TOO_FEW_CELLS, look_up};
use super::limits::MAX_PALETTE_ENTRIES;
use super::nbt::Compound;
use super::{Result, SchematicError};

pub(super) fn read(root: &Compound, collector: &mut Collector) -> Result<()> {
    let (palette, data) = match root.get("Version")?.integer()? {
        1 | 2 => (root.get("Palette")?, root.get("BlockData")?),
        3 => {
            let blocks = root.find("Blocks").ok_or(SchematicError::NoModel)?.compound()?;
            (blocks.get("Palette")?, blocks.get("Data")?)
        }
        version => return Err(SchematicError::Version(version.into())),
    };
    let cells = collector.add_only_region(root.vector(["Width", "Height", "Length"])?)?;
    let (palette, mut data) = (read_palette(&palette.compound()?, collector)?, data.bytes()?);
    if (data.len() as u64) < cells.volume() {
        return Err(TOO_FEW_CELLS);
    }
    collector.fill(cells, |_, _| match look_up(&palette, varint(&mut data)?)? {
        Some(state) => Ok(state),
        None => Err(NOT_IN_PALETTE),
    })
}

/// By index, with gaps. Its keys are as in `minecraft:oak_log[axis=x]`.
fn read_palette(entries: &Compound, collector: &mut Collector) -> Result<Vec<Option<StateId>>> {
    let mut palette = Vec::new();
    for entry in entries.fields() {
        let (key, index) = (entry.name(), entry.integer()? as usize);
        if index >= MAX_PALETTE_ENTRIES {
            return Err(SchematicError::Damaged("an index of the palette is out of range"));
        }
        let (name, properties) = key.split_once('[').unwrap_or((&key, ""));
        palette.resize(palette.len().max(index + 1), None);
        palette[index] =
            Some(collector.add_minecraft_state(name, properties.trim_end_matches(']'))?);
    }
    Ok(palette)
}

#[inline]
fn varint(data: &mut &[u8]) -> Result<usize> {
    let mut value = 0;
    for shift in [0, 7, 14, 21] {
        let Some(byte) = data.split_off_first() else { return Err(TOO_FEW_CELLS) };
        value |= usize::from(byte & 0x7f) << shift;
        if byte & 0x80 == 0 {
            return Ok(value);
        }
    }
    Err(NOT_IN_PALETTE)
}
