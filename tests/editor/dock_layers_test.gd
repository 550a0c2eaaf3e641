@tool
extends "res://support/dock_suite.gd"

const CELL := Vector3i(8, 0, 0)


func test_in_a_plain_scene() -> void:
	await _change_layers(Kind.OWN, ["Ground"])


func test_in_an_instanced_scene() -> void:
	await _change_layers(Kind.INSTANCED, ["Ground", "Top"])


func test_among_editable_children() -> void:
	await _change_layers(Kind.NESTED, ["Ground", "Top"])


func test_in_an_inherited_scene() -> void:
	await _change_layers(Kind.INHERITED, ["Ground", "Top"])


func test_a_click_selects_the_node() -> void:
	await open()
	await click(dock.layers.tree, _row_rect(1).get_center())
	check_eq(EditorInterface.get_selection().get_selected_nodes(), [world.get_layer("Ground")])


func test_merging_keeps_all_of_each_cell() -> void:
	await open()
	var top := world.get_layer("Top")
	var ground := world.get_layer("Ground")
	top.position = Vector3i(3, 1, -5)
	ground.position = Vector3i(-1, 0, 0)
	var far := Vector3i(90000, -90000, 90000)
	top.set_voxel(far, 2)
	top.merge_voxel(far, 2, VoxelTransform.FLIP_Y)
	top.set_tile(far, 3)
	top.set_user_data(far, 7)
	top.set_point_type(far, VoxelWord.POINT_SMOOTH_Y)
	top.set_cell_metadata(far, {gold = 5})
	top.set_voxel(CELL, 2, VoxelTransform.FLIP_Y)
	ground.set_voxel(CELL, 2)
	ground.set_cell_metadata(CELL, "floor")
	ground.set_voxel(CELL * 2, 2)
	top.set_voxel(CELL * 2, 1)
	var word := top.get_word(far)
	var triangles := world.bake_mesh().get_faces().size()
	await step("merging", press.bind(dock.layers, "MoveDown"))
	check_eq(ground.get_word(far), word)
	check_eq(ground.get_partner(far), PackedVoxel.pack(2, VoxelTransform.FLIP_Y))
	check_eq(ground.get_cell_metadata(far), {gold = 5})
	check_eq(ground.get_packed(CELL), PackedVoxel.pack(2, 0))
	check_eq(
		ground.get_partner(CELL), PackedVoxel.pack(2, VoxelTransform.FLIP_Y), "both slabs showed"
	)
	check_eq(ground.get_cell_metadata(CELL), "floor")
	check_eq(ground.get_partner(CELL * 2), -1, "the cube hid the slab")
	check_eq(world.bake_mesh().get_faces().size(), triangles)
	await check_survives_saving()


func test_a_block_that_is_only_a_scene_leaves_what_it_is_merged_over() -> void:
	await open()
	var scene := PackedScene.new()
	var node := Node3D.new()
	node.name = "Torch"
	scene.pack(node)
	node.free()
	var torch := VoxelBlock.new()
	torch.scene = scene
	torch.scene_only = true
	var id := world.block_set.add_block(torch)
	var ground := world.get_layer("Ground")
	ground.set_voxel(CELL, 1)
	world.get_layer("Top").set_voxel(CELL, id)
	await press(dock.layers, "MoveDown")
	check_eq([ground.get_voxel(CELL), ground.get_partner(CELL)], [1, PackedVoxel.pack(id, 0)])


func test_a_replacing_layer_hides_what_it_is_merged_over() -> void:
	await open()
	state.layer.compositing = VoxelLayer.COMPOSITING_REPLACE
	state.layer.set_voxel(Vector3i.ZERO, 3)
	await step("merging", press.bind(dock.layers, "MoveDown"))
	check_eq([world.get_voxel(Vector3i.ZERO), world.get_partner(Vector3i.ZERO)], [3, -1])


func test_a_merge_that_loses_a_shape_asks_first() -> void:
	await open()
	state.layer.set_voxel(CELL, 3)
	world.get_layer("Ground").set_voxel(CELL, 2)
	world.get_layer("Ground").merge_voxel(CELL, 2, VoxelTransform.FLIP_Y)
	await press(dock.layers, "MoveDown")
	check_eq(world.get_layers().size(), 2)
	check((await accept_message(dock.layers)).begins_with("1 cell"))
	check_eq(world.get_layers().size(), 1)


func test_an_unreadable_layer_is_not_merged() -> void:
	for layer_name: String in ["Top", "Ground"]:
		await open()
		var damaged := world.get_layer(layer_name)
		damaged.clear()
		expect_error("cannot read")
		damaged.data = PackedByteArray([1, 2, 3])
		await press(dock.layers, "MoveDown")
		check('"%s" could not be read' % layer_name in await accept_message(dock.layers))
		check_eq(world.get_layers().size(), 2)
		check_eq(damaged.data, PackedByteArray([1, 2, 3]))
		check(not history().has_undo())


func test_an_emptied_layer_is_merged() -> void:
	await open()
	for cell in state.layer.get_used_cells():
		state.layer.erase_voxel(cell)
	await step("merging", press.bind(dock.layers, "MoveDown"))
	check_eq(world.get_layers().size(), 1)


func test_the_height_slider() -> void:
	await open()
	check_eq([dock.height.slider.min_value, dock.height.slider.max_value], [0.0, 4.0])
	dock.height.slider.value = 2
	check_eq(_top_height(), 2)
	await aim("Ground")
	check_eq(_top_height(), 2, "another layer of the same world")
	await click(dock.height.toggle)
	check_eq(_top_height(), 4)
	dock.height.slider.value = 1
	state.set_target(null, null)
	check_eq(_top_height(), 4, "no target")
	await aim()
	dock.height.slider.value = 0
	check(not history().has_undo())
	dock.free()
	check_eq(_top_height(), 4, "no dock")


func _change_layers(kind: Kind, names_left: Array) -> void:
	await open(kind)
	await step("hiding", _click_eye.bind(0))
	check(dock.layers.find_child("MoveDown", true, false).disabled, "one of the two is hidden")
	await check_survives_saving()
	await step("showing", _click_eye.bind(0))
	await step("adding", press.bind(dock.layers, "Add"))
	await aim("Layer")
	await step("renaming", _rename.bind("Top"))
	await check_survives_saving()
	await aim("Top2")
	state.layer.set_voxel(CELL, 2)
	await step("merging", press.bind(dock.layers, "MoveDown"))
	await aim("Top")
	if kind != Kind.OWN:
		await press(dock.layers, "Rename")
		check("another scene" in await accept_message(dock.layers))
	await step("merging again", press.bind(dock.layers, "MoveDown"))
	await check_survives_saving()
	check_eq(world.get_layers().map(func(layer: Node) -> String: return layer.name), names_left)
	check_eq(world.get_layer("Ground").voxel_count, 21)


func _row_rect(row: int) -> Rect2:
	return dock.layers.tree.get_item_area_rect(dock.layers.tree.get_root().get_child(row))


func _click_eye(row: int) -> void:
	# A tree's buttons do not answer pushed events.
	var tree := dock.layers.tree
	tree.button_clicked.emit(tree.get_root().get_child(row), 0, 0, MOUSE_BUTTON_LEFT)


func _rename(text: String) -> void:
	await press(dock.layers, "Rename")
	var field: LineEdit = dock.layers.tree.find_children("*", "LineEdit", true, false)[0]
	check(field.is_visible_in_tree(), "the name can be typed")
	field.text = text
	field.text_submitted.emit(text)


func _top_height() -> int:
	return world.raycast(Vector3(0.5, 20, 0.5), Vector3(0.5, -20, 0.5)).cell.y
