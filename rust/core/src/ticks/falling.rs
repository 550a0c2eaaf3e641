//! Blocks that fall, one cell at each tick.

use glam::IVec3;

use super::range::SECTION;
use super::rules::{Kind, TickRules};
use super::writer::{CellWriter, Writes};
use crate::layer::{Layer, stack};
use crate::voxel::{Cell, CellBox};

const SIDEWAYS: [IVec3; 4] = [IVec3::X, IVec3::NEG_X, IVec3::Z, IVec3::NEG_Z];

/// The falling blocks among some world cells that their own layer does not hold up.
pub(super) fn unsupported(layer: &Layer, rules: &TickRules, cells: CellBox) -> Vec<IVec3> {
    let (grid, position, mut found) = (layer.grid(), layer.placement().position, Vec::new());
    for (coords, part) in grid.size().split(cells.translated(-position)) {
        let Some(chunk) = grid.chunk(coords) else { continue };
        let kinds = Vec::from_iter(chunk.table().iter().map(|slot| rules.kind(slot.0)));
        if !kinds.contains(&Kind::Falling) {
            continue;
        }
        let kind = |at| kinds[chunk.indices().get(grid.size().index_of(at))];
        for at in part.cells().filter(|&at| kind(at) == Kind::Falling) {
            let below = at - IVec3::Y;
            let below = if at.y > part.min.y { kind(below) } else { rules.kind(grid.get(below)) };
            found.extend((!below.is_solid()).then_some(at + position));
        }
    }
    found
}

/// What a tick did in one section.
pub(super) struct Fall {
    pub writes: Writes,
    /// Where the lowest block of each column that moved is now.
    pub moved: Vec<IVec3>,
    /// The blocks in the next section up that lost their support. They follow in the same tick.
    pub followers: Vec<IVec3>,
}

/// Drops those of `cells` that can fall, each with the falling blocks that stand on it. They must be
/// in one section, and sorted from the bottom up. Nothing goes below `floor`.
pub(super) fn drop_blocks(
    layer: &Layer,
    others: &[&Layer],
    rules: &TickRules,
    cells: &[IVec3],
    floor: i32,
) -> Fall {
    let (mut writer, mut moved, mut followers) = (CellWriter::new(layer), Vec::new(), Vec::new());
    let is_blocked = |at| {
        others
            .iter()
            .filter_map(|other| stack::shown_cell(other, at))
            .any(|cell| rules.kind(cell).is_solid())
    };
    for &lowest in cells.iter().filter(|cell| cell.y > floor) {
        let below = lowest - IVec3::Y;
        if rules.kind(writer.get(lowest)) != Kind::Falling
            || rules.kind(writer.get(below)).is_solid()
            || is_blocked(below)
        {
            continue;
        }
        moved.push(below);
        for at in (lowest.y..).map(|y| lowest.with_y(y)) {
            let displaced = writer.get(at - IVec3::Y);
            writer.swap_down(at);
            if !displaced.is_air() && !may_rise(displaced, at, &mut writer, others, rules) {
                writer.set(at, Cell::AIR, None);
            }
            let above = at + IVec3::Y;
            if rules.kind(writer.get(above)) != Kind::Falling {
                break;
            }
            if above.y % SECTION.side() == 0 {
                followers.push(above);
                break;
            }
        }
    }
    Fall { writes: writer.finish(), moved, followers }
}

/// Whether a displaced cell takes the place `at` of the block that sank into it. A source does, unless
/// it would spill from there: lifted above a sea, it would pour for ever.
fn may_rise(
    displaced: Cell,
    at: IVec3,
    writer: &mut CellWriter<'_>,
    others: &[&Layer],
    rules: &TickRules,
) -> bool {
    let source @ Kind::Fluid(_, 0) = rules.kind(displaced) else { return false };
    let around = SIDEWAYS.map(|side| {
        let mut obstacles = others.iter().filter_map(|other| stack::shown_cell(other, at + side));
        let is_blocked = obstacles.any(|cell| rules.kind(cell).is_solid());
        if is_blocked { Kind::Still } else { rules.kind(writer.get(at + side)) }
    });
    around.contains(&source) || around.into_iter().all(Kind::is_solid)
}
