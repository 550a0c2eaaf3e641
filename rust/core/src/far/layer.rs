//! One layer as the far view reads it: its source from afar, and the true cells of some sections.

use std::collections::BTreeMap;
use std::sync::{Arc, Weak};

use glam::{IVec2, IVec3, Vec3Swizzles};
use rustc_hash::FxHashMap;

use super::Tile;
use super::columns::Span;
use super::looks::{Look, Looks};
use crate::formats::record;
use crate::grid::{Chunk, ChunkSize, CoarseArea, Grid, Source};
use crate::meshing::Section;
use crate::storage::{DatabaseError, Store};
use crate::voxel::{CellBox, CellSet};

const SIZE: ChunkSize = ChunkSize::DEFAULT;
const SIDE: i32 = SIZE.side();
/// How much it keeps of the land that a source with no coarse form has loaded.
const MAX_SEEN_BYTES: usize = 64 << 20;

/// Sections above each other, by their Y. Each has its spans as one column, once those are known.
type Stack = BTreeMap<i32, Option<Box<[Span]>>>;

/// Neither is kept alive, since the layer may let go of them at any time.
struct Endless {
    source: Weak<dyn Source>,
    store: Weak<Store>,
    /// The records that have edits.
    edited: CellSet,
    /// Of the chunks that were added since it last measured them all.
    seen_bytes: usize,
}

/// A copy of what the far view needs of a layer.
pub struct FarLayer {
    position: IVec3,
    /// A finite layer's voxels, or what an endless one has loaded if its source has no coarse form.
    grid: Grid,
    endless: Option<Endless>,
    /// The sections of the world in which true cells take the place of the source's.
    stacks: FxHashMap<IVec2, Stack>,
    /// Whether those that it began with are among them. Finding them is left to the far thread.
    is_listed: bool,
}

impl FarLayer {
    /// With no source, `grid` is all of it.
    pub fn new(
        position: IVec3,
        grid: Grid,
        endless: Option<(&Arc<dyn Source>, &Arc<Store>)>,
    ) -> Self {
        let endless = endless.map(|(source, store)| Endless {
            source: Arc::downgrade(source),
            store: Arc::downgrade(store),
            edited: CellSet::default(),
            seen_bytes: 0,
        });
        Self { position, grid, endless, stacks: FxHashMap::default(), is_listed: false }
    }

    pub(super) fn source(&self) -> Option<Weak<dyn Source>> {
        Some(self.endless.as_ref()?.source.clone())
    }

    pub(super) fn forget_looks(&mut self) {
        self.stacks.values_mut().flat_map(Stack::values_mut).for_each(|spans| *spans = None);
    }

    fn mark(&mut self, own_cells: CellBox) {
        for Section { coords, .. } in Section::touching(own_cells.translated(self.position)) {
            self.stacks.entry(coords.xz()).or_default().insert(coords.y, None);
        }
    }

    pub(super) fn put_chunk(&mut self, coords: IVec3, chunk: Option<Arc<Chunk>>) {
        let (cells, bytes) =
            (self.grid.size().cells_of(coords), chunk.as_ref().map_or(0, |chunk| chunk.bytes()));
        self.grid.put(coords, chunk);
        self.mark(cells);
        if let Some(endless) = &mut self.endless {
            endless.seen_bytes += bytes;
            if endless.seen_bytes > MAX_SEEN_BYTES / 4 {
                endless.seen_bytes = 0;
                self.forget_farthest(coords);
            }
        }
    }

    fn forget_farthest(&mut self, from: IVec3) {
        let mut chunks = Vec::from_iter(self.grid.chunks().map(|(at, chunk)| (at, chunk.bytes())));
        chunks.sort_unstable_by_key(|(at, _)| (at - from).xz().as_i64vec2().length_squared());
        let mut total = 0;
        for (coords, bytes) in chunks {
            total += bytes;
            if total > MAX_SEEN_BYTES * 3 / 4 {
                self.grid.put(coords, None);
                (self.stacks, self.is_listed) = Default::default();
            }
        }
    }

    /// Notes an edit to an endless layer, in its own cells.
    pub(super) fn note_edit(&mut self, cells: CellBox) {
        for (coords, _) in record::SIZE.split(cells) {
            self.endless.iter_mut().for_each(|endless| _ = endless.edited.insert(coords));
            self.mark(record::SIZE.cells_of(coords));
        }
    }

    fn list(&mut self) -> Result<(), DatabaseError> {
        if !self.is_listed {
            let chunks =
                Vec::from_iter(self.grid.chunks().map(|(at, _)| self.grid.size().cells_of(at)));
            chunks.into_iter().for_each(|cells| self.mark(cells));
            let store = self.endless.as_ref().and_then(|endless| endless.store.upgrade());
            let records = store.map(|store| store.records()).transpose()?.unwrap_or_default();
            records.into_iter().for_each(|coords| self.note_edit(record::SIZE.cells_of(coords)));
            self.is_listed = true;
        }
        Ok(())
    }

    fn record(&self, coords: IVec3) -> Result<Option<Arc<Chunk>>, DatabaseError> {
        let held = || cut(&self.grid, record::SIZE.cells_of(coords));
        let Some(endless) = &self.endless else { return Ok(held()) };
        let Some((source, store)) = endless.source.upgrade().zip(endless.store.upgrade()) else {
            return Ok(None);
        };
        if !endless.edited.contains(coords) {
            return Ok(if source.has_coarse() { source.generate(coords) } else { held() });
        }
        let row = store.read(coords)?;
        let base =
            Grid::of_chunk(record::SIZE, coords, row.frozen.or_else(|| source.generate(coords)));
        Ok(row.edits.applied_to(base).chunk(coords).cloned())
    }

    /// The true cells of a section of the world.
    fn cells_of(&self, section: Section) -> Result<Option<Arc<Chunk>>, DatabaseError> {
        let (cells, mut records) =
            (section.cells().translated(-self.position), Grid::new(record::SIZE));
        for (coords, _) in record::SIZE.split(cells) {
            records.put(coords, self.record(coords)?);
        }
        Ok(cut(&records, cells))
    }

    fn stacks_in(&self, cells: CellBox) -> Vec<IVec2> {
        let range =
            CellBox { min: cells.min.with_y(0), max: cells.max.with_y(0) }.coarsened(SIZE.shift());
        if range.volume() < self.stacks.len() as u64 {
            return range
                .cells()
                .map(|at| at.xz())
                .filter(|at| self.stacks.contains_key(at))
                .collect();
        }
        let mut found = Vec::from_iter(
            self.stacks.keys().copied().filter(|at| range.contains(at.extend(0).xzy())),
        );
        found.sort_unstable_by_key(|at| [at.y, at.x]);
        found
    }

    /// Adds its source's spans, and gives their floor.
    fn add_source(
        &self,
        tile: Tile,
        looks: &Looks,
        spans: &mut Vec<(usize, Span)>,
        is_cancelled: &dyn Fn() -> bool,
    ) -> Option<i32> {
        let source =
            self.endless.as_ref()?.source.upgrade().filter(|source| source.has_coarse())?;
        let (area, lift) = (tile.area(), self.position.y);
        let own_area = CoarseArea { origin: area.origin - self.position.xz(), ..area };
        // The layer has let go of a source that only this call holds.
        let is_cancelled = &|| is_cancelled() || Arc::strong_count(&source) == 1;
        let opacity = &|cell| looks.of(cell).map_or(0, |look| look.opacity.max(1));
        let land = source.generate_coarse(own_area, opacity, is_cancelled);
        // The walls of a pit go down as far as it does.
        let stacks = self.stacks_in(tile.cells().grown(1));
        let lowest = stacks.iter().filter_map(|at| self.stacks[at].keys().next());
        let floor = lowest.map(|y| (y - 1) * SIDE).fold(land.floor + lift, i32::min);
        for run in land.runs {
            let Some(look) = looks.of(run.cell) else { continue };
            let bottom = if run.bottom == land.floor { floor } else { run.bottom + lift };
            let middle = (area.corner_of(run.column) + area.step / 2) >> SIZE.shift();
            let stack = self.stacks.get(&middle).into_iter().flat_map(|stack| stack.keys().rev());
            let span = Span { bottom, top: run.top + lift, look };
            span.for_each_part_outside(stack.map(|y| y * SIDE..(y + 1) * SIDE), |part| {
                spans.push((run.column, part))
            });
        }
        Some(floor)
    }

    /// Adds all its spans in a tile, and gives their floor. What cannot be read is left out, and makes
    /// the second result false. It stops early once `is_cancelled`.
    pub(super) fn add_spans(
        &mut self,
        tile: Tile,
        looks: &Looks,
        spans: &mut Vec<(usize, Span)>,
        is_cancelled: &dyn Fn() -> bool,
    ) -> (Option<i32>, bool) {
        let (mut is_read, area) = (self.list().is_ok(), tile.area());
        let floor = self.add_source(tile, looks, spans, is_cancelled);
        for at in self.stacks_in(tile.cells()).into_iter().take_while(|_| !is_cancelled()) {
            let mut stack = self.stacks.remove(&at).unwrap_or_default();
            let column_of =
                |place: IVec2| area.column_at(at * SIDE + place).expect("it is in the tile");
            for (&y, known) in &mut stack {
                if let Some(known) = known.as_ref().filter(|_| area.step >= SIDE) {
                    spans.extend(known.iter().map(|&span| (column_of(IVec2::ZERO), span)));
                    continue;
                }
                let Ok(chunk) = self.cells_of(Section::at(at.extend(y).xzy())) else {
                    is_read = false;
                    continue;
                };
                let first = spans.len();
                if let Some(chunk) = chunk {
                    let add = |place, span| spans.push((column_of(place), span));
                    downsample(&chunk, y * SIDE, area.step.min(SIDE), looks, add);
                }
                if area.step >= SIDE {
                    *known = Some(spans[first..].iter().map(|pair| pair.1).collect());
                }
            }
            self.stacks.insert(at, stack);
        }
        (floor, is_read)
    }
}

/// A cube of 16 cells as one chunk.
fn cut(grid: &Grid, cells: CellBox) -> Option<Arc<Chunk>> {
    let coords = SIZE.chunk_of(cells.min);
    if grid.size() == SIZE && SIZE.cells_of(coords) == cells {
        return grid.chunk(coords).cloned();
    }
    grid.extract(cells, -cells.min, SIZE).chunk(IVec3::ZERO).cloned()
}

/// Visits the spans of a chunk's columns of width `step`, each with its column's lowest corner.
///
/// A column is filled wherever any of its cells is, so nothing thin vanishes. It looks like the cell
/// whose pile reaches highest, so grass stays green.
fn downsample(
    chunk: &Chunk,
    bottom: i32,
    step: i32,
    looks: &Looks,
    mut visit: impl FnMut(IVec2, Span),
) {
    let by_slot = Vec::from_iter(chunk.table().iter().map(|slot| looks.of(slot.0)));
    let places =
        |side: i32, step| (0..side * side).map(move |at| IVec2::new(at % side, at / side) * step);
    let samples = if chunk.indices().width() == 0 { 1 } else { step };
    for corner in places(SIDE / step, step) {
        let mut best = [None::<(i32, Look)>; SIDE as usize];
        for place in places(samples, 1).map(|offset| corner + offset) {
            let mut pile_top = SIDE;
            for (y, best) in (0..SIDE).zip(&mut best).rev() {
                match by_slot[chunk.indices().get(SIZE.index_of(place.extend(y).xzy()))] {
                    None => pile_top = y,
                    Some(look) if best.is_none_or(|best| best.0 < pile_top) => {
                        *best = Some((pile_top, look))
                    }
                    Some(_) => {}
                }
            }
        }
        let mut y = bottom;
        for run in best.map(|best| best.map(|best| best.1)).chunk_by(|a, b| a == b) {
            let top = y + run.len() as i32;
            run[0].into_iter().for_each(|look| visit(corner, Span { bottom: y, top, look }));
            y = top;
        }
    }
}
