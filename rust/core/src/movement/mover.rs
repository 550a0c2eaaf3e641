//! Sliding a box along what it meets, and stepping up.

use glam::{DVec3, Vec3, Vec3Swizzles};
use smallvec::SmallVec;

use super::contact::{Contact, Sweep};
use super::obstacles::Obstacles;
use crate::blocks::BlockTable;
use crate::layer::Layer;
use crate::voxel::limits::{MAX_COORDINATE, check_number};
use crate::voxel::{CellBox, InputError};

/// In cells.
pub const MAX_BOX_SIDE: f64 = 256.0;
/// Among voxels, a motion is swept in parts of this many cells, or of the box's size if that is more.
const PART: f64 = 2.0;
/// The range of [`Sweep::tolerance`], which grows with the spacing of a caller's 32-bit floats.
const TOLERANCE: [f64; 2] = [1e-5, 0.125];

/// The layers that a box moves through.
pub trait LayerStack {
    /// Makes some world cells readable, and says whether it could. If not, they stop the box.
    fn load(&mut self, cells: CellBox) -> bool;
    /// From the bottom up.
    fn layers(&self) -> impl Iterator<Item = &Layer>;
}

impl LayerStack for &[Layer] {
    fn load(&mut self, _: CellBox) -> bool {
        true
    }

    fn layers(&self) -> impl Iterator<Item = &Layer> {
        self.iter()
    }
}

/// What a caller asks for, in the world's own units.
#[derive(Clone, Copy, Debug)]
pub struct BoxMove {
    /// The box's lowest corner.
    pub position: Vec3,
    /// Its sides.
    pub size: Vec3,
    /// Where it wants to go from there.
    pub motion: Vec3,
    /// How far it may rise in all, to pass what stops it while it stands on a floor.
    pub step_height: f32,
}

/// What came of a [`BoxMove`].
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Movement {
    /// The motion that is possible.
    pub motion: Vec3,
    /// It was stopped on its way down, or stands on something and did not want to rise.
    pub on_floor: bool,
    /// It was stopped sideways.
    pub on_wall: bool,
    /// It was stopped on its way up.
    pub on_ceiling: bool,
}

impl BoxMove {
    fn check(&self, cell_size: DVec3) -> Result<(), InputError> {
        let limit = f64::from(MAX_COORDINATE);
        for axis in 0..3 {
            let in_cells = |vector: Vec3| f64::from(vector[axis]) / cell_size[axis];
            check_number("the box's position in cells", in_cells(self.position), -limit..=limit)?;
            check_number("a side of the box in cells", in_cells(self.size), 0.0..=MAX_BOX_SIDE)?;
            if !self.motion[axis].is_finite() {
                return Err(InputError::NotFinite {
                    name: "motion",
                    value: self.motion[axis].into(),
                });
            }
        }
        check_number("step_height", self.step_height.into(), 0.0..=1e6).map(drop)
    }
}

/// Moves a box as far as it can go.
pub fn move_box(
    layers: impl LayerStack,
    blocks: &BlockTable,
    cell_size: Vec3,
    request: BoxMove,
) -> Result<Movement, InputError> {
    let cell_size = cell_size.as_dvec3();
    request.check(cell_size)?;
    let in_cells = |vector: Vec3| vector.as_dvec3() / cell_size;
    let (half_size, motion) = (in_cells(request.size) / 2.0, in_cells(request.motion));
    let start = in_cells(request.position) + half_size;
    let mut mover = Mover { layers, blocks, half_size };

    let mut end = mover.slide(start, motion);
    if motion.y <= 0.0 && request.step_height > 0.0 {
        end = mover.step_up(&end, f64::from(request.step_height) / cell_size.y).unwrap_or(end);
    }
    let on_floor = end.stopped.y < 0.0
        || (motion.y == 0.0 || end.has_stepped) && mover.is_supported(end.centre);
    let possible = (end.centre - start) * cell_size;
    let rounded = |axis: usize| match end.stopped[axis] {
        0.0 if axis != 1 || !end.has_stepped => request.motion[axis],
        direction => round_short(request.position[axis], possible[axis], direction),
    };
    Ok(Movement {
        motion: [0, 1, 2].map(rounded).into(),
        on_floor,
        on_wall: end.stopped.x != 0.0 || end.stopped.z != 0.0,
        on_ceiling: end.stopped.y > 0.0,
    })
}

/// `motion` as a 32-bit float whose rounded sum with `position` is no further in `direction`.
fn round_short(position: f32, motion: f64, direction: f64) -> f32 {
    let (limit, mut rounded) = (f64::from(position) + motion, motion as f32);
    let back = |value: f32| if direction > 0.0 { value.next_down() } else { value.next_up() };
    // The margin is for the error of the division by the cell size.
    let is_past = |end: f32| (f64::from(end) - limit) * direction > 1e-12 * limit.abs().max(1.0);
    if is_past(position + rounded) {
        rounded = back(position + rounded) - position;
    }
    if is_past(position + rounded) { back(rounded) } else { rounded }
}

/// How far a box has slid.
#[derive(Clone, Copy, Default)]
struct Slide {
    centre: DVec3,
    /// For each axis, the direction in which it was stopped, or 0.
    stopped: DVec3,
    first_wall: Option<Wall>,
    has_stepped: bool,
}

/// The moment at which a box was stopped sideways.
#[derive(Clone, Copy)]
struct Wall {
    centre: DVec3,
    /// The motion that was left.
    rest: DVec3,
    /// The height of the obstacle's highest point.
    top: f64,
}

struct Mover<'a, L> {
    layers: L,
    blocks: &'a BlockTable,
    half_size: DVec3,
}

impl<L: LayerStack> Mover<'_, L> {
    fn sweep(&self, centre: DVec3, motion: DVec3) -> Sweep {
        let spacing = (centre.abs() + self.half_size + 1.0) * f64::from(f32::EPSILON);
        let tolerance =
            (2.0 * spacing).clamp(DVec3::splat(TOLERANCE[0]), DVec3::splat(TOLERANCE[1]));
        // A thinner box would pass between two cubes.
        Sweep { centre, half_size: self.half_size.max(1.5 * tolerance), motion, tolerance }
    }

    fn with_obstacles<T>(&self, read: impl FnOnce(Obstacles<'_>) -> T) -> T {
        let visible = self.layers.layers().filter(|layer| layer.placement().visible);
        read(Obstacles { layers: &SmallVec::<[_; 4]>::from_iter(visible), blocks: self.blocks })
    }

    /// How far around a sweep's cells the voxels matter: a smoothed cube depends on its neighbours.
    fn margin(&self) -> i32 {
        self.blocks.max_overhang().max(2)
    }

    /// Whether a motion, which may be of any length, is known to meet no chunk.
    fn is_clear(&self, centre: DVec3, motion: DVec3) -> bool {
        let cells = cells_of(&self.sweep(centre, motion)).grown(self.margin());
        self.with_obstacles(|all| {
            !all.layers.iter().any(|l| l.is_partial()) && !all.has_chunks(cells)
        })
    }

    fn first_contact(&self, sweep: &Sweep) -> Option<Contact> {
        let mut first: Option<Contact> = None;
        self.with_obstacles(|all| {
            all.for_each(cells_of(sweep), |obstacle| {
                let contact = sweep.contact(obstacle);
                first = contact.filter(|new| first.is_none_or(|old| new.is_before(&old))).or(first);
            });
        });
        first
    }

    fn slide(&mut self, centre: DVec3, mut rest: DVec3) -> Slide {
        let mut slide = Slide { centre, ..Slide::default() };
        let shortest = PART.max(2.0 * self.half_size.max_element());
        // It doubles in empty space, so that no motion is too long.
        let mut length = shortest;
        while rest != DVec3::ZERO {
            let part = rest * (length / rest.abs().max_element()).min(1.0);
            if length > shortest {
                if self.is_clear(slide.centre, part) {
                    (slide.centre, rest, length) = (slide.centre + part, rest - part, 2.0 * length);
                } else {
                    length /= 2.0;
                }
                continue;
            }
            let sweep = self.sweep(slide.centre, part);
            if !self.layers.load(cells_of(&sweep).grown(self.margin())) {
                slide.stopped =
                    DVec3::select(rest.cmpeq(DVec3::ZERO), slide.stopped, rest.signum());
                break;
            }
            let Some(Contact { time, axis, excess, top, .. }) = self.first_contact(&sweep) else {
                (slide.centre, rest, length) = (slide.centre + part, rest - part, 2.0 * length);
                continue;
            };
            (slide.centre, rest) = (slide.centre + part * time, rest - part * time);
            slide.stopped[axis] = part[axis].signum();
            slide.centre[axis] -= excess * slide.stopped[axis];
            if axis != 1 && rest[axis] != 0.0 {
                slide.first_wall.get_or_insert(Wall { centre: slide.centre, rest, top });
            }
            rest[axis] = 0.0;
        }
        slide
    }

    fn is_supported(&mut self, centre: DVec3) -> bool {
        let probe = -2.0 * self.sweep(centre, DVec3::ZERO).tolerance.max_element();
        self.slide(centre, DVec3::Y * probe).stopped.y != 0.0
    }

    /// Goes up, on and down again from where `flat` first met a wall, if that leads further.
    fn step_up(&mut self, flat: &Slide, height: f64) -> Option<Slide> {
        let Wall { centre, rest, top } = flat.first_wall?;
        if flat.stopped.y == 0.0 && !self.is_supported(centre) {
            return None;
        }
        let progress = |slide: &Slide| (slide.centre - centre).xz().length();
        // Under a low lintel, the box fits only if it rises no more than it must.
        let least = Some(top - (centre.y - self.half_size.y)).filter(|&y| 0.0 < y && y < height);
        // One that has landed further down must not end up more than a step above that.
        let base = if flat.stopped.y == 0.0 { centre } else { centre.with_y(flat.centre.y) };
        let height = height - (centre.y - base.y);
        let mut best: Option<Slide> = None;
        for rise in least.into_iter().chain([height]).filter(|&rise| 0.0 < rise && rise <= height) {
            let raised = self.slide(centre, DVec3::Y * rise).centre;
            let ahead = self.slide(raised, rest.with_y(0.0));
            if progress(&ahead) > progress(best.as_ref().unwrap_or(flat)) + 1e-9 {
                best = Some(ahead);
                if ahead.first_wall.is_none() {
                    break;
                }
            }
        }
        let ahead = best?;
        let down = self.slide(ahead.centre, DVec3::Y * (flat.centre.y - ahead.centre.y).min(0.0));
        Some(Slide { stopped: ahead.stopped.with_y(down.stopped.y), has_stepped: true, ..down })
    }
}

/// The world cells that a sweep enters or ends against.
fn cells_of(&Sweep { centre, half_size, motion, tolerance }: &Sweep) -> CellBox {
    // Past every chunk of a moved layer, so that all motion beyond it is clear.
    let limit = DVec3::splat(2.0 * f64::from(MAX_COORDINATE) + 4096.0);
    let corner = |direction: f64| {
        let ahead = motion * direction;
        let reach = DVec3::select(ahead.cmpgt(DVec3::ZERO), ahead + tolerance, -tolerance);
        (centre + (half_size + reach) * direction).clamp(-limit, limit).floor().as_ivec3()
    };
    CellBox { min: corner(-1.0), max: corner(1.0) }
}
