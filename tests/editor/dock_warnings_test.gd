@tool
extends "res://support/dock_suite.gd"
## The configuration warnings and class icons, as the Scene dock shows them.


func test_a_world_needs_a_layer() -> void:
	await open()
	await _check_warning(world, "")
	var layers := world.get_layers()
	for layer in layers:
		world.remove_child(layer)
	await _check_warning(world, "Add a VoxelLayer")
	for layer in layers:
		world.add_child(layer)
	await _check_warning(world, "")


func test_a_layer_needs_a_world() -> void:
	await open()
	var layer := state.layer
	layer.reparent(world.get_parent())
	await _check_warning(layer, "direct child")
	layer.reparent(world)
	await _check_warning(layer, "")


func test_faults_of_the_block_set() -> void:
	await open()
	world.block_set.tile_size = Vector2i(50, 50)
	await _check_warning(world, "No tile of 50x50 fits")
	world.block_set.tile_size = Vector2i(16, 16)
	await _check_warning(world, "")


func test_unreadable_voxels() -> void:
	await open()
	var data := state.layer.data
	await _check_warning(state.layer, "")
	expect_error("cannot read")
	state.layer.data = PackedByteArray([1, 2, 3])
	await _check_warning(state.layer, "damaged")
	state.layer.data = data
	await _check_warning(state.layer, "")


func test_every_class_has_an_icon() -> void:
	var folder := "res://addons/voxel_arena"
	var config := ConfigFile.new()
	config.load(folder.path_join("voxel_arena.gdextension"))
	for type in ClassDB.get_class_list():
		var api := ClassDB.class_get_api_type(type)
		if api == ClassDB.API_EXTENSION and not type.begins_with("VoxelArena"):
			var path := folder.path_join(config.get_value("icons", type, ""))
			if check(ResourceLoader.exists(path), type + " has an icon"):
				var settings := ConfigFile.new()
				settings.load(path + ".import")
				check(settings.get_value("params", "editor/scale_with_editor_scale"), type)


func _check_warning(node: Node, text: String) -> void:
	var shown := ""
	# The Scene dock redraws on a timer of half a second.
	for _attempt in 50:
		await get_tree().create_timer(0.1).timeout
		shown = _warning_of(node)
		if text in shown if text else shown.is_empty():
			break
	check(text in shown if text else shown.is_empty(), "expected '%s', got '%s'" % [text, shown])


func _warning_of(node: Node) -> String:
	var base := EditorInterface.get_base_control()
	var scene_dock := base.find_children("*", "SceneTreeDock", true, false)[0]
	for tree: Tree in scene_dock.find_children("*", "Tree", true, false):
		var item := tree.get_root() if tree.is_visible_in_tree() else null
		while item and str(item.get_metadata(0)) != str(node.get_path()):
			item = item.get_next_in_tree()
		if item:
			for button in item.get_button_count(0):
				if "warning" in item.get_button_tooltip_text(0, button):
					return item.get_button_tooltip_text(0, button).replace("\n", " ")
			return ""
	return "the Scene dock does not list the node"
