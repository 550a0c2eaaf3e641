//! The visible layers as bits, read a cube at a time when a search gets there.

use glam::IVec3;
use rustc_hash::{FxHashMap, FxHashSet};

use super::occupancy::{Occupancy, low_bits};
use crate::blocks::{BlockTable, Support};
use crate::grid::ChunkSize;
use crate::layer::Layer;
use crate::voxel::CellBox;

/// A row of a tile fits a `u16`.
pub(super) const TILE: ChunkSize = ChunkSize::DEFAULT;

/// So few cells are read sooner than their chunks are looked up.
const FEW_CELLS: u64 = 256;

/// What a search looks through.
#[derive(Clone, Copy)]
pub struct Scene<'a> {
    /// From the bottom up. Hidden ones do not count.
    pub layers: &'a [&'a Layer],
    /// What their ids mean.
    pub blocks: &'a BlockTable,
    /// Gives the areas that touch some world cells and are not loaded.
    pub unloaded: &'a dyn Fn(CellBox) -> Vec<CellBox>,
}

impl<'a> Scene<'a> {
    /// Of layers that are wholly loaded.
    pub fn new(layers: &'a [&'a Layer], blocks: &'a BlockTable) -> Self {
        Self { layers, blocks, unloaded: &|_| Vec::new() }
    }

    /// The cells of `region` in which any layer gives at least this support.
    pub(super) fn occupancy(&self, region: CellBox, least: Support) -> Occupancy {
        Occupancy::of(self.layers, region, |cell| Support::of(cell, self.blocks) >= least)
    }

    /// The world cells of the visible chunks that touch `region`.
    pub(super) fn chunks_in(&self, region: CellBox) -> impl Iterator<Item = CellBox> {
        self.layers.iter().filter(|layer| layer.placement().visible).flat_map(move |layer| {
            let (grid, position) = (layer.grid(), layer.placement().position);
            let chunks = grid.chunks_in(region.translated(-position)).into_iter();
            chunks.map(move |(coords, _)| grid.size().cells_of(coords).translated(position))
        })
    }

    /// The parts of `region`, each within one tile, in which there can be voxels. So a generous box
    /// costs nothing.
    pub(super) fn occupied_parts(&self, region: CellBox) -> Vec<CellBox> {
        if region.volume() <= FEW_CELLS {
            return TILE.split(region).map(|(_, part)| part).collect();
        }
        let chunks = self.chunks_in(region).filter_map(|cells| cells.intersection(region));
        let tiles = chunks.flat_map(|cells| cells.coarsened(TILE.shift()).cells());
        let mut tiles = Vec::from_iter(FxHashSet::from_iter(tiles));
        tiles.sort_unstable_by_key(|tile| [tile.y, tile.z, tile.x]);
        tiles.into_iter().filter_map(|tile| TILE.cells_of(tile).intersection(region)).collect()
    }
}

/// The cells of one row of a tile, a bit each.
#[derive(Clone, Copy, Default)]
pub(super) struct Row {
    pub solid: u16,
    pub passable: u16,
    pub anchors: u16,
    pub unloaded: u16,
    /// Those that a search has reached, and of them those that it found to be held.
    pub reached: u16,
    pub held: u16,
}

/// The bits of the cells that `cells`, which lie within one tile, have in each of its rows.
pub(super) fn bits_of(cells: CellBox) -> u16 {
    (low_bits(cells.size().x as usize) << (cells.min.x & (TILE.side() - 1))) as u16
}

pub(super) struct Tiles<'a> {
    scene: Scene<'a>,
    tiles: Vec<Vec<Row>>,
    places: FxHashMap<IVec3, usize>,
    /// The tile that was last asked for, and its place.
    last: (IVec3, usize),
    has_passable: bool,
}

impl<'a> Tiles<'a> {
    pub fn new(scene: Scene<'a>) -> Self {
        let (tiles, places, has_passable) = Default::default();
        Self { scene, tiles, places, last: (IVec3::MAX, 0), has_passable }
    }

    /// Whether any tile that was read has a passable voxel.
    pub fn has_passable(&self) -> bool {
        self.has_passable
    }

    /// The row that holds a world cell.
    #[inline]
    pub fn row(&mut self, cell: IVec3) -> &mut Row {
        let coords = TILE.chunk_of(cell);
        if coords != self.last.0 {
            let place = self.places.get(&coords).copied();
            self.last = (coords, place.unwrap_or_else(|| self.read(coords)));
        }
        &mut self.tiles[self.last.1][TILE.index_of(cell) >> TILE.shift()]
    }

    #[cold]
    fn read(&mut self, coords: IVec3) -> usize {
        let cells = TILE.cells_of(coords);
        let [filled, solid, anchors] = [Support::Passable, Support::Solid, Support::Anchor]
            .map(|least| self.scene.occupancy(cells, least).into_words());
        let row = |index: usize| Row {
            solid: solid[index] as u16,
            passable: (filled[index] & !solid[index]) as u16,
            anchors: anchors[index] as u16,
            ..Row::default()
        };
        let mut rows = Vec::from_iter((0..filled.len()).map(row));
        for part in (self.scene.unloaded)(cells).iter().filter_map(|a| a.intersection(cells)) {
            for first in part.rows() {
                rows[TILE.index_of(first) >> TILE.shift()].unloaded |= bits_of(part);
            }
        }
        self.has_passable |= filled != solid;
        self.places.insert(coords, self.tiles.len());
        self.tiles.push(rows);
        self.tiles.len() - 1
    }
}
