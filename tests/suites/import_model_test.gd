extends "res://support/world_suite.gd"
## `import_model`, and patterns that bring their blocks. The core's tests cover each format.

const SchemFile := preload("res://support/schem_file.gd")
const VoxFile := preload("res://support/vox_file.gd")


func import(states: Array) -> void:
	check_eq(world.import_model(SchemFile.save(temp_path("house.schem"), states)), OK)


func block(id: int, block_name: String, aliases := []) -> VoxelBlock:
	var made := VoxelBlock.new()
	made.id = id
	made.resource_name = block_name
	made.name_aliases = aliases
	return made


func test_stairs_and_slabs_collide_as_their_states_say():
	import(["oak_stairs[facing=east]", "oak_stairs[facing=west]", "oak_slab[type=double]", "poppy"])
	check_eq(world.get_layers().map(func(layer): return layer.name), [&"Ground", &"house"])
	check_eq(world.block_set.blocks.size(), 3)
	await world.wait_idle()
	await physics_frames(2)
	var heights := {0.25: 0.5, 0.75: 1.0, 1.25: 1.0, 1.75: 0.5, 2.5: 1.0}
	for x: float in heights:
		check_near(hit_below(x, 0.4).position.y, heights[x], 0.001, "at %s" % x)
	check_eq(hit_below(3.4, 0.4), {})


func test_a_lamp_shines_through_glass():
	world.lighting = true
	import(["glowstone", "glass", "air"])
	world.flush()
	check_eq(world.get_block_light(Vector3i(2, 0, 0)).x, 13)


func test_the_users_blocks_win_by_name_or_alias_and_a_shared_set_is_left_alone():
	var own := VoxelBlockSet.new()
	own.add_block(block(1, "rock", ["minecraft:stone", "minecraft:dirt"]))
	own.add_block(block(3, "minecraft:dirt"))
	world.block_set = own
	new_world().block_set = own
	ground.set_voxel(Vector3i.DOWN, 2)
	import(["stone", "dirt", "sand"])
	check_eq(SchemFile.names_in(world, 3), ["rock", "minecraft:dirt", "minecraft:sand"])
	check_eq([world.get_voxel(Vector3i(2, 0, 0)), own.blocks.size()], [4, 2])
	import(["sand"])
	check_eq(world.block_set.blocks.size(), 3, "a second import finds the new block")


func test_an_import_survives_a_save():
	import(
		["oak_stairs[facing=north,shape=inner_left]", "wall_torch[facing=east]", "water[level=2]"]
	)
	var other := new_world()
	check_eq(world.save_to_file(temp_path("house.sav")), OK)
	check_eq(other.load_from_file(temp_path("house.sav")), OK)
	check_eq(Voxels.of_world(other), Voxels.of_world(world))
	check_eq(other.block_set.find_block("minecraft:wall_torch").light_emission, 14)
	check_eq(other.get_layer("house").get_fluid_level(Vector3i(2, 0, 0)), 6)


func test_it_reads_vox_files_as_import_vox_does():
	var file := VoxFile.new()
	file.place(file.add_model(Vector3i.ONE, [Vector4i(0, 0, 0, 9)]), Vector3i(1, 2, 3))
	var other := new_world()
	check_eq(other.import_vox(file.save(temp_path("dot.vox"))), OK)
	check_eq(world.import_model(temp_path("dot.vox")), OK)
	check_eq(Voxels.colors(world), Voxels.colors(other))


func test_a_bad_file_changes_nothing():
	var cases := [
		["cut.schem", SchemFile.to_bytes(["stone"]).slice(0, -12), "truncated", ERR_FILE_CORRUPT],
		["notes.qb", "notes".to_ascii_buffer(), "it is not a", ERR_FILE_CORRUPT],
		["level.nbt", PackedByteArray([10, 0, 0, 0]), "holds no model", ERR_INVALID_DATA],
	]
	for case: Array in cases:
		expect_error(case[2])
		check_eq(world.import_model(write_file(case[0], case[1])), case[3])
	expect_error("missing.mts")
	check_eq(world.import_model(temp_path("missing.mts")), ERR_FILE_NOT_FOUND)
	check_eq([world.get_layers(), world.block_set], [[ground], null])


func test_a_paste_finds_or_adds_the_blocks_of_its_pattern():
	import(["dirt", "sand"])
	var pattern := world.get_layer("house").copy(ORIGIN, Vector3i.RIGHT)
	pattern.blocks = world.block_set.blocks
	var other := new_world()
	var layer := other.add_layer()
	other.block_set = VoxelBlockSet.new()
	other.block_set.add_block(block(1, "beach", ["minecraft:sand"]))
	expect_error("transform")
	layer.paste(pattern, ORIGIN, 999)
	check_eq(other.block_set.blocks.size(), 1, "a refused paste adds no block")
	for time in 2:
		layer.paste(pattern, ORIGIN)
		check_eq(SchemFile.names_in(other, 2), ["minecraft:dirt", "beach"])
		check_eq(other.block_set.blocks.size(), 2)
	check_eq(SchemFile.names_in(world, 2), ["minecraft:dirt", "minecraft:sand"])
