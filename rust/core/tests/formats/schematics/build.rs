//! Writers of each format.

use std::collections::BTreeMap;
use std::io::Read;

use flate2::Compression;
use flate2::read::{GzEncoder, ZlibEncoder};

use crate::bytes::Bytes;

/// A type and a payload.
#[derive(Clone)]
pub struct Tag(pub u8, pub Bytes);

fn sized(text: &str) -> Bytes {
    [&(text.len() as u16).to_be_bytes()[..], text.as_bytes()].concat()
}

fn counted(count: usize, payload: Bytes) -> Bytes {
    [(count as u32).to_be_bytes().into(), payload].concat()
}

pub fn short(value: i32) -> Tag {
    Tag(2, (value as u16).to_be_bytes().into())
}

pub fn int(value: i32) -> Tag {
    Tag(3, value.to_be_bytes().into())
}

pub fn byte_array(bytes: &[u8]) -> Tag {
    Tag(7, counted(bytes.len(), bytes.into()))
}

pub fn text(text: &str) -> Tag {
    Tag(8, sized(text))
}

pub fn list(items: impl IntoIterator<Item = Tag>) -> Tag {
    let items = Vec::from_iter(items);
    let payload = items.iter().flat_map(|item| item.1.clone()).collect();
    Tag(9, [vec![items.first().map_or(0, |item| item.0)], counted(items.len(), payload)].concat())
}

pub fn compound<'a>(fields: impl IntoIterator<Item = (&'a str, Tag)>) -> Tag {
    let field = |(name, tag): (_, Tag)| [vec![tag.0], sized(name), tag.1].concat();
    Tag(10, fields.into_iter().flat_map(field).chain([0]).collect())
}

pub fn nbt<'a>(fields: impl IntoIterator<Item = (&'a str, Tag)>) -> Bytes {
    [vec![10, 0, 0], compound(fields).1].concat()
}

fn read_all(mut reader: impl Read) -> Bytes {
    let mut bytes = Vec::new();
    reader.read_to_end(&mut bytes).unwrap();
    bytes
}

pub fn gzip(bytes: impl Read) -> Bytes {
    read_all(GzEncoder::new(bytes, Compression::fast()))
}

pub fn zlib(bytes: impl Read) -> Bytes {
    read_all(ZlibEncoder::new(bytes, Compression::fast()))
}

pub fn sides([x, y, z]: [i32; 3]) -> Vec<(&'static str, Tag)> {
    vec![("Width", short(x)), ("Height", short(y)), ("Length", short(z))]
}

/// Each byte of `blocks` and `data` is a cell along x.
pub fn legacy(blocks: &[u8], data: &[u8], more: Vec<(&'static str, Tag)>) -> Bytes {
    let cells = vec![("Blocks", byte_array(blocks)), ("Data", byte_array(data))];
    nbt([more, sides([blocks.len() as i32, 1, 1]), cells].concat())
}

pub fn litematic(regions: Vec<(&str, Tag)>) -> Bytes {
    nbt([("Version", int(6)), ("Regions", compound(regions))])
}

pub fn mts_header(version: u16, size: [i32; 3], names: &[String]) -> Bytes {
    let numbers = [version.into(), size[0], size[1], size[2]].map(|value| short(value).1).concat();
    let levels = vec![127; if version < 3 { 0 } else { size[1] as usize }];
    let (count, names) = (short(names.len() as i32).1, names.iter().flat_map(|n| sized(n)));
    [b"MTSM".into(), numbers, levels, count, names.collect()].concat()
}

/// A matrix is its size, its position and the words of its cells.
pub fn qubicle(
    [is_bgra, is_right, is_rle]: [bool; 3],
    matrices: &[([i32; 3], [i32; 3], Vec<u32>)],
) -> Bytes {
    let header =
        [0x02_0103, is_bgra.into(), is_right.into(), is_rle.into(), 0, matrices.len() as u32];
    let mut bytes = header.map(u32::to_le_bytes).concat();
    for (size, position, words) in matrices {
        bytes.extend(b"\x03Arm");
        bytes.extend(size.iter().chain(position).flat_map(|value| value.to_le_bytes()));
        bytes.extend(words.iter().flat_map(|word| word.to_le_bytes()));
    }
    bytes
}

/// A box of cells that point into a palette.
pub struct Build {
    pub size: [i32; 3],
    /// As in `minecraft:oak_log[axis=x]`.
    pub palette: Vec<String>,
    pub cells: BTreeMap<[i32; 3], usize>,
}

impl Build {
    /// One cell for each state, along x.
    pub fn row(states: &[&str]) -> Self {
        let cells = (0..states.len()).map(|x| ([x as i32, 0, 0], x)).collect();
        let palette = states.iter().map(ToString::to_string).collect();
        Self { size: [states.len() as i32, 1, 1], palette, cells }
    }

    /// The first entry of its palette is air.
    pub fn random(size: [i32; 3], entries: usize, mut random: impl FnMut(usize) -> usize) -> Self {
        let names = (1..entries).map(|index| format!("mod:b{index}"));
        let palette = ["air".into()].into_iter().chain(names).collect();
        let all = (0..size.iter().product())
            .map(|i: i32| [i % size[0], i / size[0] % size[1], i / size[0] / size[1]]);
        Self {
            size,
            palette,
            cells: all.map(|at| (at, random(entries) * random(3).min(1))).collect(),
        }
    }

    /// The names of a random one's voxels.
    pub fn names(&self, place: impl Fn([i32; 3]) -> [i32; 3]) -> BTreeMap<[i32; 3], String> {
        let voxels = self.cells.iter().filter(|&(_, &index)| index > 0);
        voxels.map(|(&at, &index)| (place(at), self.palette[index].clone())).collect()
    }

    /// `axes` are from the slowest to the fastest.
    fn indices(&self, axes: [usize; 3]) -> Vec<usize> {
        let mut cells = Vec::from_iter(&self.cells);
        cells.sort_by_key(|(at, _)| axes.map(|axis| at[axis]));
        cells.into_iter().map(|(_, &index)| index).collect()
    }

    pub fn sponge_fields(&self, version: i32) -> Vec<(&'static str, Tag)> {
        let entries = self.palette.iter().zip(0..).map(|(state, index)| (&state[..], int(index)));
        let varint = |index: usize| match index {
            0..128 => vec![index as u8],
            _ => vec![index as u8 | 128, (index >> 7) as u8],
        };
        let data =
            byte_array(&Vec::from_iter(self.indices([1, 2, 0]).into_iter().flat_map(varint)));
        let palette = ("Palette", compound(entries));
        let blocks = match version {
            3 => vec![("Blocks", compound([palette, ("Data", data)]))],
            _ => vec![palette, ("BlockData", data)],
        };
        [vec![("Version", int(version))], sides(self.size), blocks].concat()
    }

    pub fn sponge(&self) -> Bytes {
        nbt(self.sponge_fields(2))
    }

    pub fn palette_list(&self) -> Tag {
        list(self.palette.iter().map(|state| {
            let (name, rest) = state.trim_end_matches(']').split_once('[').unwrap_or((state, ""));
            let pairs = rest.split(',').filter_map(|pair| pair.split_once('='));
            let properties = compound(pairs.map(|(key, value)| (key, text(value))));
            compound([("Name", text(name)), ("Properties", properties)])
        }))
    }

    pub fn structure(&self, palette: (&'static str, Tag)) -> Bytes {
        let block = |(at, &index): (&[i32; 3], &usize)| {
            compound([("pos", list(at.map(int))), ("state", int(index as i32))])
        };
        nbt([
            ("size", list(self.size.map(int))),
            ("blocks", list(self.cells.iter().map(block))),
            palette,
        ])
    }

    /// The size is stored with `signs`.
    pub fn region(&self, position: [i32; 3], signs: [i32; 3]) -> Tag {
        let width = (2..).find(|bits| 1 << bits >= self.palette.len()).unwrap();
        let indices = self.indices([1, 2, 0]);
        let bits = indices.iter().flat_map(|index| (0..width).map(move |bit| index >> bit & 1));
        let long =
            |bits: &[usize]| bits.iter().rev().fold(0_u64, |all, &bit| all << 1 | bit as u64);
        let longs = Vec::from_iter(Vec::from_iter(bits).chunks(64).map(|b| long(b).to_be_bytes()));
        let vector = |values: [i32; 3]| compound(["x", "y", "z"].into_iter().zip(values.map(int)));
        compound([
            ("Position", vector(position)),
            ("Size", vector([0, 1, 2].map(|axis| self.size[axis] * signs[axis]))),
            ("BlockStatePalette", self.palette_list()),
            ("BlockStates", Tag(12, counted(longs.len(), longs.concat()))),
        ])
    }

    /// The part of an `.mts` that is compressed.
    pub fn mts_nodes(&self, param2: u8) -> Bytes {
        let ids = self.indices([2, 1, 0]).into_iter().flat_map(|id| short(id as i32).1);
        ids.chain([127, param2].into_iter().flat_map(|byte| vec![byte; self.cells.len()])).collect()
    }

    pub fn mts(&self, version: u16, param2: u8) -> Bytes {
        [mts_header(version, self.size, &self.palette), zlib(&self.mts_nodes(param2)[..])].concat()
    }
}
