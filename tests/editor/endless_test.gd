@tool
extends "res://support/paint_suite.gd"
## Previewing and painting an endless layer, whose land ends at a height of 0.

const FlatSource := preload("res://support/flat_source.gd")
const WorldMenu := preload("res://addons/voxel_arena/editor/menu/world_menu.gd")

const FAR := Vector3i(5000, 0, -5000)
const DOWN := Vector3i.DOWN

var _database := ""


func test_the_preview_needs_no_input_and_is_no_change() -> void:
	await _begin()
	var saved := FileAccess.get_file_as_string(path)
	await _until(func() -> bool: return world.get_stats().triangles > 0)
	check(not history().has_undo())
	var data := layer.data
	await save_and_reopen()
	check_eq(layer.data, data)
	check(FileAccess.get_file_as_string(path).length() < saved.length() + 100)


func test_the_preview_has_a_far_view() -> void:
	await _begin()
	# The suite's own blocks would make land that is full of faces.
	world.block_set = null
	layer.source = VoxelTerrainSource.new()
	await world.wait_view()
	check(world.get_stats().far_triangles > 0)


func test_painting_is_saved_with_the_scene_and_makes_no_database() -> void:
	await _begin()
	await click(top(0, 0))
	await key(KEY_W)
	await click(top(3, 0))
	check_eq(_probe(), [STONE, 0, WOOD])
	await undo()
	check_eq(_probe(), [STONE, WOOD, WOOD])
	await redo()
	await save_and_reopen()
	await _until_loaded()
	check_eq(_probe(), [STONE, 0, WOOD])
	check_eq(_written(), {STONE: 1})
	expect_error("the editor never writes the game's database")
	check_eq(world.save_database(), ERR_UNAVAILABLE)
	check(not FileAccess.file_exists(_database))

	# The game builds on the saved scene while it is open.
	var text := FileAccess.get_file_as_string(path)
	for run in 2:
		var result := run_godot("res://support/play_endless_scene.gd", [path], 90)
		check("found %d of 1 and 7" % (1 + run) in result.output, result.output)
	await save_and_reopen()
	check_eq(_written(), {STONE: 1})
	check_eq(FileAccess.get_file_as_string(path), text)


func test_what_is_undone_or_cancelled_leaves_no_edit() -> void:
	await _begin()
	var untouched := layer.data
	await key(KEY_R)
	await click(top(0, 0))
	check_eq(plugin.state.block_id, WOOD, "picking")
	await key(KEY_W)
	await press(top(0, 0))
	await move(top(3, 0))
	check(layer.data != untouched)
	await key(KEY_ESCAPE)
	await button(false)
	check_eq(layer.data, untouched, "cancelled")
	await key(KEY_Q)
	await drag(top(0, 0), top(3, 3))
	await key(KEY_V)
	check_eq(_probe(), [0, 0, WOOD])
	check(layer.data != untouched)
	await undo()
	check_eq(_probe(), [0, WOOD, WOOD])
	check_eq(layer.data, untouched, "undone")
	await redo()
	check_eq([_probe(), _written()], [[0, 0, WOOD], {}])


func test_a_click_selects_the_world_and_the_slider_cuts_it() -> void:
	await _begin()
	await select(null)
	await click(top(0, 0))
	await frames(3)
	check_eq(EditorInterface.get_selection().get_selected_nodes(), [world])
	var slider := plugin.dock.height.slider
	await _until(func() -> bool: return slider.min_value <= -16)
	check_eq(slider.max_value, -1.0)
	slider.value = -5
	check_eq(world.raycast(top(0, 0, 9), top(0, 0, -9)).get("cell"), DOWN * 5)


func test_a_layer_merges_into_an_endless_one_but_not_the_reverse() -> void:
	await _begin()
	var untouched := layer.data
	var land := layer
	var house := world.add_layer("House")
	house.set_voxel(FAR + DOWN, SLAB)
	house.set_voxel(DOWN, STONE)
	var merge: Button = plugin.dock.layers.find_child("MoveDown", true, false)
	world.move_child(house, 0)
	await select(land)
	check(merge.disabled and "endless" in merge.tooltip_text)
	world.move_child(land, 0)
	await select(house)
	merge.pressed.emit()
	await frames(3)
	check_eq(world.get_layers(), [land])
	check_eq(_written(), {STONE: 1, WOOD: 1, SLAB: 1}, "the slab shares its cell with the land")
	await undo()
	check_eq([world.get_layers().size(), land.data], [2, untouched])


func test_baking_asks_first_and_takes_what_is_loaded() -> void:
	await _begin()
	var untouched := layer.data
	var menus := plugin.options.find_children("", "MenuButton", true, false)
	var menu: WorldMenu = menus.filter(func(node: Node) -> bool: return node is WorldMenu)[0]
	menu.get_popup().id_pressed.emit(WorldMenu.Item.BAKE)
	await frames(2)
	var question: ConfirmationDialog = menu.get_child(-1)
	check("Only the part that is loaded" in question.dialog_text)
	question.get_ok_button().pressed.emit()
	await menu.finished
	check_near(root.get_node("WorldMesh").get_aabb().end.y, 0.0, 0.01)
	check_eq(layer.data, untouched)


func _begin() -> void:
	set_timeout(240)
	_database = temp_path("game.db")
	var scene: Node = load(make_scene("_finite")).instantiate()
	var source := FlatSource.new()
	source.block = WOOD
	scene.get_node("World").database_path = _database
	scene.get_node("World/Layer").source = source
	await begin(save_nodes(scene))
	await _until_loaded()


func _until_loaded() -> void:
	await _until(func() -> bool: return 0 not in layer.get_box(DOWN * 2, Vector3i(3, -2, 3)))


func _until(condition: Callable) -> void:
	while not condition.call():
		await frames(1)


func _probe() -> Array:
	return [Vector3i.ZERO, Vector3i(3, -1, 0), Vector3i(3, -2, 0)].map(layer.get_voxel)


## How many of each block the scene holds as edits.
func _written() -> Dictionary:
	var finite := VoxelLayer.new()
	finite.data = layer.data
	var counts := finite.count_blocks()
	finite.free()
	return counts
