//! Qubicle Binary, `.qb`. Each colour is a block with a name like `#ff8000`.

use glam::{I64Vec3, IVec3};
use rustc_hash::{FxHashMap, FxHashSet};

use super::collector::Collector;
use super::cursor::Cursor;
use super::limits::MAX_BLOCKS;
use super::{Result, SchematicError};

/// In a compressed matrix, before a count and a colour.
const RUN: u32 = 2;
const END_OF_SLICE: u32 = 6;

/// Red is the low byte.
type Color = u32;
/// Cells of one colour in one slice: from a place in it, x fastest, so many.
struct Run {
    color: Color,
    start: u32,
    count: u32,
    corner: IVec3,
    width: u32,
}

/// There is no signature, and programs write any version. Three flags follow that.
pub(super) fn has_header(bytes: &[u8]) -> bool {
    let is_flag = |word: &[u8]| matches!(word, [0 | 1, 0, 0, 0]);
    bytes.get(4..16).is_some_and(|flags| flags.chunks(4).all(is_flag))
}

pub(super) fn read(bytes: &[u8], collector: &mut Collector) -> Result<()> {
    let mask = color_mask(bytes)?;
    let mut states = FxHashMap::default();
    for_each_run(bytes, collector, &mut |collector, run| {
        let state = match states.get(&(run.color & mask)) {
            Some(&state) => state,
            None => {
                let name = format!("#{:06x}", run.color.swap_bytes() >> 8);
                *states.entry(run.color & mask).or_insert(collector.add_state(&name, "")?)
            }
        };
        for place in run.start..run.start + run.count {
            let (x, y) = ((place % run.width) as i32, (place / run.width) as i32);
            collector.add_cell(run.corner + IVec3::new(x, y, 0), state);
        }
        Ok(())
    })
}

/// The bits that tell colours apart. A true-colour model loses low bits until its colours are few
/// enough to be blocks.
fn color_mask(bytes: &[u8]) -> Result<Color> {
    for mask in [0xffffff, 0xfefefe, 0xfcfcfc, 0xf8f8f8] {
        let mut colors = FxHashSet::default();
        let outcome = for_each_run(bytes, &mut Collector::default(), &mut |_, run| {
            colors.insert(run.color & mask);
            if colors.len() > MAX_BLOCKS { Err(SchematicError::TooManyBlocks) } else { Ok(()) }
        });
        if outcome != Err(SchematicError::TooManyBlocks) {
            return outcome.map(|()| mask);
        }
    }
    Ok(0xf0f0f0)
}

/// Adds each matrix as a region, and visits its solid runs.
fn for_each_run(
    bytes: &[u8],
    collector: &mut Collector,
    visit: &mut dyn FnMut(&mut Collector, Run) -> Result<()>,
) -> Result<()> {
    let mut cursor = Cursor(bytes);
    cursor.take(4)?;
    let mut flag = || cursor.u32_le().map(|flag| flag != 0);
    let (is_bgra, is_right_handed, is_compressed, _has_masks) =
        (flag()?, flag()?, flag()?, flag()?);
    for _ in 0..cursor.u32_le()? {
        let length = cursor.byte()?;
        let name = String::from_utf8_lossy(cursor.take(length.into())?);
        let mut vector = || -> Result<I64Vec3> {
            let values = [cursor.u32_le()?, cursor.u32_le()?, cursor.u32_le()?];
            Ok(values.map(|value| i64::from(value.cast_signed())).into())
        };
        let (size, mut min) = (vector()?, vector()?);
        if !is_right_handed {
            min.z = -min.z - size.z;
        }
        let cells = collector.add_region(&name, min, size)?;
        let area = if cells.is_some() { (size.x * size.y) as u32 } else { 0 };
        // A matrix with no cells still ends each slice, if it is compressed.
        for slice in 0..if area > 0 || is_compressed { size.z } else { 0 } {
            let z = min.z + if is_right_handed { slice } else { size.z - 1 - slice };
            let (corner, width, mut start) = (min.with_z(z).as_ivec3(), size.x as u32, 0);
            while is_compressed || start < area {
                let (count, word) = match cursor.u32_le()? {
                    END_OF_SLICE if is_compressed => break,
                    RUN if is_compressed => (cursor.u32_le()?, cursor.u32_le()?),
                    word => (1, word),
                };
                if count > area - start {
                    return Err(SchematicError::Damaged(
                        "a slice has more cells than its size says",
                    ));
                }
                // The alpha may be a mask of the visible sides, so it says only whether a cell is solid.
                if word >> 24 != 0 && count > 0 {
                    let color = if is_bgra { word.swap_bytes() >> 8 } else { word & 0xffffff };
                    visit(collector, Run { color, start, count, corner, width })?;
                }
                start += count;
            }
        }
    }
    Ok(())
}
