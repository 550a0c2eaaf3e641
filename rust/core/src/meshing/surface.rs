//! Vertices, byte for byte as Godot's `ArrayMesh` stores them.

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3, Vec3A, Vec3Swizzles, Vec4};

use super::corners::Corners;
use super::face_order::hidden_first;
use crate::blocks::{AlphaMode, Block, MaterialId};
use crate::voxel::Tile;

/// What a surface is drawn with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Material {
    /// One of our shaders.
    Standard {
        /// How it treats alpha.
        alpha_mode: AlphaMode,
        /// Whether faces are also seen from behind.
        double_sided: bool,
    },
    /// A user's.
    Custom(MaterialId),
}

impl Default for Material {
    fn default() -> Self {
        Self::Standard { alpha_mode: AlphaMode::Opaque, double_sided: false }
    }
}

impl Material {
    pub(super) fn of(block: &Block, mesh_material: Option<MaterialId>) -> Self {
        let standard =
            Self::Standard { alpha_mode: block.alpha_mode, double_sided: block.double_sided };
        block.material.or(mesh_material).map_or(standard, Self::Custom)
    }
}

/// What reaches shaders through `CUSTOM0`, as the bits of two floats: the Compatibility renderer
/// passes on only the first channel of a custom array of bytes. `voxel.gdshaderinc` unpacks it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Pod, Zeroable)]
#[repr(C)]
pub struct Finish {
    /// From bit 0: the user byte; the emission, as the square root of its fraction of
    /// [`Block::MAX_EMISSION`] for finer steps when dim; the slot plus one, or 0 for none. The highest
    /// bit is [`Self::CAP`].
    cell: u32,
    /// From bit 0, a byte each: opacity, roughness, metallic. Then five bits: how fast the tile moves.
    surface: u32,
}

impl Finish {
    /// Set above the fields, it rules out the denormals and NaNs that a GPU may change.
    const NORMAL_FLOAT: u32 = 1 << 29;
    /// The face lies in the plane of the cutaway, and is lit as if it were under the open sky.
    const CAP: u32 = 1 << 31;

    pub(crate) fn new(block: &Block, user_data: u8) -> Self {
        let byte = |fraction: f32| (fraction * 255.0 + 0.5) as u8;
        let emission = byte((block.emission / Block::MAX_EMISSION).sqrt());
        let word = |bytes| u32::from_le_bytes(bytes) | Self::NORMAL_FLOAT;
        Self {
            cell: word([user_data, emission, 0, 0]),
            surface: word([block.color[3], byte(block.roughness), byte(block.metallic), 0]),
        }
    }

    /// Adds a tile to one that has none.
    #[inline]
    pub(super) fn with_tile(self, tile: Option<Tile>) -> Self {
        Self { cell: self.cell | tile.map_or(0, |tile| u32::from(tile.get()) + 1) << 16, ..self }
    }

    /// How many of its words a shader needs. It takes the others for those of a plain, rough block.
    #[inline]
    pub(super) fn used_words(self) -> usize {
        match self.surface == 0xFFFF | Self::NORMAL_FLOAT {
            true => usize::from(self.cell != Self::NORMAL_FLOAT),
            false => 2,
        }
    }

    /// Has the tile move down by so many of its heights in a cycle of `voxel_flow_phase`, 1 to 31.
    pub(super) fn with_flow_speed(self, speed: u16) -> Self {
        Self { surface: self.surface | u32::from(speed.clamp(1, 31)) << 24, ..self }
    }

    pub(super) fn mark_as_cap(&mut self) {
        self.cell |= Self::CAP;
    }

    pub(super) fn without_flow(self) -> Self {
        Self { surface: self.surface & !(31 << 24), ..self }
    }

    pub(super) fn without_user_data(self) -> Self {
        Self { cell: self.cell & !0xFF, ..self }
    }

    fn fraction(word: u32, byte: usize) -> f32 {
        f32::from(word.to_le_bytes()[byte]) / 255.0
    }

    /// The face's tile.
    pub fn tile(self) -> Option<Tile> {
        let slot = ((self.cell & (Self::NORMAL_FLOAT - 1)) >> 16).checked_sub(1)?;
        let image = slot.checked_sub(Tile::COUNT.into());
        image.map_or(Some(Tile::from_bits(slot)), |image| Tile::of_image(image as usize))
    }

    /// The cell's user byte.
    pub fn user_data(self) -> u8 {
        self.cell.to_le_bytes()[0]
    }

    /// 0 to 1.
    pub fn opacity(self) -> f32 {
        Self::fraction(self.surface, 0)
    }

    /// 0 to 1.
    pub fn roughness(self) -> f32 {
        Self::fraction(self.surface, 1)
    }

    /// 0 to 1.
    pub fn metallic(self) -> f32 {
        Self::fraction(self.surface, 2)
    }

    /// 0 to [`Block::MAX_EMISSION`].
    pub fn emission(self) -> f32 {
        Self::fraction(self.cell, 1).powi(2) * Block::MAX_EMISSION
    }
}

/// One vertex of a surface's `attribute_data`.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct VertexAttributes {
    /// The block's sRGB colour, with ambient occlusion in alpha.
    pub color: [u8; 4],
    /// In cells, turned with the block.
    pub uv: [f32; 2],
    /// All else.
    pub finish: Finish,
}

impl VertexAttributes {
    /// Equal for one kind of glass.
    pub(super) fn look(&self) -> (Option<&[u8; 3]>, Finish) {
        (self.color.first_chunk(), self.finish.without_flow())
    }
}

/// A normal and a tangent, both octahedral.
pub(crate) type Frame = [u16; 4];

#[inline]
fn octahedral(direction: Vec3) -> Vec2 {
    let n = direction / direction.abs().element_sum();
    let signs = Vec2::select(n.xy().cmpge(Vec2::ZERO), Vec2::ONE, Vec2::NEG_ONE);
    (if n.z >= 0.0 { n.xy() } else { (1.0 - n.yx().abs()) * signs }) * 0.5 + 0.5
}

/// Neither vector needs unit length. The tangent's second number also holds `mirrored`.
#[inline]
pub(crate) fn frame(normal: Vec3, tangent: Vec3, mirrored: bool) -> Frame {
    let (normal, tangent) = (octahedral(normal), octahedral(tangent));
    let upper_half = tangent.y.max(1.0 / 32767.0) * 0.5 + 0.5;
    let signed = if mirrored { 1.0 - upper_half } else { upper_half };
    match [normal.x, normal.y, tangent.x, signed].map(|value| (value * 65535.0) as u16) {
        // Godot reads this tangent as the mark of a compressed mesh; the other one is the same.
        [x, y, 0, u16::MAX] => [x, y, u16::MAX, u16::MAX],
        frame => frame,
    }
}

/// A surface's `index_data`, whose width Godot infers from the number of vertices.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum IndexBuffer {
    /// Up to 65,536 vertices.
    Narrow(Vec<u16>),
    /// More.
    Wide(Vec<u32>),
}

impl Default for IndexBuffer {
    fn default() -> Self {
        Self::Narrow(Vec::new())
    }
}

/// The triangles of one material, clockwise seen from the front.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Surface {
    /// What it is drawn with.
    pub material: Material,
    /// The first part of `vertex_data`.
    pub positions: Vec<[f32; 3]>,
    /// The second: each vertex's octahedral normal and tangent.
    pub frames: Vec<[u16; 4]>,
    /// The `attribute_data`.
    pub attributes: Vec<VertexAttributes>,
    /// The `index_data`.
    pub indices: IndexBuffer,
    /// The lowest and the highest corner of a box around the positions.
    pub bounds: [Vec3; 2],
}

impl Surface {
    /// The two parts of `vertex_data`.
    pub fn vertex_bytes(&self) -> [&[u8]; 2] {
        [bytemuck::cast_slice(&self.positions), bytemuck::cast_slice(&self.frames)]
    }

    /// The `attribute_data`.
    pub fn attribute_bytes(&self) -> &[u8] {
        bytemuck::cast_slice(&self.attributes)
    }

    /// The `index_data`.
    pub fn index_bytes(&self) -> &[u8] {
        match &self.indices {
            IndexBuffer::Narrow(indices) => bytemuck::cast_slice(indices),
            IndexBuffer::Wide(indices) => bytemuck::cast_slice(indices),
        }
    }

    /// How many triangles it has.
    pub fn triangle_count(&self) -> usize {
        match &self.indices {
            IndexBuffer::Narrow(indices) => indices.len() / 3,
            IndexBuffer::Wide(indices) => indices.len() / 3,
        }
    }

    /// Each triangle's vertices.
    pub fn triangles(&self) -> impl Iterator<Item = [usize; 3]> {
        (0..self.triangle_count()).map(|triangle| {
            [0, 1, 2].map(|corner| match &self.indices {
                IndexBuffer::Narrow(indices) => usize::from(indices[3 * triangle + corner]),
                IndexBuffer::Wide(indices) => indices[3 * triangle + corner] as usize,
            })
        })
    }

    pub(super) fn has_several_looks(&self) -> bool {
        self.attributes.iter().any(|vertex| vertex.look() != self.attributes[0].look())
    }

    /// The `index_data` in the order that blends best, if the surface has several kinds of glass.
    ///
    /// Godot does not sort triangles. Of two faces that look the same way, the one deeper in the
    /// bounds is behind the other from wherever both are seen, so it comes first.
    pub fn index_bytes_for_blending(&self) -> Option<Vec<u8>> {
        let is_blended =
            matches!(self.material, Material::Standard { alpha_mode: AlphaMode::Blend, .. });
        if !is_blended || !self.has_several_looks() {
            return None;
        }
        let depth = |triangle: [usize; 3]| {
            let [a, b, c] = triangle.map(|vertex| Vec3::from(self.positions[vertex]));
            let normal = (c - a).cross(b - a).normalize_or_zero();
            let corner = Vec3::select(normal.cmpgt(Vec3::ZERO), self.bounds[1], self.bounds[0]);
            // The bits of floats that are not negative sort as the floats do.
            normal.dot(corner - a).abs().to_bits()
        };
        let keys =
            self.triangles().zip(0..).map(|(triangle, at)| u64::from(!depth(triangle)) << 32 | at);
        let mut keys: Vec<u64> = keys.collect();
        keys.sort_unstable();
        let (bytes, size) = (self.index_bytes(), self.index_bytes().len() / keys.len());
        let face = |triangle: [usize; 3]| {
            (triangle.map(|at| Vec3::from(self.positions[at])), self.attributes[triangle[0]].look())
        };
        let by_depth = keys.iter().map(|&key| key as u32 as usize).collect();
        let order = hidden_first(&Vec::from_iter(self.triangles().map(face)), by_depth);
        Some(order.iter().flat_map(|&at| &bytes[at * size..][..size]).copied().collect())
    }

    /// The size of its buffers.
    pub fn bytes(&self) -> usize {
        let [positions, frames] = self.vertex_bytes();
        positions.len() + frames.len() + self.attribute_bytes().len() + self.index_bytes().len()
    }
}

/// A position, and all else.
pub(crate) type Vertex = (Vec3, Frame, VertexAttributes);

/// An unfinished surface. It keeps its buffers, so a reused builder allocates only its result.
#[derive(Debug, Default)]
pub(crate) struct SurfaceBuilder {
    pub positions: Vec<[f32; 3]>,
    pub frames: Vec<Frame>,
    pub attributes: Vec<VertexAttributes>,
    pub triangles: Vec<[u32; 3]>,
    /// The first vertices, until they are written out.
    pub(super) corners: Corners,
}

impl SurfaceBuilder {
    /// The index that the next vertex gets.
    #[inline]
    pub fn next_index(&self) -> u32 {
        self.positions.len() as u32
    }

    #[inline(always)]
    pub fn push_vertices<const N: usize>(&mut self, vertices: [Vertex; N]) {
        self.positions.extend_from_slice(&vertices.map(|vertex| vertex.0.to_array()));
        self.frames.extend_from_slice(&vertices.map(|vertex| vertex.1));
        self.attributes.extend_from_slice(&vertices.map(|vertex| vertex.2));
    }

    #[inline(always)]
    pub fn push_quad(&mut self, vertices: [Vertex; 4], triangles: [[u32; 3]; 2]) {
        let first = self.next_index();
        self.triangles
            .extend_from_slice(&triangles.map(|corners| corners.map(|corner| first + corner)));
        self.push_vertices(vertices);
    }

    /// Adds a convex polygon whose corners are anticlockwise.
    #[inline(always)]
    pub fn push_fan<T>(&mut self, corners: &[T], vertex: impl Fn(&T) -> Vertex) {
        if let [a, b, c, d] = corners {
            return self
                .push_quad([vertex(a), vertex(b), vertex(c), vertex(d)], [[0, 2, 1], [0, 3, 2]]);
        }
        let first = self.next_index();
        let lasts = first + 2..first + corners.len() as u32;
        self.triangles.extend(lasts.map(|last| [first, last, last - 1]));
        corners.iter().for_each(|corner| self.push_vertices([vertex(corner)]));
    }

    /// The surface so far, which leaves the builder empty.
    pub fn finish(&mut self, material: Material) -> Surface {
        let indices = self.triangles.as_flattened();
        let surface = Surface {
            material,
            positions: self.positions.clone(),
            frames: self.frames.clone(),
            attributes: self.attributes.clone(),
            indices: match self.positions.len() <= 1 << 16 {
                true => IndexBuffer::Narrow(indices.iter().map(|&index| index as u16).collect()),
                false => IndexBuffer::Wide(indices.to_vec()),
            },
            bounds: bounds_of(&self.positions),
        };
        self.positions.clear();
        self.frames.clear();
        self.attributes.clear();
        self.triangles.clear();
        surface
    }
}

/// The lowest and the highest corner of a box around `positions`.
fn bounds_of(positions: &[[f32; 3]]) -> [Vec3; 2] {
    // Four positions fill three vectors, whose lanes are sorted out at the end.
    let (fours, rest) = positions.as_chunks::<4>();
    let (mut low, mut high) = ([Vec4::INFINITY; 3], [Vec4::NEG_INFINITY; 3]);
    for &four in fours {
        let vectors: [Vec4; 3] = bytemuck::cast::<_, [[f32; 4]; 3]>(four).map(Vec4::from);
        for (index, vector) in vectors.into_iter().enumerate() {
            (low[index], high[index]) = (low[index].min(vector), high[index].max(vector));
        }
    }
    let extreme = |lanes: [Vec4; 3], pick: fn(Vec3A, Vec3A) -> Vec3A| {
        let four: [[f32; 3]; 4] = bytemuck::cast(lanes.map(|vector| vector.to_array()));
        Vec3::from(four.iter().chain(rest).fold(four[0].into(), |a, &b| pick(a, b.into())))
    };
    [extreme(low, Vec3A::min), extreme(high, Vec3A::max)]
}
