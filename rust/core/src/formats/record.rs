//! The record that every format keeps voxels in: 16x16x16 cells of one layer.

use flate2::{Compress, Compression, Decompress, FlushCompress, FlushDecompress, Status};

use super::FormatError;
use super::container::Container;
use super::error::ensure;
use super::wire::{Reader, Writer};
use crate::grid::{Chunk, ChunkSize, Indices};
use crate::voxel::{Attributes, Cell, Face, Metadata, PackedVoxel, PendingTicks};

/// The side of a record, whatever its layer's chunk size.
pub const SIZE: ChunkSize = ChunkSize::DEFAULT;

const RECORD: Container = Container { name: "record", magic: b"", version: 2 };
const CELLS: u8 = 1;
/// Not compressed, so that no record can unpack to much more than [`MAX_CELLS_BYTES`].
const METADATA: u8 = 2;
const TICKS: u8 = 128;
/// A table of all different cells, and indices of two bytes.
const MAX_CELLS_BYTES: usize = 5 + SIZE.volume() * (3 * 5 + 2);

/// Writes records. Making one is slow, so keep it for many.
pub struct Encoder(Compress);

impl Default for Encoder {
    fn default() -> Self {
        Self(Compress::new(Compression::new(2), false))
    }
}

impl Encoder {
    /// The record of a chunk of side [`SIZE`]. Equal chunks give equal bytes.
    pub fn encode(&mut self, chunk: &Chunk) -> Vec<u8> {
        debug_assert_eq!(chunk.size(), SIZE);
        let cells = write_cells(chunk);
        let mut deflated = Vec::with_capacity(2 * cells.len() + 64);
        self.0.reset();
        let status = self.0.compress_vec(&cells, &mut deflated, FlushCompress::Finish);
        assert!(matches!(status, Ok(Status::StreamEnd)), "deflate never doubles its input");
        let has_flow =
            chunk.distinct_cells().any(|(cell, _)| cell.attributes().flow_distance() > 0);
        RECORD.write_as(if has_flow { 2 } else { 1 }, |record| {
            record.part(CELLS, |part| part.raw(&deflated));
            for (tag, part) in [METADATA, TICKS].into_iter().zip(write_metadata(chunk)) {
                if !part.0.is_empty() {
                    record.part(tag, |payload| *payload = part);
                }
            }
        })
    }
}

/// The values, and the pending ticks.
fn write_metadata(chunk: &Chunk) -> [Writer; 2] {
    let [mut values, mut all_ticks] = <[Writer; 2]>::default();
    for (index, metadata) in chunk.all_metadata() {
        if let Some(value) = metadata.value() {
            values.number(index as u32);
            values.bytes(value);
        }
        let ticks = PendingTicks::of(Some(metadata));
        if !ticks.is_empty() {
            all_ticks.number(index as u32);
            all_ticks.number(ticks.delay);
            all_ticks.byte(ticks.neighbors);
        }
    }
    [values, all_ticks]
}

fn write_cells(chunk: &Chunk) -> Vec<u8> {
    let mut table: Vec<Cell> = chunk.distinct_cells().map(|(cell, _)| cell).collect();
    table.sort_unstable();
    let mut writer = Writer::default();
    writer.number(table.len() as u32);
    for cell in &table {
        writer.number(PackedVoxel::to_bits(cell.first()));
        writer.number(PackedVoxel::to_bits(cell.partner()));
        writer.number(cell.attributes().bits());
    }
    let place = |slot: &(Cell, u32)| table.binary_search(&slot.0).unwrap_or_default() as u32;
    let places: Vec<u32> = chunk.table().iter().map(place).collect();
    write_indices(&mut writer, chunk.indices(), &places, Indices::width_for(table.len()));
    writer.0
}

/// Writes the place of each of `indices` in `width` bits.
fn write_indices(writer: &mut Writer, indices: &Indices, places: &[u32], width: u32) {
    if width == indices.width() && (1..=8).contains(&width) {
        // The usual case, in which whole bytes can be looked up.
        let place = |slot| places.get(slot & ((1 << width) - 1)).map_or(0, |&place| place as u8);
        let mapped: [u8; 256] = std::array::from_fn(|byte| {
            (0..8).step_by(width as usize).fold(0, |all, bit| all | place(byte >> bit) << bit)
        });
        for word in indices.words() {
            writer.raw(&word.to_le_bytes().map(|byte| mapped[usize::from(byte)]));
        }
    } else {
        let indices = indices.remapped(SIZE.volume(), width, |slot| places[slot]);
        indices.words().iter().for_each(|word| writer.raw(&word.to_le_bytes()));
    }
}

/// Reads records. Making one is slow, so keep it for many.
pub struct Decoder {
    inflate: Decompress,
    cells: Vec<u8>,
}

impl Default for Decoder {
    fn default() -> Self {
        Self { inflate: Decompress::new(false), cells: vec![0; MAX_CELLS_BYTES] }
    }
}

impl Decoder {
    /// The chunk of side [`SIZE`] in a record.
    pub fn decode(&mut self, record: &[u8]) -> Result<Chunk, FormatError> {
        let [cells, metadata, ticks] =
            RECORD.open(record)?.single_parts([CELLS, METADATA, TICKS])?;
        let deflated = cells.ok_or(FormatError::Damaged("a record has no cells"))?.0;
        self.inflate.reset(false);
        let status = self.inflate.decompress(deflated, &mut self.cells, FlushDecompress::Finish);
        let is_used_up = self.inflate.total_in() == deflated.len() as u64;
        ensure(
            matches!(status, Ok(Status::StreamEnd)) && is_used_up,
            "a record's cells do not unpack",
        )?;
        let mut chunk = read_cells(Reader(&self.cells[..self.inflate.total_out() as usize]))?;
        read_metadata(metadata, &mut chunk, |reader, _| {
            Metadata::new(reader.bytes()?).map_err(|_| FormatError::TooLarge("a cell's metadata"))
        })?;
        read_metadata(ticks, &mut chunk, |reader, old| {
            let ticks = PendingTicks { delay: reader.number()?, neighbors: reader.byte()? };
            let is_valid = !ticks.is_empty() && ticks.neighbors >> Face::ALL.len() == 0;
            ticks
                .put_into(old)
                .filter(|_| is_valid)
                .ok_or(FormatError::Damaged("a tick is not valid"))
        })?;
        Ok(chunk)
    }
}

fn read_cell(reader: &mut Reader<'_>) -> Result<Cell, FormatError> {
    let fields @ [first, partner, attributes] =
        [reader.number()?, reader.number()?, reader.number()?];
    let cell =
        Cell::new([first, partner].map(PackedVoxel::from_bits), Attributes::from_bits(attributes));
    let kept = [
        PackedVoxel::to_bits(cell.first()),
        PackedVoxel::to_bits(cell.partner()),
        cell.attributes().bits(),
    ];
    ensure(kept == fields, "a cell is not valid").map(|()| cell)
}

fn read_cells(mut reader: Reader<'_>) -> Result<Chunk, FormatError> {
    let count = reader.number()? as usize;
    ensure((1..=SIZE.volume()).contains(&count), "a record's table has an impossible size")?;
    let table = (0..count).map(|_| read_cell(&mut reader)).collect::<Result<Vec<_>, _>>()?;
    ensure(table.is_sorted_by(|a, b| a < b), "a record's table is out of order")?;
    let width = Indices::width_for(count);
    ensure(
        reader.0.len() == SIZE.volume() * width as usize / 8,
        "a record has the wrong number of cells",
    )?;
    let words = reader.0.as_chunks().0.iter().map(|&word| u64::from_le_bytes(word)).collect();
    let chunk = Chunk::from_table(SIZE, &table, Indices::from_words(width, words));
    let chunk = chunk.filter(|chunk| chunk.distinct_cells().count() == count);
    chunk.ok_or(FormatError::Damaged("a record's cells do not match its table"))
}

/// `read` is given the metadata that a cell has so far.
fn read_metadata(
    part: Option<Reader<'_>>,
    chunk: &mut Chunk,
    read: fn(&mut Reader<'_>, Option<&Metadata>) -> Result<Metadata, FormatError>,
) -> Result<(), FormatError> {
    let (mut reader, mut allowed) = (part.unwrap_or(Reader(&[])), 0..SIZE.volume());
    while !reader.is_empty() {
        let index = reader.number()? as usize;
        ensure(
            allowed.contains(&index) && !chunk.get(index).is_air(),
            "metadata belongs to no voxel",
        )?;
        let metadata = read(&mut reader, chunk.metadata(index))?;
        chunk.set(index, chunk.get(index), Some(metadata));
        allowed.start = index + 1;
    }
    Ok(())
}
