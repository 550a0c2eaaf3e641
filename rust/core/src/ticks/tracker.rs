//! Following a world's layers and observers, and turning their changes into tasks.

use glam::IVec3;

use super::layer_state::LayerState;
use super::layers::{TickedLayer, chunks_in, visible, with_key};
use super::range::{SECTION, TickRange};
use super::task::{LayerTask, Task};
use crate::layer::{Editable, Layer, LayerKey};
use crate::streaming::Interest;
use crate::voxel::CellBox;

/// What waits for loading is tried again when the number of loaded areas changes, and every this many
/// ticks.
const RETRY_INTERVAL: u64 = 64;

/// Its methods take the world's layers, and how many ticks have begun.
#[derive(Default)]
pub(super) struct Tracker {
    /// Of the visible layers, from the first tick on.
    states: Vec<LayerState>,
    range: TickRange,
    /// For the changes that have been read.
    tasks: Vec<Task>,
    /// The sections of endless layers that are in range, but do not tick yet.
    unentered: Vec<(LayerKey, IVec3)>,
    /// The loaded areas at the last retry; none if another is due.
    loaded_count: Option<usize>,
}

impl Tracker {
    pub fn has_begun(&self) -> bool {
        !self.states.is_empty()
    }

    pub fn states(&mut self) -> &mut [LayerState] {
        &mut self.states
    }

    /// None for a layer that does not tick.
    pub fn state(&mut self, key: LayerKey) -> Option<(&mut LayerState, &TickRange)> {
        Some((self.states.iter_mut().find(|state| state.key() == key)?, &self.range))
    }

    pub fn follow_observers(
        &mut self,
        layers: &mut [impl TickedLayer],
        observers: &[Interest],
        tick: u64,
    ) {
        let range = TickRange::new(observers);
        if range == self.range {
            return;
        }
        let old = std::mem::replace(&mut self.range, range);
        self.loaded_count = None;
        self.unentered.retain(|&(_, section)| self.range.contains(section));
        for state in &mut self.states {
            if let Some(layer) = with_key(layers, state.key()).filter(|layer| layer.is_endless()) {
                state.keep_within(layer, &self.range, tick);
                let new = self.range.sections().filter(|&section| !old.contains(section));
                self.unentered.extend(new.map(|section| (state.key(), section)));
            }
        }
    }

    /// Drops the state of each layer that has gone, moved or been replaced, and begins one for each
    /// layer that has none.
    pub fn follow_layers(&mut self, layers: &mut [impl TickedLayer], tick: u64) {
        while let Some(gone) =
            self.states.iter().position(|state| !visible(layers).any(|l| state.is_of(l.layer())))
        {
            let mut state = self.states.remove(gone);
            with_key(layers, state.key())
                .into_iter()
                .for_each(|layer| state.timers().write(layer, tick, |_| true, false));
            match state.used_cells() {
                Some(used) => self.tasks.extend(used.map(|cells| Task::Wake(cells, None))),
                None => self.wake_finite(layers, CellBox::WORLD),
            }
        }
        for layer in
            layers.iter_mut().map(Editable::layer_mut).filter(|layer| layer.placement().visible)
        {
            if self.state(layer.key()).is_none() {
                self.begin_layer(layer);
            }
        }
    }

    fn begin_layer(&mut self, layer: &mut Layer) {
        let key = layer.key();
        self.states.push(LayerState::new(layer));
        self.loaded_count = None;
        if layer.is_endless() {
            return self.unentered.extend(self.range.sections().map(|section| (key, section)));
        }
        let tasks = |cells| [Task::Of(key, LayerTask::FindTicks(cells)), Task::Wake(cells, None)];
        self.tasks.extend(chunks_in(layer, CellBox::WORLD).flat_map(tasks));
    }

    /// Wakes what the finite layers have in some cells.
    pub fn wake_finite(&mut self, layers: &[impl TickedLayer], cells: CellBox) {
        let finite = visible(layers).map(Editable::layer).filter(|layer| !layer.is_endless());
        self.tasks.extend(
            finite.flat_map(|layer| chunks_in(layer, cells)).map(|cells| Task::Wake(cells, None)),
        );
    }

    /// Reads a layer's changes so far. `is_fall` says that its own falling blocks made them.
    pub fn read_log(&mut self, layer: &mut Layer, is_fall: bool) {
        let (key, size, position) = (layer.key(), layer.grid().size(), layer.placement().position);
        for entry in self.state(key).map(|(state, _)| state.take_changes(layer)).unwrap_or_default()
        {
            let (bounds, corner) =
                (entry.bounds.translated(position), size.cells_of(entry.coords).min + position);
            self.tasks.push(Task::Of(key, LayerTask::FindTicks(bounds)));
            let wake =
                |index| Task::Wake(CellBox::single(corner + size.local_at(index as usize)), None);
            // The land between two edits must not be disturbed.
            match entry.cells.filter(|_| layer.is_endless()) {
                Some(indices) => self.tasks.extend(indices.into_iter().map(wake)),
                None => self.tasks.push(Task::Wake(bounds, is_fall.then_some(key))),
            }
        }
    }

    /// The tasks for all changes so far.
    pub fn take_tasks(&mut self, layers: &mut [impl TickedLayer]) -> Vec<Task> {
        layers.iter_mut().for_each(|layer| self.read_log(layer.layer_mut(), false));
        std::mem::take(&mut self.tasks)
    }

    /// The tasks for what has waited for loading or for an observer, if that may have come.
    pub fn take_retries(&mut self, layers: &[impl TickedLayer], tick: u64) -> Vec<Task> {
        let loaded = Some(visible(layers).map(TickedLayer::loaded_count).sum());
        if std::mem::replace(&mut self.loaded_count, loaded) == loaded
            && !tick.is_multiple_of(RETRY_INTERVAL)
        {
            return Vec::new();
        }
        let entries =
            self.unentered.drain(..).map(|(key, section)| Task::Of(key, LayerTask::Enter(section)));
        entries
            .chain(self.states.iter().map(|state| Task::Of(state.key(), LayerTask::Resume)))
            .collect()
    }

    /// For a section that could not be entered yet.
    pub fn enter_later(&mut self, key: LayerKey, section: IVec3) {
        self.unentered.extend(self.range.contains(section).then_some((key, section)));
    }

    /// Whether the scripts of a layer's world cell are called.
    pub fn is_in_range(&self, layer: &Layer, cell: IVec3) -> bool {
        !layer.is_endless() || self.range.contains(SECTION.chunk_of(cell))
    }
}
