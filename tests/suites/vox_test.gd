extends "res://support/world_suite.gd"
## MagicaVoxel files, in and out.

const VoxFile := preload("res://support/vox_file.gd")

var file := VoxFile.new()
## Two voxels along X, whose pivot is the lowest corner of the second.
var bar := file.add_model(Vector3i(2, 1, 1), [Vector4i(0, 0, 0, 1), Vector4i(1, 0, 0, 2)])


func import() -> Dictionary:
	check_eq(world.import_vox(file.save(temp_path("my model.VOX"))), OK)
	return Voxels.colors(world)


func export_and_import() -> VoxelWorld:
	var other := new_world()
	check_eq(world.export_vox(temp_path("экспорт 1.VOX")), OK)
	check_eq(other.import_vox(temp_path("экспорт 1.VOX")), OK)
	return other


func test_version_200_becomes_a_top_layer_in_godots_axes():
	file.version = 200
	file.place(bar, Vector3i(10, 20, 30))
	var expected := {
		Vector3i(9, 30, -21): VoxFile.color(1), Vector3i(10, 30, -21): VoxFile.color(2)
	}
	check_eq(import(), expected)
	check_eq(world.get_layers().map(func(layer): return layer.name), [&"Ground", &"my model"])
	await world.idle
	check_eq(Voxels.area(world), 10)


func test_a_rotation_is_not_transposed():
	# The rows are (0, -1, 0), (1, 0, 0) and (0, 0, 1), which turn +X to +Y.
	file.place(bar, ORIGIN, 0, 0b0010001)
	check_eq(
		import(), {Vector3i(-1, 0, 0): VoxFile.color(1), Vector3i(-1, 0, -1): VoxFile.color(2)}
	)


func test_repeated_objects_show_and_hidden_layers_do_not():
	for index in 4:
		file.place(bar, Vector3i(300 * index, 0, 0), index)
	file.add_layer(2, {_hidden = "1"})
	check_eq(import().size(), 6)
	check_eq(world.get_voxel(Vector3i(600, 0, -1)), 0)


func test_blocks_take_unused_ids():
	ground.set_voxel(Vector3i.UP * 9, 1)
	file.add_material(2, {_type = "_glass", _trans = "0.5"})
	var path := file.save(temp_path("bar.vox"))
	world.import_vox(path)
	world.import_vox(path)
	var ids := world.get_layers().map(func(layer): return layer.count_blocks().keys())
	check_eq(ids, [[1], [2, 3], [2, 3]], "equal blocks are reused")
	var glass := world.block_set.get_block(3)
	check_eq([glass.alpha_mode, glass.color.a], [VoxelBlock.ALPHA_BLEND, 0.5])


func test_a_bad_file_changes_nothing():
	file.place(bar, ORIGIN)
	var lying := file.to_bytes()
	lying.encode_u32(56, 0x7FFFFFFF)
	var paths := [
		write_file("empty.vox", []),
		write_file("cut.vox", file.to_bytes().slice(0, -9)),
		write_file("lying.vox", lying),
		"res://project.godot",
		temp_path("missing.vox"),
	]
	file.place(bar, Vector3i(LIMIT + 9, 0, 0))
	for path: String in paths + [file.save(temp_path("far.vox"))]:
		expect_error(path)
		check(world.import_vox(path) != OK)
	check_eq([world.get_layers(), world.block_set], [[ground], null])


func test_a_palette_alone_is_not_called_corrupt():
	expect_error("holds no model")
	check_eq(world.import_vox(VoxFile.new().save(temp_path("palette.vox"))), ERR_INVALID_DATA)


func test_a_wide_world_survives_an_export():
	for at in [Vector3i(-400, 3, 7), Vector3i(0, 300, 0), Vector3i(255, -1, -700)]:
		file.place(bar, at)
	file.add_material(1, {_type = "_emit", _emit = "0.5", _flux = "2"})
	import()
	world.get_layers()[1].position = Vector3i(1, 2, 3)
	var other := export_and_import()
	check_eq(Voxels.colors(other), Voxels.colors(world))
	check_eq(other.block_set.get_block(other.get_voxel(Vector3i(0, 2, -298))).emission_energy, 2.0)


func test_too_many_colours_are_reduced():
	world.block_set = VoxelBlockSet.new()
	for id in range(1, 301):
		var block := VoxelBlock.new()
		block.id = id
		block.color = Color8(id % 20 * 12, id % 19 * 12, 0)
		world.block_set.add_block(block)
		ground.set_voxel(Vector3i(id, 0, 0), id)
	expect_warning("255 colours")
	var other := export_and_import()
	check_eq(other.get_layers()[0].voxel_count, 300)
	check(other.block_set.blocks.size() <= 255)


func test_an_empty_world_survives_an_export():
	check_eq(export_and_import().get_aabb(), AABB())
