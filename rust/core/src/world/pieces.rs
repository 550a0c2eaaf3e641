//! The debris of a world. Save files, the database and other peers all read it from here.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Weak};

use rustc_hash::FxHashMap;

use crate::blocks::IdMap;
use crate::formats::piece::{Piece, PieceEvent, PieceId, PieceLayer, PieceState};
use crate::grid::{Edits, Grid};
use crate::layer::{Direction, Patch};

/// The caller gives each piece a body, and tells of what becomes of that. All other changes it hears
/// of through [`Self::take_unshown`], and until then what it tells of those bodies is ignored.
#[derive(Default)]
pub struct Pieces {
    /// Each with whether its body is at rest.
    all: BTreeMap<PieceId, (Piece, bool)>,
    revision: u64,
    unshown: BTreeSet<PieceId>,
    /// The pieces whose cut a living patch can undo.
    undoable: FxHashMap<PieceId, Weak<Piece>>,
    /// The parts of those that have been welded since. Undoing must not bring them back too.
    welded: Vec<Piece>,
}

impl Pieces {
    /// By rising id.
    pub fn iter(&self) -> impl Iterator<Item = &Piece> {
        self.all.values().map(|(piece, _)| piece)
    }

    /// Like [`Self::iter`], each with whether its body is at rest.
    pub(super) fn with_rest(&self) -> impl Iterator<Item = (&Piece, bool)> {
        self.all.values().map(|(piece, is_at_rest)| (piece, *is_at_rest))
    }

    /// Rises with each change.
    pub(super) fn revision(&self) -> u64 {
        self.revision
    }

    /// None once it is gone.
    pub fn get(&self, id: PieceId) -> Option<&Piece> {
        Some(&self.all.get(&id)?.0)
    }

    /// Adds or replaces one whose body is up to date.
    pub fn put_shown(&mut self, piece: Piece) {
        self.revision += 1;
        self.all.insert(piece.id, (piece, false));
    }

    /// Adds or replaces one.
    pub fn put(&mut self, piece: Piece) {
        self.unshown.insert(piece.id);
        self.put_shown(piece);
    }

    /// Does nothing if it is gone already.
    pub fn remove(&mut self, id: PieceId) {
        if self.all.remove(&id).is_some() {
            self.revision += 1;
            self.unshown.insert(id);
        }
    }

    /// Removes those that `is_kept` refuses.
    pub fn retain(&mut self, is_kept: impl Fn(&Piece) -> bool) {
        let gone =
            Vec::from_iter(self.iter().filter(|piece| !is_kept(piece)).map(|piece| piece.id));
        gone.into_iter().for_each(|id| self.remove(id));
    }

    /// Leaves only `pieces`.
    pub fn replace(&mut self, pieces: impl IntoIterator<Item = Piece>) {
        self.retain(|_| false);
        self.welded.clear();
        pieces.into_iter().for_each(|piece| self.put(piece));
    }

    /// Tells it of a body's new voxels. A piece with none is gone.
    pub fn set_layers(&mut self, id: PieceId, layers: Arc<[PieceLayer]>) {
        if self.unshown.contains(&id) {
            return;
        }
        if layers.iter().all(|layer| layer.grid.is_empty()) {
            self.remove(id);
        } else if let Some((piece, _)) = self.all.get_mut(&id) {
            piece.layers = layers;
            self.revision += 1;
        }
    }

    /// Moves a piece, and so its body.
    pub fn move_to(&mut self, id: PieceId, state: PieceState) {
        self.get(id).cloned().into_iter().for_each(|piece| self.put(Piece { state, ..piece }));
    }

    /// Tells it where a body is. A state that could not be stored is ignored.
    pub fn set_state(&mut self, id: PieceId, state: PieceState, is_at_rest: bool) {
        let is_news = state.is_valid() && !self.unshown.contains(&id);
        if let Some((piece, rests)) = self.all.get_mut(&id).filter(|_| is_news) {
            self.revision += u64::from((piece.state, *rests) != (state, is_at_rest));
            (piece.state, *rests) = (state, is_at_rest);
        }
    }

    /// Has a body made the same as its piece again.
    pub fn show_again(&mut self, id: PieceId) {
        self.unshown.insert(id);
    }

    /// Whether [`Self::take_unshown`] would give any.
    pub fn has_unshown(&self) -> bool {
        !self.unshown.is_empty()
    }

    /// The pieces whose bodies are to be made, changed or, with none, freed.
    pub fn take_unshown(&mut self) -> Vec<(PieceId, Option<Piece>)> {
        let unshown = std::mem::take(&mut self.unshown).into_iter();
        unshown.map(|id| (id, self.get(id).cloned())).collect()
    }

    /// Gives the blocks of each piece the ids that `ids_of` says.
    pub(super) fn change_ids(&mut self, ids_of: impl Fn(&Piece) -> IdMap) {
        for piece in Vec::from_iter(self.iter().cloned()) {
            let ids = ids_of(&piece);
            if piece.block_ids().any(|id| ids.contains_key(&id)) {
                self.put(piece.with_ids(&ids));
            }
        }
    }

    /// Has every body made the same as its piece again.
    pub(super) fn show_all_again(&mut self) {
        self.unshown.extend(self.all.keys());
    }
}

/// Undo.
impl Pieces {
    /// Adds a new piece whose body the caller makes. Gives the event for the running recordings.
    pub fn add_cut(&mut self, piece: Piece) -> PieceEvent {
        let event = PieceEvent::Cut(piece.clone().into());
        self.note_undoable(&event);
        self.put_shown(piece);
        event
    }

    fn note_undoable(&mut self, event: &PieceEvent) {
        let PieceEvent::Cut(cut) = event else { return };
        if self.undoable.len() == self.undoable.capacity() {
            self.undoable.retain(|_, cut| cut.strong_count() > 0);
        }
        self.undoable
            .entry(cut.id)
            .and_modify(|known| {
                if known.strong_count() == 0 {
                    *known = Arc::downgrade(cut);
                }
            })
            .or_insert(Arc::downgrade(cut));
    }

    /// Removes a piece whose voxels are back in the world. Gives the event for the running recordings.
    pub(super) fn remove_welded(&mut self, piece: Piece) -> PieceEvent {
        self.remove(piece.id);
        self.welded.push(piece.clone());
        let is_undoable =
            |id: &PieceId| self.undoable.get(id).is_some_and(|cut| cut.strong_count() > 0);
        let mut welded = std::mem::take(&mut self.welded);
        welded.retain(|piece| piece.ancestors.iter().chain([&piece.id]).any(is_undoable));
        self.welded = welded;
        PieceEvent::Welded(piece.into())
    }

    /// What is left of a layer's voxels without those of `cut` that are welded elsewhere.
    fn unwelded(&self, cut: PieceId, events: &[PieceEvent], name: &str, grid: &Grid) -> Grid {
        let is_in_patch =
            |id| events.iter().any(|e| matches!(e, PieceEvent::Welded(p) if p.id == id));
        let parts = self.welded.iter().filter(|part| part.is_part_of(cut) && !is_in_patch(part.id));
        let layers = parts.flat_map(|part| part.layers.iter()).filter(|layer| layer.name == name);
        let whole = Edits::from(grid.clone());
        layers.fold(whole, |left, layer| left.without(&layer.grid.clone().into())).written
    }

    /// Takes out of a patch the voxels that it cut loose and that have been welded since.
    pub fn leave_out_welded(&self, patch: &mut Patch, events: &[PieceEvent]) {
        for event in events.iter().filter(|_| !self.welded.is_empty()) {
            for (name, layer) in &mut patch.layers {
                if let PieceEvent::Cut(cut) = event {
                    layer.before = self.unwelded(cut.id, events, name, &layer.before);
                }
            }
        }
    }

    /// Does to the pieces what playing a patch with these events does to the layers.
    pub fn play(&mut self, events: &[PieceEvent], direction: Direction) {
        let mut ordered = Vec::from_iter(events);
        if direction == Direction::Revert {
            ordered.reverse();
        }
        for event in ordered {
            // A patch that was read from bytes is new to it.
            self.note_undoable(event);
            match (event, direction) {
                (PieceEvent::Cut(cut), Direction::Revert) => self.retain(|p| !p.is_part_of(cut.id)),
                (PieceEvent::Cut(cut), Direction::Apply) => {
                    let left = cut.map_grids(|l| self.unwelded(cut.id, events, &l.name, &l.grid));
                    let is_there = self.iter().any(|piece| piece.is_part_of(cut.id));
                    if !is_there && PieceLayer::bounds(&left.layers).is_some() {
                        self.put(left);
                    }
                }
                (PieceEvent::Welded(piece), Direction::Revert) => {
                    self.welded.retain(|other| other.id != piece.id);
                    self.put(Piece::clone(piece));
                }
                (PieceEvent::Welded(piece), Direction::Apply) => {
                    self.remove_welded(Piece::clone(piece));
                }
            }
        }
    }
}
