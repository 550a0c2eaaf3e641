//! The `.nbt` of Minecraft's structure block, which lists its cells one by one.

use super::collector::{Collector, StateId, look_up};
use super::limits::MAX_NAME_BYTES;
use super::nbt::{Compound, Tag};
use super::{Result, SchematicError};

pub(super) fn read(root: &Compound, collector: &mut Collector) -> Result<()> {
    let cells = collector.add_only_region(root.get("size")?.vector()?)?;
    // A shipwreck has several palettes, of which the game picks one at random.
    let first = root.find("palettes").map(Tag::items).transpose()?.and_then(|mut all| all.next());
    let palette = read_palette(first.unwrap_or_else(|| root.get("palette"))?, collector)?;
    for block in root.get("blocks")?.items()? {
        let block = block?.compound()?;
        let cell = block.get("pos")?.vector()?;
        if !cells.contains(cell) {
            return Err(SchematicError::Damaged("a block lies outside the structure"));
        }
        collector.add_cell(cell, look_up(&palette, block.get("state")?.integer()? as usize)?);
    }
    Ok(())
}

/// A list of compounds, each with a `Name` and maybe `Properties`.
pub(super) fn read_palette(list: Tag, collector: &mut Collector) -> Result<Vec<StateId>> {
    let mut palette = Vec::new();
    for entry in list.items()? {
        let (entry, mut pairs) = (entry?.compound()?, String::new());
        let properties = entry.find("Properties").map(Tag::compound).transpose()?;
        for property in properties.iter().flat_map(Compound::fields) {
            // No rule reads a long property, or one that is no string.
            let pair = property.text().map(|value| format!("{}={value},", property.name()));
            pairs.extend(pair.ok().filter(|pair| pairs.len() + pair.len() <= MAX_NAME_BYTES / 2));
        }
        palette.push(collector.add_minecraft_state(&entry.get("Name")?.text()?, &pairs)?);
    }
    Ok(palette)
}
