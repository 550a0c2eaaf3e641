use std::sync::Arc;

use glam::IVec3;
use rustc_hash::FxHashMap;

use crate::blocks::{AlphaMode, Block, BlockTable, BuiltInShape, ShapeId};
use crate::grid::Grid;
use crate::layer::Layer;
use crate::voxel::{BlockId, Cell, CellBox, Metadata};

/// What a voxel is to the landscape, as far as its block tells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Air,
    Fluid,
    Plant,
    /// A cube with holes.
    Leaves,
    /// A slab, a fence, a torch or another built thing that is no cube.
    Part,
    /// It may be ground, but also a trunk or a wall.
    Solid,
}

impl Kind {
    fn of(block: &Block) -> Self {
        let is_water = block.is_cube() && !block.collidable && block.alpha_mode == AlphaMode::Blend;
        let is_cross = BuiltInShape::named("cross").map(ShapeId::BuiltIn) == Some(block.shape);
        // A torch and a rope may have a plant's shape.
        let is_fixture =
            block.light.emission > 0 || block.emission > 0.0 || block.path.is_climbable;
        let gives_way = block.motion.is_displaceable;
        let is_solid_mesh =
            !matches!(block.shape, ShapeId::BuiltIn(_)) && block.collidable && !gives_way;
        if block.motion.fluid_reach > 0 || is_water {
            Self::Fluid
        } else if !block.is_cube() && (is_cross || gives_way) && !is_fixture {
            Self::Plant
        } else if !block.is_cube() && !is_solid_mesh {
            Self::Part
        } else if block.alpha_mode == AlphaMode::Cutout {
            Self::Leaves
        } else {
            Self::Solid
        }
    }

    pub(super) fn is_open(self) -> bool {
        matches!(self, Self::Air | Self::Fluid)
    }
}

/// Whether ground can be made of `block`.
pub fn is_ground_block(block: &Block) -> bool {
    Kind::of(block) == Kind::Solid
}

/// A box of a world's visible layers, with edits to one of them that are not yet in it.
pub(super) struct Draft {
    window: CellBox,
    /// No voxel lies lower.
    bottom: i32,
    /// Top first, each with its layer's position.
    grids: Vec<(Grid, IVec3)>,
    target: usize,
    kinds: FxHashMap<BlockId, Kind>,
    changed: Option<CellBox>,
}

impl Draft {
    /// `layers` go from the bottom up, and `target` is the one that is edited.
    pub(super) fn new(
        layers: &[&Layer],
        target: usize,
        window: CellBox,
        blocks: &BlockTable,
    ) -> Self {
        let (grids, kinds) = Default::default();
        let mut draft = Self { window, bottom: window.max.y, grids, target, kinds, changed: None };
        for (index, layer) in layers.iter().enumerate().rev() {
            if index == target {
                draft.target = draft.grids.len();
            } else if !layer.placement().visible {
                continue;
            }
            let (mut grid, position) = (Grid::new(layer.grid().size()), layer.placement().position);
            for (coords, chunk) in layer.grid().chunks_in(window.translated(-position)) {
                grid.put(coords, Some(chunk.clone()));
                chunk.distinct_cells().for_each(|(cell, _)| draft.learn(cell, blocks));
            }
            let lowest = grid.reach().map_or(i32::MAX, |reach| reach.min.y + position.y);
            draft.bottom = draft.bottom.min(lowest).max(window.min.y);
            draft.grids.push((grid, position));
        }
        draft
    }

    /// To be called for a voxel that the layers may lack, before it is written.
    pub(super) fn learn(&mut self, cell: Cell, blocks: &BlockTable) {
        if let Some(id) = cell.block() {
            self.kinds.entry(id).or_insert_with(|| Kind::of(&blocks.block(id)));
        }
    }

    pub(super) fn window(&self) -> CellBox {
        self.window
    }

    pub(super) fn bottom(&self) -> i32 {
        self.bottom
    }

    pub(super) fn is_empty(&self) -> bool {
        self.kinds.is_empty()
    }

    pub(super) fn has_fluid(&self) -> bool {
        self.kinds.values().any(|&kind| kind == Kind::Fluid)
    }

    /// The top layer's voxel.
    pub(super) fn get(&self, at: IVec3) -> Cell {
        let mut cells = self.grids.iter().map(|(grid, position)| grid.get(at - position));
        cells.find(|cell| !cell.is_air()).unwrap_or(Cell::AIR)
    }

    /// The target's voxel with its metadata.
    pub(super) fn copy(&self, at: IVec3) -> (Cell, Option<Metadata>) {
        let (grid, position) = &self.grids[self.target];
        (grid.get(at - position), grid.metadata(at - position).cloned())
    }

    /// A block that it has not learnt is new ground.
    pub(super) fn kind_of(&self, cell: Cell) -> Kind {
        cell.block().map_or(Kind::Air, |id| *self.kinds.get(&id).unwrap_or(&Kind::Solid))
    }

    pub(super) fn kind(&self, at: IVec3) -> Kind {
        self.kind_of(self.get(at))
    }

    /// Of the target's voxel, which another layer's may hide.
    fn target_kind(&self, at: IVec3) -> Kind {
        let (grid, position) = &self.grids[self.target];
        self.kind_of(grid.get(at - position))
    }

    /// Whether a write there would replace or meet no more than a plant.
    pub(super) fn is_free(&self, at: IVec3) -> bool {
        match self.kind(at) {
            Kind::Plant => matches!(self.target_kind(at), Kind::Air | Kind::Plant),
            kind => kind == Kind::Air,
        }
    }

    pub(super) fn is_solid(&self, at: IVec3) -> bool {
        self.kind(at) == Kind::Solid
    }

    /// Writes to the target, but not outside the window.
    pub(super) fn set(&mut self, at: IVec3, cell: Cell, metadata: Option<Metadata>) {
        let (grid, position) = &mut self.grids[self.target];
        if self.window.contains(at) && grid.set(at - *position, cell, metadata) {
            let cell = CellBox::single(at - *position);
            self.changed = Some(self.changed.map_or(cell, |changed| changed.union(cell)));
        }
    }

    /// Puts the edits into the target, which must not have changed since [`Self::new`].
    pub(super) fn commit(mut self, target: &mut Layer) {
        let (grid, Some(changed)) = (&mut self.grids[self.target].0, self.changed) else { return };
        grid.compact();
        for (coords, part) in grid.size().split(changed) {
            let chunk = grid.chunk(coords);
            if chunk.map(Arc::as_ptr) != target.grid().chunk(coords).map(Arc::as_ptr) {
                target.put_chunk(coords, chunk.cloned(), part);
            }
        }
    }
}
