@tool
extends "res://support/paint_suite.gd"
## Each action with the single cell, and how shapes are oriented.


func test_a_ladder_lies_against_the_wall_whatever_the_view():
	await begin()
	world.block_set.get_block(WOOD).shape = &"panel"
	world.block_set.get_block(WOOD).path_climbable = true
	layer.set_voxel(Vector3i.ZERO, STONE)
	plugin.state.block_id = WOOD
	look(Vector3(5, 4, 9), Vector3.ZERO)
	await click(Vector3(1, 0.5, 0.5))
	check_eq(layer.get_packed(Vector3i.RIGHT), PackedVoxel.pack(WOOD, VoxelTransform.TURN_270))


func test_a_click_places_block_one_on_the_grid_and_then_on_faces():
	await begin()
	await check_step(click.bind(top(2, 3)))
	await check_step(click.bind(top(2, 3, 1)))
	await check_step(click.bind(Vector3(2.5, 0.5, 4)))
	check_filled(Vector3i(2, 0, 3), Vector3i(2, 1, 3), STONE)
	check_eq(layer.get_voxel(Vector3i(2, 0, 4)), STONE)
	check_eq(layer.voxel_count, 3)
	await check_saved()


func test_a_drag_stays_on_its_plane_and_has_no_gaps():
	await begin()
	layer.set_voxel(Vector3i(6, 0, 0), WOOD)
	await check_step(drag.bind(top(-3, 0), top(6, 0)))
	check_filled(Vector3i(-3, 0, 0), Vector3i(5, 0, 0), STONE)
	check_eq(layer.get_voxel(Vector3i(6, 0, 0)), WOOD, "placing leaves voxels alone")
	check_eq(layer.voxel_count, 10)


func test_erase_by_its_key_and_by_shift():
	await begin()
	layer.fill_box(Vector3i.ZERO, Vector3i(4, 1, 0), WOOD)
	held = KEY_MASK_SHIFT
	await check_step(click.bind(top(0, 0, 2)))
	held = 0
	await key(KEY_W)
	await check_step(drag.bind(top(2, 0, 2), top(4, 0, 2)))
	check_eq(layer.find_cells(Vector3i(0, 1, 0), Vector3i(4, 1, 0), WOOD), [Vector3i(1, 1, 0)])
	check_eq(layer.voxel_count, 6)
	await check_saved()


func test_replace_tile_and_smooth():
	await begin()
	layer.fill_box(Vector3i.ZERO, Vector3i(2, 0, 0), WOOD)
	await key(KEY_G)
	await check_step(drag.bind(top(1, 0, 1), top(5, 0, 1)))
	check_eq(Array(layer.get_box(Vector3i.ZERO, Vector3i(3, 0, 0))), [WOOD, STONE, STONE, 0])
	plugin.state.tile = 7
	await key(KEY_J)
	await check_step(click.bind(top(0, 0, 1)))
	check_eq(layer.get_tile(Vector3i.ZERO), 7)
	await key(KEY_K)
	await check_step(click.bind(top(2, 0, 1)))
	check_eq(layer.get_point_type(Vector3i(2, 0, 0)), VoxelWord.POINT_SMOOTH_XYZ)
	await check_saved()
	await key(KEY_J)
	held = KEY_MASK_SHIFT
	await check_step(click.bind(top(0, 0, 1)))
	check_eq(layer.get_tile(Vector3i.ZERO), -1)


func test_merge_turns_a_slab_to_fit():
	await begin()
	layer.set_voxel(Vector3i.ZERO, SLAB)
	plugin.state.block_id = SLAB
	await key(KEY_H)
	await check_step(click.bind(top(0, 0, 0.5)))
	check_eq(layer.get_partner(Vector3i.ZERO), PackedVoxel.pack(SLAB, VoxelTransform.FLIP_Y))
	check_eq(layer.voxel_count, 1)
	await check_saved()


func test_pick_by_its_key_and_by_alt():
	await begin()
	layer.set_voxel(Vector3i.ZERO, WOOD)
	layer.set_voxel(Vector3i(3, 0, 0), SLAB)
	layer.set_tile(Vector3i(3, 0, 0), 5)
	held = KEY_MASK_ALT
	await click(top(0, 0, 1))
	held = 0
	check_eq([plugin.state.block_id, plugin.state.tile], [WOOD, WOOD + 10])
	await key(KEY_R)
	await click(top(3, 0, 0.5))
	check_eq([plugin.state.block_id, plugin.state.tile], [SLAB, 5])
	check_eq(layer.voxel_count, 2)
	check(plugin.commands.is_on(&"place"), "the brush is back")


func test_stairs_follow_the_view_the_face_and_the_keys():
	await begin()
	plugin.state.block_id = STAIR
	await click(top(0, 0))
	check_eq(_rise(Vector3i.ZERO), Vector3.FORWARD)
	look(Vector3(-12, 14, 2), Vector3(2, 0, 2))
	await click(top(0, 3))
	check_eq(_rise(Vector3i(0, 0, 3)), Vector3.RIGHT)
	layer.set_voxel(Vector3i(5, 0, 5), STONE)
	await click(Vector3(5, 0.8, 5.5))
	check_eq(_basis(Vector3i(4, 0, 5)).y, Vector3.DOWN, "high on a wall")
	await key(KEY_S)
	await key(KEY_S, KEY_MASK_SHIFT)
	await move(top(3, -3))
	var ghost: VoxelLayer = plugin.painter.session.ghost.worlds[0].get_child(0)
	var shown := ghost.get_packed(Vector3i.ZERO)
	check_eq(plugin.painter.session.ghost.box, AABB(Vector3(3, 0, -3), Vector3.ONE))
	await click(top(3, -3))
	check_eq(layer.get_packed(Vector3i(3, 0, -3)), shown, "the ghost tells the truth")
	check_eq(_rise(Vector3i(3, 0, -3)), Vector3.BACK)
	check_eq(_basis(Vector3i(3, 0, -3)).y, Vector3.DOWN)


func test_the_grid_changes_height_and_axis():
	await begin()
	await key(KEY_3)
	await key(KEY_3)
	await click(top(1, 1, 2))
	await key(KEY_C, KEY_MASK_SHIFT)
	await key(KEY_1)
	await click(Vector3(6.5, 3.5, -1))
	check_eq(layer.get_voxel(Vector3i(1, 2, 1)), STONE)
	check_eq(layer.get_voxel(Vector3i(6, 3, -1)), STONE)


func test_a_moved_turned_and_scaled_world():
	await begin()
	world.transform = Transform3D(Basis.from_euler(Vector3(0.4, 1.1, -0.3)), Vector3(30, -7, 12))
	world.scale = Vector3(2, 1.5, 0.7)
	world.cell_size = Vector3(0.5, 0.25, 1)
	layer.position = Vector3i(5, -3, 9)
	await check_step(drag.bind(top(0, 2), top(3, 2)))
	await check_step(click.bind(top(1, 2, 1)))
	check_filled(Vector3i(0, 0, 2), Vector3i(3, 0, 2), STONE)
	check_eq(layer.get_voxel(Vector3i(1, 1, 2)), STONE)
	check_eq(layer.voxel_count, 5)
	await check_saved()


func test_placing_sees_through_plants_and_erasing_does_not():
	await begin()
	world.block_set.get_block(WOOD).shape = &"cross"
	layer.set_voxel(Vector3i(2, 0, 2), WOOD)
	await click(Vector3(2.4, 0.9, 2.4))
	check_eq(layer.get_voxel(Vector3i(2, 0, 1)), STONE)
	held = KEY_MASK_SHIFT
	await click(Vector3(2.4, 0.9, 2.4))
	check_eq(layer.count_blocks(), {STONE: 1})


func test_a_hidden_layer_is_not_painted():
	await begin()
	layer.visible = false
	await click(top(0, 0))
	check_eq(layer.voxel_count, 0)
	check("hidden" in plugin.painter.session.warning)


func _basis(cell: Vector3i) -> Basis:
	return VoxelTransform.to_basis(PackedVoxel.transform(layer.get_packed(cell)))


func _rise(cell: Vector3i) -> Vector3:
	return _basis(cell).z
