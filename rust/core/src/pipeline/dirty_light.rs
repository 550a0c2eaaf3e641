//! Which sections need lighting, and in what order.

use std::collections::VecDeque;

use crate::meshing::Section;
use crate::voxel::CellSet;

/// Edits that change the light of up to this many sections are lit in one step, ahead of all else.
pub(super) const SMALL_CHANGE: usize = 128;

#[derive(Default)]
pub(super) struct DirtyLight {
    /// Their last light may be wrong.
    all: CellSet,
    /// Those of them that edits have changed, which need no mesh job to be lit.
    edited: CellSet,
    /// These two give those an order, and may hold others.
    urgent: Vec<Section>,
    backlog: VecDeque<Section>,
    /// Those edited by the worker's last checkpoint.
    before_checkpoint: CellSet,
}

impl DirtyLight {
    pub fn contains(&self, section: Section) -> bool {
        self.all.contains(section.coords)
    }

    /// For a section whose mesh job will come.
    pub fn mark_streamed(&mut self, section: Section) {
        self.all.insert(section.coords);
    }

    pub fn mark_edited(&mut self, mut sections: Vec<Section>) {
        sections.retain(|s| self.all.insert(s.coords) | self.edited.insert(s.coords));
        match sections.len() <= SMALL_CHANGE {
            true => self.urgent.extend(sections),
            false => self.backlog.extend(sections),
        }
    }

    /// Queues edited sections again that were taken, and not lit.
    pub fn put_back(&mut self, sections: Vec<Section>) {
        self.backlog.extend(sections);
    }

    pub fn take_urgent(&mut self) -> Vec<Section> {
        std::mem::take(&mut self.urgent)
    }

    pub fn take_backlog(&mut self) -> Option<Section> {
        self.backlog.pop_front()
    }

    pub fn has_backlog(&self) -> bool {
        !self.backlog.is_empty()
    }

    /// Says whether an edit had changed it.
    pub fn mark_done(&mut self, Section { coords, .. }: Section) -> bool {
        self.all.remove(coords);
        self.before_checkpoint.remove(coords);
        self.edited.remove(coords)
    }

    /// How many sections edits have changed.
    pub fn edit_count(&self) -> usize {
        self.edited.len()
    }

    /// Whether any edit is not lit yet.
    pub fn has_edits(&self) -> bool {
        !self.edited.is_empty()
    }

    /// If all that was edited by the last checkpoint is lit, makes a new one and says so.
    pub fn pass_checkpoint(&mut self) -> bool {
        let has_passed = self.before_checkpoint.is_empty();
        has_passed.then(|| self.before_checkpoint.clone_from(&self.edited)).is_some()
    }

    /// Forgets that edits wait.
    pub fn abandon(&mut self) {
        *self = Self { all: std::mem::take(&mut self.all), ..Self::default() };
    }
}
