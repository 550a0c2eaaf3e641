use std::sync::atomic::AtomicBool;

use godot::prelude::*;
use voxel_arena_core::formats;
use voxel_arena_core::formats::piece::PieceEvent;
use voxel_arena_core::layer::Patch;
use voxel_arena_core::voxel::{InputError, PackedVoxel};
use voxel_arena_core::world::{LayerId, Layers};

use crate::convert::ToEngine;
use crate::report::Report;

/// The cells that some edits changed, with what they held before and after.
///
/// [method VoxelWorld.end_patch] makes one, and [method VoxelWorld.apply_patch] and
/// [method VoxelWorld.revert_patch] play it. It never changes.
#[derive(GodotClass, Default)]
#[class(tool, init, base = RefCounted)]
pub struct VoxelPatch {
    pub patch: Patch,
    /// What became of debris while it was recorded.
    pub debris: Vec<PieceEvent>,
    /// Whether it has been reverted, so that applying it is a redo.
    pub was_reverted: AtomicBool,
    /// The layers that it was recorded on, if it was.
    recorded_on: Vec<LayerId>,
}

impl VoxelPatch {
    pub fn wrap(patch: Patch) -> Gd<Self> {
        Gd::from_object(Self { patch, ..Self::default() })
    }

    /// Ends the newest recording of `layers`.
    pub fn record(layers: &mut Layers) -> Result<Self, InputError> {
        let debris = layers.recorded_pieces();
        Ok(Self { debris, ..Self::of_layers(layers.end_patch()?, layers) })
    }

    /// For edits that were just made to `layers`.
    pub fn of_layers(patch: Patch, layers: &mut Layers) -> Self {
        let recorded_on =
            patch.layers.iter().filter_map(|(name, _)| Some(layers.named(name)?.id())).collect();
        Self { patch, recorded_on, ..Self::default() }
    }

    /// Gives a copy of its patch the present names of those of `layers` that it was recorded on.
    pub fn rename(&self, patch: &mut Patch, layers: &mut Layers) {
        for ((name, _), &id) in patch.layers.iter_mut().zip(&self.recorded_on) {
            layers.with_id(id).inspect(|layer| layer.name().clone_into(name));
        }
    }
}

#[godot_api]
impl VoxelPatch {
    /// Returns `true` if no cell changed.
    #[func]
    fn is_empty(&self) -> bool {
        self.patch.layers.is_empty()
    }

    /// Returns the changes to one layer: each cell maps to `Vector2i(old packed, new packed)`,
    /// with -1 for air. The two are equal if only a partner, an attribute or metadata changed.
    /// More than 16,777,216 changes log an error and give none.
    #[func]
    fn get_changes(&self, layer_name: GString) -> VarDictionary {
        let name = layer_name.validate_node_name().to_string();
        let layer = self.patch.layers.iter().find(|layer| layer.0 == name);
        let changes = layer.and_then(|layer| layer.1.changes().or_report("VoxelPatch.get_changes"));
        let mut dictionary = VarDictionary::new();
        for (cell, old, new) in changes.unwrap_or_default() {
            let [old, new] = [old, new].map(|held| PackedVoxel::to_script(held.first()));
            dictionary.set(cell.engine(), Vector2i::new(old, new));
        }
        dictionary
    }

    /// Returns the patch as compact bytes, to store or to send.
    #[func]
    fn to_bytes(&self) -> PackedByteArray {
        formats::patch::encode_with_debris(&self.patch, &self.debris).into()
    }

    /// Reads what [method to_bytes] wrote. Damaged bytes log an error and give `null`.
    #[func]
    fn from_bytes(bytes: PackedByteArray) -> Option<Gd<Self>> {
        let patch = formats::patch::decode_with_debris(bytes.as_slice())
            .map_err(|cause| format!("cannot read the patch: {cause}"));
        patch
            .or_report("VoxelPatch.from_bytes")
            .map(|(patch, debris)| Gd::from_object(Self { patch, debris, ..Self::default() }))
    }
}
