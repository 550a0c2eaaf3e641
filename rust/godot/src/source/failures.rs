//! The chunks for which a method of a script last ran into an error.

use std::sync::Mutex;

use voxel_arena_core::glam::IVec3;
use voxel_arena_core::lock;
use voxel_arena_core::voxel::CellSet;

/// None until the first call.
#[derive(Default)]
pub(super) struct Failures(Mutex<Option<CellSet>>);

impl Failures {
    /// Notes how a call went, and says whether it was the first.
    pub(super) fn note(&self, coords: IVec3, has_failed: bool) -> bool {
        let mut failed = lock(&self.0);
        let is_first = failed.is_none();
        let failed = failed.get_or_insert_default();
        _ = if has_failed { failed.insert(coords) } else { failed.remove(coords) };
        is_first
    }

    pub(super) fn contains(&self, coords: IVec3) -> bool {
        lock(&self.0).as_ref().is_some_and(|failed| failed.contains(coords))
    }
}
