//! One generated chunk, which a script edits in the cells of its layer. What lies outside it reads
//! as air, and is not written.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::IVec3;

use super::SIZE;
use crate::grid::{Chunk, Grid, Line, Pattern, Sphere};
use crate::layer::{Editable, KEEP, Layer};
use crate::voxel::limits::check_array;
use crate::voxel::{BlockId, Cell, CellBox, InputError, Metadata, PointType, Transform};

/// See the module.
pub struct SourceChunk {
    cells: CellBox,
    /// It holds the chunk at the origin, since a moved layer's own cells may be past the limit.
    layer: Layer,
}

impl SourceChunk {
    /// From what a source made at `coords`.
    pub fn new(coords: IVec3, chunk: Option<Arc<Chunk>>) -> Self {
        Self {
            cells: SIZE.cells_of(coords),
            layer: Layer::new(Grid::of_chunk(SIZE, IVec3::ZERO, chunk)),
        }
    }

    /// What it holds now.
    pub fn chunk(&self) -> Option<&Arc<Chunk>> {
        self.layer.grid().chunk(IVec3::ZERO)
    }

    /// Its box.
    pub fn cells(&self) -> CellBox {
        self.cells
    }

    fn local(&self, cell: IVec3) -> Option<IVec3> {
        self.cells.contains(cell).then(|| cell - self.cells.min)
    }

    fn local_box(&self, region: CellBox) -> Option<CellBox> {
        Some(region.intersection(self.cells)?.translated(-self.cells.min))
    }

    fn cells_in(&self, region: CellBox) -> impl Iterator<Item = IVec3> + use<> {
        region.intersection(self.cells).into_iter().flat_map(CellBox::cells)
    }

    /// A cell.
    pub fn get(&self, cell: IVec3) -> Cell {
        self.local(cell).map_or(Cell::AIR, |at| self.layer.grid().get(at))
    }

    /// A cell's metadata.
    pub fn metadata(&self, cell: IVec3) -> Option<&Metadata> {
        self.layer.grid().metadata(self.local(cell)?)
    }

    /// As [`Grid::count_blocks`].
    pub fn count_blocks(&self) -> BTreeMap<BlockId, u64> {
        self.layer.grid().count_blocks()
    }

    /// As [`Layer::get_box`].
    pub fn get_box(&self, region: CellBox) -> Result<Vec<i32>, InputError> {
        let mut ids = vec![0; check_array(region.volume())?];
        for at in self.cells_in(region) {
            ids[region.index_of(at)] = self.get(at).block().map_or(0, |block| block.get() as i32);
        }
        Ok(ids)
    }

    /// As [`Layer::find_cells`].
    pub fn find_cells(&self, region: CellBox, block: BlockId) -> Result<Vec<IVec3>, InputError> {
        let found = self.local_box(region).map(|local| self.layer.find_cells(local, block));
        Ok(found.transpose()?.into_iter().flatten().map(|at| at + self.cells.min).collect())
    }

    /// As [`Editable::write`].
    pub fn write(&mut self, cell: IVec3, value: Cell) -> Result<(), InputError> {
        self.local(cell).map_or(Ok(()), |at| self.layer.write(at, value))
    }

    /// As [`Editable::update`].
    pub fn update(
        &mut self,
        cell: IVec3,
        change: impl FnOnce(Cell) -> Cell,
    ) -> Result<(), InputError> {
        self.local(cell).map_or(Ok(()), |at| self.layer.update(at, change))
    }

    /// As [`Editable::set_metadata`].
    pub fn set_metadata(&mut self, cell: IVec3, value: Option<Metadata>) -> Result<(), InputError> {
        self.local(cell).map_or(Ok(()), |at| self.layer.set_metadata(at, value))
    }

    /// As [`Editable::fill_box`].
    pub fn fill_box(&mut self, region: CellBox, cell: Cell) -> Result<(), InputError> {
        self.local_box(region).map_or(Ok(()), |local| self.layer.fill_box(local, cell))
    }

    /// As [`Editable::fill_sphere`].
    pub fn fill_sphere(&mut self, sphere: Sphere, cell: Cell) -> Result<(), InputError> {
        let mut cells = self.cells_in(sphere.bounds()).filter(|&at| sphere.contains(at));
        cells.try_for_each(|at| self.write(at, cell))
    }

    /// As [`Editable::fill_line`].
    pub fn fill_line(&mut self, from: IVec3, to: IVec3, cell: Cell) -> Result<(), InputError> {
        let (line, is_near) =
            (Line::new(from, to)?, self.local_box(CellBox::new(from, to)).is_some());
        line.cells().take_while(|_| is_near).try_for_each(|at| self.write(at, cell))
    }

    /// As [`Editable::replace_block`].
    pub fn replace_block(
        &mut self,
        region: CellBox,
        old: Option<BlockId>,
        new: Option<BlockId>,
    ) -> Result<u64, InputError> {
        self.local_box(region).map_or(Ok(0), |local| self.layer.replace_block(local, old, new))
    }

    /// As [`Editable::smooth_box`].
    pub fn smooth_box(&mut self, region: CellBox, point_type: PointType) -> Result<(), InputError> {
        self.local_box(region).map_or(Ok(()), |local| self.layer.smooth_box(local, point_type))
    }

    /// As [`Editable::set_box`].
    pub fn set_box(&mut self, region: CellBox, ids: &[i32]) -> Result<(), InputError> {
        crate::layer::check_id_count(region, ids)?;
        let own = self.cells_in(region).map(|at| (at, ids[region.index_of(at)]));
        let own = own
            .filter(|own| own.1 != KEEP)
            .map(|(at, id)| Ok((at, BlockId::or_air("a block id", id.into())?)));
        let own = own.collect::<Result<Vec<_>, InputError>>()?;
        own.into_iter().try_for_each(|(at, block)| self.write(at, Cell::of_block(block)))
    }

    /// As [`Editable::paste`]. It costs only as much as lies in the chunk.
    pub fn paste(&mut self, pattern: &Pattern, origin: IVec3, transform: Transform) {
        let max = origin.saturating_add(transform.offset(pattern.size()).abs() - 1);
        let mut pasted = Grid::new(SIZE);
        for at in self.cells_in(CellBox { min: origin, max }) {
            let source = pattern.cell_before_turn(transform, at - origin);
            let (cell, metadata) = (pattern.grid().get(source), pattern.grid().metadata(source));
            if !cell.is_air() {
                pasted.set(at - self.cells.min, cell.turned(transform), metadata.cloned());
            }
        }
        self.layer.overlay(&Grid::default(), &pasted);
    }
}
