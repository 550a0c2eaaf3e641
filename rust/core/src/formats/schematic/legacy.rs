//! MCEdit's `.schematic`, which has the numeric ids of Minecraft up to 1.12.

use rustc_hash::FxHashMap;

use super::Result;
use super::collector::{Collector, TOO_FEW_CELLS};
use super::legacy_ids::{self, is_two_cells_high};
use super::nbt::{Compound, Tag};

const IDS: usize = 1 << 12;

pub(super) fn read(root: &Compound, collector: &mut Collector) -> Result<()> {
    let cells = collector.add_only_region(root.vector(["Width", "Height", "Length"])?)?;
    let (blocks, data) = (root.get("Blocks")?.bytes()?, root.get("Data")?.bytes()?);
    if (blocks.len().min(data.len()) as u64) < cells.volume() {
        return Err(TOO_FEW_CELLS);
    }
    let high_bits = root.find("AddBlocks").map(Tag::bytes).transpose()?.unwrap_or_default();
    // Schematica has the first of two cells in a byte's high half, and WorldEdit in its low half.
    let is_schematica = root.find("SchematicaMapping").or(root.find("Icon")).is_some();
    let id_at = |index: usize| {
        let shift = if index.is_multiple_of(2) == is_schematica { 4 } else { 0 };
        let high = high_bits.get(index / 2).map_or(0, |byte| byte >> shift & 15);
        usize::from(high) << 8 | usize::from(blocks[index])
    };
    let names = names_in_file(root)?;
    let (level, volume) = ((cells.size().x * cells.size().z) as usize, cells.volume() as usize);
    // By id, data, and the data of the block's other half.
    let mut states = FxHashMap::default();
    collector.fill(cells, |collector, index| {
        let (id, own) = (id_at(index), data[index] & 15);
        if id == 0 {
            return Ok(None);
        }
        let other = if own & 8 == 0 { index + level } else { index.wrapping_sub(level) };
        let has_other = is_two_cells_high(id) && other < volume && id_at(other) == id;
        let key = (id, own, if has_other { data[other] & 15 } else { 0 });
        if let Some(&state) = states.get(&key) {
            return Ok(state);
        }
        let (name, properties) = legacy_ids::state(id, own, key.2).unwrap_or_else(|| {
            (names[id].clone().unwrap_or_else(|| format!("legacy:{id}")), String::new())
        });
        let state = collector.add_minecraft_state(&name, &properties)?;
        states.insert(key, state);
        Ok(state)
    })
}

/// By id. Only these tell what a mod's blocks are.
fn names_in_file(root: &Compound) -> Result<Vec<Option<String>>> {
    let mut names = vec![None; IDS];
    let mut add = |id: usize, name: &str| names.get_mut(id).map(|slot| slot.replace(name.into()));
    if let Some(mapping) = root.find("SchematicaMapping") {
        for entry in mapping.compound()?.fields() {
            // Forge for 1.7 puts a control character before each name.
            add(entry.integer()? as usize, entry.name().trim_matches(char::is_control));
        }
    } else if let Some(mapping) = root.find("BlockIDs") {
        for entry in mapping.compound()?.fields() {
            add(entry.name().parse().unwrap_or(IDS), &entry.text()?);
        }
    }
    Ok(names)
}
