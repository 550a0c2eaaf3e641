//! `VoxelSource` and `VoxelTerrainSource`.
