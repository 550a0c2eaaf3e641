extends "game_suite.gd"
## The player's second run, in a new process.


func test_the_edits_are_found_and_the_level_is_untouched() -> void:
	check(world.get_voxel(Level.DUG) != 0, "the level has no hole")
	check_eq(world.load_from_file(Level.SAVE), OK)
	check_eq(world.get_voxel(Level.DUG), 0)
	check_eq(layer.get_cell_metadata(Level.CHEST), Level.LOOT)
	check_eq(await landing_height(Level.DUG), -INF)
	check_near(await landing_height(Level.CHEST), Level.CHEST.y + 1.0, 0.05)
	check_near(await landing_height(Level.BENCH_CELLS[0]), 0.5 + Level.BENCH_HEIGHT / 2, 0.05)
