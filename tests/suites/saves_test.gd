extends "res://support/world_suite.gd"
## Save files.

const FIXTURE := "res://fixtures/formats/save_v1.vxa"


func test_everything_is_kept_across_chunk_sizes():
	Voxels.add_assorted(ground)
	var top := world.add_layer("Bob's 家具 1")
	top.position = Vector3i(1, -50, 3)
	top.visible = false
	top.compositing = VoxelLayer.COMPOSITING_REPLACE
	Voxels.add_assorted(top)
	world.add_layer("Empty")
	for path in [temp_path("мой 'мир' 1.VXA"), temp_path("no extension"), "user://new/a b.sav"]:
		check_eq(world.save_to_file(path), OK)
		for size in [4, 64]:
			var other := new_world(size)
			check_eq(other.load_from_file(path), OK)
			check_eq(Voxels.of_world(other), Voxels.of_world(world))
			await other.idle
			world.flush()
			check_eq(Voxels.area(other), Voxels.area(world))


func test_loading_keeps_nodes_adds_layers_and_empties_the_rest():
	var path := temp_path("world.vxa")
	ground.set_voxel(ORIGIN, 1)
	world.add_layer("Middle").set_voxel(ORIGIN, 2)
	world.add_layer("Top").set_voxel(ORIGIN, 3)
	world.save_to_file(path)
	var other := new_world()
	var kept := ["Top", "Extra", "Ground"].map(other.add_layer)
	for layer: VoxelLayer in kept:
		layer.set_voxel(Vector3i.UP, 9)
	other.flush()
	check_eq(other.load_from_file(path), OK)
	check_eq(["Top", "Extra", "Ground"].map(other.get_layer), kept)
	var ids := other.get_layers().map(func(layer): return layer.count_blocks().keys())
	check_eq(ids, [[], [1], [2], [3]])
	await other.idle
	check_eq(Voxels.area(other), 6)


func test_the_save_of_version_1_adds_only_missing_blocks():
	var own := VoxelBlock.new()
	own.id = 2
	world.block_set = VoxelBlockSet.new()
	world.block_set.add_block(own)
	check_eq(world.load_from_file(FIXTURE), OK)
	check_eq(world.block_set.get_block(2), own)
	var path := temp_path("again.vxa")
	world.save_to_file(path)
	var other := new_world()
	other.load_from_file(path)
	var glass := other.block_set.find_block("ガラス")
	check_eq([glass.color, glass.shape], [Color(0, 0.75, 1, 0.5), &"slab_bottom"])
	check_eq([glass.collidable, glass.emission_energy], [false, 2.5])
	check_eq(other.get_layer("Ground").get_cell_metadata(Vector3i(3, 4, 5)), {"gold": 7})
	check_eq(other.get_voxel(Vector3i(LIMIT, -LIMIT, LIMIT)), 5)
	check_eq(other.get_layer("Bob's 家具").position, Vector3i(-5, 70, 300))


func test_loading_from_a_pack():
	var packer := PCKPacker.new()
	packer.pck_start(temp_path("game.pck"))
	packer.add_file("res://packed/level.vxa", FIXTURE)
	packer.flush()
	check(ProjectSettings.load_resource_pack(temp_path("game.pck")))
	check_eq(world.load_from_file("res://packed/level.vxa"), OK)
	check_eq(world.get_layers().size(), 3)


func test_noise_in_one_chunk_leaves_its_neighbour_intact():
	var path := temp_path("world.vxa")
	ground.fill_box(ORIGIN, Vector3i(31, 15, 15), 1)
	world.save_to_file(path)
	ground.set_box(ORIGIN, Vector3i.ONE * 15, range(4096).map(func(i): return hash(i) % 9999))
	world.save_to_file(path)
	var before := ground.get_box(ORIGIN, Vector3i(31, 15, 15))
	ground.clear()
	world.load_from_file(path)
	check_eq(ground.get_box(ORIGIN, Vector3i(31, 15, 15)), before)


func test_a_failed_save_keeps_the_old_file():
	var path := temp_path("world.vxa")
	ground.set_voxel(ORIGIN, 1)
	world.save_to_file(path)
	ground.set_voxel(ORIGIN, 2)
	if OS.get_name() == "Linux":
		FileAccess.set_unix_permissions(path, FileAccess.UNIX_READ_OWNER)
	else:
		FileAccess.set_read_only_attribute(path, true)
	for target in [path, path.get_base_dir(), path.path_join("folder.vxa"), ""]:
		expect_error("cannot save '%s'" % target)
		check(world.save_to_file(target) != OK, target)
	check_eq([world.load_from_file(path), ground.get_voxel(ORIGIN)], [OK, 1])
	check_eq(DirAccess.get_files_at(path.get_base_dir()).size(), 1)


func test_a_bad_file_changes_nothing():
	Voxels.add_assorted(ground)
	var before := Voxels.of_world(world)
	var good := FileAccess.get_file_as_bytes(FIXTURE)
	var flipped := good.duplicate()
	flipped[200] ^= 4
	var newer := good.slice(8)
	newer[0] = 2
	# A gzip stream ends with the CRC-32 of its content, and then its length.
	var checksum := newer.compress(FileAccess.COMPRESSION_GZIP).slice(-8, -4)
	var causes := {
		write_file("empty", []): "it is empty",
		write_file("short", good.slice(0, 6)): "it is damaged",
		write_file("cut", good.slice(0, -1)): "it is damaged",
		write_file("flipped", flipped): "it is damaged",
		write_file("newer", good.slice(0, 4) + checksum + newer): "it has format version 2",
		"res://fixtures/formats/patch_v1.vxa": "it is not a Voxel Arena save",
		temp_path("missing"): "file not found",
		"user://": "",
		"": "",
	}
	for path: String in causes:
		expect_error("'%s': %s" % [path, causes[path]])
		check(world.load_from_file(path) != OK, path)
	check_eq([Voxels.of_world(world), world.block_set], [before, null])


func test_layers_that_were_given_no_name_are_saved_and_found_again():
	var path := temp_path("world.vxa")
	var other := new_world()
	for id in [1, 2]:
		world.add_child(VoxelLayer.new())
		world.get_layers()[-1].set_voxel(ORIGIN, id)
		other.add_child(VoxelLayer.new())
	var kept := other.get_layers()
	world.save_to_file(path)
	check_eq(other.load_from_file(path), OK)
	check_eq(kept.map(func(layer): return layer.get_voxel(ORIGIN)), [1, 2])


func test_a_load_fails_whole_while_the_world_cannot_take_layers():
	ground.set_voxel(ORIGIN, 1)
	var results := []
	ground.ready.connect(func(): results.append(world.load_from_file(FIXTURE)))
	ground.request_ready()
	remove_child(world)
	expect_error("Parent node is busy")
	expect_error("cannot take a layer")
	add_child(world)
	check_eq([results, ground.voxel_count, world.block_set], [[ERR_BUSY], 1, null])


func test_scattered_voxels_in_large_chunks_load_again():
	var sparse := VoxelWorld.new()
	sparse.chunk_size = 64
	var layer := sparse.add_layer()
	for index in 8300:
		layer.set_voxel(Vector3i(64 * index, 0, 0), 1)
	check_eq(sparse.save_to_file(temp_path("sparse.vxa")), OK)
	layer.clear()
	check_eq(sparse.load_from_file(temp_path("sparse.vxa")), OK)
	check_eq(layer.voxel_count, 8300)
	sparse.free()


func test_loading_replaces_a_layer_that_is_queued_to_be_freed():
	ground.set_voxel(ORIGIN, 1)
	world.save_to_file(temp_path("world.vxa"))
	ground.queue_free()
	check_eq(world.load_from_file(temp_path("world.vxa")), OK)
	await frames(2)
	check_eq(world.get_layer("Ground").count_blocks(), {1: 1})
