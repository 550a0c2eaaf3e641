//! A box seen from above: each column's height, and a map.

use glam::IVec3;
use rustc_hash::FxHashMap;

use super::Layers;
use crate::blocks::{AlphaMode, BlockTable};
use crate::grid::{Chunk, Indices};
use crate::voxel::limits::{check_array, check_range};
use crate::voxel::{Attributes, Cell, CellBox, InputError};

/// The longest side of a map.
const MAX_MAP_SIDE: i64 = 4096;

/// The highest wanted voxel so far in each column of a box, with X fastest.
struct Tops {
    heights: Vec<i32>,
    /// The caller's number for each; 0 for none.
    numbers: Vec<u32>,
}

impl Tops {
    /// `number` gives 0 for a cell that is not wanted. Of equally high voxels, the top layer's wins.
    fn find(
        layers: &mut Layers,
        region: CellBox,
        wants_numbers: bool,
        mut number: impl FnMut(Cell) -> u32,
    ) -> Result<Self, InputError> {
        let count = check_array(region.size().x as u64 * region.size().z as u64)?;
        let numbers = vec![0; if wants_numbers { count } else { 0 }];
        let mut tops = Self { heights: vec![region.min.y - 1; count], numbers };
        for layer in layers.iter_mut().rev().filter(|layer| layer.placement().visible) {
            let layer = layer.load_for_read(region)?;
            let (size, position) = (layer.grid().size(), layer.placement().position);
            let (local, mut table) = (region.translated(-position), Vec::new());
            // From the top down, so that buried chunks are not read.
            for (coords, chunk) in layer.grid().chunks_in(local).into_iter().rev() {
                table.clear();
                table.extend(chunk.table().iter().map(|slot| number(slot.0)));
                if let Some(part) = size.cells_of(coords).intersection(local) {
                    tops.add(chunk, &table, part, local, position.y);
                }
            }
        }
        Ok(tops)
    }

    /// `part` of the chunk and all of the `region` are in the cells of a layer at height `base`.
    fn add(&mut self, chunk: &Chunk, table: &[u32], part: CellBox, region: CellBox, base: i32) {
        let (size, indices) = (chunk.size(), chunk.indices());
        let per_word = 64 / indices.width().max(1) as usize;
        let empty_row = table.iter().position(|&number| number == 0).map(|at| indices.repeated(at));
        for z in part.min.z..=part.max.z {
            let mut x = part.min.x;
            while x <= part.max.x {
                let row = |y| size.index_of(IVec3::new(x, y, z));
                let len =
                    (per_word - row(part.max.y) % per_word).min((part.max.x - x + 1) as usize);
                let offset = (IVec3::new(x, region.min.y, z) - region.min).as_usizevec3();
                let first = offset.x + offset.z * region.size().x as usize;
                let heights = &mut self.heights[first..][..len];
                let rows = (part.min.y..=part.max.y).rev().map(|y| (y + base, row(y)));
                raise(heights, rows, indices, table, empty_row, |column, number| {
                    self.numbers.get_mut(first + column).into_iter().for_each(|top| *top = number);
                });
                x += len as i32;
            }
        }
    }
}

/// Raises the `heights` of columns whose indices share a word to their highest wanted cells, and tells
/// of each. `rows` are heights, falling, with the place of the first column's index. `empty_row` is a word
/// of cells that are not wanted, if the chunk has any.
///
/// It looks only at a cell that differs from the one above, so air costs one step a row.
#[inline(always)]
fn raise(
    heights: &mut [i32],
    rows: impl Iterator<Item = (i32, usize)>,
    indices: &Indices,
    table: &[u32],
    empty_row: Option<u64>,
    mut on_raised: impl FnMut(usize, u32),
) {
    let (mut rows, bits) = (rows.peekable(), indices.width().max(1));
    let Some(&(top, _)) = rows.peek() else { return };
    let mask = (1u64 << bits) - 1;
    // The bits of the columns that may still rise.
    let mut open =
        heights.iter().rfold(0, |all, &height| all << bits | (mask * u64::from(height < top)));
    let mut above = empty_row;
    for (y, start) in rows {
        if open == 0 {
            break;
        }
        let run = indices.run(start, heights.len()).expect("they share a word");
        let mut changed = open & above.replace(run).map_or(u64::MAX, |above| above ^ run);
        while changed != 0 {
            let shift = changed.trailing_zeros() & !(bits - 1);
            changed &= !(mask << shift);
            let (column, number) =
                ((shift >> bits.ilog2()) as usize, table[(run >> shift & mask) as usize]);
            if number > 0 {
                open &= !(mask << shift);
                if heights[column] < y {
                    heights[column] = y;
                    on_raised(column, number);
                }
            }
        }
    }
}

/// What a map shows, before it has colours.
pub struct Map {
    /// The cells that occur, after air.
    cells: Vec<Cell>,
    /// For each column, its highest voxel's place in `cells`.
    tops: Vec<u32>,
    /// Likewise the highest that does not blend. Empty if none blends.
    beds: Vec<u32>,
}

impl Map {
    /// Its sRGB pixels with alpha. A column with no voxel is transparent.
    pub fn pixels(&self, color_of: &dyn Fn(Cell) -> [u8; 4]) -> Vec<[u8; 4]> {
        let color = |cell: &Cell| if cell.is_air() { [0; 4] } else { color_of(*cell) };
        let colors = Vec::from_iter(self.cells.iter().map(color));
        let mut pixels = Vec::from_iter(self.tops.iter().map(|&top| colors[top as usize]));
        for (pixel, &bed) in pixels.iter_mut().zip(&self.beds).filter(|(_, bed)| **bed > 0) {
            let (top, bed) = (pixel.map(u32::from), colors[bed as usize].map(u32::from));
            let mix = |at: usize| ((top[at] * top[3] + bed[at] * (255 - top[3])) / 255) as u8;
            *pixel = [mix(0), mix(1), mix(2), 255];
        }
        pixels
    }
}

impl Layers {
    /// The highest visible voxel of each column of `region`, with X fastest; for none, the height
    /// just below the region. It loads what it needs.
    pub fn heights(&mut self, region: CellBox) -> Result<Vec<i32>, InputError> {
        Ok(Tops::find(self, region, false, |cell| u32::from(!cell.is_air()))?.heights)
    }

    /// `region` from above. It loads what it needs.
    pub fn map(&mut self, region: CellBox, blocks: &BlockTable) -> Result<Map, InputError> {
        check_range::<i32>("the map's width", region.size().x.into(), 1..=MAX_MAP_SIDE)?;
        check_range::<i32>("the map's height", region.size().z.into(), 1..=MAX_MAP_SIDE)?;
        let blends = |cell: Cell| {
            cell.block().is_some_and(|id| blocks.block(id).alpha_mode == AlphaMode::Blend)
        };
        let (mut cells, mut numbers) = (vec![Cell::AIR], FxHashMap::from_iter([(Cell::AIR, 0)]));
        let mut any_blends = false;
        let mut number = |cell: Cell| {
            let painted = Attributes::default().with_tile(cell.attributes().tile());
            *numbers.entry(cell.with_attributes(painted)).or_insert_with(|| {
                cells.push(cell);
                cells.len() as u32 - 1
            })
        };
        let tops = Tops::find(self, region, true, |cell| {
            any_blends |= blends(cell);
            number(cell)
        })?;
        let bed_number = |cell| if blends(cell) { 0 } else { number(cell) };
        let beds = any_blends.then(|| Tops::find(self, region, true, bed_number)).transpose()?;
        Ok(Map { cells, tops: tops.numbers, beds: beds.map_or(Vec::new(), |beds| beds.numbers) })
    }
}
