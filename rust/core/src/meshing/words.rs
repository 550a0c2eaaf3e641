//! The words that scripts read.

use std::cell::RefCell;

use glam::IVec3;

use super::culling::SectionCells;
use super::slice::for_each_face;
use super::{CellSource, ChunkRef, Section};
use crate::blocks::BlockTable;
use crate::grid::{ChunkSize, Grid};
use crate::layer::Placement;
use crate::voxel::{CellBox, Face, VisibleFaces, Word};

/// A grid as the only layer of a world.
impl CellSource for &Grid {
    fn placement(&self) -> Placement {
        Placement::default()
    }

    fn chunk_size(&self) -> ChunkSize {
        self.size()
    }

    fn chunk(&self, coords: IVec3) -> Option<ChunkRef<'_>> {
        Grid::chunk(self, coords).map(|chunk| ChunkRef::Packed(chunk))
    }
}

thread_local! {
    static CELLS: RefCell<SectionCells> = RefCell::default();
}

/// The word of each cell of `region`, in the order of its cells, with the faces that the mesher
/// finds visible when `grid` is taken alone.
pub fn words(grid: &Grid, blocks: &BlockTable, region: CellBox) -> Vec<Word> {
    let mut words = vec![Word::EMPTY; region.volume() as usize];
    CELLS.with_borrow_mut(|cells| {
        for section in Section::touching(region) {
            let Some(part) = section.cells().intersection(region) else { continue };
            let origin = section.cells().min;
            let culling = cells.gather(&[grid], blocks, origin, part.grown(1));
            for cell in part.cells() {
                words[region.index_of(cell)] = culling.padded.word(cell - origin);
            }
            let mut show = |cell: IVec3, side: Option<Face>| {
                if part.contains(origin + cell) {
                    let word = &mut words[region.index_of(origin + cell)];
                    *word = word.showing(VisibleFaces::default().with(side));
                }
            };
            culling.for_each_slice(|slice, rows| {
                for_each_face(rows, |u, v| show(slice.cell(u, v), Some(slice.face())))
            });
            culling.for_each_shaped_cell(|cell| {
                culling.for_each_facet(cell, |facet| show(cell, facet.side))
            });
        }
    });
    words
}
