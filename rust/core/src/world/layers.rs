//! A world's layers, and what is done to all of them together.

use std::ops::{Deref, DerefMut};
use std::sync::Arc;

use glam::IVec3;

use super::{LayerId, WorldLayer};
use crate::blocks::BlockTable;
use crate::formats::piece::PieceEvent;
use crate::grid::ChunkSize;
use crate::layer::{Cause, Direction, Editable, Layer, Patch, stack};
use crate::streaming::EndlessLayer;
use crate::voxel::limits::check_cell;
use crate::voxel::{Cell, CellBox, InputError};

/// Each running recording slows every edit, so a missing `end_patch` must not go unnoticed.
const MAX_RECORDINGS: usize = 256;

/// What became of debris during one recording.
struct RecordedPieces {
    events: Vec<PieceEvent>,
    /// Whether it began in a tick. Otherwise it has none of the cells that ticks change.
    takes_ticks: bool,
}

/// From the bottom up. Only the [`World`](super::World) adds and removes any.
#[derive(Default)]
pub struct Layers {
    list: Vec<WorldLayer>,
    chunk_size: ChunkSize,
    /// How many patches are being recorded.
    recordings: usize,
    /// For each of those, what has become of debris.
    piece_events: Vec<RecordedPieces>,
    /// Set while its layers note removals.
    watched_blocks: Option<Arc<BlockTable>>,
}

impl Deref for Layers {
    type Target = [WorldLayer];

    #[inline]
    fn deref(&self) -> &[WorldLayer] {
        &self.list
    }
}

/// Layers may be edited and reordered at any time.
impl DerefMut for Layers {
    #[inline]
    fn deref_mut(&mut self) -> &mut [WorldLayer] {
        &mut self.list
    }
}

impl Layers {
    pub(super) fn push(&mut self, mut layer: WorldLayer) -> &mut WorldLayer {
        layer.set_chunk_size(self.chunk_size);
        layer.set_recording_depth(self.recordings);
        layer.layer_mut().watch_removals(self.watched_blocks.clone());
        layer.renew_edition();
        self.list.push(layer);
        self.list.last_mut().expect("one was just added")
    }

    pub(super) fn remove(&mut self, id: LayerId) -> Option<WorldLayer> {
        let mut layer = self.list.extract_if(.., |layer| layer.id() == id).next()?;
        layer.set_recording_depth(0);
        layer.layer_mut().set_cause(Cause::Edit);
        layer.layer_mut().watch_removals(None);
        Some(layer)
    }

    /// None if it is in another world.
    #[inline]
    pub fn with_id(&mut self, id: LayerId) -> Option<&mut WorldLayer> {
        self.iter_mut().find(|layer| layer.id() == id)
    }

    /// The lowest of that name.
    pub fn named(&mut self, name: &str) -> Option<&mut WorldLayer> {
        self.iter_mut().find(|layer| layer.name() == name)
    }

    /// As the functions of [`stack`] and of meshing take them.
    pub fn stack(&self) -> Vec<&Layer> {
        self.iter().map(Editable::layer).collect()
    }

    /// For their change logs.
    pub fn stack_mut(&mut self) -> Vec<&mut Layer> {
        self.iter_mut().map(Editable::layer_mut).collect()
    }

    /// Those that have a source.
    pub fn endless_mut(&mut self) -> Vec<&mut EndlessLayer> {
        self.iter_mut().filter_map(WorldLayer::endless_mut).collect()
    }

    /// Whether any has a source.
    pub fn any_endless(&self) -> bool {
        self.iter().any(|layer| layer.is_endless())
    }

    /// Has the finite layers read their database, unless they have or that cannot be read.
    pub fn load_stored(&mut self) -> &mut Self {
        self.iter_mut().for_each(|layer| _ = layer.with_stored_voxels());
        self
    }

    /// The top visible voxel at a world cell, and its layer. It loads what it needs.
    #[inline]
    pub fn top(&mut self, at: IVec3) -> Result<Option<(Cell, LayerId)>, InputError> {
        for layer in self.iter_mut().rev().filter(|layer| layer.placement().visible) {
            let cell = layer.read_cell(at)?;
            if !cell.is_air() {
                return Ok(Some((cell, layer.id())));
            }
        }
        check_cell("cell", at).map(|_| None)
    }

    /// Gives a layer a key that no other has, if another has its own.
    pub(super) fn make_key_unique(&mut self, id: LayerId) {
        let others = self.iter().filter(|layer| layer.id() != id);
        let taken = Vec::from_iter(others.map(|layer| layer.storage_key().to_owned()));
        let is_free = |key: &str| taken.iter().all(|other| other != key);
        if let Some(layer) = self.with_id(id).filter(|layer| !is_free(layer.storage_key())) {
            let mut numbered = (2..).map(|number| format!("{}{number}", layer.name()));
            let key = (!is_free(layer.name())).then(|| numbered.find(|key| is_free(key))).flatten();
            layer.set_storage_key(key);
        }
    }

    /// The tight box around the visible voxels.
    pub fn bounds(&self) -> Option<CellBox> {
        stack::visible_bounds(&self.stack())
    }

    /// The side of every layer's chunks.
    pub fn chunk_size(&self) -> ChunkSize {
        self.chunk_size
    }

    /// Keeps the voxels. A size at which they would take gigabytes more is refused.
    pub fn set_chunk_size(&mut self, size: ChunkSize) -> Result<(), InputError> {
        self.iter().try_for_each(|layer| layer.grid().check_resize(size))?;
        self.iter_mut().for_each(|layer| layer.set_chunk_size(size));
        self.chunk_size = size;
        Ok(())
    }

    /// Each changed layer, with a box in world cells around its changes since the last call. The patch
    /// of those changes is empty unless it is wanted.
    pub fn take_changes(&mut self, wants_patch: bool) -> (Vec<(LayerId, CellBox)>, Patch) {
        let (mut boxes, mut patch) = (Vec::new(), Patch::default());
        for layer in self.iter_mut() {
            if let Some((cells, changes)) = layer.take_unannounced(wants_patch) {
                boxes.push((layer.id(), cells));
                patch.layers.extend(changes.map(|changes| (layer.name().into(), changes)));
            }
        }
        (boxes, patch)
    }

    /// Whether [`Self::take_changes`] would give any.
    pub fn has_changed_boxes(&self) -> bool {
        self.iter().any(WorldLayer::has_unannounced)
    }

    /// Each visible layer's model, position and compositing, if all hold exactly what their scene
    /// stores. Worlds with equal keys have equal voxels.
    pub fn model_key(&mut self) -> Option<Vec<(u64, IVec3, u8)>> {
        let (mut key, mut is_edited) = (Vec::new(), self.any_endless());
        // Each layer is asked, so that each lets go of a model that it no longer holds.
        for layer in self.iter_mut() {
            let (model, placement) = (layer.unedited_model(), layer.placement());
            if placement.visible && !layer.grid().is_empty() {
                is_edited |= model.is_none();
                key.extend(model.map(|id| (id, placement.position, placement.compositing as u8)));
            }
        }
        (!is_edited && !key.is_empty()).then_some(key)
    }

    /// Starts recording the edits to all layers. Recordings nest.
    pub fn begin_patch(&mut self) -> Result<(), InputError> {
        if self.recordings == MAX_RECORDINGS {
            return Err(InputError::TooManyRecordings(MAX_RECORDINGS));
        }
        self.load_stored().recordings += 1;
        self.piece_events
            .push(RecordedPieces { events: Vec::new(), takes_ticks: self.is_in_tick() });
        self.list.iter_mut().for_each(|layer| layer.set_recording_depth(self.recordings));
        Ok(())
    }

    /// Ends the newest recording.
    pub fn end_patch(&mut self) -> Result<Patch, InputError> {
        self.recordings = self.recordings.checked_sub(1).ok_or(InputError::NoRecording)?;
        self.piece_events.pop();
        let end = |layer: &mut WorldLayer| layer.end_recording().map(|p| (layer.name().into(), p));
        Ok(Patch { layers: self.iter_mut().filter_map(end).collect() })
    }

    /// Plays all of a patch, or on an error none.
    pub fn play(&mut self, patch: &Patch, direction: Direction) -> Result<(), InputError> {
        let is_patched = |layer: &&WorldLayer| patch.layers.iter().any(|p| p.0 == layer.name());
        self.iter().filter(is_patched).try_for_each(WorldLayer::check_editable)?;
        let names = Vec::from_iter(self.load_stored().iter().map(|layer| layer.name().to_owned()));
        patch.play(
            &mut Vec::from_iter(names.iter().map(String::as_str).zip(self.iter_mut())),
            direction,
        )
    }

    /// Like [`Self::play`], but cells that have changed since stay: they may be another peer's work.
    pub fn play_unless_changed(
        &mut self,
        patch: &Patch,
        direction: Direction,
    ) -> Result<(), InputError> {
        let mut patch = patch.clone();
        for (name, part) in &mut patch.layers {
            if let Some(layer) = self.load_stored().named(name) {
                *part = part.without_conflicts(layer, direction)?;
            }
        }
        self.play(&patch, direction)
    }
}

/// Debris.
impl Layers {
    /// Has its layers note where edits remove solid voxels, or with no blocks stop that.
    pub fn watch_removals(&mut self, blocks: Option<Arc<BlockTable>>) {
        self.iter_mut().for_each(|layer| layer.layer_mut().watch_removals(blocks.clone()));
        self.watched_blocks = blocks;
    }

    /// Whether its layers note removals.
    pub fn watches_removals(&self) -> bool {
        self.watched_blocks.is_some()
    }

    /// Whether [`Self::take_removals`] may give any.
    pub fn has_removals(&self) -> bool {
        self.iter().any(|layer| layer.has_removals())
    }

    /// The world cells in which a visible layer has lost a solid voxel since the last call.
    pub fn take_removals(&mut self) -> Vec<CellBox> {
        let mut all = Vec::new();
        for layer in self.stack_mut() {
            let is_visible = layer.placement().visible;
            all.extend(layer.take_removals().filter(|_| is_visible));
        }
        all
    }

    /// The name of the layer that a piece's voxels go back to. One that was renamed is found by its key.
    pub fn present_name(&self, name: &str) -> String {
        let named = self.iter().find(|layer| layer.name() == name);
        let layer = named.or_else(|| self.iter().find(|layer| layer.storage_key() == name));
        layer.map_or(name, WorldLayer::name).into()
    }

    /// Adds what became of a piece to the running recordings.
    pub fn record_piece(&mut self, event: &PieceEvent) {
        let is_in_tick = self.is_in_tick();
        for recorded in self.piece_events.iter_mut().filter(|r| r.takes_ticks || !is_in_tick) {
            recorded.events.push(event.clone());
        }
    }

    fn is_in_tick(&self) -> bool {
        self.iter().any(|layer| layer.cause() == Cause::Tick)
    }

    /// Those of the newest recording.
    pub fn recorded_pieces(&self) -> Vec<PieceEvent> {
        self.piece_events.last().map(|recorded| recorded.events.clone()).unwrap_or_default()
    }
}
