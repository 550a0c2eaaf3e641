//! The formats put together from their specification, with none of the code under test.

use std::io::Write;

use flate2::Compression;
use flate2::write::DeflateEncoder;

pub type Bytes = Vec<u8>;

pub fn numbers(values: &[u32]) -> Bytes {
    let mut bytes = Vec::new();
    for mut value in values.iter().copied() {
        while value >= 128 {
            bytes.push((value % 128 + 128) as u8);
            value /= 128;
        }
        bytes.push(value as u8);
    }
    bytes
}

pub fn vector(values: [i32; 3]) -> Bytes {
    numbers(&values.map(i64::from).map(|n| if n < 0 { -2 * n - 1 } else { 2 * n } as u32))
}

pub fn sized(bytes: &[u8]) -> Bytes {
    [&numbers(&[bytes.len() as u32]), bytes].concat()
}

pub fn part(tag: u8, payload: &[u8]) -> Bytes {
    [vec![tag], sized(payload)].concat()
}

pub fn container(magic: &[u8], version: u8, parts: &[u8]) -> Bytes {
    let body = [&[version], parts].concat();
    [magic, &crc32fast::hash(&body).to_le_bytes(), &body].concat()
}

pub fn deflate(bytes: &[u8]) -> Bytes {
    let mut encoder = DeflateEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

/// A record's cells before they are deflated.
pub fn cells(table: &[[u32; 3]], indices: &[u8]) -> Bytes {
    [&numbers(&[table.len() as u32]), &numbers(table.as_flattened()), indices].concat()
}

pub fn record(cells: &[u8], more_parts: &[u8]) -> Bytes {
    container(b"", 1, &[&part(1, &deflate(cells)), more_parts].concat())
}

/// The cells of a record full of block 1.
pub fn solid() -> Bytes {
    cells(&[[256, 0, 0]], &[])
}

/// A grid with the same record at each of `places`.
pub fn grid(places: impl IntoIterator<Item = [i32; 3]>, record: &[u8]) -> Bytes {
    places.into_iter().flat_map(|place| [vector(place), sized(record)].concat()).collect()
}

/// A grid with block 1 from (0, 0, 0) to (15, 15, 15).
pub fn solid_grid() -> Bytes {
    grid([[0; 3]], &record(&solid(), &[]))
}

pub fn layer_data(grid: &[u8]) -> Bytes {
    container(b"VXAL", 1, &part(1, grid))
}

pub fn save(parts: &[u8]) -> Bytes {
    container(b"VXAS", 1, parts)
}

/// A visible layer of a save.
pub fn save_layer(name: &[u8], position: [i32; 3], parts: &[u8]) -> Bytes {
    part(1, &[&sized(name), &vector(position), &[1, 0][..], parts].concat())
}

/// A nameless black cube of a save.
pub fn save_block(id: u32, tile: u32, alpha_mode: u8, roughness: f32, parts: &[u8]) -> Bytes {
    let fields: [&[u8]; 8] = [
        &numbers(&[id, 0]),
        &[0; 16],
        &numbers(&[tile, 0, 0, 0, 0, 0, 0]),
        &sized(b"cube"),
        &[alpha_mode, 0, 1],
        &roughness.to_le_bytes(),
        &[0; 8],
        parts,
    ];
    part(2, &fields.concat())
}

pub fn patch(parts: &[u8]) -> Bytes {
    container(b"VXAP", 1, parts)
}

pub fn patch_layer(name: &[u8], parts: &[u8]) -> Bytes {
    part(1, &[&sized(name), parts].concat())
}

pub fn pattern(size: &[u8], grid: &[u8]) -> Bytes {
    container(b"VXAT", 1, &[part(1, size), part(2, grid)].concat())
}
