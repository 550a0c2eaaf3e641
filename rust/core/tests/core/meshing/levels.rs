use voxel_arena_core::layer::{Editable, Layer};
use voxel_arena_core::meshing::{Mesher, Section};

use crate::support::mesh::{Meshes, area, colliders};
use crate::support::scene::{STONE, settings};
use crate::support::{any_box, any_point, for_all, plain};

/// The area of a section's collider, and the corners of the box around it in world space.
fn measure(layer: &Layer, section: Section) -> (f32, [[f32; 3]; 2]) {
    let mesh = Mesher::default().mesh(&[layer], section, &settings());
    let triangles = colliders(&Meshes::from([(section, mesh)]));
    let corners = || triangles.iter().flat_map(|triangle| triangle.0);
    let bounds = [corners().reduce(|a, b| a.min(b)), corners().reduce(|a, b| a.max(b))];
    (area(&triangles), bounds.map(|corner| corner.unwrap().into()))
}

#[test]
fn a_coarse_section_covers_the_world_cells_that_its_own_stand_for() {
    for_all(50, (0..4_u8, any_point(-70..70), any_box(1..8, 7)), |(level, coords, part)| {
        let (section, scale) = (Section { coords, level }, 1 << level);
        let mut coarse = Layer::default();
        coarse.fill_box(part.translated(coords * 16), plain(STONE)).unwrap();

        let (origin, size) = (section.cells().min, part.size() * scale);
        let low = origin + part.min * scale;
        let surface = 2 * (size.x * size.y + size.y * size.z + size.z * size.x);
        let bounds = [low, low + size].map(|corner| corner.as_vec3().into());
        assert_eq!(measure(&coarse, section), (surface as f32, bounds));
    });
}
