@tool
extends "res://support/paint_suite.gd"
## The plugin's manners: set-up, selecting by click, saving, keys and leaving.

const PLUGIN := "res://addons/voxel_arena/plugin.cfg"
const STARTER := "res://addons/voxel_arena/starter/starter_blocks.tres"


func test_an_added_world_is_ready_and_undoes_cleanly():
	await begin(save_nodes(_named(Node3D.new())))
	world = _named(VoxelWorld.new())
	plugin.state.block_id = 99
	# As the Scene dock does it.
	var manager := EditorInterface.get_editor_undo_redo()
	manager.create_action("Create Node", UndoRedo.MERGE_DISABLE, root)
	manager.add_do_method(root, &"add_child", world, true)
	manager.add_do_method(world, &"set_owner", root)
	manager.add_do_reference(world)
	manager.add_undo_method(root, &"remove_child", world)
	manager.commit_action()
	await select(world)
	check_eq(plugin.state.block_id, 1, "the starter blocks lack the chosen id")
	layer = world.get_layers()[0]
	var starter: VoxelBlockSet = load(STARTER)
	check_eq(world.block_set.blocks.size(), starter.blocks.size())
	check(world.block_set != starter and world.block_set.get_block(1) != starter.get_block(1))
	check(
		(
			world.block_set.find_block("door").tile_rules[0]
			not in starter.find_block("door").tile_rules
		)
	)
	await click(top(0, 0))
	await undo()
	await undo()
	check_eq(root.get_child_count(), 0)
	check(not history().has_undo())
	await redo()
	await redo()
	await save_and_reopen()
	check_eq(world.get_layers().size(), 1)
	check_eq(world.get_voxel(Vector3i.ZERO), 1)
	check(world.block_set.resource_path.begins_with(path), "the blocks are the scene's own")


func test_an_opened_world_gets_a_layer_only_when_painted():
	var scene := _named(Node3D.new())
	scene.add_child(_named(VoxelWorld.new()))
	scene.get_child(0).owner = scene
	await begin(save_nodes(scene))
	check_eq(world.get_layers(), [])
	await drag(top(0, 0), top(2, 0))
	check_eq(world.get_layers()[0].voxel_count, 3)
	check(world.block_set)


func test_a_click_on_voxels_selects_the_world():
	await begin()
	world.position = Vector3(40, 3, 0)
	layer.fill_box(Vector3i.ZERO, Vector3i(0, 0, 6), STONE)
	layer.set_voxel(Vector3i(6, 0, 0), STONE)
	await world.wait_idle()
	await select(null)
	await click(top(4, 4))
	check_eq(EditorInterface.get_selection().get_selected_nodes(), [], "air in its box")
	await click(top(0, 5, 1))
	await frames(3)
	check_eq(EditorInterface.get_selection().get_selected_nodes(), [world])
	check_eq(layer.voxel_count, 8)


func test_strokes_are_saved_in_an_instance():
	var outer := _named(Node3D.new())
	var instance: Node = load(make_scene("_inner")).instantiate(PackedScene.GEN_EDIT_STATE_INSTANCE)
	outer.add_child(instance)
	instance.owner = outer
	await begin(save_nodes(outer))
	await check_step(click.bind(top(0, 0)))
	await check_saved()


func test_an_instanced_world_leaves_the_brush_down():
	await begin()
	var own := world
	world = _add_model()
	layer = world.get_layers()[0]
	await select(world)
	await click(top(5, 5))
	check_eq(layer.voxel_count, 0)
	check(not root.is_editable_instance(world))
	await select(world)
	check("T: take it up" in plugin.painter.get_hint())
	await select(layer)
	check(plugin.commands.is_on(&"place"), "its layer arms it")
	await key(KEY_G)
	await select(world)
	check(plugin.commands.is_on(&"node"), "back from its layer")
	await select(own)
	check(plugin.commands.is_on(&"replace"), "the scene's own world gets the action back")
	await select(world)
	plugin.commands.run(&"place")
	await click(top(5, 5))
	check_eq(layer.voxel_count, 1, "once the user picks one")
	await select(null)
	await select(world)
	check(plugin.commands.is_on(&"place"), "with editable children")


func test_a_world_at_the_root_arms_the_brush():
	await begin()
	await select(null)
	await open(save_nodes(_named(VoxelWorld.new()), "_root"))
	await select(root)
	check(plugin.state.world == root and plugin.commands.is_on(&"place"))


func test_the_hint_names_the_key_that_puts_the_brush_down():
	await begin()
	await move(top(1, 1))
	check("T: put the brush down" in plugin.painter.get_hint())
	await select(null)
	check_eq(plugin.painter.get_hint(), "")


func test_another_world_gets_a_block_that_it_has():
	await begin()
	var other := _add_model()
	plugin.state.block_id = SLAB
	await select(other)
	check_eq(plugin.state.block_id, SLAB, "a world with no set")
	other.block_set = VoxelBlockSet.new()
	for id: int in [33, WOOD]:
		var block := VoxelBlock.new()
		block.id = id
		other.block_set.add_block(block)
	await select(world)
	await select(other)
	check_eq(plugin.state.block_id, 33, "the set's first")
	await select(null)
	await select(world)
	check_eq(plugin.state.block_id, STONE)
	plugin.state.block_id = WOOD
	await select(other)
	check_eq(plugin.state.block_id, WOOD, "both have it")


func test_enabling_raises_the_dock_for_a_selected_world():
	await begin()
	for node: Node in [null, world]:
		EditorInterface.set_plugin_enabled(PLUGIN, false)
		await select(node)
		EditorInterface.set_plugin_enabled(PLUGIN, true)
		await frames(5)
		check_eq(plugin.dock.is_visible_in_tree(), node != null)


func test_strokes_are_saved_in_an_inherited_scene():
	var text := '[gd_scene format=3]\n[ext_resource type="PackedScene" path="%s" id="1"]\n'
	text = text % make_scene("_base") + '[node name="Level" instance=ExtResource("1")]\n'
	var file := FileAccess.open("res://inherited.tscn", FileAccess.WRITE)
	file.store_string(text)
	file.close()
	await begin("res://inherited.tscn")
	await check_step(click.bind(top(0, 0)))
	await check_saved()


func test_a_stroke_marks_the_scene_unsaved():
	await begin()
	check(not _is_marked())
	await click(top(0, 0))
	await frames(3)
	check(_is_marked())


func test_keys_can_be_rebound():
	await begin()
	var settings := EditorInterface.get_editor_settings()
	var erase: Button = plugin.strip.get_node(^"erase")
	check("(W)" in erase.get_tooltip())
	settings.set_setting("voxel_arena/shortcuts/erase", "Shift+Y")
	settings.set_setting("voxel_arena/modifiers/erase", "Ctrl")
	check("(Shift+Y)" in erase.get_tooltip() and "Ctrl" in erase.get_tooltip())
	await key(KEY_Y, KEY_MASK_SHIFT)
	check(erase.button_pressed)
	settings.set_setting("voxel_arena/shortcuts/erase", "W")
	settings.set_setting("voxel_arena/modifiers/erase", "Shift")
	for button_node: Button in plugin.strip.find_children("", "Button", true, false):
		check(button_node.icon and button_node.icon.get_width() > 0, button_node.name)


func test_with_the_brush_down_clicks_are_the_editors():
	await begin()
	await key(KEY_T)
	await click(top(5, 5))
	check_eq(layer.voxel_count, 0)
	await select(null)
	await select(world)
	await click(top(5, 5))
	check_eq(layer.voxel_count, 1, "selecting arms it again")


func test_disabling_leaves_nothing_behind():
	await begin()
	await press(top(0, 0))
	var parts := _watch_parts()
	EditorInterface.set_plugin_enabled(PLUGIN, false)
	await button(false)
	await frames(3)
	check_eq(parts.filter(func(part: WeakRef) -> bool: return part.get_ref() != null), [])
	check_eq(get_tree().root.find_children("", "VoxelWorld", true, false), [world])
	check_eq(get_tree().root.find_children("Voxel*s", "Control", true, false), [])
	check_eq(world.get_gizmos(), [])
	check_eq(world.get_children(true), [layer])
	check(not EditorInterface.get_editor_settings().has_setting("voxel_arena/shortcuts/place"))
	await undo()
	check_eq(layer.voxel_count, 0, "the history needs no plugin")
	EditorInterface.set_plugin_enabled(PLUGIN, true)
	await select(world)
	check_eq(world.get_gizmos().size(), 1)
	await check_step(click.bind(top(0, 0)))


## In a function of its own, since a waiting one keeps its temporary values alive.
func _watch_parts() -> Array:
	var parts := [plugin.state, plugin.commands, plugin.painter.session, plugin.dock]
	return parts.map(func(part: Object) -> WeakRef: return weakref(part))


## An instance of a scene whose root is a world, as that of a `.vox` file is.
func _add_model() -> VoxelWorld:
	var model: VoxelWorld = _named(VoxelWorld.new())
	model.add_layer("Layer").owner = model
	var scene: PackedScene = load(save_nodes(model, "_model"))
	model = scene.instantiate(PackedScene.GEN_EDIT_STATE_INSTANCE)
	root.add_child(model)
	model.owner = root
	return model


func _named(node: Node) -> Node:
	node.name = node.get_class()
	return node


func _is_marked() -> bool:
	for tabs: TabBar in get_tree().root.find_children("", "TabBar", true, false):
		for tab in tabs.tab_count:
			if tabs.get_tab_title(tab) == path.get_file().get_basename() + "(*)":
				return true
	return false
