//! Moving islands out of their layers, a chunk at a time.

use std::ops::Range;
use std::sync::Arc;

use glam::IVec3;
use rustc_hash::FxHashMap;

use super::occupancy::row_bits;
use crate::grid::{Chunk, ChunkBuilder, Grid};
use crate::layer::Layer;
use crate::voxel::{Cell, CellBox};

/// World cells side by side along X.
#[derive(Clone, Copy, Debug)]
pub(super) struct Run {
    pub first: IVec3,
    pub len: i32,
}

impl Run {
    pub fn cells(self) -> CellBox {
        CellBox { min: self.first, max: self.first + IVec3::X * (self.len - 1) }
    }

    pub fn moved(self, offset: IVec3) -> Self {
        Self { first: self.first + offset, ..self }
    }

    /// The key of row order. The runs of each chunk must be in that order.
    pub fn order(self) -> [i32; 3] {
        [self.first.z, self.first.y, self.first.x]
    }

    /// Adds a cell to the last of `runs`, or else as a new one.
    #[inline]
    pub fn push(runs: &mut Vec<Self>, cell: IVec3) {
        match runs.last_mut() {
            Some(last) if last.first + IVec3::X * last.len == cell => last.len += 1,
            _ => runs.push(Self { first: cell, len: 1 }),
        }
    }
}

/// A group of voxels that has come loose. They have the cells that they had.
#[derive(Debug)]
pub struct Island {
    /// What each layer gave, with that layer's place in the stack. Most give nothing.
    pub layers: Vec<(usize, Grid)>,
}

/// What a search has found. Its methods must be given the layers as they were then.
#[derive(Debug, Default)]
pub struct Islands {
    /// Those that become pieces, the largest first.
    kept: Vec<Vec<Run>>,
    /// The runs of those, and of the islands that vanish.
    erased: Vec<Run>,
}

impl Islands {
    pub(super) fn new(kept: Vec<Vec<Run>>, erased: Vec<Run>) -> Self {
        Self { kept, erased }
    }

    /// Copies those that become pieces.
    pub fn copy(&self, layers: &[&Layer]) -> Vec<Island> {
        let island = |runs: &Vec<Run>| {
            let grids =
                layers.iter().map(|layer| copy(layer, &spans_by_chunk(layer, runs))).enumerate();
            Island { layers: grids.filter(|(_, grid)| !grid.is_empty()).collect() }
        };
        self.kept.iter().map(island).collect()
    }

    /// What [`Self::erase`] would take from a layer.
    pub fn erased_from(&self, layer: &Layer) -> Grid {
        copy(layer, &spans_by_chunk(layer, &self.erased))
    }

    /// Erases them from a layer, as an ordinary edit.
    pub fn erase(&self, layer: &mut Layer) {
        erase(layer, spans_by_chunk(layer, &self.erased));
    }
}

/// The voxels that some runs take from one chunk.
struct ChunkSpans {
    /// Rising linear indices.
    spans: Vec<Range<usize>>,
    voxel_count: u32,
    /// In the layer's own cells.
    bounds: CellBox,
}

fn spans_by_chunk(layer: &Layer, runs: &[Run]) -> FxHashMap<IVec3, ChunkSpans> {
    let (grid, size) = (layer.grid(), layer.grid().size());
    let mut spans_by_chunk = FxHashMap::default();
    for run in runs.iter().filter(|_| layer.placement().visible) {
        let mut rest = run.cells().translated(-layer.placement().position);
        while rest.min.x <= rest.max.x {
            let last = rest.max.x.min(rest.min.x | (size.side() - 1));
            let (part, coords) =
                (CellBox { max: rest.max.with_x(last), ..rest }, size.chunk_of(rest.min));
            rest.min.x = last + 1;
            let Some(chunk) = grid.chunk(coords) else { continue };
            let span = size.index_of(part.min)..size.index_of(part.max) + 1;
            let filled = row_bits(chunk, span.clone(), |slot| !chunk.table()[slot].0.is_air());
            if filled != 0 {
                let empty = || ChunkSpans { spans: Vec::new(), voxel_count: 0, bounds: part };
                let taken = spans_by_chunk.entry(coords).or_insert_with(empty);
                taken.spans.push(span);
                taken.voxel_count += filled.count_ones();
                taken.bounds = taken.bounds.union(part);
            }
        }
    }
    spans_by_chunk
}

fn copy(layer: &Layer, spans: &FxHashMap<IVec3, ChunkSpans>) -> Grid {
    let mut grid = Grid::new(layer.grid().size());
    for (&coords, taken) in spans {
        let copied = layer.grid().chunk(coords).map(|chunk| {
            let is_whole = taken.voxel_count == chunk.voxel_count();
            if is_whole { chunk.clone() } else { Arc::new(partial_copy(chunk, &taken.spans)) }
        });
        grid.put(coords, copied);
    }
    grid
}

/// `chunk` with air outside `spans`.
fn partial_copy(chunk: &Chunk, spans: &[Range<usize>]) -> Chunk {
    let mut builder = ChunkBuilder::new(chunk.size());
    let mut end = 0;
    for span in spans {
        builder.push(Cell::AIR, span.start - end);
        let (indices, mut first) = (chunk.indices(), span.start);
        if indices.uniform_run(first, span.len()).is_none() {
            for index in (first + 1..span.end).filter(|&at| indices.get(at) != indices.get(at - 1))
            {
                builder.push(chunk.get(first), index - first);
                first = index;
            }
        }
        builder.push(chunk.get(first), span.end - first);
        end = span.end;
    }
    builder.push(Cell::AIR, chunk.size().volume() - end);
    let mut partial_copy = builder.finish();
    for (index, metadata) in chunk.all_metadata() {
        let next = spans.get(spans.partition_point(|span| span.end <= index));
        if next.is_some_and(|span| span.contains(&index)) {
            partial_copy.set(index, chunk.get(index), Some(metadata.clone()));
        }
    }
    partial_copy
}

fn erase(layer: &mut Layer, spans: FxHashMap<IVec3, ChunkSpans>) {
    for taken in spans.into_values() {
        layer.edit_chunk(taken.bounds, |chunk| {
            if taken.voxel_count == chunk.voxel_count() {
                *chunk = Chunk::uniform(chunk.size(), Cell::AIR);
            } else {
                taken.spans.into_iter().for_each(|span| _ = chunk.fill(span, Cell::AIR));
            }
            true
        });
    }
}

/// Erases the voxels of some runs, as an ordinary edit, and gives them.
pub(super) fn take(layer: &mut Layer, runs: &[Run]) -> Grid {
    let spans = spans_by_chunk(layer, runs);
    let taken = copy(layer, &spans);
    erase(layer, spans);
    taken
}
