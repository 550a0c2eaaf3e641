use std::collections::HashMap;

use voxel_arena_core::glam::{IVec2, IVec3, Vec2, Vec3};
use voxel_arena_core::lightmap::{Unwrapped, unwrap};
use voxel_arena_core::meshing::{MeshSettings, Mesher, Section, Surface};

use crate::support::scene::{
    STONE, Scene, WOOD, any_fill_box, any_plans, any_smoothed, any_solid, settings, shaped,
};
use crate::support::{for_all, plain, span};

fn corners(surface: &Surface) -> Vec<[[f32; 3]; 3]> {
    surface.triangles().map(|corners| corners.map(|i| surface.positions[i])).collect()
}

fn first_section(scene: &Scene, settings: &MeshSettings) -> Unwrapped {
    let section = Section::at(IVec3::ZERO);
    let mesh = Mesher::default().mesh(&scene.layer_refs(), section, settings);
    unwrap(section, &mesh.surfaces, settings.cell_size)
}

/// For each texel whose centre a triangle covers, the points and the normals that it stands for.
fn texels(unwrapped: &Unwrapped) -> HashMap<IVec2, Vec<(Vec3, Vec3)>> {
    let mut texels: HashMap<_, Vec<_>> = HashMap::new();
    for (surface, uv2) in &unwrapped.surfaces {
        for corners in surface.triangles() {
            let [p, q, r] = corners.map(|i| Vec3::from(surface.positions[i]));
            let [a, b, c] = corners.map(|i| Vec2::from(uv2[i]) * unwrapped.size.as_vec2());
            let (low, high) = (a.min(b).min(c), a.max(b).max(c));
            assert!(low.min_element() > 1.9 && high.cmplt(unwrapped.size.as_vec2() - 1.9).all());
            let (area, normal) = ((b - a).perp_dot(c - a), (q - p).cross(r - p));
            // 25 texels to a unit square, less on a slope.
            assert!(
                area.abs() > 14.0 * normal.length() - 0.2
                    && area.abs() < 25.2 * normal.length() + 0.2
            );
            for y in low.y as i32..=high.y as i32 {
                for x in low.x as i32..=high.x as i32 {
                    let to = IVec2::new(x, y).as_vec2() + 0.5 - a;
                    let (s, t) = (to.perp_dot(c - a) / area, (b - a).perp_dot(to) / area);
                    if s >= 0.0 && t >= 0.0 && s + t <= 1.0 {
                        let point = (p + s * (q - p) + t * (r - p), normal.normalize());
                        texels.entry(IVec2::new(x, y)).or_default().push(point);
                    }
                }
            }
        }
    }
    texels
}

#[test]
fn nearby_texels_stand_for_nearby_points_of_one_plane() {
    for_all(24, any_plans((any_fill_box(), any_smoothed(any_solid())), 8), |plans| {
        for (section, mesh) in Scene::new(&plans).mesh() {
            let unwrapped = unwrap(section, &mesh.surfaces, Vec3::ONE);
            let cut = unwrapped.surfaces.iter().map(|(surface, _)| corners(surface));
            assert!(cut.eq(mesh.surfaces.iter().map(corners)));
            let texels = texels(&unwrapped);
            for (&texel, points) in &texels {
                let near = [IVec2::ZERO, IVec2::new(2, 0), IVec2::new(0, 2)];
                for other in near.iter().filter_map(|step| texels.get(&(texel + step))).flatten() {
                    assert!(other.0.distance(points[0].0) < 0.6 && other.1.dot(points[0].1) > 0.99);
                }
            }
        }
    });
}

#[test]
fn a_layout_follows_the_shape_and_not_the_looks() {
    let (floor, post) = (span([0, 0, 0], [15, 0, 15]), span([4, 1, 4], [4, 3, 4]));
    let build = |extra| Scene::of_boxes(&[(floor, plain(STONE)), (post, plain(STONE)), extra]);
    let plain_look = first_section(&build((post, plain(STONE))), &settings());
    let repainted = build((span([2, 0, 2], [9, 0, 5]), plain(WOOD)));
    let flat = MeshSettings { ambient_occlusion: 0.0, ..settings() };
    assert_eq!(first_section(&repainted, &flat).layout, plain_look.layout);
    let dug = build((span([9, 0, 9], [9, 0, 9]), plain(0)));
    assert_ne!(first_section(&dug, &settings()).layout, plain_look.layout);
}

/// Users' baked lightmaps fit only for as long as this holds.
#[test]
fn the_layout_of_a_known_shape_never_changes() {
    let scene = Scene::of_boxes(&[
        (span([0, 0, 0], [5, 0, 3]), plain(STONE)),
        (span([1, 1, 1], [2, 1, 1]), plain(shaped(STONE, "ramp"))),
    ]);
    let unwrapped = first_section(&scene, &settings());
    let weighted = texels(&unwrapped).into_iter().map(|(texel, points)| {
        let (point, normal) = points[0];
        let is_flat = normal.abs().max_element() > 0.99 && normal.x == 0.0;
        let code = (point * 10.0).round().as_ivec3().dot(IVec3::new(1, 7, 49));
        i64::from(is_flat) * i64::from(texel.x + 101 * texel.y) * i64::from(code)
    });
    assert_eq!((unwrapped.size.to_array(), weighted.sum::<i64>()), ([57, 76], 4_386_567_700));
}
