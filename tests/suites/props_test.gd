extends "res://support/world_suite.gd"
## Instances of one scene share their meshes and shapes, and otherwise act as worlds of their own.

const TOP := Vector3i(3, 1, 3)

var model := PackedScene.new()


func _ready():
	super()
	var lamp := VoxelBlock.new()
	lamp.scene = load("res://addons/voxel_arena/starter/lamp_light.tscn")
	world.block_set = VoxelBlockSet.new()
	ground.fill_box(Vector3i(0, 0, 0), Vector3i(39, 0, 7), 5)
	ground.set_voxel(TOP, world.block_set.add_block(lamp))
	ground.set_voxel(Vector3i(3, 40, 20), 6)
	ground.owner = world
	model.pack(world)
	world.free()


func test_instances_share_meshes_and_shapes_and_each_collides():
	var props := [place(0), place(1), place(2)]
	await settle(props)
	props.append(place(3))
	await props[3].idle
	await physics_frames(2)
	for index in props.size():
		var prop: VoxelWorld = props[index]
		check_eq([prop.get_meshes(), shapes(prop)], [props[0].get_meshes(), shapes(props[0])])
		check_eq([shapes(prop).size(), Voxels.area(prop)], [3 + 1, 746])
		check_near(hit_below(3.5, 100 * index + 3.4).position.y, 2.0, 0.001)
		check_eq(prop.get_cell_scene(TOP).get_parent(), prop)


func test_an_edit_changes_one_instance_and_only_around_itself():
	var props := [place(0), place(1), place(2)]
	await settle(props)
	var before: Array = props[2].get_meshes()
	for prop: VoxelWorld in props.slice(0, 2):
		var lamp := prop.get_cell_scene(TOP)
		prop.get_layer("Ground").erase_voxel(Vector3i(3, 40, 20))
		prop.get_layer("Ground").set_voxel(Vector3i(36, 1, 3), 5)
		check(not prop.is_idle())
		await prop.idle
		check_eq([Voxels.area(prop), prop.get_cell_scene(TOP)], [744, lamp])
		check_eq(prop.get_meshes().slice(0, 2), before.slice(0, 2), "the rest is still shared")
	check_eq([props[2].get_meshes(), props[2].get_voxel(Vector3i(3, 40, 20))], [before, 6])
	var later := place(3)
	later.flush()
	check_eq(later.get_meshes(), before)


func test_the_others_go_on_when_the_first_drops_out():
	var ways: Array[Callable] = [
		func(first): first.free(),
		func(first): first.get_layer("Ground").clear(),
		func(first): remove_child(first),
		func(first): first.cell_size = Vector3(2, 2, 2),
	]
	for way in ways:
		var props := [place(0), place(1), place(2)]
		for prop in props:
			prop.frame_budget_ms = 0.0
		await frames(1)
		way.call(props[0])
		await settle(props.slice(1))
		check_eq([Voxels.area(props[1]), Voxels.area(props[2])], [746, 746])
		for prop in props:
			if is_instance_valid(prop):
				prop.free()


func test_a_flush_waits_for_no_other_world():
	var props := [place(0), place(1)]
	await frames(1)
	props[1].flush()
	check(props[1].is_idle() and Voxels.area(props[1]) == 746)


func test_after_any_changes_an_instance_equals_a_world_that_shares_nothing():
	var random := RandomNumberGenerator.new()
	random.seed = 4
	var data: PackedByteArray = place(9).get_layer("Ground").data
	var changes: Array[Callable] = [
		func(prop, n): prop.cell_size = Vector3.ONE * (1 + n % 2),
		func(prop, n): prop.ambient_occlusion = 0.7 * (n % 2),
		func(prop, n): prop.collision_enabled = n % 2 == 0,
		func(prop, n): prop.chunk_size = 8 << n % 2,
		func(prop, n): prop.get_layer("Ground").position.x = 9 * (n % 2),
		func(prop, n): prop.get_layer("Ground").visible = n % 3 > 0,
		func(prop, n): prop.get_layer("Ground").fill_sphere(Vector3i(n % 40, 0, 3), 2.0, n % 2),
		func(prop, _n): prop.get_layer("Ground").clear(),
		func(prop, _n): prop.get_layer("Ground").data = data,
		func(prop, _n): prop.get_layer("Ground").data = data,
	]
	var props := [place(0), place(1), place(2)]
	for turn in 150:
		var prop: VoxelWorld = props[random.randi() % 3]
		for count in 1 + random.randi() % 2:
			changes[random.randi() % changes.size()].call(prop, random.randi())
		if random.randi() % 3 == 0:
			await frames(1)
			continue
		var alone := unshared_copy(prop)
		prop.flush()
		check_eq(looks(prop), looks(alone), "turn %d" % turn)
		alone.free()
	await frames(1)


func test_a_change_to_the_blocks_reaches_all_and_they_share_again():
	var props := [place(0), place(1)]
	await settle(props)
	props[0].block_set.get_block(1).scene_only = true
	await settle(props)
	check_eq([Voxels.area(props[1]), props[1].get_meshes()], [742, props[0].get_meshes()])


func test_nothing_is_left_once_all_are_freed():
	var props := [place(0), place(1)]
	await settle(props)
	var mesh: WeakRef = weakref(props[0].get_meshes()[1])
	props[0].free()
	check(mesh.get_ref() != null)
	props[1].free()
	check_eq(mesh.get_ref(), null)


func place(row: int) -> VoxelWorld:
	var prop: VoxelWorld = model.instantiate()
	prop.position.z = 100 * row
	add_child(prop)
	return prop


func settle(props: Array):
	for prop: VoxelWorld in props:
		await prop.wait_idle()
	await physics_frames(2)


## Those of the body under the lamp.
func shapes(prop: VoxelWorld) -> Array:
	var body: RID = hit_below(3.5, prop.position.z + 3.4).rid
	var all := range(PhysicsServer3D.body_get_shape_count(body))
	return Voxels.sorted(all.map(func(index): return PhysicsServer3D.body_get_shape(body, index)))


func unshared_copy(prop: VoxelWorld) -> VoxelWorld:
	var copy := VoxelWorld.new()
	for property in ["block_set", "cell_size", "ambient_occlusion", "collision_enabled"]:
		copy.set(property, prop.get(property))
	var layer := copy.add_layer()
	for cell in prop.get_layer("Ground").get_used_cells():
		layer.set_voxel(cell, prop.get_voxel(cell))
	copy.flush()
	return copy


func looks(prop: VoxelWorld) -> Array:
	var surfaces := []
	for mesh in prop.get_meshes().filter(func(item): return item is Mesh):
		surfaces.append(hash(mesh.surface_get_arrays(0)))
	var lamps := prop.get_children(true).filter(func(child): return child is Light3D)
	var places := Voxels.sorted(lamps.map(func(lamp): return lamp.position))
	return [surfaces, prop.get_stats().collision_triangles, places]
