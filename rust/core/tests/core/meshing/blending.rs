use std::cell::Cell;

use voxel_arena_core::glam::Vec3;
use voxel_arena_core::layer::{Editable, Layer};
use voxel_arena_core::meshing::{Mesher, Section, Surface};

use crate::support::scene::{GLASS, WATER, settings};
use crate::support::{any_box, for_all, plain};

/// How far along a ray it enters the front of a clockwise triangle.
fn hit([a, b, c]: [Vec3; 3], from: Vec3, direction: Vec3) -> Option<f32> {
    let normal = (c - a).cross(b - a);
    let distance = normal.dot(a - from) / normal.dot(direction);
    let point = from + direction * distance;
    let is_inside = |(p, q): (Vec3, Vec3)| (q - p).cross(point - p).dot(normal) > 0.0;
    (normal.dot(direction) < 0.0 && [(a, c), (c, b), (b, a)].into_iter().all(is_inside))
        .then_some(distance)
}

/// Of many rays, how many go through both kinds, and how many of those meet them in the wrong order.
fn count_rays(surface: &Surface) -> [u32; 2] {
    let bytes = surface.index_bytes_for_blending().unwrap_or_default();
    let indices = Vec::from_iter(bytes.chunks(2).map(|two| u16::from_le_bytes([two[0], two[1]])));
    let scattered = |n: u32, by: [f32; 3]| (Vec3::from(by) * n as f32).fract();
    let mut counts = [0; 2];
    for ray in 1..500 {
        let from = Vec3::splat(1.0) + 6.0 * scattered(ray, [0.8191, 0.6710, 0.5497]);
        let direction = scattered(ray, [0.4142, 0.7320, 0.2360]) - 0.5;
        let hits = Vec::from_iter(indices.as_chunks::<3>().0.iter().filter_map(|triangle| {
            let corners = triangle.map(|at| Vec3::from(surface.positions[usize::from(at)]));
            let kind = surface.attributes[usize::from(triangle[0])].color[0];
            Some((hit(corners, from, direction)?, kind))
        }));
        let pairs =
            hits.iter().enumerate().flat_map(|(at, a)| hits[..at].iter().map(move |b| (a, b)));
        let mixed = Vec::from_iter(pairs.filter(|(a, b)| a.1 != b.1));
        counts[0] += u32::from(!mixed.is_empty());
        counts[1] += u32::from(mixed.iter().any(|(later, earlier)| later.0 > earlier.0));
    }
    counts
}

#[test]
fn few_rays_meet_two_kinds_of_glass_in_the_wrong_order() {
    let (all, wrong) = (Cell::new(0), Cell::new(0));
    for_all(60, proptest::collection::vec(any_box(1..5, 3), 2..6), |boxes| {
        let mut layer = Layer::default();
        for (cells, block) in boxes.into_iter().zip([GLASS, WATER].into_iter().cycle()) {
            layer.fill_box(cells, plain(block)).unwrap();
        }
        let mesh = Mesher::default().mesh(&[&layer], Section::at([0; 3].into()), &settings());
        let counts = count_rays(&mesh.surfaces[0]);
        all.set(all.get() + counts[0]);
        wrong.set(wrong.get() + counts[1]);
    });
    // By depth alone it is one in seven.
    assert!(all.get() > 1000 && wrong.get() * 14 < all.get(), "{wrong:?} of {all:?}");
}
