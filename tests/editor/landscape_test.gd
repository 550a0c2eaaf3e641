@tool
extends "res://support/paint_suite.gd"
## The landscape brushes, the mix, and strokes that follow the ground.

const FlatSource := preload("res://support/flat_source.gd")


func test_sculpting_from_an_empty_layer():
	await begin()
	plugin.options.soil_picker.item_selected.emit(plugin.options.soil_picker.get_item_index(WOOD))
	await key(KEY_4)
	await key(KEY_BRACKETRIGHT, KEY_MASK_SHIFT)
	await move(top(0, 0))
	check(plugin.painter.session.ghost.marks.is_visible_in_tree(), "a preview")
	check("by 5" in plugin.painter.get_hint())
	await check_step(click.bind(top(0, 0)))
	check_eq(_column(0, 0), [WOOD, WOOD, WOOD, WOOD, STONE, 0])
	held = KEY_MASK_SHIFT
	plugin.options.strength_box.value = 2
	await check_step(click.bind(top(0, 0, 5)))
	check_eq(_column(0, 0), [WOOD, WOOD, STONE, 0, 0, 0])
	held = 0
	await key(KEY_6)
	await check_step(drag.bind(top(0, 0, 3), top(9, 0)))
	check_eq(_column(9, 0), _column(0, 0))
	layer.fill_box(Vector3i(4, 3, 0), Vector3i(4, 5, 0), STONE)
	await key(KEY_7)
	await check_step(click.bind(top(4, 2, 3)))
	check_eq(_column(4, 0).slice(3), [0, 0, 0])
	await check_saved()


func test_a_stroke_stays_where_it_began_while_the_ground_rises():
	await begin()
	layer.fill_box(Vector3i(-20, -1, -20), Vector3i(20, -1, 20), STONE)
	await key(KEY_4)
	await press(top(0, 0))
	var raised := contents()
	await move(top(0, 0) + Vector3(0.1, 0, 0.1))
	check_eq(contents(), raised)
	await key(KEY_ESCAPE)
	await button(false)
	check_eq(layer.voxel_count, 41 * 41, "cancelled")


func test_each_brush_follows_the_ground():
	await begin()
	look(Vector3(0, 24, 8), Vector3.ZERO)
	for x in range(-7, 8):
		layer.fill_box(Vector3i(x, -3, -5), Vector3i(x, _ridge(x), 5), STONE)
	plugin.state.block_id = WOOD
	await key(KEY_G, KEY_MASK_SHIFT)
	for brush: Key in [KEY_N, KEY_U, KEY_I, KEY_L, KEY_B]:
		for action: Key in [KEY_E, KEY_G, KEY_W]:
			await key(action)
			await key(brush)
			await check_step(drag.bind(top(-6, 0), top(6, 0)))
			for x in range(-6, 7):
				var cell := Vector3i(x, _ridge(x) + int(action == KEY_E), 0)
				check_eq(layer.get_voxel(cell), 0 if action == KEY_W else WOOD, str([brush, cell]))
			await undo()


func test_a_mix_is_made_in_the_bar():
	await begin()
	await key(KEY_B)
	await key(KEY_M, KEY_MASK_SHIFT)
	plugin.state.block_id = WOOD
	await key(KEY_N, KEY_MASK_SHIFT)
	var rows := plugin.options.mix_entries.rows
	rows[STONE].get_node(^"Weight").value = 3
	look(Vector3(0, 40, 10), Vector3.ZERO)
	await check_step(drag.bind(top(-10, -10), top(9, 9)))
	check_eq(layer.voxel_count, 400)
	check_near(layer.count_blocks()[STONE], 300, 30)
	rows[STONE].get_node(^"Close").pressed.emit()
	await key(KEY_G)
	await drag(top(-10, -10, 1), top(9, 9, 1))
	check_eq(layer.count_blocks(), {WOOD: 400})


func test_another_layers_ground_takes_plants_but_does_not_move():
	await begin()
	var land := layer
	land.fill_box(Vector3i(-20, 2, -20), Vector3i(20, 2, 20), STONE)
	layer = world.add_layer("Plants")
	layer.owner = root
	await select(layer)
	await key(KEY_4)
	await click(top(0, 0, 3))
	check('"Layer"' in plugin.painter.session.warning)
	check_eq([land.voxel_count, layer.voxel_count], [41 * 41, 0])
	await key(KEY_8)
	plugin.state.block_id = SLAB
	await check_step(click.bind(top(0, 0, 3)))
	check_near(layer.voxel_count, 225 * 0.3, 20)
	check(layer.get_used_cells().all(func(cell: Vector3i) -> bool: return cell.y == 3))
	held = KEY_MASK_SHIFT
	await check_step(click.bind(top(0, 0, 3)))
	check_eq([land.voxel_count, layer.voxel_count], [41 * 41, 0])


func test_an_endless_layer_stores_only_what_moved():
	await begin()
	layer.source = FlatSource.new()
	var untouched := layer.data
	await world.wait_view()
	var land := layer.get_voxel(Vector3i.DOWN)
	await key(KEY_5)
	await click(top(0, 0))
	check(layer.data.size() < 2000)
	await undo()
	check_eq(layer.data, untouched)
	await redo()
	await save_and_reopen()
	check_eq(Array(layer.get_box(Vector3i(0, -4, 0), Vector3i.DOWN)), [land, 0, 0, 0])


func test_a_house_in_another_layer_keeps_its_ground():
	await begin()
	layer.fill_box(Vector3i(-20, -3, -20), Vector3i(20, 0, 20), STONE)
	var house := world.add_layer("House")
	house.owner = root
	house.fill_box(Vector3i(-6, 1, -2), Vector3i(-2, 3, 2), WOOD)
	await select(layer)
	await key(KEY_4)
	await check_step(click.bind(top(0, 0, 1)))
	check_eq([_column(2, 0)[1], _column(-2, 0)], [STONE, [STONE, 0, 0, 0, 0, 0]])


func test_an_imported_pattern_gets_its_blocks_in_each_stroke():
	for tool: Key in [KEY_P, KEY_8]:
		await begin(make_scene(str(tool)))
		var pattern := _make_imported_pattern()
		plugin.options.pattern_picker.resource_changed.emit(pattern)
		plugin.commands.settings.scatters_pattern = true
		layer.fill_box(Vector3i(-20, -1, -20), Vector3i(20, -1, 20), STONE)
		await key(tool)
		await press(top(0, 0))
		await key(KEY_ESCAPE)
		await button(false)
		check_eq([world.block_set.blocks.size(), _names_on_ground()], [4, []], "cancelled")
		await move(top(1, 0))
		if tool == KEY_P:
			var ghost: VoxelWorld = plugin.painter.session.ghost.worlds[0]
			var shown := ghost.block_set.get_block(ghost.get_child(0).get_voxel(Vector3i.ZERO))
			check_eq(shown.resource_name, "stem", "the preview")
		await check_step(click.bind(top(0, 0)))
		check_eq(_names_on_ground(), ["cap", "stem"])
		await undo()
		check_eq(world.block_set.blocks.size(), 4, "the blocks go with the stroke")

		# In another world, one name has another id, and the ids from before are taken.
		await open(make_scene("other%d" % tool))
		world.block_set.get_block(STAIR).resource_name = "cap"
		world.block_set.add_block(VoxelBlock.new())
		layer.fill_box(Vector3i(-20, -1, -20), Vector3i(20, -1, 20), STONE)
		await key(tool)
		await click(top(0, 0))
		await click(top(9, 0))
		await save_and_reopen()
		check_eq([world.block_set.blocks.size(), _names_on_ground()], [6, ["cap", "stem"]])
		check_eq(plugin.commands.settings.pattern, pattern)


## As the importer makes it: its ids are its own, and its blocks have names.
func _make_imported_pattern() -> VoxelPattern:
	var model := VoxelLayer.new()
	var blocks: Array[VoxelBlock] = []
	for title: String in ["stem", "cap"]:
		blocks.append(VoxelBlock.new())
		blocks[-1].id = blocks.size()
		blocks[-1].resource_name = title
		model.set_voxel(Vector3i(0, blocks.size() - 1, 0), blocks.size())
	var pattern := model.copy(Vector3i.ZERO, Vector3i.UP)
	model.free()
	pattern.blocks = blocks
	return pattern


func _names_on_ground() -> Array:
	var names := {}
	for cell in layer.get_used_cells():
		if cell.y >= 0:
			names[world.block_set.get_block(layer.get_voxel(cell)).resource_name] = true
	names.sort()
	return names.keys()


func _ridge(x: int) -> int:
	return maxi(4 - absi(x), -1)


func _column(x: int, z: int) -> Array:
	return Array(layer.get_box(Vector3i(x, 0, z), Vector3i(x, 5, z)))
