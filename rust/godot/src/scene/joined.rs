//! Drawing eight sections as one mesh.
//!
//! A change to one copies the others' bytes into a new mesh. That takes less time than meshing the
//! one did, so an edit splits no mesh, and none needs a timer to be joined again.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use godot::classes::Material;
use godot::prelude::*;
use rustc_hash::FxHashMap;
use voxel_arena_core::meshing::{Arrays, PackedSurface, Section, Surface};

use super::mesh::Bytes;

/// For how long a streamed section waits for the other seven, while there are more to show.
const MAX_DELAY: Duration = Duration::from_millis(100);

/// One surface for each material.
pub(super) type JoinedSurfaces = Vec<(PackedSurface<Bytes>, Option<Gd<Material>>)>;

pub(super) struct NewSurface {
    pub surface: Surface,
    pub arrays: Arrays,
    pub material: Option<Gd<Material>>,
}

/// The changes to one mesh.
#[derive(Default)]
pub(super) struct Changes {
    /// By octant; none where the section stays as it is.
    sections: [Option<Vec<NewSurface>>; 8],
    pub local: Transform3D,
}

impl Changes {
    /// None yet.
    pub fn new(local: Transform3D) -> Self {
        Self { local, ..Self::default() }
    }

    /// One mesh of the changed sections, and of those others of some meshes whose octants are `wanted`.
    pub fn applied_to(
        &self,
        old: &[&JoinedSurfaces],
        wanted: impl Fn(u8) -> bool,
    ) -> JoinedSurfaces {
        let old = || old.iter().copied().flatten();
        let new = || {
            (0..)
                .zip(&self.sections)
                .flat_map(|(tag, all)| all.iter().flatten().map(move |new| (tag, new)))
        };
        let mut kinds = Vec::new();
        let old_kinds = old().map(|(old, material)| (old.arrays(), material));
        for kind in old_kinds.chain(new().map(|(_, new)| (new.arrays, &new.material))) {
            kinds.extend((!kinds.contains(&kind)).then_some(kind));
        }
        let join = |(arrays, material): (Arrays, &Option<Gd<Material>>)| {
            let old = old().filter(|old| (old.0.arrays(), &old.1) == (arrays, material));
            let new = new().filter(|(_, new)| (new.arrays, &new.material) == (arrays, material));
            let joined = PackedSurface::join(
                arrays,
                old.map(|old| &old.0),
                |tag| wanted(tag) && self.sections[usize::from(tag)].is_none(),
                new.map(|(tag, new)| (tag, &new.surface)),
            );
            Some((joined?, material.clone()))
        };
        kinds.into_iter().filter_map(join).collect()
    }
}

/// The meshes that must be joined again, by their sections' parents.
#[derive(Default)]
pub(super) struct JoinQueue {
    changes: FxHashMap<Section, Changes>,
    /// Those with an edit, which are due in this frame. Both lists may name some that are done.
    edited: Vec<Section>,
    streamed: VecDeque<(Section, Instant)>,
}

impl JoinQueue {
    pub fn add(
        &mut self,
        section: Section,
        surfaces: Vec<NewSurface>,
        local: Transform3D,
        is_streamed: bool,
    ) {
        let parent = section.parent();
        if !is_streamed && !self.edited.contains(&parent) {
            self.edited.push(parent);
        } else if is_streamed && !self.changes.contains_key(&parent) {
            self.streamed.push_back((parent, Instant::now()));
        }
        let changes = self.changes.entry(parent).or_default();
        (changes.sections[usize::from(section.octant())], changes.local) = (Some(surfaces), local);
    }

    pub fn contains(&self, parent: Section) -> bool {
        self.changes.contains_key(&parent)
    }

    pub fn is_empty(&self) -> bool {
        self.changes.is_empty()
    }

    pub fn edited_count(&self) -> usize {
        self.edited.len()
    }

    pub fn take(&mut self, parent: Section) -> Option<Changes> {
        self.changes.remove(&parent)
    }

    pub fn next_edited(&mut self) -> Option<Section> {
        self.edited.pop()
    }

    /// Whether the oldest has waited long enough. Any has if the caller `is_idle`.
    pub fn is_join_due(&self, is_idle: bool) -> bool {
        self.streamed.front().is_some_and(|next| is_idle || next.1.elapsed() > MAX_DELAY)
    }

    pub fn next_streamed(&mut self) -> Option<Section> {
        self.streamed.pop_front().map(|next| next.0)
    }
}
