//! Chunks and files as bytes.

pub type Bytes = Vec<u8>;
pub type Pairs<'a> = &'a [(&'a str, &'a str)];

pub const NO_LAYER: u32 = u32::MAX;
pub const HIDDEN: Pairs = &[("_hidden", "1")];

pub fn words(values: &[u32]) -> Bytes {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

pub fn string(text: &[u8]) -> Bytes {
    [&words(&[text.len() as u32]), text].concat()
}

pub fn dict(pairs: Pairs) -> Bytes {
    let texts = pairs.iter().flat_map(|&(key, value)| [key, value]);
    let mut bytes = words(&[pairs.len() as u32]);
    bytes.extend(texts.flat_map(|text| string(text.as_bytes())));
    bytes
}

pub fn chunk(id: &[u8; 4], parts: &[Bytes]) -> Bytes {
    let content = parts.concat();
    [id.to_vec(), words(&[content.len() as u32, 0]), content].concat()
}

pub fn versioned_file(version: u32, chunks: &[Bytes]) -> Bytes {
    let body = chunks.concat();
    let sizes = words(&[0, body.len() as u32]);
    [b"VOX ".to_vec(), words(&[version]), b"MAIN".to_vec(), sizes, body].concat()
}

pub fn file(chunks: &[Bytes]) -> Bytes {
    versioned_file(150, chunks)
}

pub fn size(size: [u32; 3]) -> Bytes {
    chunk(b"SIZE", &[words(&size)])
}

pub fn model(sides: [u32; 3], voxels: &[[u8; 4]]) -> Bytes {
    [size(sides), chunk(b"XYZI", &[words(&[voxels.len() as u32]), voxels.concat()])].concat()
}

/// A model of one voxel.
pub fn dot(color: u8) -> Bytes {
    model([1; 3], &[[0, 0, 0, color]])
}

pub fn animated(id: u32, attributes: Pairs, child: u32, layer: u32, frames: &[Pairs]) -> Bytes {
    let links = words(&[child, u32::MAX, layer, frames.len() as u32]);
    let frames = frames.iter().flat_map(|frame| dict(frame)).collect();
    chunk(b"nTRN", &[words(&[id]), dict(attributes), links, frames])
}

pub fn transform(id: u32, child: u32, frame: Pairs) -> Bytes {
    animated(id, &[], child, NO_LAYER, &[frame])
}

pub fn on_layer(id: u32, child: u32, layer: u32) -> Bytes {
    animated(id, &[], child, layer, &[&[]])
}

pub fn group(id: u32, children: &[u32]) -> Bytes {
    chunk(b"nGRP", &[words(&[id, 0, children.len() as u32]), words(children)])
}

pub fn shape(id: u32, models: &[u32]) -> Bytes {
    let frames = models.iter().flat_map(|&model| words(&[model, 0])).collect();
    chunk(b"nSHP", &[words(&[id, 0, models.len() as u32]), frames])
}

pub fn layer(id: u32, attributes: Pairs) -> Bytes {
    chunk(b"LAYR", &[words(&[id]), dict(attributes), words(&[u32::MAX])])
}

pub fn material(index: u32, properties: Pairs) -> Bytes {
    chunk(b"MATL", &[words(&[index]), dict(properties)])
}

/// A palette whose stored entry `n` is `[n, 1, 2]`.
pub fn palette() -> Bytes {
    chunk(b"RGBA", &[(0..=255).flat_map(|n| [n, 1, 2, 255]).collect()])
}
