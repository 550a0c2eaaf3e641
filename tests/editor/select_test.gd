@tool
extends "res://support/paint_suite.gd"
## Everything that can be done to a selection, on a row of three different blocks.

const ROW := [STONE, WOOD, 9]


func test_an_overlapping_move_is_undone():
	await _select_row()
	await check_step(drag.bind(top(0, 0, 1), top(1, 0, 1)))
	check_eq(_row(0, 3), [0] + ROW)
	await undo()
	check_eq(_row(0, 3), ROW + [0])
	check_eq(plugin.painter.selector.box, AABB(Vector3.ZERO, Vector3(3, 1, 1)))


func test_an_interrupted_move_loses_nothing():
	await _select_row()
	await key(KEY_X)
	await move(top(4, 4))
	await button(true, MOUSE_BUTTON_MIDDLE)
	await move(top(5, 4))
	await button(false, MOUSE_BUTTON_MIDDLE)
	await save_and_reopen()
	check_eq(_row(0, 2), ROW)
	check_eq(layer.voxel_count, 3)


func test_move_and_duplicate_by_key():
	await _select_row()
	await key(KEY_X)
	await key(KEY_3)
	await check_step(click.bind(top(1, 3)))
	check_eq(Array(layer.get_box(Vector3i(0, 1, 3), Vector3i(2, 1, 3))), ROW)
	check_eq(layer.voxel_count, 3)
	await key(KEY_C)
	await check_step(click.bind(top(1, 5, 1)))
	check_eq(Array(layer.get_box(Vector3i(0, 1, 5), Vector3i(2, 1, 5))), ROW)
	check_eq(layer.voxel_count, 6)
	await check_saved()


func test_turn_and_flip():
	await _select_row()
	await check_step(key.bind(KEY_A, KEY_MASK_SHIFT))
	check_eq(_row(0, 2), [9, WOOD, STONE])
	await check_step(key.bind(KEY_S))
	check_eq(Array(layer.get_box(Vector3i(1, 0, -1), Vector3i(1, 0, 1))), [9, WOOD, STONE])
	for _turn in 3:
		await key(KEY_S)
	check_eq(_row(0, 2), [9, WOOD, STONE])


func test_fill_and_delete():
	await _select_row()
	await key(KEY_BRACKETRIGHT)
	await check_step(key.bind(KEY_Z))
	check_eq(layer.count_blocks(), {STONE: 6})
	await check_step(key.bind(KEY_DELETE))
	check_eq(layer.voxel_count, 0)
	check(world.is_inside_tree(), "the key did not reach the node")


func test_paste_in_another_layer_and_another_scene():
	await _select_row()
	layer.set_cell_metadata(Vector3i.ZERO, "chest")
	await check_step(key.bind(KEY_X, KEY_MASK_CTRL))
	layer = world.add_layer("Upper")
	await select(layer)
	await key(KEY_V, KEY_MASK_CTRL)
	await check_step(click.bind(top(4, 0)))
	check_eq(_row(3, 5), ROW)
	await open(make_scene("_other"))
	await key(KEY_V, KEY_MASK_CTRL)
	await check_step(click.bind(top(1, 0)))
	check_eq(_row(0, 2), ROW)
	check_eq(layer.get_cell_metadata(Vector3i.ZERO), "chest")
	await check_saved()


func test_save_as_a_pattern():
	await _select_row()
	await key(KEY_P, KEY_MASK_SHIFT)
	var dialog := plugin.painter.selector.save_dialog
	check(dialog.visible)
	dialog.hide()
	dialog.file_selected.emit("res://row.tres")
	var pattern: VoxelPattern = ResourceLoader.load(
		"res://row.tres", "", ResourceLoader.CACHE_MODE_IGNORE
	)
	check_eq([pattern.size, pattern.get_voxel(Vector3i(1, 0, 0))], [Vector3i(3, 1, 1), WOOD])


func _select_row() -> void:
	await begin()
	layer.set_box(Vector3i.ZERO, Vector3i(2, 0, 0), ROW)
	await key(KEY_Q)
	await drag(top(0, 0, 1), top(2, 0, 1))


func _row(from: int, to: int) -> Array:
	return Array(layer.get_box(Vector3i(from, 0, 0), Vector3i(to, 0, 0)))
