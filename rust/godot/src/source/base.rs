use godot::prelude::*;

use super::chunk::VoxelSourceChunk;

/// Extend this in a script to generate an endless layer.
///
/// Set it as [member VoxelLayer.source]. Only edited chunks are saved, so a source must give the same
/// cells for the same place every time. Call [method Resource.emit_changed] after setting one of its
/// variables; a change within a resource that it exports is noticed by itself. The editor runs only a `@tool` script. [VoxelTerrainSource] is ready-made, and much
/// faster than a script. With no script it gives air.
//
// Never bind one, and give it no fields, methods or callbacks: the Rust object behind a
// `Gd<VoxelSource>` may be a `VoxelTerrainSource`. See `subclass`.
#[derive(GodotClass)]
#[class(tool, init, base = Resource)]
pub struct VoxelSource {
    base: Base<Resource>,
}

#[godot_api]
#[allow(unused_variables, reason = "the names are what scripts see")]
impl VoxelSource {
    /// Return the block ids of the cube of side [param size] whose lowest corner is [param origin],
    /// in the layer's own cells: X fastest, then Y, then Z. One element fills the cube with that
    /// block, and none leaves it air.
    ///
    /// It is called on another thread, and may not use a world or a layer. A cube for which it
    /// raises an error is air.
    #[func(virtual, gd_self)]
    fn generate(this: Gd<Self>, origin: Vector3i, size: i64) -> PackedInt32Array {
        PackedInt32Array::new()
    }

    /// Optional: adds to a chunk after [method _generate], or after the land of a
    /// [VoxelTerrainSource]. With neither, the chunk starts as air. It is called for every chunk, on
    /// the same thread and under the same rules. If it raises an error, the chunk stays as it was.
    #[func(virtual, gd_self)]
    fn decorate(this: Gd<Self>, chunk: Gd<VoxelSourceChunk>) {}

    /// Optional, for [member VoxelObserver.far_distance]. Like [method _generate], but for
    /// [param size] cubed samples that are [param step] cells apart, the first at [param origin].
    /// [param size] may be 1, and [param step] too. Without it, only land that has been loaded shows
    /// from afar. With [method _decorate] alone, its samples stand for what that adds.
    #[func(virtual, gd_self)]
    fn generate_coarse(this: Gd<Self>, origin: Vector3i, size: i64, step: i64) -> PackedInt32Array {
        PackedInt32Array::new()
    }
}
