//! The main thread's half: from the layers' change logs to commands.

use std::sync::mpsc::Sender;

use glam::IVec3;
use rustc_hash::FxHashMap;

use super::command::{Batch, ChunkId, ChunkUpdate, Command, LayerInfo, Resumed, Write};
use super::ring::Producer;
use super::view::View;
use crate::layer::{Cause, Cursor, Granularity, Layer, LayerKey};
use crate::light::EndlessSource;
use crate::meshing::MeshSettings;
use crate::voxel::{Attributes, Cell, CellBox};

/// Kept free for a commit's last two commands: its batch's serial, and the commit itself.
pub(super) const RESERVED_SLOTS: usize = 2;
/// The chunks that a small commit writes to have at most this many cells, since each is expanded.
const SMALL_COMMIT_CELLS: usize = 1 << 15;

/// A layer that the worker has a copy of.
struct SentLayer {
    cursor: Cursor,
    ids: FxHashMap<IVec3, ChunkId>,
}

#[derive(Default)]
pub(super) struct EndlessLayers {
    pub layers: Vec<EndlessSource>,
    pub is_sent: bool,
}

pub(super) struct CommandWriter {
    ring: Producer,
    batches: Sender<Batch>,
    /// What the worker has been told.
    layers: Vec<LayerInfo>,
    sent: FxHashMap<LayerKey, SentLayer>,
    free_ids: Vec<ChunkId>,
    /// Dropped in the current commit, and so not free yet.
    retired_ids: Vec<ChunkId>,
    next_id: u32,
    /// Whether the last call to commit found the ring full.
    was_ring_full: bool,
    /// The cells of the chunks that the last commit wrote to; none if it did more than that.
    written_cells: Option<usize>,
    /// New settings with their epoch, until they are sent.
    pub settings: Option<(u32, MeshSettings)>,
    /// A new height of the cutaway, until it is sent.
    pub slice_height: Option<i32>,
    /// Set while there is lighting.
    pub endless: Option<EndlessLayers>,
    /// The meshes to take over, until they are sent.
    pub resumed: Option<Resumed>,
    /// The serial of the last commit.
    pub serial: u32,
    /// The serial of the last commit that did more than stream.
    pub edit_serial: u32,
    pub view: View,
}

fn info(layer: &Layer) -> LayerInfo {
    let (size, is_endless) = (layer.grid().size(), layer.is_endless());
    LayerInfo { key: layer.key(), size, placement: layer.placement(), is_endless }
}

fn writes(cell: Cell) -> impl Iterator<Item = Write> {
    let partner = cell.partner().map(|partner| Write::Partner(Some(partner)));
    let attributes =
        Some(cell.attributes()).filter(|&attributes| attributes != Attributes::default());
    [Some(Write::Voxel(cell.first())), partner, attributes.map(Write::Attributes)]
        .into_iter()
        .flatten()
}

impl CommandWriter {
    pub fn new(ring: Producer, batches: Sender<Batch>) -> Self {
        Self {
            ring,
            batches,
            layers: Vec::new(),
            sent: FxHashMap::default(),
            free_ids: Vec::new(),
            retired_ids: Vec::new(),
            next_id: 0,
            was_ring_full: false,
            written_cells: None,
            settings: None,
            slice_height: None,
            endless: None,
            resumed: None,
            serial: 0,
            edit_serial: 0,
            view: View::default(),
        }
    }

    /// The changes to `layer` that the worker has not been told of.
    pub fn unsent<'a>(&'a self, layer: &'a Layer) -> impl Iterator<Item = (Cause, CellBox)> {
        self.sent.get(&layer.key()).into_iter().flat_map(|sent| layer.peek_changes(&sent.cursor))
    }

    /// Whether the worker has been told of every edit.
    pub fn is_current<'a>(&self, layers: impl Iterator<Item = &'a Layer>) -> bool {
        let is_edited = |layer| self.unsent(layer).any(|(cause, _)| cause != Cause::Load);
        let known = self.layers.iter().map(|&known| (known, false));
        self.settings.is_none()
            && self.slice_height.is_none()
            && self.endless.as_ref().is_none_or(|endless| endless.is_sent)
            && layers.map(|layer| (info(layer), is_edited(layer))).eq(known)
    }

    /// Whether the last commit found the ring full, and another would not.
    pub fn can_retry(&self) -> bool {
        self.was_ring_full && self.has_room(0)
    }

    /// Whether the last commit was of a few single cells.
    pub fn was_small(&self) -> bool {
        self.written_cells.is_some_and(|cells| cells <= SMALL_COMMIT_CELLS)
    }

    /// Sends what changed, and says whether there was anything. If the ring has no room at all,
    /// the changes stay in the logs for the next call.
    pub fn commit(&mut self, layers: &mut [&mut Layer]) -> bool {
        let is_current = self.is_current(layers.iter().map(|layer| &**layer));
        let has_changes = !is_current
            || self.view.has_changes()
            || layers.iter().any(|layer| self.unsent(layer).next().is_some());
        self.was_ring_full = has_changes && !self.has_room(0);
        if !has_changes || self.was_ring_full {
            return false;
        }
        self.serial = self.serial.wrapping_add(1);
        if !is_current {
            self.edit_serial = self.serial;
        }
        let (settings, view) = (self.settings.take(), self.view.take_changes(self.serial));
        let mut batch = Batch { serial: self.serial, settings, view, ..Batch::default() };
        (batch.resumed, batch.slice_height) = (self.resumed.take(), self.slice_height.take());
        if let Some(EndlessLayers { layers, is_sent: is_sent @ false }) = &mut self.endless {
            (batch.endless, *is_sent) = (Some(layers.clone()), true);
        }
        let infos: Vec<_> = layers.iter().map(|layer| info(layer)).collect();
        if infos != self.layers {
            let gone = self.sent.extract_if(|key, _| infos.iter().all(|info| info.key != *key));
            self.retired_ids.extend(gone.flat_map(|(_, sent)| sent.ids.into_values()));
            self.layers.clone_from(&infos);
            batch.layers = Some(infos);
        }
        self.written_cells = Some(0);
        for layer in layers {
            self.send_layer(layer, &mut batch);
        }
        self.written_cells.take_if(|_| !batch.has_only_endless_edits());
        if !batch.is_empty() {
            // The worker outlives this half, unless the extension is unloading.
            _ = self.batches.send(batch);
            self.ring.push(Command::TakeBatch { serial: self.serial }.to_slot());
        }
        self.ring.push(Command::Commit { serial: self.serial }.to_slot());
        self.free_ids.append(&mut self.retired_ids);
        true
    }

    fn send_layer(&mut self, layer: &mut Layer, batch: &mut Batch) {
        let sent = if let Some(mut sent) = self.sent.remove(&layer.key()) {
            for entry in layer.take_changes(&sent.cursor) {
                let changed = (entry.cause != Cause::Load).then_some(entry.bounds);
                if self.endless.is_some() && layer.is_endless() && layer.placement().visible {
                    let position = layer.placement().position;
                    batch.endless_edits.extend(changed.map(|cells| cells.translated(position)));
                }
                let change = (changed, entry.cells.as_deref());
                self.send_chunk(layer, &mut sent.ids, entry.coords, change, batch);
            }
            sent
        } else {
            let mut ids = FxHashMap::default();
            for (coords, _) in layer.grid().chunks() {
                // An endless layer's sections are meshed as they come into view.
                let changed = (!layer.is_endless()).then(|| layer.grid().size().cells_of(coords));
                self.send_chunk(layer, &mut ids, coords, (changed, None), batch);
            }
            SentLayer { cursor: layer.subscribe(Cause::ALL, Granularity::Chunks), ids }
        };
        self.sent.insert(layer.key(), sent);
    }

    fn send_chunk(
        &mut self,
        layer: &Layer,
        ids: &mut FxHashMap<IVec3, ChunkId>,
        coords: IVec3,
        (changed, cells): (Option<CellBox>, Option<&[u32]>),
        batch: &mut Batch,
    ) {
        let chunk = layer.grid().chunk(coords);
        let mut send_whole = |id| {
            let layer = layer.key();
            batch.chunks.push(ChunkUpdate { id, layer, coords, chunk: chunk.cloned(), changed });
        };
        match (ids.get(&coords).copied(), chunk, cells) {
            (None, None, _) => {}
            (None, Some(_), _) => send_whole(*ids.entry(coords).or_insert(self.new_id())),
            (Some(id), None, _) => {
                ids.remove(&coords);
                self.retired_ids.push(id);
                if changed.is_some() && self.has_room(1) {
                    self.ring.push(Command::Drop { chunk: id }.to_slot());
                } else {
                    send_whole(id);
                }
            }
            (Some(id), Some(chunk), Some(cells)) if self.has_room(3 * cells.len()) => {
                self.written_cells = self.written_cells.map(|sum| sum + chunk.size().volume());
                for &index in cells {
                    for write in writes(chunk.get(index as usize)) {
                        self.ring.push(Command::Write { chunk: id, index, write }.to_slot());
                    }
                }
            }
            (Some(id), Some(_), _) => send_whole(id),
        }
    }

    fn has_room(&self, slots: usize) -> bool {
        self.ring.room() >= slots + RESERVED_SLOTS
    }

    fn new_id(&mut self) -> ChunkId {
        self.free_ids.pop().unwrap_or_else(|| {
            self.next_id += 1;
            ChunkId(self.next_id - 1)
        })
    }

    pub fn bytes(&self) -> usize {
        let ids =
            self.sent.values().map(|sent| sent.ids.capacity() * size_of::<(IVec3, ChunkId)>());
        self.ring.bytes() + ids.sum::<usize>()
    }
}
