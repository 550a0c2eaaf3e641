//! Every edit of a layer. Each checks everything before it changes anything.

use glam::IVec3;

use super::set_box::BoxWrite;
use super::{Cause, Layer, Placement, fill};
use crate::executor::Executor;
use crate::grid::{ChunkSize, Edits, Grid, Line, Pattern, Sphere, mark};
use crate::voxel::limits::check_cell;
use crate::voxel::{
    BlockId, Cell, CellBox, InputError, Metadata, PendingTicks, PointType, Transform,
};

/// A layer, finite or endless, that takes edits in world cells.
///
/// An edit that depends on old values loads them first. Any other also works where nothing is
/// loaded: the layer holds the written cells and a mask of the erased ones until the area loads.
pub trait Editable: Sized {
    /// What it holds now.
    fn layer(&self) -> &Layer;

    /// For its change log. An edit through this would load nothing.
    fn layer_mut(&mut self) -> &mut Layer;

    /// Whether the chunk at `coords` is loaded.
    fn is_loaded(&self, _coords: IVec3) -> bool {
        true
    }

    /// Loads the world cells `region`, and waits for that.
    fn load_area(&mut self, _region: CellBox) -> Result<(), InputError> {
        Ok(())
    }

    /// Unloads every area.
    fn unload_all(&mut self) {}

    /// Logs the changes that `edit` makes with another cause than [`Cause::Edit`].
    fn with_cause<T>(&mut self, cause: Cause, edit: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.layer().cause();
        self.layer_mut().set_cause(cause);
        let result = edit(self);
        self.layer_mut().set_cause(outer);
        result
    }

    /// Moves, hides or shows it. A position that puts a voxel past the limit is refused.
    fn set_placement(&mut self, placement: Placement) -> Result<(), InputError> {
        self.layer().check_position(placement.position)?;
        if placement.position != self.layer().placement().position {
            self.unload_all();
        }
        self.layer_mut().place(placement);
        Ok(())
    }

    /// Keeps the voxels, in chunks of another size.
    fn set_chunk_size(&mut self, size: ChunkSize) {
        if size != self.layer().grid().size() {
            self.unload_all();
            self.layer_mut().resize(size);
        }
    }

    /// Erases all of a finite layer.
    fn clear(&mut self) {
        self.layer_mut().replace_contents(&Edits::default());
    }

    /// A plain write: all that the cell held goes, metadata included.
    #[inline]
    fn write(&mut self, cell: IVec3, value: Cell) -> Result<(), InputError> {
        let at = self.layer().to_local(cell)?;
        if self.layer().is_partial() {
            load_for_readers(self, CellBox::single(cell))?;
            if value.is_air() && !self.is_loaded(self.layer().grid().size().chunk_of(at)) {
                self.layer_mut().mark_erased_cell(at);
            }
        }
        self.layer_mut().put_cell(at, value, None);
        Ok(())
    }

    /// Changes a cell and keeps its metadata, as merging and setting attributes do.
    fn update(&mut self, cell: IVec3, change: impl FnOnce(Cell) -> Cell) -> Result<(), InputError> {
        let (old, at) = (load_cell(self, cell)?, self.layer().to_local(cell)?);
        let metadata = self.layer().grid().metadata(at).cloned();
        self.layer_mut().put_cell(at, change(old), metadata);
        Ok(())
    }

    /// Sets or removes a voxel's metadata. Air takes none. Its pending ticks stay.
    fn set_metadata(&mut self, cell: IVec3, metadata: Option<Metadata>) -> Result<(), InputError> {
        let (old, at) = (load_cell(self, cell)?, self.layer().to_local(cell)?);
        let metadata =
            PendingTicks::of(self.layer().grid().metadata(at)).put_into(metadata.as_ref());
        self.layer_mut().put_cell(at, old, metadata);
        Ok(())
    }

    /// Writes `cell` over `region`.
    fn fill_box(&mut self, region: CellBox, cell: Cell) -> Result<(), InputError> {
        let local = self.layer().editable_box(region)?;
        fill_solid(self, region, cell, |layer, cell| fill::cuboid(layer, local, cell))
    }

    /// Writes `cell` over `sphere`.
    fn fill_sphere(&mut self, sphere: Sphere, cell: Cell) -> Result<(), InputError> {
        self.layer().editable_box(sphere.bounds())?;
        let local = sphere.translated(-self.layer().placement().position);
        fill_solid(self, sphere.bounds(), cell, |layer, cell| fill::sphere(layer, local, cell))
    }

    /// Writes `cell` along `line`.
    fn fill_line(&mut self, line: Line, cell: Cell) -> Result<(), InputError> {
        self.layer().grid().size().check_edit(|size| line.chunk_count(size))?;
        line.cells().try_for_each(|at| self.write(at, cell))
    }

    /// Writes `block` over the cells that are joined to `start` by faces and hold its block, or air
    /// as it does. Gives their number.
    fn flood_fill(
        &mut self,
        start: IVec3,
        block: Option<BlockId>,
        max_cells: i64,
    ) -> Result<usize, InputError> {
        if load_cell(self, start)?.block() == block {
            return Ok(0);
        }
        let cells = fill::flood(start, max_cells, |cell| load_cell(self, cell))?;
        cells.iter().try_for_each(|cell| self.write(cell, Cell::of_block(block)))?;
        Ok(cells.len())
    }

    /// Turns each shape of block `old` into `new`, and counts the cells. They keep all else.
    fn replace_block(
        &mut self,
        region: CellBox,
        old: Option<BlockId>,
        new: Option<BlockId>,
    ) -> Result<u64, InputError> {
        let local = self.layer().editable_box(region)?;
        self.load_area(region)?;
        Ok(fill::replace_block(self.layer_mut(), local, old, new))
    }

    /// Sets the point type of every voxel in `region`.
    fn smooth_box(&mut self, region: CellBox, point_type: PointType) -> Result<(), InputError> {
        let local = self.layer().editable_box(region)?;
        self.load_area(region)?;
        fill::smooth(self.layer_mut(), local, point_type);
        Ok(())
    }

    /// Writes a block id, or [`KEEP`](super::KEEP), to each cell of `region` in the order of its
    /// cells.
    fn set_box(
        &mut self,
        region: CellBox,
        ids: &[i32],
        executor: &Executor,
    ) -> Result<(), InputError> {
        let (local, size) = (self.layer().editable_box(region)?, self.layer().grid().size());
        let write = BoxWrite::new(local, ids, size, executor)?;
        load_for_readers(self, region)?;
        if has_unloaded(self, region) {
            let (is_air, mut mask) =
                (ids.iter().map(|&id| i32::from(id == 0)), Layer::new(Grid::new(size)));
            BoxWrite::new(local, &Vec::from_iter(is_air), size, executor)?.apply(&mut mask);
            mark_unloaded(self, mask.grid());
        }
        write.apply(self.layer_mut());
        Ok(())
    }

    /// The cells of `region`.
    fn copy(&mut self, region: CellBox) -> Result<Pattern, InputError> {
        let local = self.layer().box_to_local(region)?;
        self.load_area(region)?;
        Pattern::copy(self.layer().grid(), local)
    }

    /// Writes the voxels of `pattern` under `transform`, with its box's lowest corner at `origin`.
    fn paste(
        &mut self,
        pattern: &Pattern,
        origin: IVec3,
        transform: Transform,
    ) -> Result<(), InputError> {
        let origin = check_cell("origin", origin)?;
        if pattern.grid().is_empty() {
            return Ok(());
        }
        let cells = CellBox::new(IVec3::ZERO, transform.offset(pattern.size() - 1).abs());
        let local = self.layer().editable_box(cells.translated(origin))?;
        load_for_readers(self, cells.translated(origin))?;
        let turned = (transform != Transform::IDENTITY).then(|| pattern.turned(transform));
        let size = self.layer().grid().size();
        let placed = turned.as_ref().unwrap_or(pattern).grid().extract(cells, local.min, size);
        self.overlay(&Grid::default(), &placed);
        Ok(())
    }

    /// Erases where `erased` has a voxel, and then writes the voxels of `written`. Both are in the
    /// layer's own cells, and must have been checked.
    fn overlay(&mut self, erased: &Grid, written: &Grid) {
        if self.layer().needs_old_cells() {
            let position = self.layer().placement().position;
            for grid in [erased, written] {
                for (coords, _) in grid.chunks() {
                    let cells = grid.size().cells_of(coords).translated(position);
                    // While the database cannot be read, the edit is made all the same.
                    _ = self.load_area(cells);
                }
            }
        }
        if self.layer().is_partial() {
            mark_unloaded(self, &erased.resized(self.layer().grid().size()));
        }
        let layer = self.layer_mut();
        for (coords, chunk, changed) in layer.grid().overlaid_chunks(erased, written) {
            layer.put_chunk(coords, chunk, changed);
        }
    }
}

impl Editable for Layer {
    #[inline]
    fn layer(&self) -> &Layer {
        self
    }

    #[inline]
    fn layer_mut(&mut self) -> &mut Layer {
        self
    }
}

fn load_cell(target: &mut impl Editable, cell: IVec3) -> Result<Cell, InputError> {
    target.load_area(CellBox::single(check_cell("cell", cell)?))?;
    target.layer().get(cell)
}

/// To be called before a write that needs no old values itself. A recording does.
#[inline]
fn load_for_readers(target: &mut impl Editable, region: CellBox) -> Result<(), InputError> {
    if target.layer().needs_old_cells() { target.load_area(region) } else { Ok(()) }
}

fn has_unloaded(target: &impl Editable, region: CellBox) -> bool {
    let layer = target.layer();
    let chunks =
        region.translated(-layer.placement().position).coarsened(layer.grid().size().shift());
    layer.is_partial() && !chunks.cells().all(|coords| target.is_loaded(coords))
}

/// Marks as erased those of the cells that `cells` fills which are not loaded.
fn mark_unloaded(target: &mut impl Editable, cells: &Grid) {
    let mut unloaded = Grid::new(cells.size());
    for (coords, chunk) in cells.chunks().filter(|&(coords, _)| !target.is_loaded(coords)) {
        unloaded.put(coords, Some(chunk.clone()));
    }
    target.layer_mut().mark_erased(&unloaded);
}

/// `fill` writes a cell over a solid within the world cells `region`.
fn fill_solid(
    target: &mut impl Editable,
    region: CellBox,
    cell: Cell,
    fill: impl Fn(&mut Layer, Cell),
) -> Result<(), InputError> {
    load_for_readers(target, region)?;
    if cell.is_air() && has_unloaded(target, region) {
        let mut mask = Layer::new(Grid::new(target.layer().grid().size()));
        fill(&mut mask, mark());
        mark_unloaded(target, mask.grid());
    }
    fill(target.layer_mut(), cell);
    Ok(())
}
