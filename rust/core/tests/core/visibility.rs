//! No ray from a camera ends in a section that is hidden from it.

use proptest::prelude::*;
use voxel_arena_core::executor::Executor;
use voxel_arena_core::glam::{DVec3, IVec3};
use voxel_arena_core::grid::{Grid, Source};
use voxel_arena_core::layer::{Editable, Layer};
use voxel_arena_core::meshing::{MeshSettings, Mesher, RayFilter, Section, raycast};
use voxel_arena_core::terrain::{Settings, Terrain};
use voxel_arena_core::visibility::Visibility;
use voxel_arena_core::voxel::CellBox;

use crate::support::{any_point, for_all, plain, span};

/// Gives it the sections of some cells, and says which those are.
fn show(
    visibility: &mut Visibility,
    layer: &Layer,
    cells: CellBox,
    is_streamed: bool,
) -> Vec<Section> {
    let (mut mesher, settings) =
        (Mesher::default(), MeshSettings { collision: false, ..Default::default() });
    let show = |&section: &Section| {
        let mesh = mesher.mesh(&[layer], section, &settings);
        visibility.set(section, mesher.portals(section, &mesh, &settings), is_streamed);
        !mesh.is_empty()
    };
    Section::touching(cells).filter(show).collect()
}

fn settle(visibility: &mut Visibility, cameras: &[DVec3]) {
    (0..15).for_each(|_| _ = visibility.update(cameras));
}

#[test]
fn all_that_a_ray_hits_is_drawn() {
    let cells = span([-96, -80, -96], [95, 47, 95]);
    let settings =
        Settings { cave_spacing: 40, hill_width: 64, water_enabled: false, ..Settings::default() };
    let (terrain, mut grid) = (Terrain::new(settings.into()).unwrap(), Grid::default());
    cells.coarsened(4).cells().for_each(|coords| grid.put(coords, terrain.generate(coords)));
    let layer = Layer::new(grid);
    let (hidden, tried) = (std::cell::Cell::new(0), std::cell::Cell::new(0));
    let visibility = std::cell::RefCell::new(Visibility::new(Executor::inline()));
    let sections = show(&mut visibility.borrow_mut(), &layer, cells, true);
    let rays = prop::collection::vec((any_point(-99..100), any_point(-999..1000)), 600);
    for_all(60, (any_point(-60..40), rays), |(start, rays)| {
        // The next air above, which is often in a cave.
        let mut column = (0..).map(|rise| start + IVec3::Y * rise);
        let camera = column.find(|&at| layer.grid().get(at).is_air()).unwrap().as_dvec3() + 0.5;
        let visibility = &mut *visibility.borrow_mut();
        settle(visibility, &[camera]);
        hidden.set(
            hidden.get() + sections.iter().filter(|&&section| visibility.hides(section)).count(),
        );
        tried.set(tried.get() + sections.len());
        for (offset, direction) in rays {
            let from = camera + offset.as_dvec3() * DVec3::new(0.01, 0.004, 0.01);
            let to = from + direction.as_dvec3() * DVec3::new(0.3, 0.1, 0.3) + 0.01;
            let filter = RayFilter { excluded: &[], slice_height: i32::MAX };
            let hit = raycast(&[&layer], &Default::default(), [from, to], filter);
            let hit = hit.filter(|_| layer.grid().get(from.floor().as_ivec3()).is_air());
            if let Some(section) = hit.map(|hit| Section::of(hit.cell)) {
                assert!(!visibility.hides(section), "{section:?} from {from} to {to}");
            }
        }
    });
    assert!(2 * hidden.get() > tried.get(), "{hidden:?} of {tried:?}");
}

#[test]
fn a_cave_shows_at_once_when_a_camera_is_in_it_or_it_is_dug_open() {
    let (mut layer, mut visibility) = (Layer::default(), Visibility::new(Executor::inline()));
    let (rock, cave) = (span([-64, -80, -64], [63, -1, 63]), Section::of(IVec3::new(8, -40, 8)));
    layer.fill_box(rock, plain(1)).unwrap();
    layer.fill_box(span([4, -44, 4], [11, -36, 11]), plain(0)).unwrap();
    show(&mut visibility, &layer, rock, true);
    let [outside, inside] = [DVec3::new(8.5, 5.0, 8.5), DVec3::new(8.0, -40.0, 8.0)];
    for cameras in [&[inside][..], &[outside, inside], &[]] {
        settle(&mut visibility, &[outside]);
        assert!(visibility.hides(cave));
        assert!(visibility.update(cameras) && !visibility.hides(cave));
        settle(&mut visibility, cameras);
        assert!(!visibility.hides(cave));
    }
    settle(&mut visibility, &[outside]);
    let shaft = span([8, -36, 8], [8, -1, 8]);
    layer.fill_box(shaft, plain(0)).unwrap();
    show(&mut visibility, &layer, shaft, false);
    assert!(visibility.update(&[outside]) && !visibility.hides(cave));
    settle(&mut visibility, &[outside]);
    assert!(!visibility.hides(cave));
}
