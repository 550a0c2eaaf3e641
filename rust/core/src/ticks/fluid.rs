//! One step of a fluid. Each cell's next state is a function of the cells around it, so the order
//! in which cells are taken does not matter, and a fluid comes to rest where that function changes
//! nothing.

use glam::IVec3;

use super::fluid_window::{self, Level, Plane};
use super::layers::{REACH, surroundings};
use super::rules::{Kind, TickRules};
use super::writer::{CellWriter, Writes};
use crate::blocks::BlockMotion;
use crate::layer::Layer;
use crate::voxel::{BlockId, Cell, CellBox};

/// A world cell, and the flow distance that it gets; none if it dries up.
pub(super) type FluidChange = (IVec3, Option<u8>);

/// What the next step does to some world cells of one section.
pub(super) fn plan(
    layer: &Layer,
    others: &[&Layer],
    rules: &TickRules,
    fluid: BlockId,
    cells: CellBox,
) -> Vec<FluidChange> {
    let (window, mut changes) = (surroundings(cells), Vec::new());
    let levels = fluid_window::gather(layer, others, rules, fluid, window);
    let wanted = Plane::under(CellBox { min: REACH, max: REACH + cells.size() - 1 });
    for (y, levels) in (cells.min.y..).zip(levels.array_windows()) {
        let [_, here, _] = levels;
        let mut add = |cells: Plane, distance| {
            changes
                .extend((cells & wanted).cells().map(|at| (at + window.min.with_y(y), distance)));
        };
        let (flow, taken) =
            (here.own_flow(), here.own(0) | here.other_sources() | here.other_flow());
        let mut open = (flow | !taken) & !here.solid();
        let mut drying = flow;
        for (distance, fed) in (0..).zip(fed_cells(levels, rules.motion(fluid))) {
            add(open & fed & !here.own(distance), Some(distance));
            (drying, open) = (drying & !(open & fed), open & !fed);
        }
        add(drying, None);
    }
    changes
}

/// By flow distance, the cells of the middle level that fluid would reach at it.
fn fed_cells([below, here, above]: &[Level; 3], motion: BlockMotion) -> [Plane; 8] {
    let (mut fed, sources) = ([Plane::default(); 8], here.own(0) & !here.solid());
    let holds_source = below.solid() | below.own(0);
    if motion.fluid_renews {
        let [a, b, c, d] = sources.shifts();
        fed[0] = (a & b | c & d | (a | b) & (c | d)) & holds_source;
    }
    fed[1] = (above.own(0) | above.own_flow()) & !above.solid();
    let mut near_drop = None;
    for distance in 0..motion.fluid_reach {
        // What can fall does not spread, unless it is part of a lake.
        let spreading = match distance {
            0 => sources & (holds_source | below.other_sources() | sources.neighbors()),
            _ => here.own(distance) & !here.solid() & below.solid(),
        };
        if !spreading.is_empty() {
            let near_drop = near_drop.get_or_insert_with(|| near_drops(below, here));
            let next = &mut fed[usize::from(distance) + 1];
            *next =
                *next | spread(spreading, &near_drop[..usize::from(motion.fluid_reach - distance)]);
        }
    }
    fed
}

/// For each number of steps, the cells that are at most that far from one where fluid would fall.
/// Flowing fluid of any kind counts as air, or two streams could turn each other aside for ever.
fn near_drops(below: &Level, here: &Level) -> [Plane; BlockMotion::MAX_REACH as usize] {
    let passable = !(here.solid() | here.own(0) | here.other_sources());
    let mut near = passable & !below.solid();
    std::array::from_fn(|_| {
        let next = near | near.neighbors() & passable;
        std::mem::replace(&mut near, next)
    })
}

/// The neighbours of `cells` on a shortest way to a drop, or all of them for a cell with none in reach.
fn spread(mut cells: Plane, near_drop: &[Plane]) -> Plane {
    let mut reached = Plane::default();
    for &near in near_drop {
        let seeking = cells & near.neighbors();
        (reached, cells) = (reached | seeking.neighbors() & near, cells & !seeking);
    }
    reached | cells.neighbors()
}

/// Makes planned changes, except where an edit has put something else since.
pub(super) fn write(
    layer: &Layer,
    rules: &TickRules,
    fluid: BlockId,
    changes: &[FluidChange],
) -> Writes {
    let mut writer = CellWriter::new(layer);
    for &(at, distance) in changes {
        let old = writer.get(at);
        let (cell, metadata) = match rules.kind(old) {
            Kind::Open if distance.is_some() => (Cell::of_block(Some(fluid)), None),
            Kind::Fluid(block, 1..) if block == fluid => (old, writer.metadata(at)),
            _ => continue,
        };
        let flowing =
            |distance| cell.with_attributes(cell.attributes().with_flow_distance(distance));
        writer.set(at, distance.map_or(Cell::AIR, flowing), metadata);
    }
    writer.finish()
}
