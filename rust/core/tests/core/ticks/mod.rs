//! Ticks against a plain map that looks at every cell.

mod endless;
mod falling;
mod fluids;
mod naive;
mod scripts;
mod surfaces;

use std::collections::BTreeMap;

use proptest::prelude::*;
use voxel_arena_core::blocks::BlockMotion;
use voxel_arena_core::executor::Executor;
use voxel_arena_core::formats::save::Save;
use voxel_arena_core::glam::IVec3;
use voxel_arena_core::layer::{Editable, Placement};
use voxel_arena_core::ticks::{BlockCall, Callbacks, ScriptId, TickRule, TickRules, TickStep};
use voxel_arena_core::voxel::{Cell, CellBox};
use voxel_arena_core::world::{LayerId, World, WorldLayer};

use crate::support::game::{GROUND, Game};
use crate::support::{any_box, any_chunk_size, any_point, for_all, id, plain, span};

const STONE: u32 = 1;
const SAND: u32 = 2;
const WEED: u32 = 3;
/// Reach 7, delay 5.
const WATER: u32 = 5;
/// These two step at every tick. The first has reach 4 and renews, the second reach 2.
const BRINE: u32 = 7;
const OIL: u32 = 8;
/// These have scripts. The last is a fluid like water.
const CROP: u32 = 100;
const SENSOR: u32 = 101;
const LAVA: u32 = 102;

fn motion(block: u32) -> BlockMotion {
    let fluid = |fluid_reach, fluid_delay, fluid_renews| BlockMotion {
        fluid_reach,
        fluid_delay,
        fluid_renews,
        ..BlockMotion::default()
    };
    match block {
        WATER | LAVA => fluid(7, 5, false),
        BRINE => fluid(4, 1, true),
        OIL => fluid(2, 1, false),
        _ => BlockMotion {
            falls: block == SAND,
            is_displaceable: block == WEED,
            ..BlockMotion::default()
        },
    }
}

fn with_rules(mut game: Game) -> Game {
    let rule = |block| {
        let callbacks = Callbacks {
            random: block == CROP,
            scheduled: block == CROP,
            neighbor: block >= SENSOR,
        };
        (id(block), TickRule { motion: motion(block), callbacks, script: ScriptId(block.into()) })
    };
    game.world.ticks().set_rules(TickRules::new((1..=LAVA).map(rule)).into());
    game
}

/// Stone from -20 to 20, below height 0.
fn plane() -> Game {
    let mut game = with_rules(Game::new(Executor::inline(), None));
    game.fill([-20, -1, -20], [20, -1, 20], STONE);
    game
}

impl Game {
    fn fill(&mut self, from: [i32; 3], to: [i32; 3], block: u32) {
        self.layer().fill_box(span(from, to), plain(block)).unwrap();
    }

    fn step_with(&mut self, count: u32, mut script: impl FnMut(&mut World, LayerId, BlockCall)) {
        for _ in 0..count {
            self.world.ticks().begin(&self.observers, 3);
            loop {
                match self.world.ticks().step() {
                    TickStep::Worked => {}
                    TickStep::Call(layer, call) => script(&mut self.world, layer, call),
                    TickStep::Done => break,
                }
            }
            self.world.ticks().end_steps();
        }
    }

    /// Gives the calls.
    fn step(&mut self, count: u32) -> Vec<BlockCall> {
        let mut calls = Vec::new();
        self.step_with(count, |_, _, call| calls.push(call));
        calls
    }

    fn level(&mut self, at: [i32; 3]) -> u8 {
        let cell = self.get(at);
        self.world.ticks().rules().fluid_level(cell)
    }

    fn count(&mut self, block: u32) -> u64 {
        self.layer().grid().count_blocks().get(&id(block)).copied().unwrap_or(0)
    }

    fn cells_of(&mut self, layer: LayerId) -> BTreeMap<[i32; 3], Cell> {
        let layer = self.world.layers_mut().with_id(layer).unwrap();
        layer
            .grid()
            .voxels()
            .map(|(at, cell, _)| ((at + layer.placement().position).into(), cell))
            .collect()
    }

    fn add_layer(&mut self, number: u64, position: IVec3) -> &mut WorldLayer {
        self.world.add_layer(WorldLayer::new(LayerId(number), number.to_string()));
        let layer = self.world.layers_mut().with_id(LayerId(number)).unwrap();
        layer.set_placement(Placement { position, ..Placement::default() }).unwrap();
        layer
    }

    fn save_bytes(&mut self) -> Vec<u8> {
        self.world.to_save(Vec::new()).unwrap().encode().unwrap()
    }

    /// Another world that has loaded its save.
    fn reloaded(&mut self) -> Self {
        let mut other = with_rules(Game::new(Executor::inline(), None));
        other.world.load(Save::decode(&self.save_bytes()).unwrap()).unwrap();
        other
    }
}

/// Boxes of some blocks where eight sections meet, each with the ticks that follow it.
fn any_history(blocks: &'static [u32]) -> impl Strategy<Value = Vec<(CellBox, u32, u32)>> {
    let fill =
        (any_box(-5..4, 4), prop::sample::select(blocks), prop_oneof![2 => Just(0), 1 => 1..7_u32]);
    prop::collection::vec(fill, 4..20)
}

/// An open box around those of [`any_history`].
fn basin() -> [(CellBox, u32, u32); 2] {
    [(span([-9, -7, -9], [9, 8, 9]), STONE, 0), (span([-8, -6, -8], [8, 8, 8]), 0, 0)]
}

#[test]
fn each_tick_does_what_a_look_at_every_cell_would() {
    let blocks = &[0, 0, STONE, STONE, STONE, SAND, WEED, BRINE, BRINE, OIL];
    for_all(
        16,
        (any_history(blocks), any_chunk_size(), any_point(-9..9)),
        |(history, size, position)| {
            let (mut game, mut map) =
                (with_rules(Game::new(Executor::inline(), None)), naive::Map::default());
            game.world.layers_mut().set_chunk_size(size).unwrap();
            game.layer().set_placement(Placement { position, ..Placement::default() }).unwrap();
            for (cells, block, ticks) in
                basin().into_iter().chain(history).chain([(span([0; 3], [0; 3]), 0, 12)])
            {
                game.layer().fill_box(cells, plain(block)).unwrap();
                cells.cells().for_each(|at| map.set(at, block, 0));
                for _ in 0..ticks {
                    game.step(1);
                    map.tick(span([-8, -6, -8], [8, 8, 8]));
                    assert!(game.cells_of(GROUND) == map.cells());
                }
            }
        },
    );
}

#[test]
fn stone_in_another_layer_acts_as_in_the_same_one() {
    for_all(
        20,
        (any_history(&[0, STONE, STONE, SAND, WATER, BRINE]), any_point(-9..9)),
        |(history, position)| {
            let [mut whole, mut split] =
                [(); 2].map(|()| with_rules(Game::new(Executor::inline(), None)));
            split.add_layer(2, position);
            for (cells, block, _) in basin().into_iter().chain(history) {
                whole.layer().fill_box(cells, plain(block)).unwrap();
                for (layer, is_stone) in split.world.layers_mut().iter_mut().zip([false, true]) {
                    layer
                        .fill_box(
                            cells,
                            plain(if (block == STONE) == is_stone { block } else { 0 }),
                        )
                        .unwrap();
                }
            }
            _ = (whole.step(60), split.step(60));
            let mut joined = split.cells_of(GROUND);
            joined.extend(split.cells_of(LayerId(2)));
            assert!(joined == whole.cells_of(GROUND));
        },
    );
}

#[test]
fn a_loaded_save_goes_on_tick_for_tick_and_comes_to_rest() {
    for_all(20, any_history(&[0, STONE, STONE, SAND, WATER, WATER, OIL]), |history| {
        let mut game = with_rules(Game::new(Executor::inline(), None));
        for (cells, block, ticks) in basin().into_iter().chain(history) {
            game.layer().fill_box(cells, plain(block)).unwrap();
            game.step(ticks);
        }
        game.step(2);
        let mut loaded = game.reloaded();
        for _ in 0..12 {
            _ = (game.step(1), loaded.step(1));
            assert!(game.layer().grid() == loaded.layer().grid());
        }
        game.step(400);
        let (revision, bytes) = (game.layer().revision(), game.save_bytes());
        game.step(23);
        assert!((game.layer().revision(), game.save_bytes()) == (revision, bytes));
    });
}

#[test]
fn a_patch_leaves_out_ticks_and_the_frames_patch_has_them() {
    let mut game = plane();
    game.world.layers_mut().take_changes(true);
    game.world.layers_mut().begin_patch().unwrap();
    game.write([0, 0, 0], WATER);
    game.step(100);
    let own = game.world.layers_mut().end_patch().unwrap();
    assert_eq!(own.layers[0].1.changes().unwrap(), [(IVec3::ZERO, Cell::AIR, plain(WATER))]);
    let (_, all) = game.world.layers_mut().take_changes(true);
    assert_eq!(all.layers[0].1.changes().unwrap().len(), 113);
}
