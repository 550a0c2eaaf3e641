//! The buffers of a surface that is drawn: those of several sections in one, with no unused array.

use glam::Vec3;

use super::{IndexBuffer, Surface, VertexAttributes};

/// A surface with more is worth a draw call of its own. Eight of these still have narrow indices.
pub const MAX_JOINED_VERTICES: usize = 1 << 13;

const POSITION: usize = 12;
const COLOR: usize = 4;
const UV: usize = 8;
const WORD: usize = 4;

/// What vertices have besides a position, a normal and a colour.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Arrays {
    /// Nothing.
    #[default]
    Plain,
    /// A UV.
    Textured,
    /// A UV and a tangent.
    NormalMapped,
}

impl Arrays {
    fn frame_bytes(self) -> usize {
        if self == Self::NormalMapped { 8 } else { 4 }
    }

    fn bytes_before_finish(self) -> usize {
        if self == Self::Plain { COLOR } else { COLOR + UV }
    }
}

/// Bytes that the caller can hand to its renderer without a copy.
pub trait Buffer: AsRef<[u8]> + AsMut<[u8]> {
    /// All zeros.
    fn zeroed(len: usize) -> Self;
}

impl Buffer for Vec<u8> {
    fn zeroed(len: usize) -> Self {
        vec![0; len]
    }
}

/// One surface among those that are packed together.
#[derive(Clone, Copy, Debug)]
struct Part {
    tag: u8,
    vertices: usize,
    indices: usize,
    finish_words: usize,
    bounds: [Vec3; 2],
}

/// A part's bytes, in whatever layout they have.
struct PartBytes<'a> {
    part: Part,
    positions: &'a [u8],
    frames: &'a [u8],
    attributes: &'a [u8],
    indices: &'a [u8],
    bytes_before_finish: usize,
    first_vertex: usize,
}

impl<'a> PartBytes<'a> {
    fn of(tag: u8, surface: &'a Surface) -> Self {
        let [positions, frames] = surface.vertex_bytes();
        let words = surface.attributes.iter().map(|vertex| vertex.finish.used_words());
        let part = Part {
            tag,
            vertices: surface.positions.len(),
            indices: 3 * surface.triangle_count(),
            finish_words: words.fold(0, usize::max),
            bounds: surface.bounds,
        };
        let (attributes, indices) = (surface.attribute_bytes(), surface.index_bytes());
        let bytes_before_finish = std::mem::offset_of!(VertexAttributes, finish);
        Self { part, positions, frames, attributes, indices, bytes_before_finish, first_vertex: 0 }
    }
}

/// A surface as `ArrayMesh` stores it. It keeps no other copy, and any part can still be replaced.
#[derive(Clone, Debug)]
pub struct PackedSurface<B> {
    arrays: Arrays,
    /// The `vertex_data`, the `attribute_data` and the `index_data`.
    buffers: [B; 3],
    parts: Vec<Part>,
}

impl<B: Buffer> PackedSurface<B> {
    /// Of one surface of any size.
    pub fn new(arrays: Arrays, surface: &Surface) -> Self {
        Self::pack(arrays, &[PartBytes::of(0, surface)])
    }

    /// Of the parts of `old` that are `kept`, and of some `new` ones, in the order of their tags.
    /// None if that leaves none. They may have 65,536 vertices in all, and `old` has these `arrays`.
    pub fn join<'a>(
        arrays: Arrays,
        old: impl IntoIterator<Item = &'a Self>,
        is_kept: impl Fn(u8) -> bool,
        new: impl Iterator<Item = (u8, &'a Surface)>,
    ) -> Option<Self>
    where
        B: 'a,
    {
        let kept = old.into_iter().flat_map(Self::part_bytes).filter(|old| is_kept(old.part.tag));
        let new = new.inspect(|(_, new)| assert!(matches!(new.indices, IndexBuffer::Narrow(_))));
        let mut parts = Vec::from_iter(kept.chain(new.map(|(tag, new)| PartBytes::of(tag, new))));
        parts.sort_by_key(|bytes| bytes.part.tag);
        (!parts.is_empty()).then(|| Self::pack(arrays, &parts))
    }

    fn part_bytes(&self) -> impl Iterator<Item = PartBytes<'_>> {
        let [vertex_data, mut attributes, mut indices] = self.buffers.each_ref().map(B::as_ref);
        let (mut positions, mut frames) = vertex_data.split_at(POSITION * self.vertex_count());
        let (stride, mut next_vertex) = (attributes.len() / self.vertex_count(), 0);
        self.parts.iter().map(move |&part| {
            next_vertex += part.vertices;
            PartBytes {
                part,
                positions: take(&mut positions, POSITION * part.vertices),
                frames: take(&mut frames, self.arrays.frame_bytes() * part.vertices),
                attributes: take(&mut attributes, stride * part.vertices),
                indices: take(&mut indices, 2 * part.indices),
                bytes_before_finish: self.arrays.bytes_before_finish(),
                first_vertex: next_vertex - part.vertices,
            }
        })
    }

    fn pack(arrays: Arrays, parts: &[PartBytes<'_>]) -> Self {
        let vertices: usize = parts.iter().map(|bytes| bytes.part.vertices).sum();
        let words = parts.iter().map(|bytes| bytes.part.finish_words).fold(0, usize::max);
        let (frame, before_finish) = (arrays.frame_bytes(), arrays.bytes_before_finish());
        let stride = before_finish + WORD * words;
        let index_bytes = parts.iter().map(|bytes| bytes.indices.len()).sum();
        let mut buffers =
            [(POSITION + frame) * vertices, stride * vertices, index_bytes].map(B::zeroed);

        let [vertex_data, attributes, mut indices] = buffers.each_mut().map(B::as_mut);
        let ((positions, frames), mut first) = (vertex_data.split_at_mut(POSITION * vertices), 0);
        for bytes in parts {
            let Part { vertices: count, finish_words, .. } = bytes.part;
            let (own_stride, finish) = (bytes.attributes.len() / count, WORD * finish_words);
            copy_rows(
                POSITION,
                count,
                (bytes.positions, POSITION),
                (&mut positions[POSITION * first..], POSITION),
            );
            copy_rows(
                frame,
                count,
                (bytes.frames, bytes.frames.len() / count),
                (&mut frames[frame * first..], frame),
            );
            let to = &mut attributes[stride * first..];
            if bytes.bytes_before_finish == before_finish {
                copy_rows(
                    before_finish + finish,
                    count,
                    (bytes.attributes, own_stride),
                    (to, stride),
                );
            } else {
                copy_rows(before_finish, count, (bytes.attributes, own_stride), (to, stride));
                let from = (&bytes.attributes[bytes.bytes_before_finish..], own_stride);
                copy_rows(finish, count, from, (&mut to[before_finish..], stride));
            }
            // A surface with wide indices is alone, so nothing is added to them.
            let shift = first.wrapping_sub(bytes.first_vertex) as u16;
            let to = indices.split_off_mut(..bytes.indices.len()).expect("there is room");
            for (to, from) in to.as_chunks_mut().0.iter_mut().zip(bytes.indices.as_chunks().0) {
                *to = u16::from_ne_bytes(*from).wrapping_add(shift).to_ne_bytes();
            }
            first += count;
        }
        Self { arrays, buffers, parts: parts.iter().map(|bytes| bytes.part).collect() }
    }

    /// Which it has.
    pub fn arrays(&self) -> Arrays {
        self.arrays
    }

    /// The `vertex_data`, the `attribute_data` and the `index_data`.
    pub fn buffers(&self) -> &[B; 3] {
        &self.buffers
    }

    /// How many floats `CUSTOM0` has. Shaders read those that are missing as 0, which means default.
    pub fn finish_words(&self) -> usize {
        self.parts.iter().map(|part| part.finish_words).fold(0, usize::max)
    }

    /// Those of its parts.
    pub fn tags(&self) -> impl Iterator<Item = u8> {
        self.parts.iter().map(|part| part.tag)
    }

    /// Of all parts.
    pub fn vertex_count(&self) -> usize {
        self.parts.iter().map(|part| part.vertices).sum()
    }

    /// Of all parts.
    pub fn index_count(&self) -> usize {
        self.parts.iter().map(|part| part.indices).sum()
    }

    /// The lowest and the highest corner of a box around the positions.
    pub fn bounds(&self) -> [Vec3; 2] {
        let around = |[low, high]: [Vec3; 2], part: &Part| {
            [low.min(part.bounds[0]), high.max(part.bounds[1])]
        };
        self.parts.iter().fold([Vec3::INFINITY, Vec3::NEG_INFINITY], around)
    }
}

fn take<'a>(bytes: &mut &'a [u8], len: usize) -> &'a [u8] {
    bytes.split_off(..len).expect("a surface holds all of its parts")
}

/// Copies the first `width` bytes of `count` rows. Each side is given with its rows' length.
fn copy_rows(width: usize, count: usize, from: (&[u8], usize), to: (&mut [u8], usize)) {
    fn copy<const WIDTH: usize>(count: usize, from: (&[u8], usize), to: (&mut [u8], usize)) {
        for (from, to) in from.0.chunks(from.1).zip(to.0.chunks_mut(to.1)).take(count) {
            to[..WIDTH].copy_from_slice(&from[..WIDTH]);
        }
    }
    match width {
        _ if from.1 == to.1 && width == to.1 => {
            to.0[..width * count].copy_from_slice(&from.0[..width * count])
        }
        0 => {}
        4 => copy::<4>(count, from, to),
        8 => copy::<8>(count, from, to),
        12 => copy::<12>(count, from, to),
        16 => copy::<16>(count, from, to),
        _ => copy::<20>(count, from, to),
    }
}
