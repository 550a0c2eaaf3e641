//! Past a limit, a call reports an error and changes nothing.

use voxel_arena_core::executor::Executor;
use voxel_arena_core::glam::IVec3;
use voxel_arena_core::grid::{ChunkSize, Grid, Sphere};
use voxel_arena_core::layer::{Editable, Layer};
use voxel_arena_core::voxel::{CellBox, InputError, Metadata};

use crate::support::edits::Edit;
use crate::support::{id, plain, span};

const LIMIT: i32 = 8_388_607;

fn sample(size: ChunkSize) -> Layer {
    let mut layer = Layer::new(Grid::new(size));
    layer.fill_box(span([0; 3], [2; 3]), plain(1)).unwrap();
    layer
}

#[track_caller]
fn refusal<T>(
    layer: &mut Layer,
    call: impl FnOnce(&mut Layer) -> Result<T, InputError>,
) -> InputError {
    let state = |layer: &Layer| (layer.grid().clone(), layer.placement(), layer.revision());
    let before = state(layer);
    let error = call(layer).err().expect("the call is refused");
    assert!(state(layer) == before, "{error}, and yet something changed");
    error
}

#[test]
fn the_outermost_cells_can_be_written_wherever_the_layer_stands() {
    for position in [0, LIMIT, -LIMIT].map(IVec3::splat) {
        let mut layer = Layer::default();
        Edit::Move(position).apply(&mut layer).unwrap();
        let corners = [-LIMIT, LIMIT].map(IVec3::splat);
        corners.iter().for_each(|&at| layer.write(at, plain(1)).unwrap());
        let everything = CellBox::new(corners[0], corners[1]);
        assert_eq!(layer.bounds(), Some(everything));
        assert_eq!(layer.find_cells(everything, id(1)).unwrap(), corners);
        assert_eq!(layer.flood_fill(corners[1], Some(id(2)), 5), Ok(1));
        layer.set_chunk_size(ChunkSize::new(4).unwrap());
        assert_eq!(layer.used_cells().unwrap(), corners);
    }
}

#[test]
fn cells_past_the_coordinate_limit_are_refused() {
    let mut layer = sample(ChunkSize::DEFAULT);
    let (source, edge) = (span([0; 3], [2; 3]), IVec3::X * LIMIT);
    let mut edits =
        vec![Edit::Sphere(edge, 1.0, 1), Edit::Paste(source, edge, 0), Edit::Move(edge)];
    for far in [LIMIT + 1, -LIMIT - 1, i32::MAX, i32::MIN].map(|z| IVec3::new(0, 0, z)) {
        let region = CellBox::new(IVec3::ZERO, far);
        edits.extend([
            Edit::Write(far, 1, 0),
            Edit::Merge(far, 1, 0),
            Edit::Metadata(far, Some(1)),
            Edit::Box(region, 0),
            Edit::Sphere(far, 1.0, 1),
            Edit::Line(IVec3::ZERO, far, 2),
            Edit::SetBox(CellBox::single(far), vec![1]),
            Edit::Flood(far, 1),
            Edit::Replace(region, 1, 2),
            Edit::Smooth(region, 7),
            Edit::Paste(source, far, 0),
            Edit::Paste(region, IVec3::ZERO, 0),
            Edit::Move(far),
        ]);
        assert!(layer.get(far).is_err() && layer.get_box(region).is_err());
    }
    for edit in edits {
        let error = refusal(&mut layer, |layer| edit.apply(layer));
        assert!(matches!(error, InputError::CellOutOfRange { .. }), "{edit:?}: {error}");
    }
}

#[test]
fn edits_of_too_many_chunks_are_refused_at_every_chunk_size() {
    let largest = span([0; 3], [1023; 3]);
    for mut layer in ChunkSize::all().map(sample) {
        assert_eq!(layer.grid().size().check_box(largest), Ok(()));
        let mut edits =
            vec![Edit::Sphere(IVec3::ZERO, 1e6, 1), Edit::Line(IVec3::ZERO, IVec3::X * LIMIT, 2)];
        for region in [span([0; 3], [1023, 1024, 1023]), span([-LIMIT; 3], [LIMIT; 3])] {
            edits.extend([
                Edit::Box(region, 2),
                Edit::Replace(region, 1, 2),
                Edit::Smooth(region, 7),
                Edit::Paste(region, IVec3::ZERO, 0),
            ]);
        }
        for edit in edits {
            assert_eq!(
                refusal(&mut layer, |l| edit.apply(l)),
                InputError::EditTooLarge,
                "{edit:?}"
            );
        }
    }
}

#[test]
fn radii_that_are_negative_huge_or_no_number_are_refused() {
    for radius in [-0.5, 1e30, f64::INFINITY, f64::NAN] {
        assert!(Sphere::new(IVec3::ZERO, radius).is_err(), "{radius}");
    }
}

#[test]
fn arrays_of_the_wrong_length_or_with_a_bad_id_are_refused() {
    let (mut layer, region) = (sample(ChunkSize::DEFAULT), span([-1, 0, 0], [1, 0, 0]));
    let error = refusal(&mut layer, |layer| layer.set_box(region, &[2, 2], &Executor::default()));
    assert_eq!(error, InputError::WrongLength { actual: 2, expected: 3 });
    for bad in [-1, -3, 8_388_608, i32::MIN] {
        let error =
            refusal(&mut layer, |layer| layer.set_box(region, &[2, 2, bad], &Executor::default()));
        assert!(matches!(error, InputError::OutOfRange { .. }), "{bad}");
    }
}

#[test]
fn results_too_large_for_an_array_are_refused() {
    let mut layer = Layer::new(Grid::new(ChunkSize::new(64).unwrap()));
    let region = span([0; 3], [575, 511, 511]);
    layer.fill_box(region, plain(1)).unwrap();
    assert_eq!(layer.get_box(region), Err(InputError::ArrayTooLarge));
    assert_eq!(layer.find_cells(region, id(1)), Err(InputError::ArrayTooLarge));
    assert_eq!(layer.used_cells(), Err(InputError::ArrayTooLarge));
}

#[test]
fn a_flood_past_its_limit_changes_nothing() {
    let mut layer = sample(ChunkSize::DEFAULT);
    let flood = |start, most| move |layer: &mut Layer| layer.flood_fill(start, Some(id(2)), most);
    assert_eq!(refusal(&mut layer, flood(IVec3::ZERO, 26)), InputError::FloodTooLarge(26));
    assert_eq!(refusal(&mut layer, flood(IVec3::NEG_ONE, 999)), InputError::FloodTooLarge(999));
    assert!(matches!(refusal(&mut layer, flood(IVec3::ZERO, 0)), InputError::OutOfRange { .. }));
    assert_eq!(flood(IVec3::ZERO, 27)(&mut layer), Ok(27));
}

#[test]
fn metadata_and_chunk_sizes_have_their_limits() {
    assert_eq!([65_536, 65_537].map(|len| Metadata::new(&vec![0; len]).is_ok()), [true, false]);
    let allowed = (-1..200).filter(|&side| ChunkSize::new(side).is_ok());
    assert_eq!(Vec::from_iter(allowed), [4, 8, 16, 32, 64]);
}
