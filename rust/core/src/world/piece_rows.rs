//! A world's debris in its database.
//!
//! The pieces are kept as the rows of one more layer, so they are written in the same transaction as
//! the cut that made them, and repaired like all else. Their bytes are the metadata of its cells.

use std::sync::Arc;

use glam::IVec3;

use super::{Layers, PieceChange, PieceCursor, Pieces};
use crate::blocks::BlockNames;
use crate::formats::piece::{Piece, PieceId, PieceState};
use crate::formats::row::Row;
use crate::formats::{FormatError, record};
use crate::grid::{Chunk, Edits, Grid, mark};
use crate::storage::{Contents, DatabaseError, DatabaseHandle, Store, Update};
use crate::voxel::limits::MAX_METADATA_BYTES;
use crate::voxel::{Cell, Metadata};

/// No node can have this name.
const KEY: &str = "/debris";
/// A piece's id is spread over the three coordinates of its record.
const AXIS_BITS: u32 = PieceId::BITS / 3;

/// The record that has a piece, and the one that has its later state.
fn records_of(id: PieceId) -> [IVec3; 2] {
    let part = |axis: u32| (id.get() >> (axis * AXIS_BITS) & ((1 << AXIS_BITS) - 1)) as i32;
    let whole = IVec3::new(part(0), part(1), part(2));
    [whole, whole.with_z(!whole.z)]
}

pub(super) struct PieceRows {
    store: Arc<Store>,
    cursor: PieceCursor,
    is_read: bool,
    /// The pieces from before it had this file. They would spoil a saved game.
    earlier: Vec<PieceId>,
}

impl PieceRows {
    pub fn new(handle: &Arc<DatabaseHandle>, pieces: &Pieces) -> Self {
        let store = Arc::new(Store::default());
        store.bind(handle, Some(KEY), KEY);
        let earlier =
            pieces.iter().filter(|piece| is_stored(piece)).map(|piece| piece.id).collect();
        Self { store, cursor: PieceCursor::default(), is_read: false, earlier }
    }

    pub fn store(&self) -> &Arc<Store> {
        &self.store
    }

    /// Whether it has yet to read the file, or to hear of a change.
    pub fn is_behind(&self, pieces: &Pieces) -> bool {
        !self.is_read || !self.cursor.is_current(pieces)
    }

    /// To be called when the file may have other rows than those that were read.
    pub fn invalidate(&mut self) {
        self.is_read = false;
    }

    /// Removes every row, read or not.
    pub fn clear(&mut self) {
        self.store.replace(&Contents::default());
        (self.cursor, self.earlier, self.is_read) = (PieceCursor::default(), Vec::new(), true);
    }

    /// Gives `pieces` those of the file, unless it has. Gives the reason if any cannot be decoded.
    pub fn read(
        &mut self,
        pieces: &mut Pieces,
        layers: &mut Layers,
        names: &Arc<BlockNames>,
    ) -> Result<Option<FormatError>, DatabaseError> {
        if self.is_read {
            return Ok(None);
        }
        // This opens the file, which tells each layer whether it was ever stored there.
        self.store.own_records()?;
        let earlier = std::mem::take(&mut self.earlier);
        if !earlier.is_empty() && layers.iter_mut().any(|l| l.store().is_some_and(|s| s.was_used()))
        {
            earlier.into_iter().for_each(|id| pieces.remove(id));
        }
        // What it did to its pieces meanwhile counts, but not where they have rolled to.
        self.pass_on(pieces, names, None);
        let (records, mut found, mut failure) = (self.store.own_records()?, Vec::new(), None);
        for &coords in &records {
            if coords.z < 0 {
                (!records.contains(&coords.with_z(!coords.z)))
                    .then(|| write(&self.store, coords, Vec::new));
                continue;
            }
            match Piece::decode(&self.bytes(coords)?, names) {
                // Its row has been removed.
                Err(FormatError::Empty) => {}
                Ok(piece) => {
                    let state = PieceState::decode(&self.bytes(coords.with_z(!coords.z))?);
                    found.push(Piece { state: state.unwrap_or(piece.state), ..piece });
                }
                Err(cause) => failure = Some(cause),
            }
        }
        let ids = rustc_hash::FxHashSet::from_iter(found.iter().map(|piece| piece.id));
        pieces.retain(|piece| !is_stored(piece) || ids.contains(&piece.id));
        (self.cursor, self.is_read) = (PieceCursor::default(), true);
        for piece in found {
            let own =
                pieces.get(piece.id).filter(|own| stored_part(own).layers == piece.layers).cloned();
            match own {
                Some(own) if own.state.encode() == piece.state.encode() => self.cursor.skip(&own),
                own => {
                    let piece = Piece { state: piece.state, ..own.unwrap_or(piece) };
                    self.cursor.skip(&piece);
                    pieces.put(piece);
                }
            }
        }
        Ok(failure)
    }

    fn bytes(&self, coords: IVec3) -> Result<Vec<u8>, DatabaseError> {
        let cells = self.store.read_own(coords)?.edits.written;
        let parts = cells.chunk(coords).into_iter().flat_map(|chunk| chunk.all_metadata());
        Ok(parts.flat_map(|(_, part)| part.value().unwrap_or_default()).copied().collect())
    }

    /// Gives the store all changes so far. See [`PieceCursor::read`] for `is_exact`.
    pub fn write(&mut self, pieces: &Pieces, names: &Arc<BlockNames>, is_exact: bool) {
        self.pass_on(pieces, names, Some(is_exact));
    }

    /// With no `is_exact`, it leaves out movement.
    fn pass_on(&mut self, pieces: &Pieces, names: &Arc<BlockNames>, is_exact: Option<bool>) {
        let Self { store, cursor, earlier, .. } = self;
        cursor.read(pieces, is_exact == Some(true), |change| {
            match change {
                PieceChange::Whole(piece) if earlier.contains(&piece.id) => return false,
                PieceChange::Moved(_) if is_exact.is_none() => return false,
                PieceChange::Moved(piece) if !is_stored(piece) => {}
                PieceChange::Whole(piece) if is_stored(piece) => {
                    let ([whole, state], names) = (records_of(piece.id), names.clone());
                    let piece = stored_part(piece);
                    write(store, whole, move || piece.encode(&names));
                    write(store, state, Vec::new);
                }
                PieceChange::Moved(&Piece { id, state, .. }) => {
                    write(store, records_of(id)[1], move || state.encode())
                }
                PieceChange::Gone(id) | PieceChange::Whole(&Piece { id, .. }) => {
                    records_of(id).into_iter().for_each(|coords| write(store, coords, Vec::new))
                }
            }
            true
        });
    }
}

/// Whether a database keeps any of its voxels.
pub(super) fn is_stored(piece: &Piece) -> bool {
    piece.layers.iter().any(|layer| layer.is_persistent)
}

fn stored_part(piece: &Piece) -> Piece {
    let layers = piece.layers.iter().filter(|layer| layer.is_persistent).cloned().collect();
    Piece { layers, ..piece.clone() }
}

/// Replaces a row. With no bytes it goes. They are made on the thread that writes the file.
fn write(store: &Store, coords: IVec3, bytes: impl Fn() -> Vec<u8> + Send + Sync + 'static) {
    store.add(coords, move || {
        let [air, all] = [Cell::AIR, mark()].map(|cell| Chunk::uniform(record::SIZE, cell));
        let mut cells = air.clone();
        for (index, part) in
            bytes().chunks(MAX_METADATA_BYTES).enumerate().take(record::SIZE.volume())
        {
            cells.set(index, mark(), Metadata::new(part).ok());
        }
        let [erased, written] =
            [all, cells].map(|c| Grid::of_chunk(record::SIZE, coords, Some(c.into())));
        Update { row: Row::from(Edits::new(&erased, written)), generated: Some(air.into()) }
    });
}
