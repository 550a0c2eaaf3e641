//! The main thread's half: from the layers' journals to commands.

use std::sync::mpsc::Sender;

use glam::IVec3;
use rustc_hash::FxHashMap;

use super::command::{ChunkId, Command, LayerInfo, Parcel, Resumed, Shipment, Write};
use super::ring::Producer;
use super::view::View;
use crate::meshing::MeshSettings;
use crate::voxel::{Attributes, Cell, CellBox};
use crate::world::{Layer, LayerKey};

/// Kept free for a commit's last two commands: its parcel's ticket, and the commit itself.
pub(super) const RESERVED_SLOTS: usize = 2;

pub(super) struct Feeder {
    ring: Producer,
    parcels: Sender<Parcel>,
    /// What the worker has been told.
    layers: Vec<LayerInfo>,
    ids: FxHashMap<LayerKey, FxHashMap<IVec3, ChunkId>>,
    free_ids: Vec<ChunkId>,
    /// Dropped in the current commit, and so not free yet.
    retired_ids: Vec<ChunkId>,
    next_id: u32,
    /// Whether the last call to commit found the ring full.
    was_refused: bool,
    /// With their epoch, until they are sent.
    pub settings: Option<(u32, MeshSettings)>,
    /// Until it is sent.
    pub resumed: Option<Resumed>,
    /// Of the last commit.
    pub serial: u32,
    /// Of the last commit that did more than stream.
    pub edit_serial: u32,
    pub view: View,
}

fn info(layer: &Layer) -> LayerInfo {
    let (size, is_endless) = (layer.grid().size(), layer.endless().is_some());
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

impl Feeder {
    pub fn new(ring: Producer, parcels: Sender<Parcel>) -> Self {
        Self {
            ring,
            parcels,
            layers: Vec::new(),
            ids: FxHashMap::default(),
            free_ids: Vec::new(),
            retired_ids: Vec::new(),
            next_id: 0,
            was_refused: false,
            settings: None,
            resumed: None,
            serial: 0,
            edit_serial: 0,
            view: View::default(),
        }
    }

    /// Whether the worker has been told of every edit.
    pub fn is_current<'a>(&self, layers: impl Iterator<Item = &'a Layer>) -> bool {
        let known = self.layers.iter().map(|&known| (known, false));
        self.settings.is_none() && layers.map(|layer| (info(layer), layer.has_journal())).eq(known)
    }

    /// Whether the last commit found the ring full, and another would not.
    pub fn can_retry(&self) -> bool {
        self.was_refused && self.has_room(0)
    }

    /// Sends what changed, and says whether there was anything. If the ring has no room at all,
    /// the changes stay in the journals for the next call.
    pub fn commit(&mut self, layers: &mut [&mut Layer]) -> bool {
        let is_current = self.is_current(layers.iter().map(|layer| &**layer));
        let has_news = !is_current
            || self.view.has_changes()
            || layers.iter().any(|layer| !layer.journal().streamed.is_empty());
        self.was_refused = has_news && !self.has_room(0);
        if !has_news || self.was_refused {
            return false;
        }
        for layer in layers.iter_mut().filter(|layer| !self.ids.contains_key(&layer.key())) {
            // A world that had the layer before must not trust its replica if it gets it back.
            layer.renew_key();
        }
        self.serial = self.serial.wrapping_add(1);
        if !is_current {
            self.edit_serial = self.serial;
        }
        let (settings, view) = (self.settings.take(), self.view.take_changes(self.serial));
        let mut parcel = Parcel { ticket: self.serial, settings, view, ..Parcel::default() };
        parcel.resumed = self.resumed.take();
        let infos: Vec<_> = layers.iter().map(|layer| info(layer)).collect();
        if infos != self.layers {
            let gone = self.ids.extract_if(|key, _| infos.iter().all(|info| info.key != *key));
            self.retired_ids.extend(gone.flat_map(|(_, ids)| ids.into_values()));
            self.layers.clone_from(&infos);
            parcel.layers = Some(infos);
        }
        for layer in layers {
            self.send_layer(layer, &mut parcel);
        }
        if !parcel.is_empty() {
            // The worker outlives this half, unless the extension is unloading.
            _ = self.parcels.send(parcel);
            self.ring.push(Command::HandOver { ticket: self.serial }.to_slot());
        }
        self.ring.push(Command::Commit { serial: self.serial }.to_slot());
        self.free_ids.append(&mut self.retired_ids);
        true
    }

    fn send_layer(&mut self, layer: &mut Layer, parcel: &mut Parcel) {
        let journal = layer.take_journal();
        let (key, grid) = (layer.key(), layer.grid());
        let known = self.ids.remove(&key);
        let is_new = known.is_none();
        let mut ids = known.unwrap_or_default();
        if is_new {
            for (coords, _) in grid.chunks() {
                // An endless layer's sections are meshed as they come into view.
                let changed = layer.endless().is_none().then(|| grid.size().cells_of(coords));
                self.send_chunk(layer, &mut ids, coords, (changed, None), parcel);
            }
        } else {
            for (coords, change) in &journal.chunks {
                let cells = change.cells.as_deref().filter(|_| !journal.streamed.contains(coords));
                self.send_chunk(layer, &mut ids, *coords, (Some(change.bounds), cells), parcel);
            }
            for &coords in journal.streamed.iter().filter(|c| !journal.chunks.contains_key(c)) {
                self.send_chunk(layer, &mut ids, coords, (None, None), parcel);
            }
        }
        self.ids.insert(key, ids);
    }

    fn send_chunk(
        &mut self,
        layer: &Layer,
        ids: &mut FxHashMap<IVec3, ChunkId>,
        coords: IVec3,
        (changed, cells): (Option<CellBox>, Option<&[u32]>),
        parcel: &mut Parcel,
    ) {
        let chunk = layer.grid().chunk(coords);
        let mut ship = |id| {
            let layer = layer.key();
            parcel.chunks.push(Shipment { id, layer, coords, chunk: chunk.cloned(), changed });
        };
        match (ids.get(&coords).copied(), chunk, cells) {
            (None, None, _) => {}
            (None, Some(_), _) => ship(*ids.entry(coords).or_insert(self.new_id())),
            (Some(id), None, _) => {
                ids.remove(&coords);
                self.retired_ids.push(id);
                if changed.is_some() && self.has_room(1) {
                    self.ring.push(Command::Drop { chunk: id }.to_slot());
                } else {
                    ship(id);
                }
            }
            (Some(id), Some(chunk), Some(cells)) if self.has_room(3 * cells.len()) => {
                for &index in cells {
                    for write in writes(chunk.get(index as usize)) {
                        self.ring.push(Command::Write { chunk: id, index, write }.to_slot());
                    }
                }
            }
            (Some(id), Some(_), _) => ship(id),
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
        let ids = self.ids.values().map(|ids| ids.capacity() * size_of::<(IVec3, ChunkId)>());
        self.ring.bytes() + ids.sum::<usize>()
    }
}
