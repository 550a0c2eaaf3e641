//! A name for a terrain's cells. A part that a terrain does not use adds nothing to it, since
//! databases hold the names of terrains from before there was such a part.

use super::noise::{Seed, Stream};
use super::{Definition, SIZE};
use crate::grid::Pattern;
use crate::voxel::PackedVoxel;

struct Hash(Seed);

impl Hash {
    fn add(&mut self, numbers: impl IntoIterator<Item = i64>) {
        self.0 = numbers.into_iter().fold(self.0, Seed::with);
    }

    fn add_pattern(&mut self, pattern: &Pattern) {
        self.add(pattern.size().to_array().map(i64::from));
        for (at, cell, metadata) in pattern.grid().resized(SIZE).voxels() {
            let [first, partner] = [cell.first(), cell.partner()].map(PackedVoxel::to_bits);
            self.add(at.to_array().map(i64::from));
            self.add([first, partner, cell.attributes().bits()].map(i64::from));
            let value = metadata.and_then(|held| held.value());
            self.add([value.map_or(0, |value| crc32fast::hash(value).into())]);
        }
    }
}

/// The seed, and a hash of all else that decides a cell.
pub(super) fn identity(definition: &Definition) -> String {
    let Definition { settings, strata, biomes, ores, height_map, height_noise, .. } = definition;
    let mut hash = Hash(Seed::new(0, Stream::Identity));
    hash.add(settings.numbers().chain([strata.len() as i64]));
    hash.add(strata.iter().flat_map(|stratum| [stratum.block, stratum.thickness]));
    for (list, scatter) in definition.all_scatters() {
        hash.add(
            list.biome.map(|biome| biome as i64).into_iter().chain(scatter.settings.numbers()),
        );
        hash.add_pattern(&scatter.pattern);
    }
    for (list, structure) in definition.all_structures() {
        hash.add(
            [list.biome.map_or(-1, |biome| biome as i64)]
                .into_iter()
                .chain(structure.settings.numbers()),
        );
        hash.add_pattern(&structure.pattern);
    }
    hash.add(
        biomes.iter().flat_map(|biome| biome.settings.numbers().chain([biome.empty_before as i64])),
    );
    hash.add(ores.iter().flat_map(|ore| ore.numbers()));
    hash.add(height_noise.iter().flat_map(|noise| noise.numbers()));
    hash.add(height_map.iter().flat_map(|map| {
        [map.size().x.into(), crc32fast::hash(bytemuck::cast_slice(map.values())).into()]
    }));
    format!("VoxelTerrainSource(seed {}, settings {:016x})", settings.seed, hash.0.bits())
}
