//! Culling among shapes, against points sampled from their regions.

use std::collections::HashMap;

use proptest::prelude::*;
use voxel_arena_core::glam::{IVec3, Vec3};
use voxel_arena_core::voxel::{Cell, CellBox};

use crate::support::mesh::*;
use crate::support::regions::Region;
use crate::support::scene::*;
use crate::support::{SIDES, any_box, for_all, orientations, plain, voxel};

/// Far enough from a surface to be on one side of it, and too near to reach another.
const NEAR: f32 = 3e-4;

/// The regions of a scene, for drawing or for collision.
struct Solids {
    cells: HashMap<IVec3, Vec<(u32, Region)>>,
    is_collider: bool,
}

impl Solids {
    fn new(scene: &Scene, is_collider: bool) -> Self {
        let of_cell = |cell| {
            let pieces = scene.at(cell).iter().filter(|p| !is_collider || p.is_collidable());
            (cell, pieces.map(|&piece| (piece.block, scene.region(cell, piece))).collect())
        };
        Self { cells: scene.cells().map(of_cell).collect(), is_collider }
    }

    fn hides(&self, cover: u32, block: u32) -> bool {
        self.is_collider || is_opaque(cover) || cover == block
    }

    /// The regions that hold `point` and can hide `block`, with the corners of their cells.
    fn covers(&self, point: Vec3, block: u32) -> impl Iterator<Item = (&Region, Vec3)> {
        let corner = point.floor();
        let all = self.cells.get(&corner.as_ivec3()).into_iter().flatten();
        all.filter(move |(cover, region)| self.hides(*cover, block) && region.holds(point - corner))
            .map(move |(_, region)| (region, corner))
    }

    /// Every point where a line leaves a region into the open must lie on a triangle.
    fn assert_nothing_lost(&self, mesh: &[(Triangle, u32, usize)]) {
        let mut nearby: HashMap<IVec3, Vec<_>> = HashMap::new();
        for &(triangle, block, _) in mesh {
            let lattice = triangle.lattice();
            for cell in CellBox::new(lattice.min - 1, lattice.max).cells() {
                nearby.entry(cell).or_default().push((triangle, block));
            }
        }
        for (cell, regions) in &self.cells {
            for ((block, region), side) in regions.iter().flat_map(|r| SIDES.map(|side| (r, side)))
            {
                let direction = side.as_vec3();
                for point in exits(region, direction).map(|exit| cell.as_vec3() + exit) {
                    let shows = |&(triangle, drawn): &(Triangle, u32)| {
                        self.hides(drawn, *block)
                            && triangle.normal().dot(direction) > 0.1
                            && triangle.contains(point)
                    };
                    assert!(
                        self.covers(point + direction * NEAR, *block).next().is_some()
                            || nearby.get(cell).is_some_and(|found| found.iter().any(shows)),
                        "block {block} has a hole at {point}, seen from {side}"
                    );
                }
            }
        }
    }

    /// Every polygon must have, in each cell that it spans, a point that nothing lies against.
    fn assert_nothing_wasted(&self, mesh: &[(Triangle, u32, usize)]) {
        for polygon in mesh.chunk_by(|a, b| a.2 == b.2) {
            let (normal, block) = (polygon[0].0.normal(), polygon[0].1);
            let mut is_seen = HashMap::new();
            for point in polygon.iter().flat_map(|part| points_on(part.0)) {
                let (front, behind) = (point + normal * NEAR, point - normal * NEAR);
                let seen = is_seen.entry(behind.floor().as_ivec3()).or_insert(false);
                // A shape that swallows the point rather than touching it need not cull it.
                *seen = *seen || self.covers(front, block).all(|(r, at)| r.holds(behind - at));
            }
            let covered = is_seen.into_iter().find(|&(_, seen)| !seen);
            assert_eq!(covered, None, "block {block} keeps a covered face towards {normal}");
        }
    }
}

/// Where lines along `direction` leave `region`, measured from the corner of its cell.
fn exits(region: &Region, direction: Vec3) -> impl Iterator<Item = Vec3> {
    const STEPS: i32 = 12;
    let axis = direction.abs().max_position();
    let starts = (0..36).map(move |line| {
        let mut start = Vec3::splat(0.5) - direction * (0.5 - NEAR);
        start[(axis + 1) % 3] = ((line % 6) as f32 + 0.37) / 6.0;
        start[(axis + 2) % 3] = ((line / 6) as f32 + 0.56) / 6.0;
        start
    });
    starts.flat_map(move |start| {
        (0..STEPS).filter_map(move |step| {
            let at = |step: i32| start + direction * (step as f32 / STEPS as f32);
            let (mut inside, mut outside) = (at(step), at(step + 1));
            (region.holds(inside) && !region.holds(outside)).then(|| {
                for _ in 0..14 {
                    let middle = inside.midpoint(outside);
                    *if region.holds(middle) { &mut inside } else { &mut outside } = middle;
                }
                inside
            })
        })
    })
}

/// Points of `triangle` that lie close enough to meet every part that a shape can leave open.
fn points_on(triangle: Triangle) -> impl Iterator<Item = Vec3> {
    const DENSITY: i32 = 16;
    let axis = triangle.normal().abs().max_position();
    let lattice = triangle.lattice();
    let mut lines = CellBox::new(lattice.min * DENSITY, lattice.max * DENSITY);
    lines.max[axis] = lines.min[axis];
    lines.cells().filter_map(move |line| {
        let origin = (line.as_vec3() + Vec3::new(0.21, 0.64, 0.47)) / DENSITY as f32;
        triangle.crossing(origin, Vec3::AXES[axis]).map(|far| origin + Vec3::AXES[axis] * far)
    })
}

fn any_shape_plans() -> impl Strategy<Value = Vec<Plan>> {
    any_plans((prop_oneof![3 => any_box(-2..1, 1), 1 => any_box(-2..1, 2)], any_solid()), 24)
}

#[test]
fn surfaces_lose_no_visible_face_and_keep_no_covered_one() {
    for_all(30, any_shape_plans(), |plans| {
        let scene = Scene::new(&plans);
        let drawn = drawn(&scene.mesh());
        let mesh = Vec::from_iter(drawn.iter().map(|d| (d.triangle, d.block(), d.polygon)));
        let solids = Solids::new(&scene, false);
        solids.assert_nothing_lost(&mesh);
        solids.assert_nothing_wasted(&mesh);
    });
}

#[test]
fn colliders_lose_no_open_face() {
    for_all(30, any_shape_plans(), |plans| {
        let scene = Scene::new(&plans);
        let mesh = Vec::from_iter(colliders(&scene.mesh()).into_iter().map(|t| (t, 0, 0)));
        Solids::new(&scene, true).assert_nothing_lost(&mesh);
    });
}

#[test]
fn panes_and_fences_lose_no_face_beside_anything() {
    let thin = prop::sample::select(&["pane", "pane", "fence", "fence", "panel", "wall", "cube"]);
    let code = prop_oneof![2 => 0..4_u32, 1 => 0..96_u32];
    let thin = (STONE..=MIRAGE, thin, code)
        .prop_map(|(stuff, name, code)| Cell::plain(Some(voxel(shaped(stuff, name), code))));
    let fills = (any_box(-2..1, 3), prop_oneof![4 => thin, 1 => any_solid()]);
    for_all(20, any_plans(fills, 12), |plans| {
        let scene = Scene::new(&plans);
        let meshes = scene.mesh();
        let mesh = Vec::from_iter(drawn(&meshes).iter().map(|d| (d.triangle, d.block(), 0)));
        Solids::new(&scene, false).assert_nothing_lost(&mesh);
        let mesh = Vec::from_iter(colliders(&meshes).into_iter().map(|t| (t, 0, 0)));
        Solids::new(&scene, true).assert_nothing_lost(&mesh);
    });
}

#[test]
fn a_window_of_panes_is_one_sheet_with_no_faces_inside() {
    for (far, code) in [([1, 1, -1], 0), ([-2, 1, 2], 0), ([1, 1, -1], 1)] {
        let pane = Cell::plain(Some(voxel(shaped(GLASS, "pane"), code)));
        let window = CellBox::new(IVec3::new(-2, -1, -1), far.into());
        let surface = triangles(&drawn(&Scene::of_boxes(&[(window, pane)]).mesh()));
        assert_watertight(&surface);
        assert_eq!(area(&surface), 2.0 * 12.0 + 14.0 / 8.0);
    }
}

#[test]
fn shapes_that_fill_a_cell_together_look_and_collide_as_a_cube() {
    let pairs = [
        ("slab_bottom", "slab_top"),
        ("ramp_corner_inner", "ramp_tip"),
        ("ramp_corner_outer", "ramp_valley"),
    ];
    for ((first, second), code) in pairs.iter().flat_map(|p| orientations().map(move |c| (p, c))) {
        let merged = Cell::AIR
            .merged_with(voxel(shaped(STONE, first), code))
            .merged_with(voxel(shaped(WOOD, second), code));
        let mut cells = Vec::from_iter(SIDES.map(|side| (side.into(), plain(STONE))));
        cells.push(([0; 3], merged));
        for (cells, expected) in [(&cells[6..], 6.0), (&cells[..], 30.0)] {
            let meshes = Scene::of_cells(cells).mesh();
            let areas = [area(&triangles(&drawn(&meshes))), area(&colliders(&meshes))];
            assert_eq!(areas, [expected; 2], "{first} and {second} under {code}");
        }
    }
}

#[test]
fn a_plant_is_seen_from_both_sides_and_hides_nothing() {
    let plant = plain(shaped(STONE, "cross"));
    let drawn = drawn(&Scene::of_cells(&[([0, 0, 0], plain(WOOD)), ([0, 1, 0], plant)]).mesh());
    let (ground, sheets): (Vec<_>, Vec<_>) = drawn.iter().partition(|d| d.block() == WOOD);
    assert_eq!(area(&triangles(&ground)), 6.0);
    assert!((area(&triangles(&sheets)) - 4.0 * 2_f32.sqrt()).abs() < 1e-5);
    assert!(sheets.iter().map(|d| d.triangle.normal()).sum::<Vec3>().length() < 1e-5);
}
