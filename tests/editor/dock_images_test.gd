@tool
extends "res://support/dock_suite.gd"

const OLD: Array[Color] = [Color.RED, Color.GREEN, Color.BLUE, Color.YELLOW]


func test_a_sheet_extends_the_atlas() -> void:
	var path := await _import(sheet([Color.CYAN, Color(0, 0, 0, 0), Color.MAGENTA, Color.BLUE], 4))
	for kind: Kind in [Kind.OWN, Kind.EXTERNAL_SET, Kind.INSTANCED, Kind.INHERITED]:
		await open(kind)
		await step("dropping", _drop.bind([path]))
		await check_survives_saving()
		check_eq(_slot_colors(world.block_set.atlas, 6), OLD + [Color.CYAN, Color.MAGENTA])
		check_eq(_new_tiles(), [4, 5, 2], "no block for the blank, and no second blue tile")
	await _drop([path])
	check("nothing to add" in await accept_message(dock))


func test_a_first_sheet_becomes_the_atlas() -> void:
	var path := await _import(sheet([Color.CYAN, Color.CYAN, Color(1, 1, 1, 0.5)], 3, 8))
	var single := await _import(sheet([Color.RED], 1, 32))
	await open()
	world.block_set = null
	await aim()
	await step("dropping", _drop.bind([path], 8))
	check_eq(world.block_set.atlas.resource_path, path)
	check_eq(world.block_set.tile_size, Vector2i(8, 8))
	check_eq(world.block_set.blocks.size(), 2)
	check_eq(world.block_set.blocks[1].alpha_mode, VoxelBlock.ALPHA_BLEND)
	await step("dropping a larger tile", _drop.bind([single], 32))
	await check_survives_saving()
	check_eq(world.block_set.blocks[2].tile, 3)
	check_eq(_slot_colors(world.block_set.atlas, 4)[1], Color.CYAN)
	check_near(_slot_colors(world.block_set.atlas, 4)[3], Color.RED, 0.01)


func test_the_normal_atlas_grows_too() -> void:
	var paths := [await _import(sheet([Color.CYAN], 1)), await _import(sheet([Color.BLACK], 1))]
	await open()
	world.block_set.normal_atlas = ImageTexture.create_from_image(sheet(OLD, 2))
	await step("dropping two files", _drop.bind(paths))
	check_eq(_new_tiles(), [4, 5])
	check_eq(world.block_set.normal_atlas.get_size(), world.block_set.atlas.get_size())
	check_eq(_slot_colors(world.block_set.normal_atlas, 4), OLD)
	check_near(_slot_colors(world.block_set.normal_atlas, 5)[4], Color(0.5, 0.5, 1), 0.01)


func test_other_things_are_refused() -> void:
	await open()
	check(not dock._can_drop_data(Vector2.ZERO, {type = "files", files = ["res://project.godot"]}))
	check(not dock._can_drop_data(Vector2.ZERO, "text"))


func _import(image: Image) -> String:
	var path := new_path("png")
	image.save_png(path)
	var files := EditorInterface.get_resource_filesystem()
	files.scan()
	while files.is_scanning() or not ResourceLoader.exists(path) or not files.get_file_type(path):
		await frames(1)
	await frames(5)
	return path


func _drop(paths: Array, side := 16) -> void:
	var data := {type = "files", files = paths}
	check(dock._can_drop_data(Vector2.ZERO, data))
	dock._drop_data(Vector2.ZERO, data)
	if dock.image_dialog.visible:
		dock.image_dialog.tile_width.value = side
		dock.image_dialog.tile_height.value = side
		dock.image_dialog.get_ok_button().pressed.emit()
	await frames(2)


func _new_tiles() -> Array:
	return world.block_set.blocks.slice(3).map(func(block: VoxelBlock) -> int: return block.tile)


func _slot_colors(atlas: Texture2D, count: int) -> Array:
	var side := world.block_set.tile_size.x
	var columns := floori(atlas.get_size().x / side)
	var colors := []
	for slot in count:
		var place := Vector2i(slot % columns, floori(float(slot) / columns))
		colors.append(atlas.get_image().get_pixelv(place * side))
	return colors
