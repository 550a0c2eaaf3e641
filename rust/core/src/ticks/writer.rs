//! Many single writes to a layer, logged once for each chunk.

use std::borrow::Cow;
use std::sync::Arc;

use glam::IVec3;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::rules::{Kind, TickRules};
use crate::grid::Chunk;
use crate::layer::Layer;
use crate::voxel::{Cell, CellBox, Metadata};

struct OpenChunk<'a> {
    coords: IVec3,
    chunk: Cow<'a, Chunk>,
    /// Of each entry of its table, with none for air. It is empty until it is needed.
    kinds: SmallVec<[Option<Kind>; 8]>,
    /// In the layer's own cells.
    changed: Option<CellBox>,
}

impl OpenChunk<'_> {
    #[inline]
    fn edit(&mut self, cells: CellBox) -> &mut Chunk {
        self.changed = Some(self.changed.map_or(cells, |changed| changed.union(cells)));
        self.chunk.to_mut()
    }
}

/// Takes world cells, which must be loaded. Its reads see its writes.
pub(super) struct CellWriter<'a> {
    layer: &'a Layer,
    chunks: Vec<OpenChunk<'a>>,
    places: FxHashMap<IVec3, usize>,
    last: usize,
}

/// The chunks that a [`CellWriter`] has changed.
pub(super) struct Writes(Vec<(IVec3, Chunk, CellBox)>);

impl<'a> CellWriter<'a> {
    pub fn new(layer: &'a Layer) -> Self {
        Self { layer, chunks: Vec::new(), places: FxHashMap::default(), last: 0 }
    }

    /// The chunk of a world cell, and the layer's own cell.
    #[inline]
    fn open(&mut self, cell: IVec3) -> (&mut OpenChunk<'a>, IVec3) {
        let at = cell - self.layer.placement().position;
        let coords = self.layer.grid().size().chunk_of(at);
        if self.chunks.get(self.last).is_none_or(|last| last.coords != coords) {
            self.switch_to(coords);
        }
        (&mut self.chunks[self.last], at)
    }

    #[inline(never)]
    fn switch_to(&mut self, coords: IVec3) {
        let grid = self.layer.grid();
        self.last = *self.places.entry(coords).or_insert_with(|| {
            let air = || Cow::Owned(Chunk::uniform(grid.size(), Cell::AIR));
            let chunk = grid.chunk(coords).map_or_else(air, |chunk| Cow::Borrowed(&**chunk));
            self.chunks.push(OpenChunk { coords, chunk, kinds: SmallVec::new(), changed: None });
            self.chunks.len() - 1
        });
    }

    #[inline]
    pub fn get(&mut self, cell: IVec3) -> Cell {
        let (open, at) = self.open(cell);
        open.chunk.get(open.chunk.size().index_of(at))
    }

    pub fn metadata(&mut self, cell: IVec3) -> Option<Metadata> {
        let (open, at) = self.open(cell);
        open.chunk.metadata(open.chunk.size().index_of(at)).cloned()
    }

    pub fn set(&mut self, cell: IVec3, value: Cell, metadata: Option<Metadata>) {
        let (open, at) = self.open(cell);
        let index = open.chunk.size().index_of(at);
        open.edit(CellBox::single(at)).set(index, value, metadata);
        open.kinds.clear();
    }

    /// The quick way for the cells in `row`, counted along X from `first`: drops those that fall and have
    /// air below them, and gives them. It does nothing if they or the cells below lie in another chunk
    /// than `first`, or one would fall into anything else.
    #[inline]
    pub fn drop_through_air(&mut self, first: IVec3, row: u16, rules: &TickRules) -> Option<u16> {
        let (open, at) = self.open(first);
        let (size, last) = (open.chunk.size(), at + IVec3::X * row.ilog2() as i32);
        if size.chunk_of(last - IVec3::Y) != open.coords {
            return None;
        }
        if open.kinds.is_empty() {
            let kind = |&(cell, _): &(Cell, u32)| (!cell.is_air()).then(|| rules.kind(cell));
            open.kinds.extend(open.chunk.table().iter().map(kind));
        }
        let [upper, lower] = [at, at - IVec3::Y].map(|at| size.index_of(at));
        let (indices, kinds) = (open.chunk.indices(), &open.kinds);
        let falling = indices.select(upper, row, |slot| kinds[slot] == Some(Kind::Falling));
        let moving = indices.select(lower, falling, |slot| kinds[slot].is_none());
        if indices.select(lower, falling & !moving, |slot| !kinds[slot].is_some_and(Kind::is_solid))
            != 0
        {
            return None;
        }
        if moving != 0 {
            let min = at + IVec3::new(moving.trailing_zeros() as i32, -1, 0);
            open.edit(CellBox { min, max: at + IVec3::X * moving.ilog2() as i32 })
                .swap([upper, lower], moving);
        }
        Some(moving)
    }

    pub fn finish(self) -> Writes {
        let changed =
            self.chunks.into_iter().filter_map(|OpenChunk { coords, chunk, changed, .. }| {
                changed.map(|changed| (coords, chunk.into_owned(), changed))
            });
        Writes(changed.collect())
    }
}

impl Writes {
    /// `layer` must be as the writer saw it.
    pub fn apply(self, layer: &mut Layer) {
        for (coords, mut chunk, changed) in self.0 {
            chunk.compact();
            layer.put_chunk(coords, Some(Arc::new(chunk)), changed);
        }
    }
}
