//! Following the resources that a terrain or a biome is made of.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::{Arc, Mutex, OnceLock};

use godot::classes::object::ConnectFlags;
use godot::prelude::*;
use voxel_arena_core::grid::Pattern;
use voxel_arena_core::lock;
use voxel_arena_core::terrain::check_count;

use crate::callable;
use crate::pattern::VoxelPattern;
use crate::report::Report;
use crate::watch::{self, Watch};

/// An exported list, in which the inspector leaves empty places.
pub(super) type List<T> = Array<Option<Gd<T>>>;

/// Gives a pattern's cells with the ids that its blocks have in the world.
pub type ReadPattern<'a> = &'a dyn Fn(&Gd<VoxelPattern>) -> Pattern;

pub(super) fn resources<T: Inherits<Resource>>(list: &List<T>) -> Vec<Gd<Resource>> {
    list.iter_shared().flatten().map(Gd::upcast).collect()
}

/// An empty place stays, as a part that does nothing: each part's places depend on its index.
pub(super) fn compile<T: GodotClass, Part: Default>(
    list: &List<T>,
    compile: impl Fn(Gd<T>) -> Part,
) -> Vec<Part> {
    list.iter_shared().map(|part| part.map(&compile).unwrap_or_default()).collect()
}

/// Whether a list of that length may be set. If not, that is logged.
pub(super) fn fits(member: &str, length: usize) -> bool {
    check_count("the array's size", length).or_report(member).is_some()
}

#[derive(Default)]
pub(super) struct PartWatch {
    changes: Arc<AtomicU64>,
    watches: Mutex<Vec<Watch>>,
    owner_watched: OnceLock<()>,
}

impl PartWatch {
    /// Has `owner` emit `changed` whenever one of `parts` does, and no longer for earlier ones.
    pub(super) fn follow(&self, owner: InstanceId, parts: Vec<Gd<Resource>>) {
        let changes = self.changes.clone();
        let count = move || _ = changes.fetch_add(1, SeqCst);
        let forward = |part| {
            let count = count.clone();
            // Counted first, since whoever hears of it may ask the owner at once.
            Watch::new(part, move || {
                count();
                watch::emit_changed(owner);
            })
        };
        *lock(&self.watches) = parts.iter().map(forward).collect();
        // This connection ends with the owner, which a `Watch` could not reach while it is freed.
        self.owner_watched.get_or_init(|| {
            let callable = callable::thread_safe("VoxelArena.on_changed", move |_| count());
            let mut owner = Gd::<Object>::from_instance_id(owner);
            watch::connect(&mut owner, "changed", &callable, ConnectFlags::default());
        });
    }

    /// Rises with each change to the owner or a part.
    pub(super) fn changes(&self) -> u64 {
        self.changes.load(SeqCst)
    }
}
