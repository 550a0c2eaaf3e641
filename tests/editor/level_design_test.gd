@tool
extends "res://support/paint_suite.gd"
## A whole level, made with the mouse and the keys, and then undone.

const WorldMenu := preload("res://addons/voxel_arena/editor/menu/world_menu.gd")

## The top cell of the plain. The house's floor lies on it.
const PLAIN := -1
const HILL := Vector2i(-22, -8)
const RIVER: Array[Vector2i] = [
	Vector2i(20, -28), Vector2i(26, -8), Vector2i(19, 10), Vector2i(24, 28)
]
const ROAD: Array[Vector2i] = [Vector2i(-42, -12), HILL, Vector2i(-8, 8), Vector2i(12, 10)]
const WOOD_MIDDLE := Vector2i(-18, 22)
const HOUSE_NODES: Array[String] = ["air", "plaster", "glass", "default:brick"]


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
	var menu: WorldMenu = plugin.options.get_child(0)
	menu.get_popup().id_pressed.emit(WorldMenu.Item.IMPORT_MODEL)
	menu.file_dialog.hide()
	menu.file_dialog.file_selected.emit(_write_house())
	await menu.finished
	var house := world.get_layer("house")
	check_eq(house.count_blocks()[_id("glass")], 7, "the set's own block")
	var corner: Vector3i = house.get_used_cells().min()
	check_eq(_surface(Vector2i(corner.x, corner.z)), corner + Vector3i.DOWN, "on the ground")
	check(world.block_set.find_block("default:brick") != null, "a new block")


## A Luanti schematic: walls with a door and windows, under a stepped roof.
func _write_house() -> String:
	var size := Vector3i(7, 8, 7)
	var nodes := StreamPeerBuffer.new()
	nodes.big_endian = true
	for z in size.z:
		for y in size.y:
			for x in size.x:
				nodes.put_u16(_house_node(absi(x - 3), y, z - 3))
	var count := size.x * size.y * size.z
	for param: int in [127, 0]:
		for index in count:
			nodes.put_u8(param)
	var file := StreamPeerBuffer.new()
	file.big_endian = true
	file.put_data("MTSM".to_ascii_buffer())
	for number: int in [4, size.x, size.y, size.z]:
		file.put_u16(number)
	for y in size.y:
		file.put_u8(127)
	file.put_u16(HOUSE_NODES.size())
	for node_name in HOUSE_NODES:
		file.put_u16(node_name.length())
		file.put_data(node_name.to_ascii_buffer())
	file.put_data(nodes.data_array.compress(FileAccess.COMPRESSION_DEFLATE))
	var house := temp_path("house.mts")
	FileAccess.open(house, FileAccess.WRITE).store_buffer(file.data_array)
	return house


## [param x] and [param z] count from the house's middle.
func _house_node(x: int, y: int, z: int) -> int:
	var ring := maxi(x, absi(z))
	if y >= 4:
		return 3 if ring == 7 - y else 0
	if ring < 3 or (z == -3 and x == 0 and y < 2):
		return 0
	return 2 if y == 2 and (mini(x, absi(z)) == 1 and x == 3 or z == 3 and x < 2) else 1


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
