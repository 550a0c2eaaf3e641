//! Paths against plain Dijkstra on a dense copy of the world, and searches on the workers.

use std::cmp::Reverse;
use std::collections::hash_map::Entry;
use std::collections::{BinaryHeap, HashMap};
use std::sync::Arc;

use voxel_arena_core::blocks::{Block, BlockTable, BuiltInShape, ShapeId};
use voxel_arena_core::executor::Executor;
use voxel_arena_core::glam::{IVec3, ivec3};
use voxel_arena_core::grid::ChunkSize;
use voxel_arena_core::layer::{Editable, Placement};
use voxel_arena_core::paths::Walker;
use voxel_arena_core::voxel::{BlockId, Cell, CellBox};
use voxel_arena_core::world::{LayerId, World, WorldLayer};

const SIDE: i32 = 14;

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    /// Whether its lower and its upper half are solid.
    Solid([bool; 2]),
    Plant,
    Water,
    Ladder,
}

const CUBE: Kind = Kind::Solid([true; 2]);
/// With their costs. The ids count from 1.
const BLOCKS: [(Kind, f32); 10] = [
    (CUBE, 1.0),
    (CUBE, 3.0),
    (CUBE, 0.25),
    (CUBE, f32::INFINITY),
    (Kind::Solid([true, false]), 0.5),
    (Kind::Solid([false, true]), 1.0),
    (Kind::Plant, 1.0),
    (Kind::Plant, 6.0),
    (Kind::Water, 2.0),
    (Kind::Ladder, 1.5),
];

fn cell_of(id: usize) -> Cell {
    Cell::of_block(BlockId::or_air("", id as i64).unwrap())
}

fn table() -> Arc<BlockTable> {
    let mut table = BlockTable::default();
    for (id, (kind, cost)) in (1..).zip(BLOCKS) {
        let mut block = Block { collidable: matches!(kind, Kind::Solid(_)), ..Block::default() };
        (block.path.cost, block.path.is_climbable) = (cost, kind == Kind::Ladder);
        block.motion.fluid_reach = u8::from(kind == Kind::Water);
        if let Kind::Solid([lower, upper]) = kind
            && lower != upper
        {
            let name = if lower { "slab_bottom" } else { "slab_top" };
            block.shape = ShapeId::BuiltIn(BuiltInShape::named(name).unwrap());
        }
        table.define(BlockId::new("", id).unwrap(), block);
    }
    table.into()
}

struct Random(u64);

impl Random {
    fn below(&mut self, count: i32) -> i32 {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (self.0 >> 33) as i32 % count
    }

    fn point(&mut self, size: IVec3) -> IVec3 {
        size.to_array().map(|side| self.below(side)).into()
    }
}

/// The manual's rules, with heights in halves of a cell and no shortcuts.
struct Model {
    cells: HashMap<IVec3, usize>,
    walker: Walker,
}

impl Model {
    fn blocks(&self, at: IVec3) -> impl Iterator<Item = (Kind, f32)> {
        let width = self.walker.width as i32;
        let first = at - ivec3(1, 0, 1) * ((width - 1) / 2);
        let under = CellBox::new(first, first + ivec3(1, 0, 1) * (width - 1)).cells();
        under.filter_map(|cell| Some(BLOCKS[self.cells.get(&cell)? - 1]))
    }

    fn is_solid(&self, column: IVec3, half: i32) -> bool {
        let is_solid = |kind| matches!(kind, Kind::Solid(halves) if halves[half as usize & 1]);
        self.blocks(column.with_y(half >> 1)).any(|block| is_solid(block.0))
    }

    fn is_clear(&self, column: IVec3, feet: i32, highest_feet: i32) -> bool {
        (feet..highest_feet + 2 * self.walker.height as i32).all(|h| !self.is_solid(column, h))
    }

    fn holds(&self, at: IVec3) -> bool {
        self.blocks(at).any(|block| matches!(block.0, Kind::Water | Kind::Ladder))
    }

    fn costs(&self, at: IVec3, solid: bool) -> impl Iterator<Item = f32> {
        self.blocks(at).filter(move |b| matches!(b.0, Kind::Solid(_)) == solid).map(|b| b.1)
    }

    /// The height of the feet, whether they are on a floor, and the costs of what they are on.
    fn footing(&self, at: IVec3) -> Option<(i32, bool, Vec<f32>)> {
        let feet = 2 * at.y + i32::from(self.is_solid(at, 2 * at.y));
        let floor = Vec::from_iter(self.costs(at.with_y((feet - 1) >> 1), true));
        let swims_over = feet % 2 == 0 && self.holds(at) && floor.contains(&f32::INFINITY);
        if !self.is_clear(at, feet, feet) {
            None
        } else if self.is_solid(at, feet - 1) && !swims_over {
            Some((feet, true, floor))
        } else if self.holds(at) {
            Some((feet, false, Vec::new()))
        } else {
            let is_on_ladder = self.blocks(at - IVec3::Y).any(|block| block.0 == Kind::Ladder);
            is_on_ladder.then(|| (feet, false, self.costs(at - IVec3::Y, false).collect()))
        }
    }

    fn step(&self, from: IVec3, to: IVec3) -> Option<f64> {
        let Walker { height, max_climb, max_drop, diagonal, .. } = self.walker;
        let ((end, has_floor, mut costs), start) = (self.footing(to)?, self.footing(from)?.0);
        let (offset, mut top) = ((to - from).abs(), start.max(end));
        let is_allowed = match offset.x + offset.z {
            _ if offset.x > 1 || offset.z > 1 => false,
            0 => {
                top = end;
                offset.y == 1 && (self.holds(from) || self.holds(to))
            }
            sides => {
                (sides == 1 || diagonal)
                    && (-(2 * max_drop).max(1)..=(2 * max_climb).max(1))
                        .contains(&(end - start).into())
                    && (end <= start || has_floor)
                    && (to.y + 1..=from.y).all(|y| self.footing(to.with_y(y)).is_none())
                    && self.is_clear(from.with_x(to.x), top, top)
                    && self.is_clear(from.with_z(to.z), top, top)
            }
        };
        let highest = start.max(end);
        let passed = to.y..=(top + 2 * height as i32 - 1) >> 1;
        costs.extend(passed.flat_map(|y| self.costs(to.with_y(y), false)));
        let cost = costs.into_iter().filter(|&cost| cost != 1.0).reduce(f32::max).unwrap_or(1.0);
        let length = f64::from((offset.x + offset.z).max(1)).sqrt();
        let has_room = self.is_clear(from, start, highest) && self.is_clear(to, end, highest);
        (is_allowed && has_room && cost.is_finite()).then_some(f64::from(cost) * length)
    }

    fn dijkstra(&self, start: IVec3, places: &[IVec3]) -> HashMap<IVec3, f64> {
        let mut costs = HashMap::new();
        let mut open = BinaryHeap::from([Reverse((0, start.to_array()))]);
        while let Some(Reverse((bits, from))) = open.pop() {
            let (from, cost) = (IVec3::from(from), f64::from_bits(bits));
            if let Entry::Vacant(entry) = costs.entry(from) {
                entry.insert(cost);
                let near = places.iter().filter(|&&to| (to - from).with_y(0).length_squared() < 3);
                for &to in near {
                    let total = self.step(from, to).map(|step| (cost + step).to_bits());
                    open.extend(total.map(|bits| Reverse((bits, to.to_array()))));
                }
            }
        }
        costs
    }
}

/// Rough ground with boxes of all blocks, spread over up to three offset layers.
fn any_world(random: &mut Random, executor: Executor) -> (World, Model) {
    // Cubes at the default cost take a faster way through the code.
    let (mut cells, is_plain) = (HashMap::new(), random.below(2) == 0);
    for column in CellBox::new(IVec3::ZERO, ivec3(SIDE - 1, 0, SIDE - 1)).cells() {
        cells.insert(column, 1 + random.below(if is_plain { 1 } else { 3 }) as usize);
    }
    for _ in 0..20 + random.below(40) {
        let (min, id) = (random.point(ivec3(SIDE, 5, SIDE)), 1 + random.below(10) as usize);
        let id = if is_plain && random.below(5) > 0 { 1 } else { id };
        let size = [ivec3(4, 1, 4), ivec3(1, 5, 1), ivec3(3, 3, 2)][random.below(3) as usize];
        cells.extend(CellBox::new(min, min + random.point(size)).cells().map(|cell| (cell, id)));
    }
    let (mut world, count) = (World::new(executor), 1 + random.below(3));
    world.layers_mut().set_chunk_size(ChunkSize::new(4 << random.below(3)).unwrap()).unwrap();
    for id in 0..count {
        let mut layer = WorldLayer::new(LayerId(id as u64), id.to_string());
        let position = random.point(IVec3::splat(40)) - 20;
        layer.set_placement(Placement { position, ..Placement::default() }).unwrap();
        for (&cell, &block) in cells.iter().filter(|(at, _)| at.element_sum() % count == id) {
            layer.fill_box(CellBox::single(cell), cell_of(block)).unwrap();
        }
        world.add_layer(layer);
    }
    let walker = Walker {
        height: (1 + random.below(3)).into(),
        width: [1, 1, 1, 2, 3][random.below(5) as usize],
        max_climb: random.below(4).into(),
        max_drop: random.below(5).into(),
        diagonal: random.below(2) == 0,
        ..Walker::default()
    };
    (world, Model { cells, walker })
}

fn places_of(model: &Model) -> Vec<IVec3> {
    let all = CellBox::new(IVec3::splat(-2), IVec3::splat(SIDE + 5)).cells();
    all.filter(|&at| model.footing(at).is_some()).collect()
}

#[test]
fn every_path_is_legal_and_costs_what_dijkstra_finds() {
    let (blocks, mut counts) = (table(), [0; 2]);
    for seed in 0..40 {
        let random = &mut Random(seed);
        let (mut world, model) = any_world(random, Executor::inline());
        let places = places_of(&model);
        let start = places[random.below(places.len() as i32) as usize];
        let costs = model.dijkstra(start, &places);
        for &goal in places.iter().step_by(3) {
            let path = world.paths().find(blocks.clone(), model.walker, [start, goal]).unwrap();
            let case = format!("seed {seed}, {:?}, {start} to {goal}: {path:?}", model.walker);
            counts[usize::from(path.is_empty())] += 1;
            let is_forbidden = model.footing(goal).unwrap().2.contains(&f32::INFINITY);
            let least = costs.get(&goal).filter(|_| !is_forbidden);
            assert_eq!(path.is_empty(), least.is_none(), "{case}");
            if let Some(least) = least {
                assert_eq!([path[0], path[path.len() - 1]], [start, goal], "{case}");
                let cost: f64 = path.windows(2).map(|s| model.step(s[0], s[1]).expect(&case)).sum();
                assert!((cost - least).abs() < 1e-4, "{cost} for {least}; {case}");
            }
        }
    }
    assert!(counts.iter().all(|&count| count > 200), "found and not found: {counts:?}");
}

#[test]
fn a_search_on_the_workers_sees_the_world_as_it_was_at_the_call() {
    let (blocks, executor) = (table(), Executor::new(2));
    for seed in 0..10 {
        let random = &mut Random(seed);
        let (mut world, model) = any_world(random, executor.clone());
        let (places, mut expected) = (places_of(&model), HashMap::new());
        for round in 0..60 {
            let ends = [(); 2].map(|()| places[random.below(places.len() as i32) as usize]);
            let path = world.paths().find(blocks.clone(), model.walker, ends).unwrap();
            expected.insert(world.paths().start(blocks.clone(), model.walker, ends).unwrap(), path);
            let (edited, layer) = (CellBox::single(ends[0]), &mut world.layers_mut()[0]);
            layer.fill_box(edited.grown(round % 2), cell_of(round as usize % 3)).unwrap();
            if round == 40 {
                let position = layer.placement().position + IVec3::X;
                layer.set_placement(Placement { position, ..Placement::default() }).unwrap();
            } else if round == 50 {
                world.layers_mut().set_chunk_size(ChunkSize::new(32).unwrap()).unwrap();
            }
        }
        while world.paths().follow_frame() {
            match world.paths().take_path() {
                Some((id, path)) => assert_eq!(expected.remove(&id), Some(path), "seed {seed}"),
                None => std::thread::yield_now(),
            }
        }
        assert!(expected.is_empty());
    }
    executor.shut_down();
}

#[test]
fn searches_cannot_pile_up() {
    let (blocks, mut world) = (table(), World::new(Executor::inline()));
    let start = |world: &mut World| {
        world.paths().start(blocks.clone(), Walker::default(), [IVec3::ZERO; 2]).is_ok()
    };
    assert_eq!((0..70_000).filter(|_| start(&mut world)).count(), 65_536);
    world.paths().take_path().unwrap();
    assert!(start(&mut world));
}
