@tool
extends "res://support/dock_suite.gd"


func test_in_a_plain_scene() -> void:
	await _change_blocks(Kind.OWN)


func test_with_an_external_set() -> void:
	await _change_blocks(Kind.EXTERNAL_SET)
	check(not world.block_set.is_built_in(), "the set is still shared")


func test_in_an_instanced_scene() -> void:
	await _change_blocks(Kind.INSTANCED)


func test_among_editable_children() -> void:
	await _change_blocks(Kind.NESTED)


func test_in_an_inherited_scene() -> void:
	await _change_blocks(Kind.INHERITED)


func test_search_and_choice() -> void:
	await open()
	check_eq(_listed(), [1, 2, 3])
	await click(dock.blocks.items, dock.blocks.items.get_item_rect(2).get_center())
	check_eq(state.block_id, 3)
	state.block_id = 2
	await frames(2)
	check_eq(dock.blocks.items.get_selected_items(), PackedInt32Array([1]))
	var found := {"STONE": [1, 2], "slab stone": [2], "3": [3], "cube": [1, 3], "no": []}
	for text: String in found:
		dock.blocks.search.text = text
		dock.blocks.search.text_changed.emit(text)
		check_eq(_listed(), found[text], text)
	await _click_slot("Tile to Paint With", 3)
	check_eq(state.tile, 3)
	check(not history().has_undo(), "choosing is no change")


func test_a_world_without_a_set() -> void:
	await open()
	world.block_set = null
	world.get_layer("Top").set_voxel(Vector3i.ONE, 500)
	await aim()
	check_eq(_listed(), range(1, 13) + [500])
	await step("adding", press.bind(dock.blocks, "Add"))
	check_eq(state.block_id, 2, "the voxels of id 1 keep their look")
	check_eq(_listed(), [2, 1, 500])
	state.block_id = 500
	var color := _swatch(2)
	await step("editing", _edit.bind(&"shape", &"slab_bottom"))
	check_near(world.block_set.get_block(500).color, color, 0.01)
	await check_survives_saving()


func test_the_starter_file_is_left_alone() -> void:
	await open()
	var starter: VoxelBlockSet = load("res://addons/voxel_arena/starter/starter_blocks.tres")
	world.block_set = starter
	await aim()
	await step("editing", _edit.bind(&"color", Color.RED))
	check_eq(starter.get_block(1).color, Color.WHITE)
	await check_survives_saving()


func test_a_drag_in_the_inspector_is_one_step() -> void:
	await open(Kind.INHERITED)
	dock.properties.show()
	await frames(2)
	var shown := dock.properties.inspector.get_edited_object()
	await step(
		"dragging",
		func() -> void:
			for color: Color in [Color.RED, Color.GREEN, Color.BLUE]:
				shown.set(&"color", color)
	)
	check_eq(_swatch(0), Color.BLUE, "the thumbnail follows")
	await check_survives_saving()


func test_a_blocks_light_is_offered_and_shows_at_once() -> void:
	await open()
	world.lighting = true
	world.get_layers()[0].set_voxel(Vector3i(0, 40, 0), state.block_id)
	await _edit(&"light_emission", 9)
	await world.wait_idle()
	check_eq(world.get_block_light(Vector3i(0, 41, 0)), Vector3i(8, 8, 8))


func test_a_rename_leaves_an_alias_but_typing_does_not() -> void:
	await open()
	await _edit(&"Name", "stone")
	var block := world.block_set.get_block(state.block_id)
	block.name_aliases = []
	for typed: String in ["r", "ro", "roc", "rock"]:
		await _edit(&"Name", typed)
	check_eq(block.name_aliases, PackedStringArray(["stone"]))
	await press(dock.blocks, "Duplicate")
	check_eq(world.block_set.get_block(state.block_id).name_aliases, PackedStringArray())


func test_the_world_can_go() -> void:
	await open()
	dock.properties.show()
	await frames(2)
	world.free()
	await frames(3)
	check(not dock.blocks.is_visible_in_tree())


func _change_blocks(kind: Kind) -> void:
	await open(kind)
	await step("editing", _edit.bind(&"color", Color.RED))
	await check_survives_saving()
	await step("adding", press.bind(dock.blocks, "Add"))
	check_eq(state.block_id, 4)
	await step("naming", _edit.bind(&"Name", "turf"))
	await step("all faces", _click_slot.bind("Block: All Faces", 1))
	await step("the top", _click_slot.bind("Block: Top", 2))
	await step("one side", _click_slot.bind("Block: -Z Side", 3))
	check_eq(world.block_set.get_block(4).face_tiles, PackedInt32Array([1, 1, 2, 1, 1, 3]))
	await step("duplicating", press.bind(dock.blocks, "Duplicate"))
	check_eq(world.block_set.get_block(5).resource_name, "turf 2")
	await step("clearing", press.bind(dock.tiles, "Clear"))
	check_eq(world.block_set.get_block(5).face_tiles, PackedInt32Array([1, 1, 2, 1, 1, -1]))
	check_eq(world.block_set.get_block(5).tile, -1)
	state.block_id = 2
	await step("removing", press.bind(dock.blocks, "Remove"))
	check_eq(_listed(), [1, 3, 4, 5])
	await check_survives_saving()


func _edit(property: StringName, value: Variant) -> void:
	dock.properties.show()
	await frames(2)
	var inspector := dock.properties.inspector
	for field: Node in inspector.find_children("*", "EditorProperty", true, false):
		if field.get_edited_property() == property:
			field.emit_changed(property, value)
			return


func _click_slot(target: String, slot: int) -> void:
	for index in dock.tiles.target.item_count:
		if dock.tiles.target.get_item_text(index) == target:
			dock.tiles.target.select(index)
			dock.tiles.target.item_selected.emit(index)
	dock.tiles.show()
	await frames(3)
	await click(dock.tiles.view, dock.tiles.view.slot_rect(slot).get_center())


func _listed() -> Array:
	return range(dock.blocks.items.item_count).map(dock.blocks.items.get_item_metadata)


func _swatch(index: int) -> Color:
	var image := dock.blocks.items.get_item_icon(index).get_image()
	return image.get_pixelv(image.get_size() / 2)
