//! Random play, against a plain map of what the player saw.

use std::collections::HashMap;

use voxel_arena_core::formats;
use voxel_arena_core::grid::Grid;
use voxel_arena_core::world::World;

use super::*;

const LAYERS: usize = 3;
/// Kind 0 is the land, and 1 the scene's. The player builds with the others, which come and go.
const KINDS: usize = 6;

type Kind = Option<usize>;

#[derive(Clone, Default)]
struct Stored {
    cells: HashMap<IVec3, Kind>,
    /// By edited record: the height of the land that it keeps, or none if it has had no source.
    heights: HashMap<IVec3, Option<i32>>,
}

/// What a version of the game says of one layer.
#[derive(Clone, Default)]
struct Setup {
    name: String,
    height: Option<i32>,
    scene: Vec<IVec3>,
}

struct Play {
    random: Random,
    folder: TempDir,
    slot: usize,
    slots: [[Stored; LAYERS]; 2],
    setups: [Setup; LAYERS],
    /// Each kind's id, and how often it was renamed.
    blocks: [(Option<u32>, usize); KINDS],
    game: Game,
    /// Holds the layers that are out of the game's world.
    outside: World,
    lock: Option<(Connection, usize)>,
}

fn layer_id(index: usize) -> LayerId {
    LayerId(10 + index as u64)
}

impl Play {
    fn path(&self, slot: usize) -> PathBuf {
        self.folder.path().join(format!("slot {slot}.db"))
    }

    fn any_cell(&mut self) -> IVec3 {
        let mut pick = |values: &[i32]| values[self.random.below(values.len())];
        IVec3::new(pick(&[-1, 0, 15, 70]), pick(&[-1, 0, 1, 2]), pick(&[3, 4]))
    }

    fn beneath(&self, index: usize, at: IVec3) -> Kind {
        let frozen = self.slots[self.slot][index].heights.get(&(at >> 4)).copied().flatten();
        let land = frozen.or(self.setups[index].height).filter(|&height| at.y < height).map(|_| 0);
        if self.setups[index].scene.contains(&at) { Some(1) } else { land }
    }

    fn expected(&self, index: usize, at: IVec3) -> Kind {
        let edit = self.slots[self.slot][index].cells.get(&at).copied();
        edit.unwrap_or_else(|| self.beneath(index, at))
    }

    fn is_in_world(&self, index: usize) -> bool {
        self.game.world.layers().iter().any(|layer| layer.id() == layer_id(index))
    }

    fn layer(&mut self, index: usize) -> &mut WorldLayer {
        let world = if self.is_in_world(index) { &mut self.game.world } else { &mut self.outside };
        world.layers_mut().with_id(layer_id(index)).unwrap()
    }

    fn check(&mut self, index: usize, at: IVec3) {
        let cell = match self.layer(index).read_cell(at) {
            Err(_) if self.lock.is_some() => return,
            cell => cell.unwrap(),
        };
        let stored = self.game.world.block_names().stored(cell.block());
        let kind = stored.first().map(|block| block.name[..1].parse().unwrap());
        assert_eq!(
            (kind, cell.is_air()),
            (self.expected(index, at), kind.is_none()),
            "{index} {at}"
        );
        if let Some((kind, block)) = kind.zip(cell.block()) {
            let owner = self.blocks.iter().position(|own| own.0 == Some(block.get()));
            assert_eq!(owner, self.blocks[kind].0.map(|_| kind), "its id is its own, or free");
        }
    }

    fn write(&mut self, index: usize, at: IVec3, kind: Kind) {
        let Some(block) = kind.map_or(Some(0), |kind| self.blocks[kind].0) else { return };
        // A finite layer that cannot be read remembers an erase even where it turns out to be empty.
        let is_waiting_for_database =
            self.layer(index).with_stored_voxels().is_waiting_for_database();
        if kind == self.expected(index, at) || is_waiting_for_database && kind.is_none() {
            return;
        }
        // A record whose edits are all undone follows the source again. This one never is.
        let anchor = (at >> 4 << 4) + 8;
        let anchor = [(anchor, Some(1), self.blocks[1].0.unwrap())].into_iter();
        for (at, kind, block) in anchor.chain([(at, kind, block)]) {
            self.layer(index).write(at, plain(block)).unwrap();
            let (is_undone, height) = (kind == self.beneath(index, at), self.setups[index].height);
            let stored = &mut self.slots[self.slot][index];
            let frozen = stored.heights.entry(at >> 4).or_default();
            *frozen = frozen.or(height);
            _ = if is_undone { stored.cells.remove(&at) } else { stored.cells.insert(at, kind) };
        }
    }

    /// Ends any lock, brings all layers back, and looks at each edited record.
    fn calm_down(&mut self) {
        if let Some((_, slot)) = self.lock.take() {
            Game::open(&self.path(slot)).quit();
        }
        (0..LAYERS).for_each(|index| self.bring_back(index));
        for index in 0..LAYERS {
            for coords in Vec::from_iter(self.slots[self.slot][index].heights.keys().copied()) {
                self.check(index, coords * 16 + 8);
            }
            let heights = self.slots[self.slot][index].heights.values_mut();
            heights.for_each(|height| *height = height.or(self.setups[index].height));
        }
        self.game.wait_for_autosave();
    }

    fn bring_back(&mut self, index: usize) {
        if let Some(layer) = self.outside.remove_layer(layer_id(index)) {
            self.game.world.add_layer(layer);
        }
    }

    fn give_source(&mut self, index: usize) {
        let (land, height) = (self.blocks[0].0.unwrap(), self.setups[index].height);
        let make = [Flat::native, Flat::script][usize::from(index == 1 && self.lock.is_none())];
        self.game.world.set_source(layer_id(index), height.map(|height| make(height, land)));
    }

    fn give_blocks(&mut self) {
        let block = |(kind, &(number, renames)): (usize, &(Option<u32>, usize))| {
            let aliases = (0..renames).map(|old| format!("{kind} v{old}")).collect();
            Some(NamedBlock { id: id(number?), name: format!("{kind} v{renames}"), aliases })
        };
        self.game
            .world
            .set_blocks(NameTable::new(self.blocks.iter().enumerate().filter_map(block).collect()));
    }

    fn change_blocks(&mut self) {
        let (kind, number) =
            ([0, 2, 3, 4, 5][self.random.below(5)], 1 + self.random.below(7) as u32);
        match self.random.below(4) {
            0 if kind > 0 => self.blocks[kind].0 = None,
            1 => self.blocks[kind].1 += usize::from(self.blocks[kind].1 < 5),
            _ if self.blocks.iter().all(|block| block.0 != Some(number)) => {
                self.blocks[kind].0 = Some(number)
            }
            _ => {}
        }
    }

    /// Makes the world again, in any order that a game may.
    fn start(&mut self) {
        self.outside = World::for_lone_layer(Executor::inline());
        self.game = Game::new(Executor::inline(), None);
        let size = ChunkSize::new([8, 16, 16, 32][self.random.below(4)]).unwrap();
        self.game.world.layers_mut().set_chunk_size(size).unwrap();
        let (path_at, blocks_at) = (self.random.below(LAYERS + 1), self.random.below(LAYERS + 1));
        for index in 0..=LAYERS {
            (index == path_at)
                .then(|| self.game.world.set_database_path(Some(self.path(self.slot))));
            (index == blocks_at).then(|| self.give_blocks());
            let Some(Setup { name, scene, .. }) = self.setups.get(index).cloned() else { break };
            // The last is made by a script, and has no key of its own.
            let key = (index + 1 < LAYERS).then(|| format!("key {index}"));
            let layer = self.game.add(layer_id(index).0, &name, key.as_deref());
            let mut grid = Grid::default();
            scene.iter().for_each(|&at| _ = grid.set(at, plain(self.blocks[1].0.unwrap()), None));
            self.game.with_id(layer).set_scene_data(&formats::layer::encode(&grid.into())).unwrap();
            self.give_source(index);
        }
    }

    fn restart(&mut self) {
        (0..LAYERS).for_each(|index| self.bring_back(index));
        self.game.world.save_before_leaving();
        self.start();
    }

    fn step(&mut self) {
        let (index, at) = (self.random.below(LAYERS), self.any_cell());
        let kind = [None, None, Some(0), Some(2), Some(3), Some(4), Some(5)][self.random.below(7)];
        let is_in_world = self.is_in_world(index);
        match self.random.below(1000) {
            ..400 => {
                // A script's record is frozen once it has been seen.
                (index == 1).then(|| self.check(index, at));
                self.write(index, at, kind);
            }
            400..820 => self.check(index, at),
            820..920 => self.game.frame(),
            920..930 => self.layer(index).unload_all(),
            930..940 if is_in_world && index + 1 < LAYERS => {
                self.setups[index].name = format!("{index} {}", self.random.below(3));
                self.game.world.rename_layer(layer_id(index), self.setups[index].name.clone());
            }
            940..944 if is_in_world => {
                self.outside.add_layer(self.game.world.remove_layer(layer_id(index)).unwrap())
            }
            944..960 => self.bring_back(index),
            960..966 => {
                self.calm_down();
                self.setups[index].height = [None, Some(0), Some(1), Some(2)][self.random.below(4)];
                self.give_source(index);
                self.calm_down();
            }
            966..972 => {
                self.calm_down();
                self.change_blocks();
                self.give_blocks();
                (0..LAYERS).for_each(|index| self.give_source(index));
            }
            972..976 => {
                // An update of the game.
                self.calm_down();
                self.change_blocks();
                self.setups[index].scene = vec![at, self.any_cell()];
                self.restart();
            }
            976..982 => self.restart(),
            982..986 => {
                self.calm_down();
                self.slot = 1 - self.slot;
                self.game.world.set_database_path(Some(self.path(self.slot)));
                self.calm_down();
            }
            986..988 if is_in_world && self.setups[index].height.is_some() => {
                self.layer(index).clear();
                self.slots[self.slot][index] = Stored::default();
            }
            988..990 => {
                // A kill, which loses the edits of its last frame and no others.
                self.calm_down();
                let saved = self.slots.clone();
                self.write(index, at, kind);
                let folder = tempfile::tempdir().unwrap();
                for file in fs::read_dir(self.folder.path()).unwrap().map(Result::unwrap) {
                    fs::copy(file.path(), folder.path().join(file.file_name())).unwrap();
                }
                let _killed = std::mem::replace(&mut self.folder, folder);
                self.slots = saved;
                self.start();
            }
            990 if self.lock.is_none() && cfg!(unix) => {
                self.calm_down();
                // Before a start it keeps reads out too.
                let is_at_start = self.random.below(2) == 0;
                is_at_start.then(|| self.game.world.set_database_path(None));
                self.lock = Some((lock(&self.path(self.slot)), self.slot));
                is_at_start.then(|| self.start());
            }
            991.. => self.calm_down(),
            _ => {}
        }
    }
}

#[test]
fn random_play_agrees_with_a_plain_map() {
    let setup = |index: usize| Setup {
        name: format!("{index} 0"),
        height: (index < 2).then_some(0),
        scene: Vec::new(),
    };
    let mut play = Play {
        random: Random::new(),
        folder: tempfile::tempdir().unwrap(),
        slot: 0,
        slots: Default::default(),
        setups: std::array::from_fn(setup),
        blocks: std::array::from_fn(|kind| (Some(1 + kind as u32), 0)),
        game: Game::new(Executor::inline(), None),
        outside: World::for_lone_layer(Executor::inline()),
        lock: None,
    };
    play.start();
    for _ in 0..scaled(10_000) {
        play.step();
        let problems = play.game.problems();
        assert!(
            problems.iter().all(|p| *p == Problem::Failed(DatabaseError::Locked)),
            "{problems:?}"
        );
    }
}
