//! What a player saw comes back.

mod blocks;
mod damage;
mod debris;
mod files;
mod kills;
mod layers;
mod model;
mod sources;
#[allow(dead_code, reason = "it is shared with the other topics")]
#[path = "../core/support/mod.rs"]
mod support;
mod systems;
mod version_1;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;
use std::{env, fs};

use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};
use rusqlite::Connection;
use tempfile::TempDir;
use voxel_arena_core::blocks::{NameTable, NamedBlock};
use voxel_arena_core::executor::Executor;
use voxel_arena_core::glam::IVec3;
use voxel_arena_core::grid::{Chunk, ChunkSize, Source};
use voxel_arena_core::layer::Editable;
use voxel_arena_core::storage::{DatabaseError, Problem};
use voxel_arena_core::world::{LayerId, WorldLayer};

use crate::support::game::{FRAME, Floor, GROUND, Game, NAME};
use crate::support::{id, plain, span};

const HERE: [i32; 3] = [1, -1, 1];
const THERE: [i32; 3] = [-100, 40, 7];

/// One block below a height.
struct Flat {
    height: i32,
    block: u32,
    is_script: bool,
}

impl Flat {
    fn native(height: i32, block: u32) -> Arc<dyn Source> {
        Arc::new(Self { height, block, is_script: false })
    }

    fn script(height: i32, block: u32) -> Arc<dyn Source> {
        Arc::new(Self { height, block, is_script: true })
    }
}

impl Source for Flat {
    fn generate(&self, coords: IVec3) -> Option<Arc<Chunk>> {
        let (size, rows) =
            (ChunkSize::DEFAULT, (self.height - 16 * coords.y).clamp(0, 16) as usize);
        let mut chunk = Chunk::uniform(size, plain(0));
        (0..16).for_each(|z| _ = chunk.fill(256 * z..256 * z + 16 * rows, plain(self.block)));
        Some(Arc::new(chunk))
    }

    fn identity(&self) -> String {
        format!("flat {} {}", self.height, self.block)
    }

    fn is_parallel(&self) -> bool {
        !self.is_script
    }
}

fn new_file() -> (TempDir, PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("my world #1%20.db");
    (folder, path)
}

/// With block 7 `HERE` and block 8 `THERE`.
fn saved_game() -> (TempDir, PathBuf) {
    let (folder, path) = new_file();
    let mut game = Game::open(&path);
    game.write(HERE, 7);
    game.write(THERE, 8);
    game.save().unwrap();
    (folder, path)
}

/// Its layer has no source.
fn finite_game(path: &Path) -> Game {
    let mut game = Game::new(Executor::inline(), None);
    game.world.set_database_path(Some(path.into()));
    game
}

fn row_count(path: &Path) -> i64 {
    let connection = Connection::open(path).unwrap();
    connection.query_row("SELECT count(*) FROM chunks", [], |row| row.get(0)).unwrap()
}

/// Another program's lock, until it is dropped.
fn lock(path: &Path) -> Connection {
    let other = Connection::open(path).unwrap();
    other.execute_batch("BEGIN EXCLUSIVE").unwrap();
    other
}

/// The files as a kill would leave them now.
fn copy_of(path: &Path) -> (TempDir, PathBuf) {
    let (folder, copy) = new_file();
    for suffix in ["", "-wal"] {
        _ = fs::copy(format!("{}{suffix}", path.display()), format!("{}{suffix}", copy.display()));
    }
    (folder, copy)
}

fn with_version_bit_flipped(file: &[u8], bit: usize) -> Vec<u8> {
    const USER_VERSION_AT: usize = 60;
    let mut bytes = file.to_vec();
    bytes[USER_VERSION_AT + bit / 8] ^= 1 << (bit % 8);
    bytes
}

/// Each text is a name, and then its aliases after commas.
fn named(blocks: &[(u32, &str)]) -> Arc<NameTable> {
    let block = |&(number, names): &(u32, &str)| {
        let mut names = names.split(',').map(str::to_owned);
        NamedBlock { id: id(number), name: names.next().unwrap(), aliases: names.collect() }
    };
    NameTable::new(blocks.iter().map(block).collect())
}

/// `VOXEL_TEST_SCALE` multiplies the steps or rounds of the long tests.
fn scaled(count: usize) -> usize {
    count * env::var("VOXEL_TEST_SCALE").map_or(1, |scale| scale.parse().unwrap())
}

struct Random(TestRng);

impl Random {
    fn new() -> Self {
        let seed = env::var("VOXEL_TEST_SEED").map_or(0, |seed| seed.parse().unwrap());
        Self(TestRng::from_seed(RngAlgorithm::ChaCha, &[seed; 32]))
    }

    fn below(&mut self, count: usize) -> usize {
        (self.0.next_u64() % count as u64) as usize
    }
}

impl Game {
    fn run_for(&mut self, time: Duration) {
        (0..time.as_millis() / FRAME.as_millis()).for_each(|_| self.frame());
    }

    /// As long as an edit may take to be written.
    fn wait_for_autosave(&mut self) {
        self.run_for(Duration::from_millis(140));
    }

    fn add(&mut self, id: u64, name: &str, key: Option<&str>) -> LayerId {
        self.world.add_layer(WorldLayer::new(LayerId(id), name.into()));
        assert!(key.is_none() || self.world.set_storage_key(LayerId(id), key.map(Into::into)));
        LayerId(id)
    }

    fn with_id(&mut self, id: LayerId) -> &mut WorldLayer {
        self.world.layers_mut().with_id(id).unwrap()
    }

    fn block_in(&mut self, id: LayerId, at: [i32; 3]) -> u32 {
        self.with_id(id).read_cell(at.into()).unwrap().block().map_or(0, |block| block.get())
    }

    fn block(&mut self, at: [i32; 3]) -> u32 {
        self.block_in(GROUND, at)
    }

    /// As when its node is freed.
    fn quit(mut self) {
        self.world.save_before_leaving();
    }
}
