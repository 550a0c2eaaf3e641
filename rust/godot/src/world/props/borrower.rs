//! A world that shows another's meshes and shapes.

use std::sync::Arc;

use godot::prelude::*;
use voxel_arena_core::meshing::Section;
use voxel_arena_core::voxel::CellBox;
use voxel_arena_core::world::{Layer, LayerKey, Placement};

use super::Role;
use super::prop::{Part, Prop};
use crate::blocks::CompiledBlocks;
use crate::scene::Shape;
use crate::world::output::Output;

/// Showing this many built sections costs about as much as building one.
const SECTIONS_PER_STEP: usize = 32;

pub struct Borrower {
    pub(super) prop: Arc<Prop>,
    /// How many of its parts are shown; none before the first step.
    shown: Option<usize>,
    /// The layers that it stands for, each with its revision.
    layers: Vec<((LayerKey, Placement), u64)>,
}

fn stamp(layer: &&Layer) -> ((LayerKey, Placement), u64) {
    ((layer.key(), layer.placement()), layer.revision())
}

impl Borrower {
    fn is_complete(&self) -> bool {
        self.prop.parts.get().is_some_and(|parts| self.shown == Some(parts.len()))
    }

    /// Whether all of `layers` is shown.
    pub fn is_idle(&self, layers: &[&Layer]) -> bool {
        self.is_complete() && layers.iter().map(stamp).eq(self.layers.iter().copied())
    }

    /// The world cells in which `layers` differ from what is shown, if their journals tell.
    pub(super) fn changes(&self, layers: &[&Layer]) -> Option<Vec<CellBox>> {
        let are_same = layers.iter().map(|l| stamp(l).0).eq(self.layers.iter().map(|l| l.0));
        let boxes = layers.iter().flat_map(|layer| {
            let changes = layer.journal().chunks.values();
            changes.map(|change| change.bounds.translated(layer.placement().position))
        });
        (are_same && self.is_complete()).then(|| boxes.collect())
    }
}

impl Output {
    /// Borrows `prop`, or goes on doing so, and says whether that is news to those who await `idle`.
    pub(super) fn borrow(&mut self, prop: Arc<Prop>, layers: &[&Layer]) -> bool {
        let layers = layers.iter().map(stamp).collect();
        match &mut self.role {
            // Changing a setting and changing it back may have cleared the bodies.
            Some(Role::Borrower(old)) if Arc::ptr_eq(&old.prop, &prop) && !self.is_stale => {
                std::mem::replace(&mut old.layers, layers) != old.layers
            }
            _ => {
                self.restart(true);
                self.role = Some(Role::Borrower(Borrower { prop, shown: None, layers }));
                true
            }
        }
    }

    /// Says whether there was anything left to show.
    pub(super) fn show_borrowed(&mut self, blocks: &CompiledBlocks, cell_size: Vector3) -> bool {
        let Some(Role::Borrower(borrower)) = &mut self.role else { return false };
        let prop = borrower.prop.clone();
        let Some(parts) = prop.parts.get().filter(|_| !borrower.is_complete()) else {
            return false;
        };
        let (is_first, start) = (borrower.shown.is_none(), borrower.shown.unwrap_or(0));
        let end = parts.len().min(start + SECTIONS_PER_STEP);
        borrower.shown = Some(end);
        if is_first {
            let mut gone = self.parts();
            parts.iter().for_each(|(section, _)| drop(gone.remove(section)));
            gone.into_keys().for_each(|at| self.show_part(at, &Part::default(), blocks, cell_size));
        }
        for (section, part) in &parts[start..end] {
            self.show_part(*section, part, blocks, cell_size);
        }
        true
    }

    fn show_part(&mut self, section: Section, part: &Part, blocks: &CompiledBlocks, size: Vector3) {
        self.instances.show(section, part.drawing.clone());
        self.bodies.put(section, part.shape.as_ref().map(Shape::shared), false);
        self.scenes.set(section, &part.scenes, blocks, size);
    }
}
