//! One bit for each cell of a box, through all visible layers.

use std::ops::Range;

use glam::IVec3;

use crate::grid::Chunk;
use crate::layer::Layer;
use crate::voxel::{Cell, CellBox};

/// The lowest `count` bits, for 1 to 64.
#[inline]
pub(super) fn low_bits(count: usize) -> u64 {
    u64::MAX >> (64 - count)
}

/// A bit for each of up to 64 cells of a chunk, set if `wanted` accepts its slot in the table.
#[inline]
pub(super) fn row_bits(chunk: &Chunk, cells: Range<usize>, wanted: impl Fn(usize) -> bool) -> u64 {
    let indices = chunk.indices();
    let (len, width) = (cells.len(), indices.width() as usize);
    let mask = (1 << width) - 1;
    let push = |bits: u64, slot: usize| bits << 1 | u64::from(wanted(slot));
    match indices.run(cells.start, len) {
        Some(run) if indices.is_uniform(run, len) => low_bits(len) * push(0, (run & mask) as usize),
        Some(run) => (0..len).rev().map(|at| (run >> (at * width) & mask) as usize).fold(0, push),
        None => cells.rev().map(|at| indices.get(at)).fold(0, push),
    }
}

#[derive(Clone)]
pub(super) struct Occupancy {
    region: CellBox,
    words_per_row: usize,
    /// Rows along X, in the order of [`CellBox::rows`].
    words: Vec<u64>,
}

impl Occupancy {
    /// The world cells of `region` in which a visible layer has a voxel that `wanted` accepts.
    pub fn of(layers: &[&Layer], region: CellBox, wanted: impl Fn(Cell) -> bool) -> Self {
        let size = region.size().as_usizevec3();
        let words_per_row = size.x.div_ceil(64);
        let words = vec![0; words_per_row * size.y * size.z];
        let mut occupancy = Self { region, words_per_row, words };
        let mut slots = Vec::new();
        for layer in layers.iter().filter(|layer| layer.placement().visible) {
            let (grid, position) = (layer.grid(), layer.placement().position);
            for (coords, chunk) in grid.chunks_in(region.translated(-position)) {
                let is_wanted = |&(cell, count): &_| count > 0 && cell != Cell::AIR && wanted(cell);
                slots.clear();
                slots.extend(chunk.table().iter().map(is_wanted));
                if slots.contains(&true) {
                    occupancy.add(chunk, grid.size().cells_of(coords).translated(position), &slots);
                }
            }
        }
        occupancy
    }

    fn add(&mut self, chunk: &Chunk, cells: CellBox, slots: &[bool]) {
        let Some(part) = cells.intersection(self.region) else { return };
        let is_solid = chunk.table().iter().zip(slots).all(|(slot, &wanted)| wanted || slot.1 == 0);
        let (size, offset) =
            (part.size().as_usizevec3(), (part.min - self.region.min).as_usizevec3());
        let (height, side) = (self.region.size().y as usize, chunk.size().side() as usize);
        let corner = chunk.size().index_of(part.min - cells.min);
        let (len, shift) = (size.x, offset.x % 64);
        for z in 0..size.z {
            let mut start = corner + z * side * side;
            let mut word =
                (offset.y + (offset.z + z) * height) * self.words_per_row + offset.x / 64;
            for _ in 0..size.y {
                let bits = match is_solid {
                    true => low_bits(len),
                    false => row_bits(chunk, start..start + len, |slot| slots[slot]),
                };
                self.words[word] |= bits << shift;
                if shift + len > 64 {
                    self.words[word + 1] |= bits >> (64 - shift);
                }
                (start, word) = (start + side, word + self.words_per_row);
            }
        }
    }

    /// Its rows, which must be at most 64 cells long.
    pub fn into_words(self) -> Vec<u64> {
        self.words
    }

    /// Leaves out the cells of `other`, which is of the same box.
    pub fn subtract(&mut self, other: &Self) {
        self.words.iter_mut().zip(&other.words).for_each(|(word, other)| *word &= !other);
    }

    /// Each row's lowest cell, with the X coordinates of its unbroken runs.
    pub fn rows(&self) -> impl Iterator<Item = (IVec3, impl Iterator<Item = Range<i32>>)> {
        self.region.rows().zip(self.words.chunks_exact(self.words_per_row)).map(|(row, words)| {
            let mut end = 0;
            let runs = std::iter::from_fn(move || {
                let start = next_bit(words, end, true)?;
                end = next_bit(words, start, false).unwrap_or(words.len() * 64);
                Some(row.x + start as i32..row.x + end as i32)
            });
            (row, runs)
        })
    }

    /// Disjoint boxes that are exactly its cells. The region must be at most 64 cells along X.
    pub fn into_boxes(mut self) -> Vec<CellBox> {
        debug_assert_eq!(self.words_per_row, 1);
        let size = self.region.size().as_usizevec3();
        let mut boxes = Vec::new();
        for first in 0..self.words.len() {
            while self.words[first] != 0 {
                let (y, z) = (first % size.y, first / size.y);
                let x = self.words[first].trailing_zeros() as usize;
                let width = (self.words[first] >> x).trailing_ones() as usize;
                let bits = low_bits(width) << x;
                let is_filled = |word: &u64| word & bits == bits;
                let column = &self.words[first..first + size.y - y];
                let height = column.iter().take_while(|word| is_filled(word)).count();
                let slice = |step: usize| first + step * size.y..first + step * size.y + height;
                let depth = (0..size.z - z)
                    .take_while(|&step| self.words[slice(step)].iter().all(is_filled))
                    .count();
                (0..depth).flat_map(slice).for_each(|row| self.words[row] &= !bits);
                let min = self.region.min + IVec3::new(x as i32, y as i32, z as i32);
                let extent = IVec3::new(width as i32, height as i32, depth as i32);
                boxes.push(CellBox { min, max: min + extent - 1 });
            }
        }
        boxes
    }
}

/// The first bit from `from` on that is `value`.
#[inline]
fn next_bit(words: &[u64], from: usize, value: bool) -> Option<usize> {
    let mut considered = u64::MAX << (from % 64);
    for (index, &word) in words.iter().enumerate().skip(from / 64) {
        let found = if value { word } else { !word } & considered;
        if found != 0 {
            return Some(index * 64 + found.trailing_zeros() as usize);
        }
        considered = u64::MAX;
    }
    None
}
