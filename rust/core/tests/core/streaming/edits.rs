use proptest::prelude::*;
use voxel_arena_core::formats::layer;
use voxel_arena_core::layer::Direction;
use voxel_arena_core::streaming::EndlessLayer;
use voxel_arena_core::voxel::InputError;

use super::*;
use crate::support::edits::{Edit, any_edit};
use crate::support::model::Model;
use crate::support::{any_point, for_all};

#[derive(Clone, Debug)]
enum Step {
    Edit(Edit),
    /// Records the edits, and takes them back.
    Undone(Vec<Edit>),
    /// Leaves requests on their way unless it takes enough steps.
    Travel(IVec3, usize),
    Unload,
    Save,
    Reopen,
    /// What a save file does.
    ReadAndReplace,
}

fn any_step() -> impl Strategy<Value = Step> {
    let stays = any_edit().prop_filter("it is no patch", |edit| !matches!(edit, Edit::Move(_)));
    prop_oneof![
        12 => any_edit().prop_map(Step::Edit),
        2 => prop::collection::vec(stays, 1..4).prop_map(Step::Undone),
        3 => (any_point(-70..70), prop_oneof![1..3_usize, Just(usize::MAX)])
            .prop_map(|(to, steps)| Step::Travel(to, steps)),
        3 => Just(Step::Unload),
        1 => Just(Step::Save),
        1 => Just(Step::Reopen),
        1 => Just(Step::ReadAndReplace),
    ]
}

fn everywhere() -> CellBox {
    span([-48; 3], [63; 3])
}

#[test]
fn any_mix_of_edits_travel_and_reopening_is_the_source_plus_the_edits() {
    let source = Model::read(&Floor::new(12, "").as_layer());
    for_all(120, prop::collection::vec(any_step(), 1..25), |steps| {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("world.db");
        let (mut game, mut model) = (Game::open(&path), source.clone());
        for step in steps {
            match step {
                Step::Edit(Edit::Clear) => {
                    game.layer().clear();
                    let position = std::mem::replace(&mut model, source.clone()).position;
                    model.apply(&Edit::Move(position));
                }
                Step::Edit(edit) => assert_eq!(edit.apply(game.layer()).ok(), model.apply(&edit)),
                Step::Undone(edits) => {
                    game.world.layers_mut().begin_patch().unwrap();
                    for edit in &edits {
                        _ = edit.apply(game.layer());
                        game.unload();
                    }
                    let patch = game.world.layers_mut().end_patch().unwrap();
                    game.unload();
                    game.world.layers_mut().play(&patch, Direction::Revert).unwrap();
                }
                Step::Travel(to, steps) => {
                    game.observers = vec![Interest::around(to, 8, 0)];
                    for _ in 0..steps {
                        game.frame();
                        if game.world.is_view_complete() {
                            break;
                        }
                    }
                }
                Step::Unload => game.layer().unload_all(),
                Step::Save => game.save().unwrap(),
                Step::Reopen => {
                    game.save().unwrap();
                    let placement = game.layer().placement();
                    game = Game::open(&path);
                    game.layer().set_placement(placement).unwrap();
                }
                Step::ReadAndReplace => {
                    let contents = game.layer().saved_contents().unwrap();
                    game.write([3, -1, 3], 9);
                    game.layer().replace_contents(&contents);
                }
            }
        }
        game.layer().load_area(everywhere()).unwrap();
        model.assert_matches(game.layer());
        assert_eq!(game.problems(), []);
    });
}

#[test]
fn an_unloaded_cell_reads_as_air_unless_it_was_written() {
    let source = Floor::new(12, "");
    let mut game = Game::on(source.clone());
    let layer = game.endless();
    let [written, erased, untouched] = [0, 1, 2].map(|x| IVec3::new(x, -1, 0));
    layer.write(written, plain(7)).unwrap();
    layer.write(erased, Cell::AIR).unwrap();
    let cells = |layer: &EndlessLayer| {
        [written, erased, untouched].map(|at| layer.layer().get(at).unwrap())
    };
    assert_eq!(cells(layer), [7, 0, 0].map(plain));
    assert_eq!(source.calls.load(Relaxed), 0);

    layer.load_area(CellBox::single(written)).unwrap();
    assert_eq!(cells(layer), [7, 0, 2].map(plain));
    let edits = layer.store().read_all().unwrap().edits;
    assert_eq!((edits.written.voxel_count(), edits.erased.voxel_count()), (1, 1));
}

#[test]
fn a_scenes_edits_lie_under_the_games_and_outlast_the_source() {
    let folder = tempfile::tempdir().unwrap();
    let mut editor = Game::on(Floor::new(12, ""));
    editor.layer().fill_box(span([0, -1, 0], [1, -1, 0]), plain(7)).unwrap();
    editor.write([2, -1, 0], 0);
    let scene = editor.layer().scene_data();
    editor.world.set_source(GROUND, None);
    assert_eq!(layer::encode(editor.layer().contents()), scene);

    for is_first_run in [true, false] {
        let mut game = Game::open(&folder.path().join("world.db"));
        game.layer().set_scene_data(&scene).unwrap();
        if is_first_run {
            game.write([0, -1, 0], 0);
        }
        assert_eq!([0, 1, 2, 3].map(|x| game.get([x, -1, 0])), [0, 7, 0, 2].map(plain));
        assert_eq!(game.layer().scene_data(), scene);
        game.save().unwrap();
    }
}

#[test]
fn loading_too_much_at_once_is_refused_before_any_is_generated() {
    let source = Floor::new(12, "");
    let refused = Game::on(source.clone()).layer().replace_block(
        span([0; 3], [600; 3]),
        None,
        plain(1).block(),
    );
    assert_eq!(refused, Err(InputError::LoadTooLarge));
    assert_eq!(source.calls.load(Relaxed), 0);
}
