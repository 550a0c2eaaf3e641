//! Endless layers, against their source and a plain map of the edits.

mod database;
mod edits;
mod view;

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use voxel_arena_core::glam::IVec3;
use voxel_arena_core::streaming::{Database, DatabaseError, Stream};
use voxel_arena_core::voxel::{Cell, CellBox};
use voxel_arena_core::world::{Chunk, ChunkSize, Layer, Source};

use crate::support::{plain, span};

/// A thin, uneven floor within `cells`.
struct Floor {
    cells: CellBox,
    name: &'static str,
    calls: AtomicUsize,
}

impl Floor {
    fn new(reach: i32, name: &'static str) -> Arc<Self> {
        let cells = span([-reach, -2, -reach], [reach, 0, reach]);
        Arc::new(Self { cells, name, calls: AtomicUsize::new(0) })
    }

    fn cell(at: IVec3) -> Cell {
        plain(((at.x >> 2) + (at.z >> 3) * 3 + at.y).rem_euclid(3) as u32)
    }

    /// The same cells in a finite layer.
    fn as_layer(&self) -> Layer {
        let mut layer = Layer::default();
        self.cells.cells().for_each(|at| layer.write(at, Self::cell(at)).unwrap());
        layer
    }
}

impl Source for Floor {
    fn generate(&self, coords: IVec3) -> Option<Arc<Chunk>> {
        self.calls.fetch_add(1, Relaxed);
        let size = ChunkSize::DEFAULT;
        let mut chunk = Chunk::uniform(size, Cell::AIR);
        for at in size.cells_of(coords).intersection(self.cells)?.cells() {
            chunk.set(size.index_of(at), Self::cell(at), None);
        }
        Some(Arc::new(chunk))
    }

    fn identity(&self) -> String {
        self.name.into()
    }

    fn is_parallel(&self) -> bool {
        true
    }
}

/// A name that would end a query early if it were not a bound parameter.
const NAME: &str = "Bob's 地面\"); DROP TABLE chunks; --";

/// An endless layer and its database.
struct Game {
    layer: Layer,
    stream: Stream,
    database: Arc<Database>,
}

impl Game {
    fn open(path: &Path) -> Self {
        Self::open_on(path, Floor::new(12, "floor"))
    }

    fn open_on(path: &Path, source: Arc<Floor>) -> Self {
        let (mut layer, database) = (Layer::default(), Database::new(path.into()));
        let stream = Stream::new(&mut layer, source, 0);
        stream.bind(&mut layer, Some((&database, NAME)));
        Self { layer, stream, database }
    }

    fn write(&mut self, at: [i32; 3], block: u32) {
        self.layer.write(at.into(), plain(block)).unwrap();
    }

    fn get(&mut self, at: [i32; 3]) -> Cell {
        self.layer.load_area(span(at, at)).unwrap();
        self.layer.get(at.into()).unwrap()
    }

    fn save(&mut self) -> Result<(), DatabaseError> {
        self.layer.keep_edits();
        self.database.save()
    }

    fn unload(&mut self) {
        for area in Vec::from_iter(self.layer.endless().unwrap().loaded().iter()) {
            self.layer.unload_area(area);
        }
    }
}
