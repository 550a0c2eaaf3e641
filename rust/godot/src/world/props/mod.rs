//! Sharing meshes and collision shapes between the worlds that show one unedited model.
//!
//! The first such world meshes as any other does, and then publishes what it shows. The others
//! borrow that, and have no ring or replica to speak of. An edit ends a world's part in it: a
//! borrower's pipeline then starts from the borrowed sections, and meshes only what has changed.

mod borrower;
mod prop;

use std::sync::Arc;

use rustc_hash::FxHashMap;
use voxel_arena_core::meshing::{MeshSettings, Section};

use super::VoxelWorld;
use super::output::Output;
use crate::report;
pub use borrower::Borrower;
use prop::{Claim, Part, Prop, PropKey};

/// A world's part in a prop.
pub enum Role {
    Maker { prop: Arc<Prop>, _claim: Claim },
    Borrower(Borrower),
}

impl Role {
    fn prop(&self) -> &Arc<Prop> {
        match self {
            Self::Maker { prop, .. } | Self::Borrower(Borrower { prop, .. }) => prop,
        }
    }
}

impl Output {
    pub(super) fn borrower(&self) -> Option<&Borrower> {
        match &self.role {
            Some(Role::Borrower(borrower)) => Some(borrower),
            _ => None,
        }
    }

    /// The prop that it makes, until that is published.
    pub(super) fn owed_prop(&self) -> Option<&Prop> {
        match &self.role {
            Some(Role::Maker { prop, .. }) if prop.parts.get().is_none() => Some(prop),
            _ => None,
        }
    }

    /// All that is shown.
    fn parts(&self) -> FxHashMap<Section, Part> {
        let mut parts = FxHashMap::<_, Part>::default();
        for (section, drawing) in self.instances.drawings() {
            parts.entry(section).or_default().drawing = Some(drawing.clone());
        }
        for (section, shape) in self.bodies.shapes() {
            parts.entry(section).or_default().shape = Some(shape.shared());
        }
        for (section, cells) in self.scenes.cells() {
            parts.entry(section).or_default().scenes = cells;
        }
        parts
    }
}

impl VoxelWorld {
    /// None if the world must mesh for itself alone.
    fn prop_key(&self, settings: &MeshSettings) -> Option<PropKey> {
        let (mut models, mut is_edited) = (Vec::new(), false);
        // Each layer is asked, so that each lets go of a model that it no longer shows.
        for layer in self.shared.layers() {
            let mut state = layer.lock();
            let (model, placement) = (state.unedited_model(), state.layer.placement());
            is_edited |= state.layer.endless().is_some();
            if placement.visible && !state.layer.grid().is_empty() {
                is_edited |= model.is_none();
                let (position, compositing) = (placement.position.into(), placement.compositing);
                models.extend(model.map(|model| (model, position, compositing as u8)));
            }
        }
        // A script's collider follows the layers' journals, which a borrower does not take.
        let is_special = self.collider.is_some()
            || self.areas.is_endless()
            || self.output.as_ref().is_some_and(|output| output.instances.is_lightmapped());
        (!is_edited && !is_special && !models.is_empty() && report::is_main_thread())
            .then(|| PropKey::new(models, settings, self.block_set.is_some()))
    }

    /// Takes the role that fits the layers as they are now. It must come before each commit.
    pub(super) fn choose_role(&mut self, settings: &MeshSettings) {
        let key = self.prop_key(settings);
        let Some(output) = &mut self.output else { return };
        let Some(key) = key else { return self.stop_borrowing() };
        let held = output.role.as_ref().map(Role::prop).filter(|prop| prop.key == key).cloned();
        if held.is_some() && output.borrower().is_none() {
            return;
        }
        let prop = held.unwrap_or_else(|| Prop::of(key, &settings.blocks));
        if !prop.is_provided() {
            return self.make_prop(prop);
        }
        if self.shared.read_layers(|layers| output.borrow(prop, layers)) {
            self.progress.expect_idle();
        }
    }

    fn make_prop(&mut self, prop: Arc<Prop>) {
        self.stop_borrowing();
        if let Some(output) = &mut self.output {
            output.role = Some(Role::Maker { _claim: prop.claim(self.shared.id), prop });
        }
    }

    fn stop_borrowing(&mut self) {
        if let Some(output) = &mut self.output
            && let Some(Role::Borrower(borrower)) = output.role.take()
        {
            let shown = output.parts().into_keys().collect();
            let changed = self.shared.read_layers(|layers| borrower.changes(layers));
            output.restart(false);
            output.pipeline.resume(shown, changed.filter(|_| !output.is_stale));
            output.is_stale = true;
        }
    }

    /// Makes a prop itself rather than wait for another world's turn, as a flush must. Says whether
    /// there was one to wait for.
    pub(super) fn stop_waiting_for_prop(&mut self) -> bool {
        let borrower = self.output.as_ref().and_then(Output::borrower);
        let awaited = borrower.map(|b| b.prop.clone()).filter(|prop| prop.parts.get().is_none());
        awaited.map(|prop| self.make_prop(prop)).is_some()
    }

    /// Publishes its prop once that is meshed, or shows more of a borrowed one. Says whether there
    /// was anything to do.
    pub(super) fn step_prop(&mut self) -> bool {
        let Some(output) = &mut self.output else { return false };
        if output.show_borrowed(&self.blocks, self.cell_size) {
            return true;
        }
        let owed = self.output.as_ref().and_then(|output| Some((output, output.owed_prop()?)));
        let done = owed.filter(|_| self.are_meshes_current());
        done.map(|(output, prop)| prop.parts.set(output.parts().into_iter().collect())).is_some()
    }
}
