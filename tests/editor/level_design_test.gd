@tool
extends "res://support/paint_suite.gd"
## A whole level, made with the mouse and the keys, and then undone.

const VoxFile := preload("res://support/vox_file.gd")
const WorldMenu := preload("res://addons/voxel_arena/editor/menu/world_menu.gd")

## The top cell of the plain. The house's floor lies on it.
const PLAIN := -1
const HILL := Vector2i(-22, -8)
const RIVER: Array[Vector2i] = [
	Vector2i(20, -28), Vector2i(26, -8), Vector2i(19, 10), Vector2i(24, 28)
]
const ROAD: Array[Vector2i] = [Vector2i(-42, -12), HILL, Vector2i(-8, 8), Vector2i(12, 10)]
const WOOD_MIDDLE := Vector2i(-18, 22)


func test_a_hill_with_a_road_a_river_a_wood_and_a_house():
	set_timeout(240)
	await begin()
	world.block_set = load("res://addons/voxel_arena/starter/starter_blocks.tres").duplicate()
	var blocks := world.block_set.blocks.duplicate()
	look(Vector3(0, 75, 50), Vector3.ZERO)
	await _make_hill()
	await _make_river()
	await _make_road()
	await _make_wood()
	await _import_house()
	var built := _whole_world()
	var steps := 0
	while history().has_undo() and steps < 20:
		await undo()
		steps += 1
	check_eq(steps, 9, "one step for each stroke, and one for the import")
	check_eq(world.get_layers(), [layer])
	check_eq(layer.voxel_count, 0)
	check_eq(world.block_set.blocks, blocks)
	for step in steps:
		await redo()
	check(_whole_world() == built, "redone")


func _make_hill() -> void:
	await _choose("grass")
	await key(KEY_1)
	await key(KEY_B)
	await drag(top(-45, -35, PLAIN), top(35, 35, PLAIN))
	await _push(&"raise")
	plugin.options.size_box.value = 45
	plugin.options.strength_box.value = 12
	await _draw([HILL])
	await _push(&"erode")
	await _draw([HILL])
	var summit := _surface(HILL)
	check_near(summit.y, PLAIN + 12, 1)
	check_eq([_name_at(summit), _name_at(summit + Vector3i.DOWN)], ["grass", "dirt"])


func _make_river() -> void:
	await _push(&"lower")
	plugin.options.size_box.value = 9
	plugin.options.strength_box.value = 2
	await _draw(RIVER)
	await _choose("water")
	await _push(&"flood")
	await _draw([RIVER[1]])
	for bend in RIVER:
		check_eq(_surface(bend).y, PLAIN - 1, "between its banks")
		check_eq(_name_at(_surface(bend)), "water")


func _make_road() -> void:
	await _choose("gravel")
	await key(KEY_G)
	await key(KEY_I)
	await key(KEY_G, KEY_MASK_SHIFT)
	await key(KEY_M, KEY_MASK_SHIFT)
	await _choose("cobblestone")
	await key(KEY_N, KEY_MASK_SHIFT)
	var summit := _surface(HILL)
	await _draw(ROAD)
	check_eq(_surface(HILL), summit)
	var paving := {}
	for leg in ROAD.size() - 1:
		for step in 20:
			var column := Vector2(ROAD[leg]).lerp(ROAD[leg + 1], step / 20.0)
			paving[_name_at(_surface(column.round()))] = true
	check_eq(paving, {gravel = true, cobblestone = true}, "the road lies on top, all the way")
	await key(KEY_M, KEY_MASK_SHIFT)


func _make_wood() -> void:
	var nursery := VoxelLayer.new()
	nursery.fill_sphere(Vector3i(0, 5, 0), 2.5, _id("leaves"))
	nursery.fill_box(Vector3i.ZERO, Vector3i(0, 4, 0), _id("log"))
	plugin.options.pattern_picker.resource_changed.emit(
		nursery.copy(Vector3i(-2, 0, -2), Vector3i(2, 7, 2))
	)
	nursery.free()
	await _push(&"scatter")
	plugin.options.size_box.value = 27
	await _choose("tall_grass")
	await _draw([WOOD_MIDDLE, Vector2i(6, -18)])
	await key(KEY_U, KEY_MASK_SHIFT)
	plugin.options.strength_box.value = 70
	await _draw([WOOD_MIDDLE + Vector2i(-12, -2), WOOD_MIDDLE])
	var trees := 0
	for cell in layer.get_used_cells():
		var beneath := _name_at(cell + Vector3i.DOWN)
		if _name_at(cell) in ["log", "tall_grass"] and beneath != "log":
			check_eq(beneath, "grass", str(cell))
			trees += int(_name_at(cell) == "log")
	check(trees >= 8, "%d trees" % trees)


func _import_house() -> void:
	var file := VoxFile.new()
	var voxels: Array[Vector4i] = []
	for index in 5 * 5 * 4:
		@warning_ignore("integer_division")
		voxels.append(Vector4i(index % 5, index / 5 % 5, index / 25, 9))
	file.add_model(Vector3i(5, 5, 4), voxels)
	var menu: WorldMenu = plugin.options.get_child(0)
	menu.get_popup().id_pressed.emit(0)
	menu.file_dialog.hide()
	menu.file_dialog.file_selected.emit(file.save(temp_path("house.vox")))
	await menu.finished
	check_eq(world.get_layer("house").voxel_count, 100)


## Drags over the tops of some columns.
func _draw(columns: Array[Vector2i]) -> void:
	var points := columns.map(
		func(at: Vector2i) -> Vector3: return top(at.x, at.y, _surface(at).y + 1)
	)
	await press(points[0])
	for point: Vector3 in points.slice(1):
		await move(point)
	await button(false)


func _push(command: StringName) -> void:
	await _click_pixel(plugin.strip.get_node(NodePath(command)).get_global_rect().get_center())
	check(plugin.commands.is_on(command), command)


func _choose(block_name: String) -> void:
	plugin.state.block_id = _id(block_name)
	await frames(1)


func _click_pixel(pixel: Vector2) -> void:
	await move_to_pixel(pixel)
	await button(true)
	await button(false)


func _id(block_name: String) -> int:
	return world.block_set.find_block(block_name).id


func _name_at(cell: Vector3i) -> String:
	var block := world.block_set.get_block(layer.get_voxel(cell))
	return block.resource_name if block else ""


## The highest voxel of a column, but for plants.
func _surface(column: Vector2i) -> Vector3i:
	var cell := Vector3i(column.x, 30, column.y)
	while cell.y > -10 and _name_at(cell) in ["", "tall_grass"]:
		cell.y -= 1
	return cell


func _whole_world() -> Array:
	return world.get_layers().map(
		func(each: VoxelLayer) -> PackedInt32Array:
			return each.get_box(Vector3i(-50, -8, -40), Vector3i(40, 24, 40))
	)
