//! A world with one layer, on a clock that the test moves.

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use voxel_arena_core::blocks::BlockTable;
use voxel_arena_core::debris::DEFAULT_MAX_CELLS;
use voxel_arena_core::executor::Executor;
use voxel_arena_core::far::{Colors, FarMesh, FarUpdate, Tile};
use voxel_arena_core::formats::detach::Detach;
use voxel_arena_core::formats::piece::Piece;
use voxel_arena_core::glam::IVec3;
use voxel_arena_core::grid::{Chunk, ChunkSize, Source};
use voxel_arena_core::layer::{Editable, Layer};
use voxel_arena_core::meshing::{CellSource, Section};
use voxel_arena_core::storage::{DatabaseError, Problem};
use voxel_arena_core::streaming::{AreaEvent, EndlessLayer, Interest};
use voxel_arena_core::voxel::{Cell, CellBox};
use voxel_arena_core::world::{LayerId, SaveDatabaseError, Tick, World, WorldLayer};

use super::mesh::Meshes;
use super::scene::settings;
use super::{plain, span};

/// A name that would end a query early if it were not a bound parameter.
pub const NAME: &str = "Bob's 地面\"); DROP TABLE chunks; --";
pub const GROUND: LayerId = LayerId(1);
pub const FRAME: Duration = Duration::from_millis(20);

/// A thin, uneven floor within `cells`.
pub struct Floor {
    cells: CellBox,
    name: &'static str,
    pub calls: AtomicUsize,
}

impl Floor {
    pub fn new(reach: i32, name: &'static str) -> Arc<Self> {
        let cells = span([-reach, -2, -reach], [reach, 0, reach]);
        Arc::new(Self { cells, name, calls: AtomicUsize::new(0) })
    }

    pub fn cell(at: IVec3) -> Cell {
        plain(((at.x >> 2) + (at.z >> 3) * 3 + at.y).rem_euclid(3) as u32)
    }

    /// The same cells in a finite layer.
    pub fn as_layer(&self) -> Layer {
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

/// Does what an engine would, and keeps what that would show.
pub struct Game {
    pub world: World,
    pub now: Duration,
    pub observers: Vec<Interest>,
    pub shown: Meshes,
    pub far: HashMap<Tile, FarMesh>,
    pub deliveries: usize,
    executor: Executor,
    /// The areas that events have told of as loaded.
    pub announced: HashSet<[IVec3; 2]>,
    announced_by_layer: HashMap<LayerId, HashSet<[IVec3; 2]>>,
}

impl Game {
    pub fn new(executor: Executor, source: Option<Arc<dyn Source>>) -> Self {
        let mut world = World::new(executor.clone());
        world.meshes_mut().set_settings(settings());
        world.add_layer(WorldLayer::new(GROUND, NAME.into()));
        world.set_source(GROUND, source);
        let (now, observers, shown, far, deliveries, announced, announced_by_layer) =
            Default::default();
        Self {
            world,
            now,
            observers,
            shown,
            far,
            deliveries,
            executor,
            announced,
            announced_by_layer,
        }
    }

    /// Without threads or a database.
    pub fn on(source: Arc<dyn Source>) -> Self {
        Self::new(Executor::inline(), Some(source))
    }

    pub fn open(path: &Path) -> Self {
        Self::open_on(path, Floor::new(12, "floor"))
    }

    pub fn open_on(path: &Path, source: Arc<dyn Source>) -> Self {
        let mut game = Self::on(source);
        game.world.set_database_path(Some(path.into()));
        game
    }

    pub fn layer(&mut self) -> &mut WorldLayer {
        self.world.layers_mut().with_id(GROUND).unwrap()
    }

    pub fn endless(&mut self) -> &mut EndlessLayer {
        self.layer().endless_mut().unwrap()
    }

    pub fn write(&mut self, at: [i32; 3], block: u32) {
        self.layer().write(at.into(), plain(block)).unwrap();
    }

    /// Loads it first.
    pub fn get(&mut self, at: [i32; 3]) -> Cell {
        self.layer().load_area(span(at, at)).unwrap();
        self.layer().get(at.into()).unwrap()
    }

    pub fn save(&mut self) -> Result<(), DatabaseError> {
        self.world.save_database().map_err(|error| match error {
            SaveDatabaseError::Failed(_, error) => error,
            other => panic!("{other:?}"),
        })
    }

    pub fn problems(&mut self) -> Vec<Problem> {
        self.world.take_problems().into_iter().map(|(_, problem)| problem).collect()
    }

    pub fn unload(&mut self) {
        let layer = self.endless();
        Vec::from_iter(layer.loaded().iter()).into_iter().for_each(|area| layer.unload(area));
    }

    /// One frame, with time for one step of streaming and one deferred job.
    pub fn frame(&mut self) {
        self.now += FRAME;
        let (now, observers) = (self.now, &self.observers[..]);
        self.world.tick(&Tick { now, observers, has_time: &|| false, wants_area_events: true });
        self.executor.run_deferred();
        let meshes = self.world.meshes_mut();
        while let Some(delivery) = meshes.next_delivery() {
            self.deliveries += delivery.results.len();
            self.shown.extend(delivery.results.into_iter().map(|r| (r.section, r.mesh)));
            meshes.confirm_shown();
        }
        meshes.light_mut().into_iter().for_each(|light| _ = light.show_next(1 << 16));
        assert_eq!(meshes.take_panics(), [""; 0]);
        self.shown.retain(|_, mesh| !mesh.is_empty());
        self.show_far();
        while let Some((layer, event)) = self.world.next_area_event() {
            let announced = self.announced_by_layer.entry(layer).or_default();
            let announced = if layer == GROUND { &mut self.announced } else { announced };
            assert!(match event {
                AreaEvent::Loaded(cells) => announced.insert([cells.min, cells.max]),
                AreaEvent::Unloaded(cells) => announced.remove(&[cells.min, cells.max]),
            });
        }
    }

    fn show_far(&mut self) {
        let Some(far) = self.world.far_mut() else { return self.far.clear() };
        if far.needs_settings() {
            far.set_settings(settings(), Colors::default());
        }
        let mut meshes = Vec::new();
        while let Some(update) = far.next_update() {
            match update {
                FarUpdate::Mesh(mesh) => meshes.push((mesh.tile, mesh)),
                FarUpdate::Swap { removed, .. } => {
                    self.far.retain(|tile, _| !removed.contains(tile));
                    self.far.extend(meshes.drain(..));
                }
            }
        }
    }

    /// Runs frames until nothing is left to load, unload or show.
    pub fn settle(&mut self) {
        for _ in 0..10_000_000 {
            self.frame();
            let view = self.world.meshes().pipeline().unwrap().view();
            let mut finite = self.world.layers().stack();
            finite.retain(|layer| !layer.is_endless());
            let is_in_view = |&section: &Section| {
                view.detail(section).is_some()
                    || finite.iter().any(|l| l.has_chunks(section.cells()))
            };
            if self.world.is_view_complete()
                && (self.world.far().is_none()
                    || self.world.view_progress(&self.observers, true) == 1.0)
                && self.world.is_idle(true)
                && self.shown.keys().all(is_in_view)
            {
                return;
            }
            std::thread::yield_now();
        }
        panic!("it never settles");
    }
}

#[allow(dead_code, reason = "only the topics with debris use these")]
impl Game {
    /// Cuts out what is loose around some cells, as if the pieces were given bodies.
    pub fn detach(&mut self, cells: CellBox, blocks: &Arc<BlockTable>) -> Vec<Piece> {
        let around = Detach::Around { cells, max_cells: DEFAULT_MAX_CELLS };
        let pieces = self.world.destruction(blocks).detach(around, false).unwrap();
        for piece in &pieces {
            let event = self.world.pieces_mut().add_cut(piece.clone());
            self.world.layers_mut().record_piece(&event);
        }
        pieces
    }

    /// Makes a floor, and cuts out a box of `block` that hangs above it. A client gets none.
    pub fn drop_box(&mut self, cells: CellBox, block: u32) -> Option<Piece> {
        self.write([0, -9, 0], 1);
        self.layer().fill_box(cells, plain(block)).unwrap();
        self.detach(cells, &Arc::default()).pop()
    }

    pub fn pieces(&mut self) -> Vec<Piece> {
        self.world.pieces_mut().iter().cloned().collect()
    }
}
