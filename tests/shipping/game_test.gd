extends "game_suite.gd"
## A player's first run.


func test_the_painted_level_loads_and_collides() -> void:
	check_eq(layer.voxel_count, 16 + Level.BENCH_CELLS.size())
	check(world.block_set.find_block("stone"), "the starter blocks came along")
	check_near(await landing_height(Level.DUG), 1.0, 0.05)
	check(world.get_stats().triangles > 0)


func test_custom_meshes_collide_at_their_own_height() -> void:
	for cell in Level.BENCH_CELLS:
		check_near(await landing_height(cell), 0.5 + Level.BENCH_HEIGHT / 2, 0.05, str(cell))


func test_a_blocks_own_image_came_along() -> void:
	var id := world.block_set.find_block(Level.IMAGE_BLOCK).id
	var is_stripped := OS.has_feature("dedicated_server")
	check_eq(
		world.block_set.get_average_color(id), Color.WHITE if is_stripped else Level.IMAGE_COLOR
	)


func test_the_imported_model_loads_and_collides() -> void:
	var tower: VoxelWorld = load(Level.MODEL).instantiate()
	tower.position.x = -20
	add_child(tower)
	await tower.wait_idle()
	var box := tower.global_transform * tower.get_aabb()
	check_eq(box.size, Vector3(1, Level.TOWER_HEIGHT, 1))
	check_near(await landing_height(Vector3i(box.end) - Vector3i.ONE), box.end.y, 0.05)


func test_the_terrain_has_its_own_shape() -> void:
	var terrain: VoxelTerrainSource = load(Level.TERRAIN)
	for x in 40:
		var bump := terrain.hill_height * FastNoiseLite.new().get_noise_2d(x, 0)
		check_near(terrain.get_height(x, 0), Level.HEIGHTS[mini(x, 2)] + bump, 0.51)


func test_the_player_digs_builds_and_saves() -> void:
	check(not FileAccess.file_exists(Level.SAVE), "there is no earlier save")
	var middle := world.map_to_local(Level.DUG)
	var hit := world.raycast(middle + Vector3.UP * 5, middle)
	if not check_eq(hit.get("cell"), Level.DUG):
		return
	hit.layer.erase_voxel(hit.cell)
	layer.set_voxel(Level.CHEST, 2)
	layer.set_cell_metadata(Level.CHEST, Level.LOOT)
	check_eq(await landing_height(Level.DUG), -INF, "a ball falls through the hole")
	check_eq(world.save_to_file(Level.SAVE), OK)
