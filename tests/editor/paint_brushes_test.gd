@tool
extends "res://support/paint_suite.gd"
## Each brush, and the mirrors.


func test_cube_and_sphere():
	await begin()
	await key(KEY_U)
	await check_step(click.bind(top(-3, 0)))
	check_filled(Vector3i(-4, 0, -1), Vector3i(-2, 2, 1), STONE)
	check_eq(layer.voxel_count, 27)
	await key(KEY_I)
	await key(KEY_BRACKETLEFT)
	await key(KEY_BRACKETLEFT)
	await check_step(click.bind(top(5, 0)))
	check_eq(layer.voxel_count, 27 + 19)
	await check_saved()


func test_line_and_box():
	await begin()
	await key(KEY_L)
	await press(top(-4, -4))
	await move(top(5, -4))
	await move(top(-1, -1))
	check_eq(layer.voxel_count, 0, "only the ghost so far")
	await button(false)
	check_eq(layer.voxel_count, 4)
	check_eq(layer.get_voxel(Vector3i(-2, 0, -2)), STONE)
	layer.clear()
	await key(KEY_B)
	await key(KEY_BRACKETRIGHT)
	await key(KEY_BRACKETRIGHT)
	await check_step(drag.bind(top(0, 0), top(3, 4)))
	check_eq(layer.voxel_count, 4 * 3 * 5)
	layer.clear()
	await key(KEY_H, KEY_MASK_SHIFT)
	await check_step(drag.bind(top(0, 0), top(3, 4)))
	check_eq(layer.voxel_count, 4 * 3 * 5 - 2 * 3)
	await check_saved()


func test_a_face_is_pulled_and_pushed():
	await begin()
	layer.fill_box(Vector3i.ZERO, Vector3i(2, 0, 2), STONE)
	layer.set_voxel(Vector3i(3, 0, 0), WOOD)
	await key(KEY_E, KEY_MASK_SHIFT)
	await check_step(drag.bind(top(1, 1, 1), top(1, 1, 4)))
	check_filled(Vector3i.ZERO, Vector3i(2, 3, 2), STONE)
	check_eq(layer.voxel_count, 37)
	held = KEY_MASK_SHIFT
	await check_step(click.bind(top(1, 1, 4)))
	check_eq(layer.voxel_count, 28)
	await check_saved()


func test_a_flood_fills_only_what_is_fenced_in():
	await begin()
	layer.fill_box(Vector3i.ZERO, Vector3i(5, 0, 5), WOOD)
	layer.fill_box(Vector3i(1, 0, 1), Vector3i(4, 0, 4), 0)
	await key(KEY_B, KEY_MASK_SHIFT)
	await click(top(-3, 2))
	check_eq(layer.voxel_count, 20)
	check("fenced" in plugin.painter.session.warning)
	await check_step(click.bind(top(2, 2)))
	check_filled(Vector3i(1, 0, 1), Vector3i(4, 0, 4), STONE)
	await key(KEY_W)
	await check_step(click.bind(top(0, 0, 1)))
	check_eq(layer.count_blocks(), {STONE: 16})
	await check_saved()


func test_a_stamp_is_turned_and_mirrored():
	await begin()
	layer.set_box(Vector3i.ZERO, Vector3i(2, 0, 0), [STONE, 0, WOOD])
	plugin.commands.settings.pattern = layer.copy(Vector3i.ZERO, Vector3i(2, 0, 0))
	layer.clear()
	await key(KEY_P)
	await key(KEY_1, KEY_MASK_SHIFT)
	await check_step(click.bind(top(2, 0)))
	var row := layer.get_box(Vector3i(-4, 0, 0), Vector3i(3, 0, 0))
	check_eq(Array(row), [WOOD, 0, STONE, 0, 0, STONE, 0, WOOD])
	await key(KEY_S)
	await check_step(click.bind(top(2, 4)))
	check_eq(Array(layer.get_box(Vector3i(2, 0, 3), Vector3i(2, 0, 5))), [STONE, 0, WOOD])
	await check_saved()


func test_choosing_an_imported_pattern_adds_its_blocks_in_one_step():
	await begin()
	layer.set_voxel(Vector3i.ZERO, STONE)
	var pattern := layer.copy(Vector3i.ZERO, Vector3i.ZERO)
	layer.clear()
	pattern.blocks = [VoxelBlock.new()]
	pattern.blocks[0].id = STONE
	pattern.blocks[0].resource_name = "minecraft:tuff"
	plugin.commands.settings.change(&"pattern", pattern)
	await key(KEY_P)
	await check_step(click.bind(top(2, 0)))
	check_eq(layer.count_blocks(), {world.block_set.find_block("minecraft:tuff").id: 1})
	await undo()
	await undo()
	check_eq(world.block_set.find_block("minecraft:tuff"), null)


func test_mirrors_flip_stairs_and_can_be_moved():
	await begin()
	plugin.state.block_id = STAIR
	for code: Key in [KEY_1, KEY_2, KEY_3]:
		await key(code, KEY_MASK_SHIFT)
	await check_step(click.bind(top(2, 3)))
	check_eq(layer.voxel_count, 8)
	var image := PackedVoxel.transform(layer.get_packed(Vector3i(-3, -1, -4)))
	check_eq(VoxelTransform.to_basis(image).z, Vector3.BACK)
	check_eq(VoxelTransform.to_basis(image).y, Vector3.DOWN)
	layer.clear()
	await move(top(4, 4))
	await key(KEY_M)
	await click(top(5, 4))
	check_eq(layer.voxel_count, 2)
	check_eq(layer.get_voxel(Vector3i(3, 0, 4)), STAIR)


func test_every_brush_with_every_action():
	set_timeout(240)
	await begin()
	plugin.state.tile = 3
	for action: StringName in [&"place", &"erase", &"replace", &"merge", &"tile", &"smooth"]:
		for brush: StringName in [
			&"cell", &"cube", &"sphere", &"line", &"box", &"face", &"flood", &"stamp"
		]:
			layer.clear()
			layer.fill_box(Vector3i(-1, 0, -1), Vector3i(5, 1, 5), WOOD)
			layer.fill_box(Vector3i(0, 1, 0), Vector3i(4, 1, 4), 0)
			plugin.commands.settings.pattern = layer.copy(Vector3i.ZERO, Vector3i(1, 0, 1))
			for command: StringName in [action, brush]:
				await move_to_pixel(
					plugin.strip.get_node(NodePath(command)).get_global_rect().get_center()
				)
				await button(true)
				await button(false)
				check(plugin.commands.is_on(command), command)
			await check_step(drag.bind(top(1, 2, 1), top(3, 2, 1)))
	await check_saved()
