//! The light of one section, in the form that shaders read.

use std::array::from_fn;
use std::sync::Arc;

use glam::{IVec3, Vec3, Vec4};

use super::Light;
use super::cells::LightCells;

/// The side of a section with one cell all around, so that blending needs no other section.
pub(super) const PADDED: usize = 18;
pub(super) const TEXELS: usize = PADDED.pow(3);
/// By Y, Z and X. Each has a [`Light`], then a bit for each axis along which its upper side is
/// closed, and then [`OPEN`]. `voxel.gdshaderinc` reads the same.
pub(super) type Texels = [u32; TEXELS];
const CLOSED_SHIFT: usize = 16;
/// The cell absorbs less than all.
const OPEN: u32 = 1 << 19;

type Bits = [[u32; PADDED]; PADDED];

/// Cheap to clone.
#[derive(Clone, Debug)]
pub struct SectionLight(Form);

#[derive(Clone, Debug)]
enum Form {
    /// The same in all open cells, those of the padding too. Most sections are like that.
    Uniform(Light, Arc<LightCells>),
    PerCell(Arc<Texels>),
}

/// What shaders get of a section.
#[derive(PartialEq)]
pub(super) enum Drawn<'a> {
    Uniform(Light),
    PerCell(&'a Arc<Texels>),
}

/// Each number's four bits as four numbers.
static NIBBLES: [[u32; 4]; 16] = {
    let (mut table, mut bit) = ([[0; 4]; 16], 0);
    while bit < 64 {
        table[bit / 4][bit % 4] = ((bit / 4) >> (bit % 4)) as u32 & 1;
        bit += 1;
    }
    table
};

fn texel_at(texels: &Texels, cell: IVec3) -> u32 {
    texels[(cell + 1).dot(IVec3::new(1, (PADDED * PADDED) as i32, PADDED as i32)) as usize]
}

impl SectionLight {
    pub(super) fn uniform(light: Light, cells: Arc<LightCells>) -> Self {
        Self(Form::Uniform(light, cells))
    }

    /// From one mask for each bit of a [`Light`].
    pub(super) fn from_bits(
        light: &[Bits; 16],
        open: &Bits,
        closed: &[Bits; 3],
        cells: &Arc<LightCells>,
    ) -> Self {
        let is_empty = |bits: &Bits| *bits == Bits::default();
        if light.iter().all(|bits| bits == open || is_empty(bits)) {
            let bits =
                light.iter().rev().fold(0, |all, bits| all << 1 | u16::from(!is_empty(bits)));
            return Self::uniform(Light(bits), cells.clone());
        }
        let masks = light.iter().chain(closed).chain([open]).enumerate();
        let masks = Vec::from_iter(masks.filter(|(_, bits)| !is_empty(bits)));
        let mut texels = Arc::new([0; TEXELS]);
        for (index, row) in Arc::make_mut(&mut texels).chunks_exact_mut(PADDED).enumerate() {
            let mut groups = [[0; 4]; PADDED.div_ceil(4)];
            for &(shift, bits) in &masks {
                let bits = bits.as_flattened()[index] as usize;
                for (at, group) in groups.iter_mut().enumerate() {
                    *group = from_fn(|x| group[x] | NIBBLES[bits >> (4 * at) & 15][x] << shift);
                }
            }
            row.copy_from_slice(&groups.as_flattened()[..PADDED]);
        }
        Self(Form::PerCell(texels))
    }

    pub(super) fn drawn(&self) -> Drawn<'_> {
        match &self.0 {
            Form::Uniform(light, _) => Drawn::Uniform(*light),
            Form::PerCell(texels) => Drawn::PerCell(texels),
        }
    }

    /// At a world cell in the section.
    pub fn get(&self, cell: IVec3) -> Light {
        match &self.0 {
            Form::Uniform(light, cells) if cells.open.contains(cell & 15) => *light,
            Form::Uniform(..) => Light::DARK,
            Form::PerCell(texels) => Light(texel_at(texels, cell & 15) as u16),
        }
    }

    /// The [`Light::levels`] at `offset` within a world cell, as a shader blends them: from the eight
    /// nearest cells, but only those that light can reach from there.
    pub fn sample(&self, cell: IVec3, offset: Vec3) -> Vec4 {
        let first = (cell & 15) + (offset - 0.5).floor().as_ivec3();
        let corner = |index: usize| IVec3::splat(index as i32) >> IVec3::new(0, 1, 2) & 1;
        let texels: [u32; 8] = from_fn(|index| match &self.0 {
            Form::PerCell(texels) => texel_at(texels, first + corner(index)),
            Form::Uniform(light, cells) => {
                let at = first + corner(index);
                u32::from(at != at & 15 || cells.open.contains(at)) * (OPEN | u32::from(light.0))
            }
        });
        let toward = (cell & 15).as_vec3() + offset - 0.5 - first.as_vec3();
        let weight =
            |index| (1.0 - (toward - corner(index).as_vec3()).abs()).element_product() + 1e-4;
        let is_open = |index: &usize| texels[*index] & OPEN != 0;
        let nearest = (0..8).filter(is_open).max_by(|&a, &b| weight(a).total_cmp(&weight(b)));
        let mut reached = Vec::from_iter(nearest);
        for step in 0..8 * 3 {
            let (Some(&from), axis) = (reached.get(step / 3), step % 3) else { break };
            let to = from ^ 1 << axis;
            let is_closed = texels[from.min(to)] >> (CLOSED_SHIFT + axis) & 1 == 1;
            reached
                .extend(Some(to).filter(|to| is_open(to) && !is_closed && !reached.contains(to)));
        }
        let sum: Vec4 = reached.iter().map(|&i| Light(texels[i] as u16).levels() * weight(i)).sum();
        sum / reached.into_iter().map(weight).sum::<f32>().max(f32::MIN_POSITIVE)
    }
}
