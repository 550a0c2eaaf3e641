//! Fits any number of materials into the format's 255 entries.

use rustc_hash::FxHashMap;

use super::VoxMaterial;
use super::limits::MAX_MATERIALS;

pub(super) struct Palette {
    /// At most [`MAX_MATERIALS`].
    pub entries: Vec<VoxMaterial>,
    /// For each given material that is in use, its place in `entries`.
    pub entry_of: Vec<u8>,
    /// How many different materials were in use.
    pub distinct_count: usize,
}

impl Palette {
    /// `uses` counts the voxels of each of `materials`.
    pub fn fit(materials: &[VoxMaterial], uses: &[u32]) -> Self {
        let mut swatches = distinct_swatches(materials, uses);
        let distinct_count = swatches.len();
        let groups = if distinct_count <= MAX_MATERIALS {
            swatches.chunks(1).collect()
        } else {
            reduce(&mut swatches)
        };
        let mut entry_of = vec![0; materials.len()];
        for (entry, group) in (0..=u8::MAX).zip(&groups) {
            for &source in group.iter().flat_map(|swatch| &swatch.sources) {
                entry_of[source] = entry;
            }
        }
        let entries = groups.into_iter().map(average).collect();
        Self { entries, entry_of, distinct_count }
    }
}

/// One distinct material.
struct Swatch {
    material: VoxMaterial,
    /// Its number of voxels.
    weight: f64,
    /// Its indices among the given materials.
    sources: Vec<usize>,
}

fn distinct_swatches(materials: &[VoxMaterial], uses: &[u32]) -> Vec<Swatch> {
    let mut swatches = Vec::new();
    let mut places = FxHashMap::default();
    for (source, (material, &count)) in materials.iter().zip(uses).enumerate() {
        if count == 0 {
            continue;
        }
        let material = material.clamped();
        let place = *places.entry(coordinates(material).map(f32::to_bits)).or_insert_with(|| {
            swatches.push(Swatch { material, weight: 0.0, sources: Vec::new() });
            swatches.len() - 1
        });
        swatches[place].weight += f64::from(count);
        swatches[place].sources.push(source);
    }
    swatches
}

const AXES: usize = 7;

/// What one unit of each of [`coordinates`] is worth in steps of a colour channel.
const AXIS_SCALES: [f64; AXES] = [1.0, 1.0, 1.0, 255.0, 64.0, 128.0, 32.0];

fn coordinates(material: VoxMaterial) -> [f32; AXES] {
    let [r, g, b] = material.color.map(f32::from);
    [r, g, b, material.opacity, material.roughness, material.metallic, material.emission]
}

/// Median cut's variance form: keeps cutting the group that an average would serve worst.
/// There must be more than [`MAX_MATERIALS`] swatches.
fn reduce(swatches: &mut [Swatch]) -> Vec<&[Swatch]> {
    // The kinds start apart, so that no wall ever turns see-through or begins to glow.
    let kind = |swatch: &Swatch| (swatch.material.is_see_through(), swatch.material.glows());
    swatches.sort_by_key(kind);
    let mut groups: Vec<_> =
        swatches.chunk_by_mut(|a, b| kind(a) == kind(b)).map(Group::new).collect();
    while groups.len() < MAX_MATERIALS
        && let Some(worst) = worst_divisible(&groups)
    {
        let halves = groups.swap_remove(worst).cut();
        groups.extend(halves);
    }
    groups.into_iter().map(|group| &*group.swatches).collect()
}

fn worst_divisible(groups: &[Group]) -> Option<usize> {
    (0..groups.len())
        .filter(|&i| groups[i].swatches.len() > 1)
        .max_by(|&a, &b| groups[a].error.total_cmp(&groups[b].error))
}

struct Group<'a> {
    swatches: &'a mut [Swatch],
    /// The axis of greatest error.
    axis: usize,
    /// The squared distance from the mean along that axis, summed over voxels.
    error: f64,
}

impl<'a> Group<'a> {
    fn new(swatches: &'a mut [Swatch]) -> Self {
        let (axis, error) = (0..AXES)
            .map(|axis| (axis, squared_error(swatches, axis)))
            .fold((0, 0.0), |worst, next| if next.1 > worst.1 { next } else { worst });
        Self { swatches, axis, error }
    }

    /// Cuts two or more swatches at their mean, leaving neither side empty.
    fn cut(self) -> [Self; 2] {
        let Self { swatches, axis, .. } = self;
        swatches.sort_by(|a, b| position(a, axis).total_cmp(&position(b, axis)));
        let mean = mean(swatches, axis);
        let below = swatches.partition_point(|swatch| position(swatch, axis) < mean);
        let (low, high) = swatches.split_at_mut(below.clamp(1, swatches.len() - 1));
        [Self::new(low), Self::new(high)]
    }
}

fn position(swatch: &Swatch, axis: usize) -> f64 {
    coordinates(swatch.material)[axis].into()
}

fn mean(swatches: &[Swatch], axis: usize) -> f64 {
    let sum: f64 = swatches.iter().map(|swatch| swatch.weight * position(swatch, axis)).sum();
    sum / swatches.iter().map(|swatch| swatch.weight).sum::<f64>()
}

fn squared_error(swatches: &[Swatch], axis: usize) -> f64 {
    let mean = mean(swatches, axis);
    let distance = |swatch| (position(swatch, axis) - mean) * AXIS_SCALES[axis];
    swatches.iter().map(|swatch| swatch.weight * distance(swatch).powi(2)).sum()
}

/// Exact for one swatch, because the mean has far more precision than a material.
fn average(swatches: &[Swatch]) -> VoxMaterial {
    let [r, g, b, opacity, roughness, metallic, emission] =
        std::array::from_fn(|axis| mean(swatches, axis) as f32);
    let color = [r, g, b].map(|channel| channel.round() as u8);
    VoxMaterial { color, opacity, roughness, metallic, emission }
}
