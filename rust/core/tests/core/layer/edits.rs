//! Edits and reads against a plain map.

use std::collections::{BTreeMap, BTreeSet};

use proptest::prelude::*;
use voxel_arena_core::glam::IVec3;
use voxel_arena_core::grid::{Grid, Line, Sphere};
use voxel_arena_core::layer::{Cause, Editable, Granularity, Layer, stack};
use voxel_arena_core::voxel::CellBox;

use crate::support::edits::any_edit;
use crate::support::model::Model;
use crate::support::scene::{Scene, any_plans, any_solid, blocks};
use crate::support::{any_box, any_chunk_size, any_point, for_all, id, plain, voxel};

fn sorted(cells: impl IntoIterator<Item = IVec3>) -> Vec<[i32; 3]> {
    let mut cells = Vec::from_iter(cells.into_iter().map(|cell| cell.to_array()));
    cells.sort_unstable();
    cells
}

fn assert_reads_agree(layer: &Layer, model: &Model, region: CellBox) {
    let mut counts = BTreeMap::new();
    for shape in model.cells.values().flat_map(|entry| &entry.shapes) {
        *counts.entry(id(shape >> 8)).or_default() += 1;
    }
    assert_eq!(layer.grid().count_blocks(), counts);
    assert_eq!(layer.bounds(), CellBox::around(model.positions().map(CellBox::single)));
    assert!(sorted(layer.used_cells().unwrap()) == sorted(model.positions()));

    let ids = Vec::from_iter(region.cells().map(|at| model.block(at) as i32));
    assert!(layer.get_box(region).unwrap() == ids);
    let holds = |at| model.get(at).shapes.iter().any(|shape| shape >> 8 == 2);
    let holding = model.positions().filter(|&at| region.contains(at) && holds(at));
    assert!(sorted(layer.find_cells(region, id(2)).unwrap()) == sorted(holding));
    let near = model.positions().filter(|&at| (at - region.min).length_squared() <= 49);
    let sphere = Sphere::new(region.min, 7.0).unwrap();
    assert!(sorted(layer.cells_in_sphere(sphere).unwrap()) == sorted(near));

    let size = layer.grid().size();
    let chunks =
        model.positions().map(|at| (at - model.position).div_euclid(IVec3::splat(size.side())));
    let chunks = BTreeSet::from_iter(chunks.map(|coords| coords.to_array()));
    assert_eq!(sorted(layer.grid().chunks().map(|chunk| chunk.0)), Vec::from_iter(chunks));
}

#[test]
fn any_sequence_of_edits_equals_a_plain_map() {
    let edits = prop::collection::vec(any_edit(), 1..50);
    for_all(120, (any_chunk_size(), edits, any_box(-9..0, 16)), |(size, edits, region)| {
        let (mut layer, mut model) = (Layer::new(Grid::new(size)), Model::default());
        let cursor = layer.subscribe(Cause::CHANGES, Granularity::Box);
        for (step, edit) in edits.iter().enumerate() {
            let revision = layer.revision();
            assert_eq!(edit.apply(&mut layer).ok(), model.apply(edit), "{edit:?}");
            assert_eq!(layer.grid().voxel_count(), model.cells.len() as u64, "{edit:?}");
            let reported =
                layer.take_changes(&cursor).pop().map(|e| e.bounds.translated(model.position));
            if let Some(changed) = model.changed.take() {
                assert_eq!(reported.map(|cells| cells.union(changed)), reported, "{edit:?}");
                assert!(reported.is_some() && layer.revision() > revision, "{edit:?}");
            }
            // Bounds are cached, so they are also asked for on the way.
            if step % 8 == 0 {
                assert_eq!(layer.bounds(), CellBox::around(model.positions().map(CellBox::single)));
            }
        }
        model.assert_matches(&layer);
        assert_reads_agree(&layer, &model, region);
    });
}

#[test]
fn negative_cells_lie_in_negative_chunks() {
    for (cell, coords) in [([-1; 3], [-1; 3]), ([-16, 0, 0], [-1, 0, 0]), ([-17, 0, 0], [-2, 0, 0])]
    {
        let mut layer = Layer::default();
        layer.write(cell.into(), plain(1)).unwrap();
        let [x, y, z] = cell.map(|coordinate: i32| coordinate.rem_euclid(16) as usize);
        assert_eq!(layer.grid().chunk(coords.into()).unwrap().get(x + 16 * y + 256 * z), plain(1));
        assert!(layer.get(IVec3::ZERO).unwrap().is_air());
    }
}

#[test]
fn a_sphere_takes_the_cells_at_exactly_its_radius() {
    let radii = [(0.0, 1), (0.99, 1), (1.0, 7), (2_f64.sqrt(), 19), (1.73, 19), (3_f64.sqrt(), 27)];
    for (radius, count) in radii {
        let mut layer = Layer::default();
        layer.fill_sphere(Sphere::new(IVec3::ZERO, radius).unwrap(), plain(1)).unwrap();
        assert_eq!(layer.grid().voxel_count(), count, "radius {radius}");
    }
}

#[test]
fn a_line_has_no_gaps_stays_near_and_is_the_same_both_ways() {
    for_all(200, (any_point(-20..20), any_point(-20..20)), |(from, to)| {
        let cells = Vec::from_iter(Line::new(from, to).unwrap().cells());
        assert_eq!(sorted(Line::new(to, from).unwrap().cells()), sorted(cells.clone()));
        assert_eq!(cells.len() as i32, (to - from).abs().max_element() + 1);
        let (first, last) = (cells[0], cells[cells.len() - 1]);
        assert_eq!(sorted([first, last]), sorted([from, to]));
        for (step, cell) in cells.iter().enumerate() {
            let exact =
                first.as_vec3().lerp(last.as_vec3(), step as f32 / (cells.len() - 1).max(1) as f32);
            assert!(cell.as_vec3().abs_diff_eq(exact, 0.5001));
        }
    });
}

#[test]
fn reads_through_the_world_see_what_the_layers_show() {
    for_all(30, any_plans((any_box(-3..2, 4), any_solid()), 10), |plans| {
        let (scene, blocks) = (Scene::new(&plans), blocks());
        let layers = scene.layer_refs();
        for at in CellBox::cube(IVec3::splat(-4), 10).cells() {
            let shown = stack::composite(&layers, &blocks, at)
                .flat_map(|(layer, cell)| cell.shapes().map(move |shape| (layer, shape)));
            assert!(shown.eq(scene.at(at).iter().map(|p| (p.layer, voxel(p.block, p.code)))));
        }
        assert_eq!(
            stack::visible_bounds(&layers),
            CellBox::around(scene.cells().map(CellBox::single))
        );
    });
}
