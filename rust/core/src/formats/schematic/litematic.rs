//! Litematica's `.litematic`.

use super::Result;
use super::collector::{Collector, TOO_FEW_CELLS, look_up};
use super::nbt::Compound;
use super::structure::read_palette;

pub(super) fn read(root: &Compound, collector: &mut Collector) -> Result<()> {
    for tag in root.get("Regions")?.compound()?.fields() {
        let region = tag.compound()?;
        let [position, size] = ["Position", "Size"]
            .map(|name| Ok(region.get(name)?.compound()?.vector(["x", "y", "z"])?.as_i64vec3()));
        // A negative size says that the position is the region's far corner. It mirrors nothing.
        let (position, size) = (position?, size?);
        let min = position.min(position + size + 1);
        let Some(cells) = collector.add_region(&tag.name(), min, size.abs())? else { continue };

        let palette = read_palette(region.get("BlockStatePalette")?, collector)?;
        let bits = palette.len().next_power_of_two().ilog2().max(2) as usize;
        let longs = region.get("BlockStates")?.longs()?;
        if (longs.len() as u64 * 64) < cells.volume() * bits as u64 {
            return Err(TOO_FEW_CELLS);
        }
        let long = |at: usize| u128::from(longs.get(at).map_or(0, |&b| u64::from_be_bytes(b)));
        collector.fill(cells, |_, index| {
            // An index may straddle two longs.
            let (at, shift) = (index * bits / 64, index * bits % 64);
            let pair = long(at + 1) << 64 | long(at);
            look_up(&palette, (pair >> shift) as usize & ((1 << bits) - 1))
        })?;
    }
    Ok(())
}
