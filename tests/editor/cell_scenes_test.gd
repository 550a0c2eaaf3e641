@tool
extends "res://support/paint_suite.gd"

const CELL := Vector3i(1, 2, 1)
const LIGHT := preload("res://addons/voxel_arena/starter/lamp_light.tscn")


func test_instances_show_in_the_editor_and_are_not_saved():
	await begin()
	world.block_set.get_block(STONE).scene = LIGHT
	layer.set_voxel(CELL, STONE)
	await save_and_reopen()
	await world.wait_idle()
	check(world.get_cell_scene(CELL) is OmniLight3D and world.get_child_count(true) == 2)
	check("LampLight" not in FileAccess.get_file_as_string(path))

	ClassDB.class_call_static(&"VoxelArenaCutaway", &"set_slice_height", world, CELL.y - 1)
	await world.wait_idle()
	check(not world.get_cell_scene(CELL).visible, "above the cut")
	check(not world.slice_enabled and world.slice_height == 0, "nothing that is saved changes")
	ClassDB.class_call_static(&"VoxelArenaCutaway", &"clear", world)
	await world.wait_idle()
	check(world.get_cell_scene(CELL).visible)


func test_a_preview_shows_shapes_in_place_of_scenes():
	await begin()
	world.block_set.get_block(STONE).scene = LIGHT
	world.block_set.get_block(STONE).scene_only = true
	layer.set_voxel(CELL, STONE)
	ClassDB.class_call_static(&"VoxelArenaPreview", &"show_shapes_only", world)
	world.flush()
	check(world.get_cell_scene(CELL) == null and world.get_stats().triangles == 12)
