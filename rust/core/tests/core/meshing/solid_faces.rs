use voxel_arena_core::glam::Vec3;
use voxel_arena_core::meshing::solid_faces;

use crate::support::mesh::{Triangle, unit_faces};
use crate::support::scene::{Scene, any_cube, any_fill_box, any_plans, settings};
use crate::support::{any_box, for_all};

#[test]
fn a_box_gets_every_solid_face_in_it_and_none_far_away() {
    let worlds = (any_plans((any_fill_box(), any_cube(6)), 12), any_box(-24..8, 12));
    for_all(48, worlds, |(plans, within)| {
        let scene = Scene::new(&plans);
        let faces = |within| {
            let faces = solid_faces(&scene.layer_refs(), &settings(), within);
            unit_faces(&Vec::from_iter(faces.iter().map(|face| Triangle(face.map(Vec3::from)))))
        };
        assert_eq!(faces(None), scene.solid_faces());
        let some = faces(Some(within));
        assert!(some.iter().all(|face| within.grown(16).contains(face.0.into())));
        let inside = scene.solid_faces().into_iter().filter(|face| within.contains(face.0.into()));
        inside.for_each(|face| assert!(some.contains(&face), "{face:?}"));
    });
}
