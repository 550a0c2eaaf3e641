//! Reads of many cells at once.

use glam::IVec3;

use super::Layer;
use crate::grid::Sphere;
use crate::voxel::limits::{MAX_ARRAY_CELLS, check_array};
use crate::voxel::{BlockId, Cell, CellBox, InputError};

impl Layer {
    /// The block id of each cell of `region`, in the order of its cells; 0 for air.
    pub fn get_box(&self, region: CellBox) -> Result<Vec<i32>, InputError> {
        let local = self.box_to_local(region)?;
        let mut ids = vec![0; check_array(local.volume())?];
        let size = self.grid().size();
        for (coords, chunk) in self.grid().chunks_in(local) {
            let Some(part) = size.cells_of(coords).intersection(local) else { continue };
            for row in part.rows() {
                let row_ids = &mut ids[local.index_of(row)..][..part.size().x as usize];
                for (id, index) in row_ids.iter_mut().zip(size.index_of(row)..) {
                    *id = chunk.get(index).block().map_or(0, |block| block.get().cast_signed());
                }
            }
        }
        Ok(ids)
    }

    /// The cells of `region` with a shape of `block`.
    pub fn find_cells(&self, region: CellBox, block: BlockId) -> Result<Vec<IVec3>, InputError> {
        self.select(self.box_to_local(region)?, |cell| cell.holds(block), |_| true)
    }

    /// The filled cells of `sphere`.
    pub fn cells_in_sphere(&self, sphere: Sphere) -> Result<Vec<IVec3>, InputError> {
        self.select(
            self.box_to_local(sphere.bounds())?,
            |cell| !cell.is_air(),
            |at| sphere.contains(at),
        )
    }

    /// Every filled cell.
    pub fn used_cells(&self) -> Result<Vec<IVec3>, InputError> {
        check_array(self.grid().voxel_count())?;
        let Some(reach) = self.grid().reach() else { return Ok(Vec::new()) };
        self.select(reach, |cell| !cell.is_air(), |_| true)
    }

    /// The world cells within `local` whose contents and position are both wanted.
    fn select(
        &self,
        local: CellBox,
        wants_cell: impl Fn(Cell) -> bool,
        wants_position: impl Fn(IVec3) -> bool,
    ) -> Result<Vec<IVec3>, InputError> {
        let (size, position) = (self.grid().size(), self.placement().position);
        let mut chunks = self.grid().chunks_in(local);
        chunks.retain(|(_, chunk)| chunk.distinct_cells().any(|(cell, _)| wants_cell(cell)));

        // Chunks that lie wholly inside can be counted from their tables, which refuses a huge
        // result before any of it is made.
        let is_inside = |cells: CellBox| {
            let mut corners =
                CellBox::cube(IVec3::ZERO, 2).cells().map(|c| cells.min + c * (size.side() - 1));
            corners.all(|corner| local.contains(corner) && wants_position(corner + position))
        };
        let inner = chunks.iter().filter(|&&(coords, _)| is_inside(size.cells_of(coords)));
        let counts =
            inner.flat_map(|(_, chunk)| chunk.distinct_cells()).filter(|slot| wants_cell(slot.0));
        let mut found =
            Vec::with_capacity(check_array(counts.map(|slot| u64::from(slot.1)).sum())?);

        for (coords, chunk) in chunks {
            let part =
                size.cells_of(coords).intersection(local).into_iter().flat_map(CellBox::cells);
            let wanted = part.filter(|&at| wants_cell(chunk.get(size.index_of(at))));
            found.extend(wanted.map(|at| at + position).filter(|&cell| wants_position(cell)));
            if found.len() as u64 > MAX_ARRAY_CELLS {
                return Err(InputError::ArrayTooLarge);
            }
        }
        Ok(found)
    }
}
