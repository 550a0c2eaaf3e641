//! All that a layer holds, whether it is finite or endless, and the change between the two.

use std::sync::atomic::Ordering::Relaxed;

use godot::prelude::*;
use voxel_arena_core::streaming::{DatabaseError, Stream};
use voxel_arena_core::voxel::InputError;
use voxel_arena_core::world::{Edits, Placement};

use super::{LayerState, SharedLayer};
use crate::source::{self, VoxelSource};

impl LayerState {
    /// What a save file holds of it.
    pub fn contents(&mut self) -> Result<Edits, DatabaseError> {
        match &self.stream {
            Some(stream) => stream.all_edits(&mut self.layer),
            None => Ok(self.layer.contents()),
        }
    }

    /// Replaces [`Self::contents`], and gives up any bytes that could not be read.
    pub fn replace_contents(&mut self, contents: &Edits) {
        self.unreadable = None;
        match &self.stream {
            Some(stream) => stream.replace_edits(&mut self.layer, contents),
            None => self.layer.replace_contents(contents),
        }
    }

    /// Like [`Self::replace_contents`], in another place.
    pub fn load(&mut self, placement: Placement, contents: &Edits) -> Result<(), InputError> {
        if placement.position != self.layer.placement().position {
            // The old voxels might not fit there.
            self.replace_contents(&Edits::default());
        }
        self.layer.set_placement(placement)?;
        self.replace_contents(contents);
        Ok(())
    }

    /// What its scene holds of it.
    pub(super) fn scene_contents(&mut self) -> Edits {
        match &self.stream {
            Some(stream) => stream.scene_edits(&mut self.layer),
            None => self.layer.contents(),
        }
    }

    pub(super) fn replace_scene_contents(&mut self, contents: &Edits) {
        self.unreadable = None;
        match &self.stream {
            Some(stream) => stream.set_scene_edits(&mut self.layer, contents),
            None => self.layer.replace_contents(contents),
        }
    }
}

impl SharedLayer {
    pub(super) fn set_source(&self, source: Option<&Gd<VoxelSource>>) {
        self.is_source_stale.store(false, Relaxed);
        let compiled = source.map(source::compile);
        let world = self.lock().world.clone();
        if let Some(world) = world.as_ref().filter(|_| source.is_none()) {
            world.unbind(self);
        }
        let mut guard = self.lock();
        let state = &mut *guard;
        state.source = source.map(Gd::instance_id);
        match (compiled, &mut state.stream) {
            (Some(source), Some(stream)) => stream.set_source(&mut state.layer, source),
            (Some(source), None) => {
                let tag = self.id.to_i64().cast_unsigned();
                let is_authored = (state.model.as_ref())
                    .is_some_and(|(model, _)| model.contents == state.layer.contents());
                let stream = state.stream.insert(Stream::new(&mut state.layer, source, tag));
                if !is_authored {
                    stream.save_scene_edits();
                }
            }
            (None, stream) => stream.take().into_iter().for_each(|s| s.end(&mut state.layer)),
        }
        drop(guard);
        if let Some(world) = world {
            world.bind(self);
            world.wake();
        }
    }

    /// Takes up a change to the source's properties.
    #[inline]
    pub fn refresh_source(&self) {
        if self.is_source_stale.load(Relaxed) {
            let source = self.lock().source.and_then(|id| Gd::try_from_instance_id(id).ok());
            self.set_source(source.as_ref());
        }
    }

    /// The layer that the streamer's events name by `tag`.
    pub fn node_tagged(tag: u64) -> Option<Gd<super::VoxelLayer>> {
        Gd::try_from_instance_id(InstanceId::try_from_i64(tag.cast_signed())?).ok()
    }
}
