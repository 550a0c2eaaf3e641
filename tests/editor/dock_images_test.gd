@tool
extends "res://support/dock_suite.gd"

const STRIP: Array[Color] = [Color.RED, Color.GREEN, Color.BLUE, Color.YELLOW]


func test_a_folder_makes_a_block_of_each_group_of_images() -> void:
	var folder := await _folder(
		{
			"oak_top": sheet([Color.YELLOW], 1),
			"oak_side": sheet([Color.RED], 1, 64),
			"oak_side_n": sheet([Color.BLUE], 1),
			"oak_side_normal": sheet([Color.BLUE], 1),
			"stone": sheet([Color.GRAY], 1),
			"wet/lava": sheet(STRIP, 1),
			"wet/ice": sheet([Color(1, 1, 1, 0.5)], 1),
		}
	)
	for kind: Kind in [Kind.OWN, Kind.EXTERNAL_SET, Kind.INSTANCED]:
		await open(kind)
		await step("dropping", drop.bind([folder]))
		await check_survives_saving()
		check_eq(_new("resource_name"), ["oak", "stone 2", "ice", "lava"])
	var oak := world.block_set.find_block("oak")
	var top := load(folder + "oak_top.png")
	check_eq(oak.tile_texture, load(folder + "oak_side.png"))
	check_eq(Array(oak.face_textures), [null, null, top, top, null, null])
	check_eq(_new("alpha_mode"), [0, 0, VoxelBlock.ALPHA_BLEND, 0])
	check_eq(world.block_set.get_average_color(world.block_set.blocks[-1].id), STRIP[0])
	oak.resource_name = "renamed"
	var steps := history().get_current_action()
	await drop([folder])
	await drop([folder + "oak_side.png"])
	check_eq([_new("id").size(), history().get_current_action()], [4, steps], "nothing is new")
	check_eq(state.block_id, oak.id)


func test_a_block_gains_faces_and_follows_its_repainted_file() -> void:
	var images := {"log_side": sheet([Color.RED], 1), "log_top": sheet([Color.GREEN], 1)}
	var folder := await _folder(images.merged({"lava": sheet(STRIP, 1)}))
	await open()
	await step("dropping a side", drop.bind([folder + "log_side.png"]))
	await step("dropping its top", drop.bind([folder + "log_top.png"]))
	await step("dropping a strip", drop.bind([folder + "lava.png"]))
	check_eq(_new("resource_name"), ["log", "lava"])
	var id: int = _new("id")[0]
	check_eq(world.block_set.get_average_color(id), Color.GREEN)
	sheet([Color.CYAN], 1, 32).save_png(folder + "log_top.png")
	EditorInterface.get_resource_filesystem().reimport_files([folder + "log_top.png"])
	await frames(5)
	check_eq(world.block_set.get_average_color(id), Color.CYAN)
	var holed := sheet([Color.RED], 1)
	holed.set_pixel(0, 0, Color.TRANSPARENT)
	holed.save_png(folder + "log_side.png")
	EditorInterface.get_resource_filesystem().reimport_files([folder + "log_side.png"])
	await frames(5)
	check_eq(world.block_set.get_block(id).alpha_mode, VoxelBlock.ALPHA_CUTOUT)

	state.block_id = id
	dock.tiles.target.select(2)
	await step("choosing a slot for the top", dock.tiles.view.slot_clicked.emit.bind(2))
	check_eq(world.block_set.get_average_color(id), Color.BLUE)
	check_eq(world.block_set.get_block(id).face_textures[0], load(folder + "log_side.png"))


func test_a_first_sheet_becomes_the_atlas_and_a_second_the_blocks_own() -> void:
	var image := Image.create_empty(2 + 4 * 9 + 3, 11, false, Image.FORMAT_RGBA8)
	var colors := [Color.CYAN, Color.CYAN, Color(0, 0, 0, 0), Color(1, 1, 1, 0.5)]
	for slot in colors.size():
		image.fill_rect(Rect2i(2 + slot * 9, 2, 8, 8), colors[slot])
	var folder := await _folder({"first": image, "second": sheet(STRIP, 2, 32)})
	await open()
	world.block_set = null
	await aim()
	await step("dropping", _cut.bind(folder + "first.png", [8, 2, 1]))
	var block_set := world.block_set
	check_eq(block_set.atlas, load(folder + "first.png"))
	check_eq([block_set.atlas_margin, block_set.atlas_separation], [Vector2i(2, 2), Vector2i.ONE])
	check_eq(_new("tile", 0), [0, 3], "no block for the blank, and no second cyan one")
	check_eq(_new("alpha_mode", 0), [0, VoxelBlock.ALPHA_BLEND])
	await step("dropping larger tiles", _cut.bind(folder + "second.png", [32, 0, 0]))
	await check_survives_saving()
	check_eq(_new("id", 2).map(world.block_set.get_average_color), Array(STRIP))
	check_eq(_new("tile_texture", 2)[0].get_size(), Vector2(32, 32))
	for again: Array in [["first.png", [8, 2, 1]], ["second.png", [32, 0, 0]]]:
		await _cut(folder + again[0], again[1])
		check("nothing to add" in await accept_message(dock))
	await step("dropping it whole", _cut.bind(folder + "second.png", []))
	check_eq(_new("tile_texture", 6), [load(folder + "second.png")])


func test_other_things_are_refused() -> void:
	await open()
	for path: String in ["res://project.godot", "res://harness/"]:
		check(not dock._can_drop_data(Vector2.ZERO, {type = "files", files = [path]}))
	check(not dock._can_drop_data(Vector2.ZERO, "text"))


## Returns a new folder with these images, by their names.
func _folder(images: Dictionary) -> String:
	var folder := new_path("art") + "/"
	var paths := []
	for stem: String in images:
		paths.append(folder + stem + ".png")
		DirAccess.make_dir_recursive_absolute(paths[-1].get_base_dir())
		images[stem].save_png(paths[-1])
	await import_files(paths)
	return folder


## [param sides] are the tile size, the margin and the separation, or none for what is offered.
func _cut(path: String, sides: Array) -> void:
	await drop([path])
	var dialog := dock.file_drop.sheet_dialog
	check(dialog.visible)
	for row in sides.size():
		for box: SpinBox in dialog.boxes.values()[row]:
			box.value = sides[row]
	dialog.get_ok_button().pressed.emit()
	await frames(2)


func _new(property: String, first := 3) -> Array:
	return Array(world.block_set.blocks).slice(first).map(func(block): return block.get(property))
