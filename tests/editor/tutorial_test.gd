@tool
extends "res://support/paint_suite.gd"
## The steps of "Paint a house" in docs/getting-started.md, with the mouse and the keys.

const PLAYER := "res://addons/voxel_arena/player/player.tscn"
## The walls stand on the lawn, around these cells.
const FROM := Vector3i(0, 1, 0)
const TO := Vector3i(7, 5, 5)
const MIDDLE := Vector3(4, 3, 3)
const IN_FRONT := Vector3(5, 22, 20)


func test_it_ends_with_a_walk_through_the_house():
	set_timeout(240)
	var scene := Node3D.new()
	scene.name = "Level"
	await begin(save_nodes(scene))
	world = add_node(VoxelWorld.new())
	await select(world)
	layer = world.get_layers()[0]
	look(IN_FRONT, MIDDLE)

	await key(KEY_B)
	await drag(top(-3, -3), top(10, 10))

	choose("plaster")
	await key(KEY_H, KEY_MASK_SHIFT)
	await drag(top(FROM.x, FROM.z, 1), top(TO.x, TO.z, 1))
	await key(KEY_H, KEY_MASK_SHIFT)
	await key(KEY_E, KEY_MASK_SHIFT)
	await drag(top(3, TO.z, 2), top(3, TO.z, TO.y + 1))

	await key(KEY_B)
	await key(KEY_G)
	choose("door")
	await drag(on_front(1, 1), on_front(1, 2))
	var pane := choose("glass_pane")
	await drag(on_front(3, 2), on_front(5, 4))
	check_filled(Vector3i(3, 2, TO.z), Vector3i(5, 4, TO.z), pane)

	await key(KEY_E)
	for level in 3:
		await paint_roof(level)
	var inside := layer.get_connected(Vector3i(MIDDLE), 1000)
	check_eq(inside.size(), 6 * 5 * 4, "the room is closed all around")

	await key(KEY_T)
	add_node(DirectionalLight3D.new())
	# A scene that is dropped on the grid lands inside the lawn.
	add_node(load(PLAYER).instantiate(PackedScene.GEN_EDIT_STATE_INSTANCE)).position = top(1, 9)
	await save_and_reopen()
	var played: Dictionary = run_godot("res://support/walk_into_house.gd", [path], 120)
	check("stopped at z = 6.3, then at z = 1.3" in played.output, played.output)
	check("ERROR" not in played.output, played.output)


func paint_roof(level: int):
	var height := TO.y + 1 + level
	var rows := [FROM.z + level, TO.z - level]
	choose("roof_ramp")
	for side in 2:
		look(IN_FRONT if side else IN_FRONT * Vector3(1, 1, -0.7), MIDDLE)
		await drag(top(FROM.x, rows[side], height), top(TO.x, rows[side], height))
		var packed := layer.get_packed(Vector3i(3, height, rows[side]))
		var rise := VoxelTransform.to_basis(PackedVoxel.transform(packed)).z
		check_eq(rise, Vector3.FORWARD if side else Vector3.BACK)
	if rows[1] - rows[0] > 1:
		choose("roof_tiles")
		await drag(top(FROM.x, rows[0] + 1, height), top(TO.x, rows[1] - 1, height))


func choose(block_name: String) -> int:
	plugin.state.block_id = world.block_set.find_block(block_name).id
	return plugin.state.block_id


func on_front(x: int, y: int) -> Vector3:
	return Vector3(x + 0.5, y + 0.5, TO.z + 1)


## As the Scene dock does it.
func add_node(node: Node) -> Node:
	var manager := EditorInterface.get_editor_undo_redo()
	manager.create_action("Create Node", UndoRedo.MERGE_DISABLE, root)
	manager.add_do_method(root, &"add_child", node, true)
	manager.add_do_method(node, &"set_owner", root)
	manager.add_undo_method(root, &"remove_child", node)
	manager.commit_action()
	return node
