//! Finding the voxels that nothing holds.
//!
//! A flood goes down first and stops at the first thing that holds it, so one that finds nothing
//! loose reads little more than the cells between its start and the ground.

use glam::IVec3;

use super::cut::Run;
use super::tiles::{Row, Scene, TILE, Tiles, bits_of};
use crate::voxel::CellBox;

/// What holds voxels, besides anchor blocks and unloaded land.
pub(super) struct Rules<'a> {
    /// Whether any of some cells is held.
    pub holds: &'a dyn Fn(CellBox) -> bool,
    /// The lowest level with a solid voxel, if that counts as the ground.
    pub floor: Option<i32>,
    /// A larger group is held.
    pub max_cells: u64,
}

/// The groups of voxels that nothing holds.
#[derive(Default)]
pub(super) struct Loose {
    /// In row order, each with the number of its group.
    pub runs: Vec<(Run, u32)>,
    /// How many cells each group has.
    pub sizes: Vec<u64>,
    /// Whether any solid voxel that was looked at is held.
    pub has_held: bool,
}

/// Looks at the voxels in `starts`, each of which lies within one tile, and at all that is joined to them.
pub(super) fn find_loose(scene: Scene<'_>, starts: &[CellBox], rules: Rules<'_>) -> Loose {
    let (open, group, loose) = Default::default();
    let mut flood = Flood { tiles: Tiles::new(scene), rules, open, group, loose, solid_runs: 0 };
    let rows = || starts.iter().flat_map(|&part| part.rows().map(move |row| (row, bits_of(part))));
    rows().for_each(|(row, bits)| flood.start(row, bits, true));
    flood.loose.runs.sort_unstable_by_key(|(run, _)| run.order());
    if flood.tiles.has_passable() {
        flood.solid_runs = flood.loose.runs.len();
        rows().for_each(|(row, bits)| flood.start(row, bits, false));
        for index in 0..flood.solid_runs {
            let cells = flood.loose.runs[index].0.cells();
            let beside = neighbours(cells.min, bits_of(cells));
            beside.for_each(|(row, bits)| flood.start(row, bits, false));
        }
        flood.loose.runs.sort_unstable_by_key(|(run, _)| run.order());
    }
    flood.loose
}

/// The cells that share a face with some in the row of `cell`, by rows. Those below come last.
#[inline]
fn neighbours(cell: IVec3, bits: u16) -> impl Iterator<Item = (IVec3, u16)> {
    let across = IVec3::X * TILE.side();
    let all = [
        (IVec3::Y, bits),
        (IVec3::ZERO, (bits << 1 | bits >> 1) & !bits),
        (across, bits >> 15),
        (-across, bits << 15),
        (IVec3::Z, bits),
        (IVec3::NEG_Z, bits),
        (IVec3::NEG_Y, bits),
    ];
    all.into_iter().filter(|next| next.1 != 0).map(move |(step, bits)| (cell + step, bits))
}

/// The unbroken run of `filled` that has the lowest of `bits`.
#[inline]
fn run_around(bits: u16, filled: u16) -> u16 {
    let at = bits.trailing_zeros();
    let (below, above) = ((filled << (15 - at)).leading_ones(), (filled >> at).trailing_ones());
    (((1_u32 << (below + above - 1)) - 1) << (at + 1 - below)) as u16
}

fn run_of(cell: IVec3, bits: u16) -> Run {
    let first = cell.with_x((cell.x & -TILE.side()) + bits.trailing_zeros().cast_signed());
    Run { first, len: bits.count_ones().cast_signed() }
}

struct Flood<'a> {
    tiles: Tiles<'a>,
    rules: Rules<'a>,
    /// The cells that the present group touches and has yet to look at.
    open: Vec<(IVec3, u16)>,
    group: Vec<Run>,
    loose: Loose,
    /// How many of the loose runs are solid. They come first.
    solid_runs: usize,
}

impl Flood<'_> {
    fn unreached(row: &Row, is_solid: bool) -> u16 {
        (if is_solid { row.solid } else { row.passable }) & !row.reached
    }

    /// Settles the groups of the solid, or else the passable, voxels among some cells.
    #[inline]
    fn start(&mut self, cell: IVec3, bits: u16, is_solid: bool) {
        while let left @ 1.. = Self::unreached(self.tiles.row(cell), is_solid) & bits {
            let first = left & left.wrapping_neg();
            self.open.clear();
            self.open.push((cell, first));
            if let Some((size, carrier)) = self.spread(is_solid) {
                let Loose { runs, sizes, .. } = &mut self.loose;
                let number = carrier.unwrap_or(sizes.len() as u32);
                sizes.extend(carrier.is_none().then_some(0));
                sizes[number as usize] += size;
                runs.extend(self.group.drain(..).map(|run| (run, number)));
            } else {
                self.loose.has_held |= is_solid;
                // A first cell that is not loaded is held before it has joined the group.
                for run in self.group.drain(..).chain([run_of(cell, first)]) {
                    let (row, bits) = (self.tiles.row(run.first), bits_of(run.cells()));
                    (row.reached, row.held) = (row.reached | bits, row.held | bits);
                }
            }
        }
    }

    /// None if the group is held. Otherwise its size, and the loose group that carries it, if any.
    fn spread(&mut self, is_solid: bool) -> Option<(u64, Option<u32>)> {
        let (mut size, mut carrier) = (0, None);
        while let Some((cell, touched)) = self.open.pop() {
            let row = *self.tiles.row(cell);
            // Solid voxels that no flood has reached stay where they are.
            let holding =
                if is_solid { row.solid & row.held } else { row.held | row.solid & !row.reached };
            if touched & (holding | row.unloaded) != 0 {
                return None;
            }
            if !is_solid && carrier.is_none() && touched & row.solid != 0 {
                carrier = Some(self.group_at(run_of(cell, touched & row.solid)));
            }
            let filled = Self::unreached(&row, is_solid);
            let mut left = touched & filled;
            while left != 0 {
                let bits = run_around(left, filled);
                let run = run_of(cell, bits);
                left &= !bits;
                size += run.len as u64;
                self.tiles.row(cell).reached |= bits;
                self.group.push(run);
                if bits & (row.anchors | row.unloaded) != 0
                    || size > self.rules.max_cells
                    || (self.rules.holds)(run.cells())
                    || self.is_on_floor(cell, bits, is_solid)
                {
                    return None;
                }
                self.open.extend(neighbours(cell, bits));
            }
        }
        Some((size, carrier))
    }

    /// Water that has run off a level's edge is lower than the level, and must not make it fall. So
    /// the floor goes by solid voxels, but it does not hold those that stand on water.
    fn is_on_floor(&mut self, cell: IVec3, bits: u16, is_solid: bool) -> bool {
        self.rules.floor.is_some_and(|floor| cell.y <= floor)
            && (!is_solid || bits & !self.tiles.row(cell - IVec3::Y).passable != 0)
    }

    /// The number of the loose solid group that has the first cell of `run`.
    fn group_at(&self, run: Run) -> u32 {
        let runs = &self.loose.runs[..self.solid_runs];
        runs[runs.partition_point(|(other, _)| other.order() <= run.order()) - 1].1
    }
}
