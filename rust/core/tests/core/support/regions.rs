//! The built-in solids, as tests of whether they hold a point.

use voxel_arena_core::glam::{IVec3, Mat3, Vec3};

use super::{SIDES, matrix_of};

/// Each solid shape's name and volume. Pipes and walls stand alone.
pub const SOLIDS: [(&str, f32); 18] = [
    ("cube", 1.0),
    ("slab_bottom", 0.5),
    ("slab_top", 0.5),
    ("slab_beam", 0.25),
    ("slab_corner", 0.125),
    ("slab_notch", 0.375),
    ("stair", 0.75),
    ("stair_corner_inner", 0.875),
    ("stair_corner_outer", 0.625),
    ("stair_corner_peak", 0.5),
    ("ramp", 0.5),
    ("ramp_corner_inner", 5.0 / 6.0),
    ("ramp_tip", 1.0 / 6.0),
    ("ramp_corner_outer", 1.0 / 3.0),
    ("ramp_valley", 2.0 / 3.0),
    ("pole", 1.0 / 16.0),
    ("pipe", 1.0 / 64.0),
    ("wall", 1.0 / 16.0),
];

/// A shape in one orientation, with its arms.
#[derive(Clone, Debug)]
pub struct Region {
    test: fn(Vec3, &[bool; 6]) -> bool,
    unturn: Mat3,
    arms: [bool; 6],
}

fn is_middle(coordinate: f32) -> bool {
    (0.375..=0.625).contains(&coordinate)
}

fn in_pipe(p: Vec3, arms: &[bool; 6]) -> bool {
    (0..3).any(|axis| {
        let has_arm = arms[2 * axis + usize::from(p[axis] < 0.5)];
        is_middle(p[(axis + 1) % 3])
            && is_middle(p[(axis + 2) % 3])
            && (has_arm || is_middle(p[axis]))
    })
}

/// As a wall, but half as thick.
fn in_thin_arms(p: Vec3, arms: &[bool; 6]) -> bool {
    in_pipe((p.with_y(0.5) - 0.5) * 2.0 + 0.5, arms)
}

fn in_pane(p: Vec3, arms: &[bool; 6]) -> bool {
    let across = match [arms[0], arms[1], arms[4], arms[5]] {
        [true, true, ..] | [.., true, true] => return in_thin_arms(p, arms),
        [.., false, false] => p.z,
        [false, false, ..] => p.x,
        _ => return in_thin_arms(p, arms),
    };
    (across - 0.5).abs() <= 0.0625
}

impl Region {
    /// `joined` is asked about steps in world directions.
    pub fn new(name: &str, code: u32, joined: impl Fn(IVec3) -> bool) -> Self {
        let test: fn(Vec3, &[bool; 6]) -> bool = match name {
            "cube" => |_, _| true,
            "slab_bottom" => |p, _| p.y <= 0.5,
            "slab_top" => |p, _| p.y >= 0.5,
            "slab_beam" => |p, _| p.y <= 0.5 && p.z <= 0.5,
            "slab_corner" => |p, _| p.max_element() <= 0.5,
            "slab_notch" => |p, _| p.y <= 0.5 && p.max_element() > 0.5,
            "stair" => |p, _| p.y <= 0.5 || p.z >= 0.5,
            "stair_corner_inner" => |p, _| p.y <= 0.5 || p.x >= 0.5 || p.z >= 0.5,
            "stair_corner_outer" => |p, _| p.y <= 0.5 || p.x >= 0.5 && p.z >= 0.5,
            "stair_corner_peak" => {
                |p, _| u8::from(p.x < 0.5) + u8::from(p.y > 0.5) + u8::from(p.z < 0.5) <= 1
            }
            "ramp" => |p, _| p.y <= p.z,
            "ramp_corner_inner" => |p, _| p.y <= p.x + p.z,
            "ramp_tip" => |p, _| p.y > p.x + p.z,
            "ramp_corner_outer" => |p, _| p.y <= p.x.min(p.z),
            "ramp_valley" => |p, _| p.y > p.x.min(p.z),
            "pole" => |p, _| is_middle(p.x) && is_middle(p.z),
            "pipe" => in_pipe,
            "wall" => |p, arms| in_pipe(p.with_y(0.5), arms),
            "panel" => |p, _| p.z >= 0.875,
            "peg" => |p, _| is_middle(p.x) && is_middle(p.z) && p.y <= 0.5,
            "button" => |p, _| is_middle(p.x) && is_middle(p.z) && p.y <= 0.125,
            "pane" => in_pane,
            "fence" => |p, arms| {
                let is_rail = (0.375..=0.5).contains(&p.y) || (0.75..=0.875).contains(&p.y);
                is_middle(p.x) && is_middle(p.z) || is_rail && in_thin_arms(p, arms)
            },
            _ => panic!("{name} is no solid"),
        };
        let matrix = matrix_of(code);
        let arms = SIDES.map(|side| joined((matrix * side.as_vec3()).as_ivec3()));
        Self { test, unturn: matrix.transpose(), arms }
    }

    /// Whether it holds a point, measured from the corner of its cell.
    pub fn holds(&self, point: Vec3) -> bool {
        point.min_element() > 0.0
            && point.max_element() < 1.0
            && (self.test)(self.unturn * (point - 0.5) + 0.5, &self.arms)
    }
}

/// `count` cubed points of the unit cell, none on a plane of any shape.
pub fn sample_points(count: i32) -> impl Iterator<Item = Vec3> {
    let cells = super::span([0; 3], [count - 1; 3]).cells();
    cells.map(move |at| (at.as_vec3() + Vec3::new(0.21, 0.64, 0.53)) / count as f32)
}
