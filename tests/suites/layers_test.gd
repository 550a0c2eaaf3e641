extends "res://support/world_suite.gd"
## Layers in a world: their order, place and visibility.


func test_the_top_visible_layer_answers():
	var top := world.add_layer("Top")
	ground.set_voxel(ORIGIN, 1)
	top.set_voxel(ORIGIN, 2)
	check_eq(world.get_layers(), [ground, top])
	check_eq(world.get_layer(top.name), top)
	check_eq(world.get_layer("None"), null)
	check_eq([world.get_voxel(ORIGIN), world.get_layer_at(ORIGIN)], [2, top])
	top.visible = false
	check_eq([world.get_voxel(ORIGIN), top.get_voxel(ORIGIN)], [1, 2])
	top.visible = true
	world.move_child(top, 0)
	check_eq([world.get_voxel(ORIGIN), world.get_layers()], [1, [top, ground]])
	check_eq(world.get_packed(Vector3i.UP), -1)
	check_eq(world.get_layer_at(Vector3i.UP), null)


func test_names():
	check_eq(world.add_layer("Ground").name, "Ground2")
	var odd := world.add_layer('a/b "c"')
	check_eq(world.get_layer('a/b "c"'), odd)
	ground.name = "Земля"
	check_eq(world.get_layer("Земля"), ground)


func test_a_layer_off_the_grid_is_culled_against_the_others():
	var top := world.add_layer("Top")
	ground.set_voxel(ORIGIN, 1)
	top.set_voxel(Vector3i(5, 0, 0), 2)
	await world.wait_idle()
	check_eq(Voxels.area(world), 12)
	top.position = Vector3i(-4, 0, 0)
	check(not world.is_idle())
	check_eq(top.get_used_cells(), [Vector3i(1, 0, 0)])
	check_eq(top.local_bounds(), AABB(Vector3(5, 0, 0), Vector3.ONE))
	check_eq(world.get_aabb(), AABB(Vector3.ZERO, Vector3(2, 1, 1)))
	await world.idle
	check_eq(Voxels.area(world), 10)
	top.visible = false
	await world.idle
	check_eq([Voxels.area(world), hit_below(1.5, 0.4)], [6, {}])


func test_replace_hides_what_shows_through_glass():
	var glass := VoxelBlock.new()
	glass.id = 2
	glass.alpha_mode = VoxelBlock.ALPHA_BLEND
	world.block_set = VoxelBlockSet.new()
	world.block_set.add_block(glass)
	var top := world.add_layer("Top")
	ground.set_voxel(ORIGIN, 1)
	top.set_voxel(ORIGIN, 2)
	var below := world.raycast.bind(Vector3(0.5, 5, 0.5), Vector3(0.5, -5, 0.5), [2])
	check_eq(below.call().get("layer"), ground)
	top.compositing = VoxelLayer.COMPOSITING_REPLACE
	check_eq(below.call(), {})


func test_a_layer_moves_to_another_world():
	var other := new_world(4)
	ground.fill_box(ORIGIN, Vector3i(9, 0, 0), 1)
	world.flush()
	ground.reparent(other)
	await world.wait_idle()
	await other.wait_idle()
	check_eq([Voxels.area(world), Voxels.area(other)], [0, 42])
	check_eq(ground.get_chunks().size(), 3)


func test_a_freed_layer_takes_its_voxels_along():
	for removal in ["free", "queue_free"]:
		var top := world.add_layer("Top")
		world.add_layer("Above")
		top.set_voxel(ORIGIN, 1)
		world.flush()
		top.set_voxel(Vector3i.UP, 1)
		top.call(removal)
		await frames(1)
		await world.wait_idle()
		check_eq([world.get_voxel(ORIGIN), world.get_meshes(), hit_below(0.5, 0.4)], [0, [], {}])


func test_a_layer_works_without_a_world():
	var layer := VoxelLayer.new()
	layer.set_voxel(ORIGIN, 3)
	check(VoxelWord.is_filled(layer.get_word(ORIGIN)))
	world.add_child(layer)
	await world.idle
	check_eq(Voxels.area(world), 6)
