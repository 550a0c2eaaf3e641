//! Files that commit 4727c91 made.

use voxel_arena_core::formats::save::Save;
use voxel_arena_core::terrain::Terrain;

use super::*;

const PROPS: &str = "Bob's 家具";

fn fixture(name: &str) -> (TempDir, PathBuf) {
    copy_of(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/fixtures/formats").join(name))
}

/// The native terrain with its default settings, as the fixture had it.
fn open(path: Option<&Path>, [stone, log]: [u32; 2]) -> (Game, LayerId) {
    let terrain = Terrain::new(Default::default()).unwrap();
    let mut game = Game::new(Executor::inline(), Some(Arc::new(terrain)));
    game.world.rename_layer(GROUND, "Ground".into());
    game.world.set_blocks(named(&[(stone, "stone"), (log, "log")]));
    game.world.set_database_path(path.map(Into::into));
    let props = game.add(2, PROPS, None);
    (game, props)
}

/// Two hollow rooms, a pit and a chest.
fn assert_whole(game: &mut Game, props: LayerId, [stone, log]: [u32; 2]) {
    let cells = [[2, 34, 2], [5, 37, 5], [2, -6, 2], [1008, 40, 8]];
    assert_eq!(cells.map(|at| game.block(at)), [stone, 0, 0, stone]);
    assert_eq!(game.block_in(props, [5, 35, 5]), log);
    assert!(game.with_id(props).metadata([5, 35, 5].into()).unwrap().is_some());
    assert_eq!(game.problems(), []);
}

#[test]
fn the_first_fixture_opens() {
    let (_folder, path) = fixture("database_v1.db");
    let mut game = Game::open(&path);
    assert_eq!([HERE, [2, -1, 1], [3, -1, 1], THERE].map(|at| game.block(at)), [7, 0, 2, 8]);
    assert_eq!((game.save(), game.problems()), (Ok(()), vec![]));
}

#[test]
fn a_flipped_bit_in_its_version_is_repaired() {
    for bit in [0, 24, 25, 26] {
        let (_folder, path) = fixture("database_v1.db");
        fs::write(&path, with_version_bit_flipped(&fs::read(&path).unwrap(), bit)).unwrap();
        let mut game = Game::open(&path);
        assert_eq!([HERE, THERE].map(|at| game.block(at)), [7, 8]);
        assert!(matches!(game.problems()[..], [Problem::Repaired { .. }]));
    }
}

#[test]
fn the_fixture_of_version_2_opens() {
    let (_folder, path) = fixture("database_v2.db");
    let (mut game, props) = open(Some(&path), [40, 41]);
    game.world.set_source(GROUND, Some(Flat::native(99, 1)));
    assert_whole(&mut game, props, [40, 41]);
    assert_eq!(game.block([1001, 33, 1]), 0, "its land is frozen");
}

#[test]
fn a_database_takes_the_first_names_and_freezes_also_where_nobody_goes() {
    let (_folder, path) = fixture("database_v1_terrain.db");
    let (mut game, _) = open(Some(&path), [3, 9]);
    game.run_for(Duration::from_secs(1));
    assert_eq!(game.problems(), []);
    game.quit();

    let (mut game, props) = open(Some(&path), [9, 3]);
    game.world.set_source(GROUND, Some(Flat::native(99, 1)));
    assert_whole(&mut game, props, [9, 3]);
    assert_eq!([[1001, 33, 1], [900, 33, 1]].map(|at| game.block(at)), [0, 1]);
}

#[test]
fn rows_from_another_source_give_a_warning_and_wait_for_the_right_one() {
    let (_folder, path) = fixture("database_v1_terrain.db");
    let (mut game, _) = open(Some(&path), [3, 9]);
    game.world.set_source(GROUND, Some(Flat::native(99, 1)));
    game.run_for(Duration::from_secs(1));
    assert_eq!(game.problems(), [Problem::OtherSource("Ground".into())]);
    game.quit();
    assert_eq!(open(Some(&path), [3, 9]).0.block([1001, 33, 1]), 0);
}

#[test]
fn a_kill_during_the_migration_leaves_one_version_or_the_other() {
    if let Some(path) = kills::path_of_child() {
        open(Some(&path), [3, 9]).0.save().unwrap();
        println!("migrated");
        std::thread::sleep(Duration::MAX);
    }
    const TEST: &str = "version_1::a_kill_during_the_migration_leaves_one_version_or_the_other";
    let (mut random, mut whole) = (Random::new(), Duration::ZERO);
    for round in 0..scaled(30) {
        let (_folder, path) = fixture("database_v1_terrain.db");
        let ((mut child, mut lines), started) =
            (kills::spawn(TEST, &path), std::time::Instant::now());
        if round == 0 {
            assert_eq!(lines.next().unwrap(), "migrated");
            whole = started.elapsed();
        }
        std::thread::sleep(whole.mul_f32(random.below(100) as f32 / 100.0));
        child.kill().unwrap();
        child.wait().unwrap();
        let (mut game, props) = open(Some(&path), [3, 9]);
        assert_whole(&mut game, props, [3, 9]);
        assert_eq!(game.save(), Ok(()));
    }
}

#[test]
fn a_damaged_database_keeps_its_other_rows() {
    let (_folder, path) = fixture("database_v1_terrain.db");
    let mut bytes = fs::read(&path).unwrap();
    bytes[..4096].fill(0);
    fs::write(&path, bytes).unwrap();
    let (mut game, props) = open(Some(&path), [3, 9]);
    game.block(HERE);
    assert!(matches!(game.problems()[..], [Problem::Repaired { lost: None, .. }]));
    assert_whole(&mut game, props, [3, 9]);
}

#[test]
fn a_save_opens_under_other_ids() {
    let (_folder, path) = fixture("save_v1_endless.vxa");
    let (mut game, props) = open(None, [9, 3]);
    let mut save = Save::decode(&fs::read(path).unwrap()).unwrap();
    game.world.match_layers(&mut save).unwrap();
    game.world.load(save).unwrap();
    assert_whole(&mut game, props, [9, 3]);
}
