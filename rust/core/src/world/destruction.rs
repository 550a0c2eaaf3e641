//! Explosions, cuts and welds, on all layers of a world together.

use std::hash::{BuildHasher, RandomState};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, LazyLock};

use glam::{DAffine3, IVec3};

use super::{Layers, Pieces, WorldLayer};
use crate::blocks::BlockTable;
use crate::debris::{
    Anchor, Base, Blast, DEFAULT_MAX_CELLS, Island, Islands, LowestSolid, Scene, Search,
    SearchAround, weld,
};
use crate::formats::detach::Detach;
use crate::formats::piece::{Piece, PieceId, PieceLayer, PieceState};
use crate::grid::Grid;
use crate::layer::{Direction, Editable, LayerPatch, Patch};
use crate::ticks::Simulation;
use crate::voxel::{CellBox, InputError};

/// What a world keeps between the calls of a [`Destruction`].
#[derive(Default)]
pub(super) struct DestructionState {
    lowest: LowestSolid,
    /// On a client: the cuts that the authority is yet to be asked for.
    requests: Vec<Detach>,
}

impl DestructionState {
    pub fn has_requests(&self) -> bool {
        !self.requests.is_empty()
    }

    pub fn take_requests(&mut self) -> Vec<Detach> {
        std::mem::take(&mut self.requests)
    }
}

/// A world, for one call. Each checks everything before it changes anything.
pub struct Destruction<'a> {
    pub(super) layers: &'a mut Layers,
    pub(super) pieces: &'a mut Pieces,
    pub(super) state: &'a mut DestructionState,
    pub(super) blocks: &'a Arc<BlockTable>,
    pub(super) is_client: bool,
    pub(super) simulation: &'a Simulation,
}

enum AnySearch {
    Within(Search),
    Around(SearchAround),
}

impl AnySearch {
    fn of(detach: Detach) -> Result<Self, InputError> {
        Ok(match detach {
            Detach::Around { cells, max_cells } => {
                Self::Around(SearchAround::new(vec![cells.within_limits("the box")?], max_cells)?)
            }
            Detach::Islands { cells, anchor: [corner, size], min_voxels, max_bodies } => {
                let anchor = Anchor::new(corner.as_dvec3(), corner.as_dvec3() + size.as_dvec3())?;
                Self::Within(Search::new(cells, anchor, min_voxels, max_bodies)?)
            }
        })
    }
}

/// Ids rise, from a random start that keeps those of other runs and other games apart.
fn new_id() -> PieceId {
    static NEXT: LazyLock<AtomicU64> = LazyLock::new(|| RandomState::new().hash_one(()).into());
    PieceId::new(NEXT.fetch_add(1, Ordering::Relaxed))
}

impl Destruction<'_> {
    /// Reads the visible finite layers, and loads `area` of the endless ones.
    fn load(&mut self, area: Option<CellBox>) -> Result<(), InputError> {
        for layer in self.layers.iter_mut().filter(|layer| layer.placement().visible) {
            let anywhere = (!layer.is_endless()).then_some(CellBox::single(IVec3::ZERO));
            area.or(anywhere).map(|cells| layer.load_area(cells)).transpose()?;
            (!layer.grid().is_empty()).then(|| layer.check_editable()).transpose()?;
        }
        Ok(())
    }

    /// The patch in which each layer, from the bottom up, loses some voxels.
    fn patch_of(&self, lost: impl Iterator<Item = Grid>) -> Patch {
        let part = |(layer, lost): (&WorldLayer, Grid)| {
            let after = Grid::new(lost.size());
            Some((layer.name().into(), LayerPatch::new(layer.placement().position, lost, after)?))
        };
        Patch { layers: self.layers.iter().zip(lost).filter_map(part).collect() }
    }

    /// Erases what a blast destroys, as an ordinary edit.
    pub fn explode(mut self, blast: Blast) -> Result<Patch, InputError> {
        self.load(Some(blast.bounds()))?;
        let lost = blast.apply(&mut self.layers.stack_mut(), self.blocks);
        Ok(self.patch_of(lost.into_iter()))
    }

    fn find(&mut self, search: &AnySearch, is_body: bool) -> Result<Islands, InputError> {
        self.load(None)?;
        let search = match search {
            AnySearch::Around(search) => {
                search.clone().leaving_falling_blocks(self.simulation.is_active())
            }
            AnySearch::Within(search) => {
                search.load(self.layers)?;
                return search.find(Scene::new(&self.layers.stack(), self.blocks), is_body);
            }
        };
        let base = match self.layers.iter().any(|l| l.is_endless() && l.placement().visible) {
            _ if is_body => Base::Body,
            true => Base::Endless,
            false => {
                let ticks = self.simulation.is_active() || self.simulation.has_begun();
                Base::Floor(self.state.lowest.level(
                    &mut self.layers.stack_mut(),
                    self.blocks,
                    ticks,
                ))
            }
        };
        let unloaded = &|cells| {
            let visible = self.layers.iter().filter(|layer| layer.placement().visible);
            let unloaded = visible.filter_map(WorldLayer::endless).flat_map(|layer| {
                let areas = layer.areas_of(cells).cells();
                areas
                    .filter(|&area| !layer.loaded().contains(area))
                    .map(|area| layer.cells_of(area))
            });
            unloaded.collect()
        };
        search.find(Scene { layers: &self.layers.stack(), blocks: self.blocks, unloaded }, base)
    }

    fn cut(&mut self, search: &AnySearch, is_body: bool) -> Result<Vec<Piece>, InputError> {
        let islands = self.find(search, is_body)?;
        let pieces = self.pieces_of(&islands);
        self.layers.stack_mut().into_iter().for_each(|layer| islands.erase(layer));
        Ok(pieces)
    }

    fn pieces_of(&self, islands: &Islands) -> Vec<Piece> {
        let piece = |Island { layers }: Island| {
            let layers = layers.into_iter().map(|(index, grid)| {
                let layer = &self.layers[index];
                PieceLayer::new(layer.name(), layer, layer.is_persistent(), grid)
            });
            let layers = Arc::from_iter(layers);
            let pivot = PieceLayer::bounds(&layers).map(|cells| cells.min + cells.size() / 2)?;
            let (pivot, ancestors) = (pivot.as_dvec3(), Arc::default());
            Some(Piece { id: new_id(), ancestors, pivot, layers, state: PieceState::at(pivot) })
        };
        islands.copy(&self.layers.stack()).into_iter().filter_map(piece).collect()
    }

    /// Cuts out loose pieces, the largest first, which the caller must give to [`Pieces::add_cut`].
    /// `is_body` says whether the world is itself a piece. A client asks the authority instead.
    pub fn detach(mut self, detach: Detach, is_body: bool) -> Result<Vec<Piece>, InputError> {
        let search = AnySearch::of(detach)?;
        if self.is_client {
            self.state.requests.push(detach);
            return Ok(Vec::new());
        }
        self.cut(&search, is_body)
    }

    /// Like [`Self::detach`], around the removals since the last call. See [`Layers::watch_removals`].
    pub fn detach_unsupported(mut self, is_body: bool) -> Result<Vec<Piece>, InputError> {
        let removals = self.layers.take_removals();
        if removals.is_empty() || self.is_client {
            return Ok(Vec::new());
        }
        let search = AnySearch::Around(SearchAround::new(removals, DEFAULT_MAX_CELLS)?);
        // No voxel that stays was held by the pieces.
        self.cut(&search, is_body).inspect(|_| drop(self.layers.take_removals()))
    }

    /// Makes the cut that a client has asked for. Like its edits, that stays out of recordings.
    pub fn detach_for_client(mut self, detach: Detach) -> Result<(), InputError> {
        let islands = self.find(&AnySearch::of(detach)?, false)?;
        self.pieces_of(&islands).into_iter().for_each(|piece| self.pieces.put(piece));
        for layer in self.layers.iter_mut() {
            layer.edit_remotely(|layer| islands.erase(layer.layer_mut()));
        }
        Ok(())
    }

    /// What [`Self::detach`] would change.
    pub fn preview(mut self, detach: Detach) -> Result<Patch, InputError> {
        let islands = self.find(&AnySearch::of(detach)?, false)?;
        Ok(self.patch_of(self.layers.iter().map(|layer| islands.erased_from(layer))))
    }

    /// The first step of a weld: see [`weld::fit`].
    pub fn fit(
        mut self,
        id: PieceId,
        to_cells: DAffine3,
        max_lift: i32,
    ) -> Result<Option<Vec<Grid>>, InputError> {
        self.load(None)?;
        let Some(piece) = self.pieces.get(id) else { return Ok(None) };
        // A hidden layer's voxels are in no piece's way, and would be written over.
        let is_hidden =
            |name: String| self.layers.iter().any(|l| l.name() == name && !l.placement().visible);
        if piece.layers.iter().any(|layer| is_hidden(self.layers.present_name(&layer.name))) {
            return Ok(None);
        }
        weld::fit(&piece.layers, to_cells, max_lift, self.layers, self.blocks)
    }

    /// The last step, once the world has a layer for each of the piece's: writes what
    /// [`Self::fit`] gave, and removes the piece.
    pub fn weld(self, id: PieceId, fitted: Vec<Grid>) -> Result<bool, InputError> {
        let piece = self.pieces.get(id).filter(|piece| piece.layers.len() == fitted.len());
        let Some(piece) = piece.cloned() else { return Ok(false) };
        let mut patch = Patch::default();
        for (PieceLayer { name, .. }, grid) in piece.layers.iter().zip(fitted) {
            let name = &self.layers.present_name(name);
            let position =
                self.layers.named(name).map(|l| l.placement().position).unwrap_or_default();
            let after = grid.reach().map(|cells| grid.extract(cells, -position, grid.size()));
            let part = after.and_then(|after| LayerPatch::new(position, Grid::default(), after));
            patch.layers.extend(part.map(|part| (name.clone(), part)));
        }
        self.layers.play(&patch, Direction::Apply)?;
        self.layers.record_piece(&self.pieces.remove_welded(piece));
        Ok(true)
    }
}
