//! Telling a game which areas of an endless layer have come and gone.

use glam::IVec3;
use rustc_hash::FxHashMap;

use crate::voxel::{CellBox, CellSet};

/// What became of an area, with its world cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AreaEvent {
    /// Its cells can be read.
    Loaded(CellBox),
    /// They no longer can.
    Unloaded(CellBox),
}

/// No event tells of an area that only a physics body wants: a game that spawns a body in each new
/// area would never stop loading.
#[derive(Default)]
pub(super) struct AreaEvents {
    events: Vec<AreaEvent>,
    /// The areas that are loaded for a body alone, and those that are to be.
    silent: CellSet,
    requested_silently: CellSet,
}

impl AreaEvents {
    pub fn take(&mut self) -> Vec<AreaEvent> {
        std::mem::take(&mut self.events)
    }

    pub fn has_silent(&self) -> bool {
        !self.silent.is_empty() || !self.requested_silently.is_empty()
    }

    pub fn is_silent(&self, area: IVec3) -> bool {
        self.silent.contains(area)
    }

    pub fn note_request_for_body(&mut self, area: IVec3) {
        self.requested_silently.insert(area);
    }

    pub fn forget_requests(&mut self) {
        self.requested_silently = CellSet::default();
    }

    /// Notes that an observer wants an area.
    pub fn note_wanted(&mut self, area: IVec3, cells: CellBox) {
        self.requested_silently.remove(area);
        self.events.extend(self.silent.remove(area).then_some(AreaEvent::Loaded(cells)));
    }

    pub fn note_loaded(&mut self, area: IVec3, cells: CellBox) {
        match self.requested_silently.remove(area) {
            true => _ = self.silent.insert(area),
            false => self.events.push(AreaEvent::Loaded(cells)),
        }
    }

    pub fn note_unloaded(&mut self, area: IVec3, cells: CellBox) {
        self.events.extend((!self.silent.remove(area)).then_some(AreaEvent::Unloaded(cells)));
    }

    /// Drops both events of each area that has come and gone since they were last taken.
    pub fn drop_pairs(&mut self) {
        let (mut events, mut loaded_at) = (Vec::new(), FxHashMap::default());
        for event in self.take() {
            match event {
                AreaEvent::Loaded(cells) => _ = loaded_at.insert(cells.min, events.len()),
                AreaEvent::Unloaded(cells) => {
                    if let Some(place) = loaded_at.remove(&cells.min) {
                        events[place] = None;
                        continue;
                    }
                }
            }
            events.push(Some(event));
        }
        self.events = events.into_iter().flatten().collect();
    }
}
