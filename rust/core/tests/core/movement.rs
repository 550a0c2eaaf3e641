//! Moving boxes, against the mesher's collision triangles and polygon clipping.

use std::sync::Arc;

use proptest::prelude::*;
use voxel_arena_core::blocks::{Block, BlockTable, Polygon, Shape};
use voxel_arena_core::glam::{DVec3, IVec3, Vec3};
use voxel_arena_core::meshing::{MeshSettings, solid_faces};
use voxel_arena_core::movement::{BoxMove, Movement, move_box};
use voxel_arena_core::voxel::{Cell, CellBox};

use crate::support::scene::{
    STONE, Scene, any_cube, any_plans, any_smoothed, any_solid, blocks, shaped, smooth,
};
use crate::support::{any_box, for_all, id, plain, span, voxel};

/// A slanted sheet that sticks out of its cell.
const SAIL: u32 = 1000;
const SHEET: [Vec3; 3] =
    [Vec3::new(-1.3, 0.2, 0.1), Vec3::new(0.9, 2.4, 0.6), Vec3::new(1.7, 0.1, 1.8)];
/// In cells: an overlap that no rounding explains.
const DEEP: f64 = 2e-4;

fn table() -> Arc<BlockTable> {
    let mut table = BlockTable::clone(&blocks());
    let shape = table.add_mesh(Arc::new(Shape::from_polygons(vec![Polygon::tiled(&SHEET)])));
    table.define(id(SAIL), Block { shape, ..Block::default() });
    Arc::new(table)
}

/// A box that keeps its place in 32-bit floats, as a script does.
struct Walker<'a> {
    scene: &'a Scene,
    blocks: Arc<BlockTable>,
    cell_size: Vec3,
    position: Vec3,
    size: Vec3,
}

impl<'a> Walker<'a> {
    /// All its arguments and those of [`Self::go`] are in cells.
    fn new(scene: &'a Scene, cell_size: Vec3, position: Vec3, size: Vec3) -> Self {
        let (position, size) = (position * cell_size, size * cell_size);
        Self { scene, blocks: table(), cell_size, position, size }
    }

    fn go(&mut self, motion: Vec3, step: f32) -> Movement {
        let Self { position, size, cell_size, .. } = *self;
        let (motion, step_height) = (motion * cell_size, step * cell_size.y);
        let request = BoxMove { position, size, motion, step_height };
        let moved = move_box(&self.scene.layers[..], &self.blocks, cell_size, request).unwrap();
        self.position += moved.motion;
        moved
    }

    fn corners(&self) -> [DVec3; 2] {
        let (low, cell_size) = (self.position.as_dvec3(), self.cell_size.as_dvec3());
        [low / cell_size, (low + self.size.as_dvec3()) / cell_size]
    }
}

/// Whether anything is left of any triangle after clipping it to the box, grown by `margin`.
fn meets(triangles: &[[DVec3; 3]], [low, high]: [DVec3; 2], margin: f64) -> bool {
    let (low, high) = (low - margin, high + margin);
    let is_near = |&&[a, b, c]: &&[DVec3; 3]| {
        a.min(b).min(c).cmple(high).all() && a.max(b).max(c).cmpge(low).all()
    };
    triangles.iter().filter(is_near).any(|triangle| {
        let mut polygon = triangle.to_vec();
        for (axis, is_low) in (0..3).flat_map(|axis| [(axis, true), (axis, false)]) {
            let depth = |p: DVec3| if is_low { p[axis] - low[axis] } else { high[axis] - p[axis] };
            let mut kept = Vec::new();
            for (&a, &b) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
                kept.extend((depth(a) >= 0.0).then_some(a));
                if (depth(a) < 0.0) != (depth(b) < 0.0) {
                    kept.push(a.lerp(b, depth(a) / (depth(a) - depth(b))));
                }
            }
            polygon = kept;
        }
        !polygon.is_empty()
    })
}

fn any_vector(range: std::ops::Range<f32>) -> impl Strategy<Value = Vec3> + Clone {
    [range.clone(), range.clone(), range].prop_map(Vec3::from)
}

fn any_cell_size() -> impl Strategy<Value = Vec3> {
    prop_oneof![Just(Vec3::ONE), Just(Vec3::splat(0.1)), any_vector(0.05..3.0)]
}

#[test]
fn a_box_goes_as_far_as_the_collider_lets_it_and_no_further() {
    let cells =
        prop_oneof![4 => any_solid(), 4 => any_smoothed(any_cube(6)), 1 => Just(plain(SAIL))];
    let plans = any_plans((any_box(-4..3, 3), cells), 24);
    let size = prop_oneof![any_vector(0.05..2.0), Just(Vec3::ONE), Just(Vec3::new(0.5, 2.0, 0.5))];
    let speed = prop_oneof![Just(1e-4_f32), Just(0.1), Just(0.3), Just(1.0), Just(50.0)];
    let axes = prop_oneof![Just(1), Just(2), Just(4), 1..8];
    let step = prop_oneof![Just(0.0_f32), Just(0.6), Just(1.0)];
    let moves = prop::collection::vec((any_vector(-4.0..4.0), speed, axes, step), 300);
    for_all(64, (plans, any_cell_size(), size, moves), |(plans, cell_size, size, moves)| {
        let scene = Scene::new(&plans);
        let settings = MeshSettings { blocks: table(), ..MeshSettings::default() };
        let faces = solid_faces(&scene.layer_refs(), &settings, None).into_iter();
        let triangles = Vec::from_iter(faces.map(|face| face.map(|p| Vec3::from(p).as_dvec3())));
        let mut walker = Walker::new(&scene, cell_size, Vec3::new(0.0, 9.0, 0.0), size);
        for (target, speed, axes, step) in moves {
            let from = walker.corners();
            let mask = (IVec3::splat(axes) >> IVec3::new(0, 1, 2) & 1).as_vec3();
            let wish = ((target - from[0].as_vec3()) * speed * mask).clamp_length_max(40.0);
            let (moved, to) = (walker.go(wish, step), walker.corners());
            let (done, wish) = (to[0] - from[0], wish.as_dvec3());
            assert!(!meets(&triangles, to, -DEEP), "it entered something: {from:?} by {wish}");
            assert!(done.y <= wish.y.max(step.into()) + DEEP);
            let is_stopped = moved.on_wall || moved.on_ceiling || moved.on_floor;
            if done.y > wish.y.max(0.0) + 1e-6 || step > 0.0 && wish.with_y(0.0) != DVec3::ZERO {
                continue;
            }
            assert!(is_stopped || done.abs_diff_eq(wish, DEEP));
            let is_straight = mask.element_sum() == 1.0;
            if is_straight {
                let swept = [from[0].min(to[0]), from[1].max(to[1])];
                assert!(!meets(&triangles, swept, -DEEP), "it tunnelled: {from:?} by {wish}");
                let further = to.map(|corner| corner + wish.normalize_or_zero() * 0.01);
                let is_done = done.abs_diff_eq(wish, DEEP);
                assert!(is_done || meets(&triangles, further, -1e-7), "it stuck: {to:?} by {wish}");
            } else if !is_stopped {
                let at = |part: u8| from.map(|corner| corner + done * f64::from(part) / 50.0);
                assert!((0..50).all(|part| !meets(&triangles, at(part), -DEEP)));
            }
        }
    });
}

#[test]
fn a_box_that_is_pressed_into_a_corner_slides_past_every_seam() {
    let lining = prop_oneof![
        Just(plain(STONE)),
        Just(smooth(plain(STONE), 7)),
        Just(plain(shaped(STONE, "slab_bottom")).merged_with(voxel(shaped(STONE, "slab_top"), 0))),
    ];
    let start = prop_oneof![Just(0), Just(-30), -20_000..20_000];
    let push = prop_oneof![any_vector(0.001..0.03), Just(Vec3::splat(0.03125))];
    for_all(12, (lining, start, any_cell_size(), push), |(lining, start, cell_size, push)| {
        let origin = IVec3::new(start, start / 3, -start);
        let place = |cells: CellBox| cells.translated(origin);
        let scene = Scene::of_boxes(&[
            (place(span([-3, -2, -3], [70, -1, 4])), lining),
            (place(span([-3, 0, 1], [70, 4, 1])), plain(STONE)),
        ]);
        let size = Vec3::new(0.5, 1.8, 0.5);
        let mut walker = Walker::new(&scene, cell_size, origin.as_vec3() + Vec3::Z / 2.0, size);
        for _ in 0..2000 {
            let moved = walker.go(push * Vec3::new(1.0, -1.0, 1.0), 0.6);
            assert!(moved.on_floor && moved.motion.x == push.x * cell_size.x, "{moved:?}");
        }
        let [low, high] = walker.corners().map(|corner| corner - origin.as_dvec3());
        let rounding = 1e-4 + 3e-7 * f64::from(start.abs());
        assert!(low.y.abs() < rounding && high.z < 1.0 + rounding, "{low} {high}");
    });
}

/// How high a box ends up that walks along +Z onto `cell`.
fn height_after(cell: Cell, lintel: Cell, step: f32) -> f32 {
    let scene = Scene::of_boxes(&[
        (span([0, -1, -2], [0, -1, 1]), plain(STONE)),
        (span([0, 0, 0], [0, 0, 0]), cell),
        (span([0, 2, 0], [0, 2, 0]), lintel),
    ]);
    let size = Vec3::new(0.6, 2.0, 0.6);
    let mut walker = Walker::new(&scene, Vec3::ONE, Vec3::new(0.2, 0.0, -1.5), size);
    (0..40).for_each(|_| assert!(walker.go(Vec3::new(0.0, -0.02, 0.05), step).on_floor));
    (walker.position.y * 1000.0).round() / 1000.0
}

#[test]
fn a_box_climbs_what_its_step_height_allows() {
    let shape = |name| plain(shaped(STONE, name));
    for (name, step, height) in [
        ("cube", 0.99, 0.0),
        ("cube", 1.0, 1.0),
        ("slab_bottom", 0.0, 0.0),
        ("slab_bottom", 0.5, 0.5),
        ("stair", 0.6, 1.0),
        ("ramp", 0.1, 1.0),
        ("ramp", 0.0, 0.0),
    ] {
        assert_eq!(height_after(shape(name), Cell::AIR, step), height, "{name} by {step}");
    }
    assert_eq!(height_after(shape("slab_bottom"), shape("slab_top"), 0.9), 0.5);
    assert_eq!(height_after(shape("slab_bottom"), shape("cube"), 0.9), 0.0);
}

#[test]
fn a_box_keeps_its_speed_along_a_ramp_and_through_a_tunnel_of_its_own_size() {
    let scene = Scene::of_boxes(&[
        (span([-1, -1, -1], [40, 2, 1]), plain(STONE)),
        (span([0, 0, 0], [40, 1, 0]), Cell::AIR),
        (span([-1, 9, 0], [40, 9, 0]), plain(shaped(STONE, "ramp"))),
    ]);
    for_all(16, (any_cell_size(), any_vector(0.0..0.1)), |(cell_size, push)| {
        let tight = Walker::new(&scene, cell_size, Vec3::ZERO, Vec3::new(1.0, 2.0, 1.0));
        let small = Walker::new(&scene, cell_size, Vec3::new(0.0, 9.7, 0.1), Vec3::splat(0.3));
        for mut walker in [tight, small] {
            for _ in 0..300 {
                let moved = walker.go(push * Vec3::new(1.0, -1.0, 1.0), 0.0);
                assert_eq!(moved.motion.x, push.x * cell_size.x, "at {:?}", walker.corners());
            }
        }
    });
}

#[test]
fn a_box_crosses_smoothed_hills_without_slowing() {
    for_all(12, (any_vector(0.3..0.9), -0.05..0.05_f32), |(waves, sideways)| {
        let column = |at: IVec3| {
            let height = 1.2 * (at.x as f32 * waves.x).sin() + (at.z as f32 * waves.z).sin();
            (CellBox::new(at, at.with_y(height as i32)), smooth(plain(STONE), 7))
        };
        let scene =
            Scene::of_boxes(&Vec::from_iter(span([-3, -5, -12], [18, -5, 12]).cells().map(column)));
        let mut walker = Walker::new(&scene, Vec3::ONE, Vec3::Y * 5.0, Vec3::new(0.6, 1.8, 0.6));
        walker.go(Vec3::NEG_Y * 20.0, 0.0);
        for _ in 0..200 {
            assert!(
                !walker.go(Vec3::new(0.07, -0.3, sideways), 0.6).on_wall,
                "{:?}",
                walker.corners()
            );
        }
        assert!(walker.position.y > -2.0);
    });
}

#[test]
fn no_speed_and_no_size_passes_a_thin_wall() {
    let scene = Scene::of_boxes(&[(span([5000, -2, -2], [5000, 2, 2]), plain(STONE))]);
    for (speed, side) in [(1e4, 1.0), (1e9, 0.0), (f32::MAX, 0.5), (1e6, 100.0)] {
        let mut walker = Walker::new(&scene, Vec3::ONE, Vec3::ZERO, Vec3::splat(side));
        assert!(walker.go(Vec3::X * speed, 0.0).on_wall);
        assert!((4999.99..=5000.0).contains(&(walker.position.x + side)));
        assert_eq!(walker.go(-Vec3::ONE * speed, 0.0).motion, -Vec3::ONE * speed);
    }
}
