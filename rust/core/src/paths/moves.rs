//! Where a walker can be, and which steps it can take from there.

use std::f32::consts::SQRT_2;
use std::sync::Arc;

use glam::IVec3;

use super::cell_profile::{CellProfile, FULL, Support, joint_cost};
use super::reader::Reader;
use super::{ChunkSource, Walker};
use crate::blocks::BlockTable;
use crate::grid::ones;

const LEVELS: i32 = FULL as i32;
/// Any walker takes half a cell up or down, so that slabs and stairs need no `max_climb`.
const HALF_STEP: i32 = LEVELS / 2;

/// A way out of a cell.
#[derive(Clone, Copy)]
struct Direction {
    offset: IVec3,
    /// The sides that it crosses, as in [`CellProfile::edges`]. A straight one names its side twice.
    sides: [usize; 2],
    /// In [`DIRECTIONS`].
    opposite: u8,
}

impl Direction {
    fn is_diagonal(&self) -> bool {
        self.sides[0] != self.sides[1]
    }
}

/// The straight ones come first.
const DIRECTIONS: [Direction; 8] = {
    const fn towards(x: i32, z: i32, sides: [usize; 2], opposite: u8) -> Direction {
        Direction { offset: IVec3::new(x, 0, z), sides, opposite }
    }
    [
        towards(1, 0, [0, 0], 1),
        towards(-1, 0, [1, 1], 0),
        towards(0, 1, [2, 2], 3),
        towards(0, -1, [3, 3], 2),
        towards(1, 1, [0, 2], 7),
        towards(1, -1, [0, 3], 6),
        towards(-1, 1, [1, 2], 5),
        towards(-1, -1, [1, 3], 4),
    ]
};

/// A cell in which something keeps a walker up.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub cell: IVec3,
    /// Of the step to it. It may be infinite.
    pub cost: f32,
    /// Of the feet.
    level: i32,
    /// How far below that the floor is at each side.
    depths: [u8; 4],
    has_floor: bool,
    /// Whether the feet are in a ladder or a fluid.
    is_held: bool,
    /// Whether it is known to be air above a cube.
    is_plain: bool,
    /// Whether there is known to be nothing to climb onto above it, from one cell higher.
    is_clear: bool,
    /// A bit for each of [`DIRECTIONS`] that leads only to where the walker has come from.
    pub ways_back: u8,
}

impl Place {
    /// It has yet to be checked for room.
    #[inline(always)]
    fn new(cell: IVec3, here: CellProfile, below: CellProfile) -> Option<Self> {
        let (level, is_held) = (cell.y * LEVELS, here.support != Support::None);
        let held = |cost| Self {
            cell,
            cost,
            level,
            depths: [0; 4],
            has_floor: false,
            is_held,
            is_plain: false,
            is_clear: false,
            ways_back: 0,
        };
        let on = |floor: CellProfile, level| {
            let depths = floor.edges.map(|edge| floor.high - edge);
            Self { level, depths, has_floor: true, ..held(floor.floor_cost) }
        };
        match here.high {
            FULL => None,
            1.. => Some(on(here, level + i32::from(here.high))),
            0 if below.high == FULL && !(is_held && below.floor_cost.is_infinite()) => {
                Some(on(below, level))
            }
            0 if is_held => Some(held(1.0)),
            0 => (below.support == Support::Ladder).then(|| held(below.inner_cost)),
        }
    }

    /// In air, at the default cost.
    #[inline(always)]
    fn on_cube(cell: IVec3) -> Self {
        Self::new(cell, CellProfile::AIR, CellProfile::CUBE).expect("a cube is a floor")
    }

    /// The cell next to it in one of [`DIRECTIONS`].
    #[inline(always)]
    pub fn beside(&self, direction: usize) -> IVec3 {
        self.cell + DIRECTIONS[direction & 7].offset
    }

    /// Whether a step into the column of `other` could lead nowhere else, and would cost at least 1.
    #[inline(always)]
    pub fn can_only_reach(&self, other: &Self) -> bool {
        let drop = self.cell.y - other.cell.y;
        self.is_plain & other.is_plain & ((drop == 0) | (drop == -1) | (drop == 1) & other.is_clear)
    }

    #[inline(always)]
    fn exit(&self, direction: Direction) -> i32 {
        self.edge(direction.sides)
    }

    #[inline(always)]
    fn entry(&self, direction: Direction) -> i32 {
        self.edge(direction.sides.map(|side| side ^ 1))
    }

    #[inline(always)]
    fn edge(&self, [a, b]: [usize; 2]) -> i32 {
        self.level - i32::from(self.depths[a & 3].min(self.depths[b & 3]))
    }

    #[inline(always)]
    fn through(self, cost: f32) -> Self {
        Self { cost: joint_cost(self.cost, cost), ..self }
    }
}

/// The rules of one walker on some land. Its heights are in levels.
pub(super) struct Moves<L> {
    reader: Reader<L>,
    height: i32,
    climb: i32,
    drop: i32,
    directions: &'static [Direction],
}

impl<L: ChunkSource> Moves<L> {
    pub fn new(land: L, blocks: Arc<BlockTable>, walker: Walker) -> Self {
        Self {
            reader: Reader::new(land, blocks, walker.width as i32),
            height: walker.height as i32 * LEVELS,
            climb: (walker.max_climb as i32 * LEVELS).max(HALF_STEP),
            drop: (walker.max_drop as i32 * LEVELS).max(HALF_STEP),
            directions: &DIRECTIONS[..if walker.diagonal { 8 } else { 4 }],
        }
    }

    /// How many cells have been read.
    pub fn reads(&self) -> u64 {
        self.reader.reads()
    }

    /// The place that a caller means by `cell`. That may also be the cell above a slab, or a
    /// stair's own.
    pub fn place_at_end(&mut self, cell: IVec3) -> Option<Place> {
        self.standing(cell).or_else(|| match self.reader.get(cell) {
            CellProfile { high: 0, .. } => {
                self.standing(cell - IVec3::Y).filter(|p| p.level % LEVELS != 0)
            }
            CellProfile { edges: [FULL, FULL, FULL, FULL], .. } => None,
            _ => self.standing(cell + IVec3::Y),
        })
    }

    fn standing(&mut self, cell: IVec3) -> Option<Place> {
        let place = Place::new(cell, self.reader.get(cell), self.reader.get(cell - IVec3::Y))?;
        self.with_room(place)
    }

    #[inline(always)]
    fn with_room(&mut self, place: Place) -> Option<Place> {
        Some(place.through(self.passage(place.cell, place.level, place.level + self.height)?))
    }

    /// The cost of what a column has between two levels; none if any of that is solid.
    #[inline(always)]
    fn passage(&mut self, column: IVec3, from: i32, to: i32) -> Option<f32> {
        let mut cost = 1.0;
        for y in cell_of(from)..cell_of(to - 1) + 1 {
            let (profile, base) = (self.reader.get(column.with_y(y)), y * LEVELS);
            let (low, high) = (base + i32::from(profile.low), base + i32::from(profile.high));
            if profile.high > 0 && high > from && low < to {
                return None;
            }
            cost = joint_cost(cost, profile.inner_cost);
        }
        Some(cost)
    }

    /// Bits for [`DIRECTIONS`], in two groups: either those that a shortest way to `goal` on open
    /// ground may take, with the straightest last, or all others.
    #[inline(always)]
    pub fn directions(&self, from: &Place, goal: IVec3, are_direct: bool) -> [u32; 2] {
        let rest = goal - from.cell;
        let (x, z) = (usize::from(rest.x < 0), usize::from(rest.z < 0));
        let (major, minor) = if rest.x.abs() > rest.z.abs() { (x, 2 + z) } else { (2 + z, x) };
        let has_both = rest.x != 0 && rest.z != 0;
        let minor = if self.directions.len() == 4 { minor } else { 4 + 2 * x + z };
        let (major, minor) = (1 << major, u32::from(has_both) << minor);
        let others = ((1 << self.directions.len()) - 1) & !(minor | major);
        let groups = if are_direct { [minor, major] } else { [others, 0] };
        groups.map(|group| group & !u32::from(from.ways_back))
    }

    /// Visits the places that a step up or down leads to.
    #[inline(always)]
    pub fn climbs_from(&mut self, from: &Place, visit: impl FnMut(Place)) {
        // A plain place has air at its feet and at its head, and so nothing to climb.
        if !from.is_plain || self.height == LEVELS {
            self.vertical_steps(from, visit);
        }
    }

    /// Visits the places that a step in one of [`DIRECTIONS`] leads to.
    #[inline(always)]
    pub fn steps_towards(&mut self, from: &Place, index: usize, visit: &mut impl FnMut(Place)) {
        let direction = &DIRECTIONS[index];
        let column = from.cell + direction.offset;
        let Some((rise, has_room)) = self.plain_rise(from, column) else {
            return self.any_steps_towards(from, *direction, visit);
        };
        let (cell, level) = (column.with_y(column.y + rise), from.level + rise * LEVELS);
        let (head, is_diagonal) = (from.level + self.height, direction.is_diagonal());
        if has_room
            && (-self.drop..=self.climb).contains(&(rise * LEVELS))
            && (rise <= 0 || self.passage(from.cell, head, level + self.height).is_some())
            && !(is_diagonal && self.cuts_corner(from.cell, cell, level.max(from.level)))
        {
            let is_only_way_back = from.is_plain && rise.abs() * LEVELS <= self.climb;
            visit(Place {
                cost: if is_diagonal { SQRT_2 } else { 1.0 },
                is_plain: true,
                is_clear: rise <= 0 && self.height > LEVELS,
                ways_back: u8::from(is_only_way_back) << direction.opposite,
                ..Place::on_cube(cell)
            });
        }
    }

    /// Most steps are among cubes and air, where one read of a column tells how many cells the feet
    /// rise, and whether there is room. None for any other step.
    #[inline(always)]
    fn plain_rise(&mut self, from: &Place, column: IVec3) -> Option<(i32, bool)> {
        let (height, climb) = (cell_of(self.height), cell_of(self.climb));
        if climb >= height || height >= 16 || from.level % LEVELS != 0 || from.depths != [0; 4] {
            return None;
        }
        let cubes = self.reader.cubes(column - 2 * IVec3::Y, height + climb + 2)?;
        let body = (1 << height) - 1;
        let floor = (cubes & (body << 2 | 3)).checked_ilog2()? as i32;
        Some((floor - 1, cubes >> (floor + 1) & body == 0))
    }

    #[inline(never)]
    fn any_steps_towards(
        &mut self,
        from: &Place,
        direction: Direction,
        visit: &mut dyn FnMut(Place),
    ) {
        let (column, exit) = (from.cell + direction.offset, from.exit(direction));
        let head = from.level + self.height;
        // A floor that is climbed to is in the walker's way, unless it can climb past its head.
        let may_pass_head = self.climb >= self.height;
        if let Some(cost) = self.passage(column, from.level, head) {
            let landing = self.fall(column, cell_of(exit - self.drop), cost);
            landing.and_then(|to| self.cross(from, to, direction)).map(&mut *visit);
            if !may_pass_head {
                return;
            }
        }
        let mut below = CellProfile::AIR;
        for y in from.cell.y..cell_of(exit + self.climb) + 2 {
            let here = self.reader.get(column.with_y(y));
            if let Some(to) = Place::new(column.with_y(y), here, below)
                && to.has_floor
                && to.level > from.level
                && let Some(to) = self.with_room(to)
                && self.passage(from.cell, head, to.level + self.height).is_some()
                && let Some(to) = self.cross(from, to, direction)
            {
                visit(to);
                if !may_pass_head {
                    return;
                }
            }
            below = here;
        }
    }

    /// The first place at or below a cell that has room for the walker.
    #[inline(always)]
    fn fall(&mut self, mut cell: IVec3, lowest: i32, mut cost: f32) -> Option<Place> {
        let mut here = self.reader.get(cell);
        while cell.y >= lowest {
            let below = self.reader.get(cell - IVec3::Y);
            cost = joint_cost(cost, here.inner_cost);
            if let Some(place) = Place::new(cell, here, below) {
                return Some(place.through(cost));
            }
            (cell.y, here) = (cell.y - 1, below);
        }
        None
    }

    /// `to` with the cost of the step, if that is not too high or too deep and cuts no corner.
    #[inline(always)]
    fn cross(&mut self, from: &Place, to: Place, direction: Direction) -> Option<Place> {
        if !(-self.drop..=self.climb).contains(&(to.entry(direction) - from.exit(direction))) {
            return None;
        }
        if !direction.is_diagonal() {
            return Some(to);
        }
        let is_cut = self.cuts_corner(from.cell, to.cell, from.level.max(to.level));
        (!is_cut).then_some(Place { cost: to.cost * SQRT_2, ..to })
    }

    fn cuts_corner(&mut self, from: IVec3, to: IVec3, level: i32) -> bool {
        let beside = [from.with_x(to.x), from.with_z(to.z)];
        beside.into_iter().any(|column| self.passage(column, level, level + self.height).is_none())
    }

    /// Up and down a ladder or a fluid. Each of these steps can also be taken back.
    #[inline(always)]
    fn vertical_steps(&mut self, from: &Place, mut visit: impl FnMut(Place)) {
        // A floor leaves no way down.
        for &offset in &[IVec3::Y, IVec3::NEG_Y][..if from.has_floor { 1 } else { 2 }] {
            let cell = from.cell + offset;
            if (from.is_held || self.reader.get(cell).support != Support::None)
                && let Some(to) = self.standing(cell)
                && let (low, high) = (from.level.min(to.level), from.level.max(to.level))
                && self.passage(cell, low, high).is_some()
            {
                visit(to);
            }
        }
    }

    /// Visits each place that is `wanted`, and from which one step leads to `to`.
    pub fn steps_to(
        &mut self,
        to: &Place,
        wanted: impl Fn(IVec3) -> bool,
        mut visit: impl FnMut(Place),
    ) {
        self.vertical_steps(to, |from| _ = wanted(from.cell).then(|| visit(from)));
        // No drop begins with the head above the ceiling.
        let is_open = |y: &i32| self.reader.get(to.cell.with_y(*y)).high == 0;
        let drops = to.cell.y + 1..cell_of(to.level + self.drop) + 2;
        let highest = drops.take_while(is_open).last().unwrap_or(to.cell.y);
        for (index, &direction) in self.directions.iter().enumerate() {
            let column = to.cell - direction.offset;
            let lowest = cell_of(to.entry(direction) - self.climb);
            let mut try_from = |moves: &mut Self, from: Place| {
                moves.steps_towards(&from, index, &mut |end: Place| {
                    _ = (end.cell == to.cell).then(|| visit(from));
                });
            };
            if let Some(floors) = self.plain_floors(column.with_y(lowest), highest + 1 - lowest) {
                for cell in ones(floors).map(|rise| column.with_y(lowest + rise as i32)) {
                    wanted(cell).then(|| try_from(self, Place::on_cube(cell)));
                }
                continue;
            }
            let mut below = self.reader.get(column.with_y(lowest - 1));
            for cell in (lowest..highest + 1).map(|y| column.with_y(y)) {
                let here = self.reader.get(cell);
                if let Some(from) = Place::new(cell, here, below)
                    && wanted(cell)
                    && let Some(from) = self.with_room(from)
                {
                    try_from(self, from);
                }
                below = here;
            }
        }
    }

    /// A bit for each of `count` cells from `lowest` upwards, which is set where the walker can stand.
    /// None unless all there are cubes and air.
    #[inline(always)]
    fn plain_floors(&mut self, lowest: IVec3, count: i32) -> Option<u32> {
        let height = cell_of(self.height);
        (count > 0 && count + height <= 31).then_some(())?;
        let cubes = self.reader.cubes(lowest - IVec3::Y, count + height)?;
        Some((1..=height).fold(cubes, |floors, up| floors & !(cubes >> up)) & ((1 << count) - 1))
    }
}

#[inline(always)]
fn cell_of(level: i32) -> i32 {
    level >> LEVELS.ilog2()
}
