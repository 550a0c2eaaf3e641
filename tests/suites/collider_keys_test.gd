extends "res://support/block_suite.gd"
## What a script's collider is told, and when.

const RecordingCollider := preload("res://support/recording_collider.gd")

var collider := RecordingCollider.new()


func _ready():
	super()
	world.collider = collider


func test_a_key_is_rebuilt_and_then_removed():
	ground.set_voxel(Vector3i(-5, 5, 20), 1)
	await world.wait_idle()
	check_eq(collider.origins(), [Vector3i(-16, 0, 16)])
	var key: String = collider.held.keys()[0]
	check_eq(key.validate_node_name(), key)
	ground.set_voxel(Vector3i(-6, 5, 20), 1)
	ground.set_voxel(Vector3i(-7, 5, 20), 1)
	check(not world.is_idle())
	await world.wait_idle()
	check_eq(collider.held.keys(), [key])
	ground.clear()
	await world.wait_idle()
	check_eq(collider.take_calls(), ["rebuild", "rebuild", "remove"])


func test_it_replaces_the_built_in_collision_while_it_is_set():
	ground.set_voxel(Vector3i.ZERO, 1)
	for case in [[collider, -100], [null, 1], [collider, -100]]:
		world.collider = case[0]
		await settle()
		check_near(collider_height(0.4, 0.5), case[1], 0.001)
	check_eq(collider.take_calls(), ["rebuild", "dispose", "rebuild"])


func test_chunks_come_top_layer_first_and_only_from_visible_layers():
	var top := world.add_layer("Top")
	top.position = Vector3i(16, 0, 0)
	ground.set_voxel(Vector3i(1, 2, 3), 1)
	top.set_voxel(Vector3i(1, 2, 3), 2)
	check_eq(ids_at(1, 2, 3), [2, 1])
	world.move_child(top, 0)
	check_eq(ids_at(1, 2, 3), [1, 2])
	ground.visible = false
	check_eq(ids_at(1, 2, 3), [2])
	top.free()
	world.flush()
	check_eq(collider.held, {})


func test_a_layer_off_the_grid_has_keys_of_its_own():
	var top := world.add_layer("Top")
	top.position = Vector3i(3, -1, 0)
	ground.set_voxel(Vector3i(8, 8, 8), 1)
	top.set_voxel(Vector3i(4, 1, 3), 2)
	world.flush()
	check_eq(collider.origins(), [Vector3i.ZERO, Vector3i(3, -1, 0)])
	var collision: VoxelChunkCollision = collider.by_origin()[Vector3i(3, -1, 0)]
	check_eq(collision.chunks.size(), 1)
	check_eq(collision.chunks[0].get_at(1, 2, 3).block_id, 2)
	check_eq(bounds_of(collision.get_faces()), AABB(Vector3(1, 2, 3), Vector3.ONE))
	top.position = Vector3i.ZERO
	check_eq(ids_at(1, 2, 3), [2, -1])
	check_eq(collider.origins(), [Vector3i.ZERO])


func test_keys_follow_the_chunk_size():
	ground.set_voxel(Vector3i.ONE, 1)
	ground.set_voxel(Vector3i(21, 1, 1), 1)
	var second_origins := {16: [Vector3i(16, 0, 0)], 4: [Vector3i(20, 0, 0)], 64: []}
	for size: int in second_origins:
		world.chunk_size = size
		world.flush()
		check_eq(collider.origins(), [Vector3i.ZERO] + second_origins[size])
		var area := 0.0
		for collision: VoxelChunkCollision in collider.held.values():
			check_eq(collision.chunks[0].size, size)
			area += area_of(collision.get_faces())
		check_eq(area, 12)


func test_faces_are_true_shapes_from_the_origin_in_local_units():
	world.cell_size = Vector3(2, 1, 1)
	ground.set_voxel(Vector3i(17, 0, 0), define({shape = "slab_bottom"}))
	ground.set_voxel(Vector3i(20, 0, 0), define({collidable = false}))
	world.flush()
	var faces: PackedVector3Array = collider.held.values()[0].get_faces()
	check_eq(bounds_of(faces), AABB(Vector3(2, 0, 0), Vector3(2, 0.5, 1)))
	var plane := Plane(faces[0], faces[1], faces[2])
	check(not plane.is_point_over(Vector3(3, 0.25, 0.5)), "clockwise from outside")


func test_a_key_is_rebuilt_whenever_its_faces_change():
	var faces := {}
	collider.called.connect(
		func(_method):
			faces.clear()
			for origin: Vector3i in collider.by_origin():
				faces[origin] = area_of(collider.by_origin()[origin].get_faces())
	)
	ground.fill_box(Vector3i(15, 0, 0), Vector3i(16, 0, 0), define({}))
	world.flush()
	check_eq(faces[Vector3i.ZERO], 5)
	collider.take_calls()
	ground.erase_voxel(Vector3i(16, 0, 0))
	world.flush()
	check_eq(collider.take_calls(), ["rebuild", "remove"], "the neighbour hears of it")
	check_eq(faces, {Vector3i.ZERO: 6.0})
	blocks.get_block(1).shape = "slab_top"
	await world.wait_idle()
	check_eq(faces, {Vector3i.ZERO: 4.0})


func test_disabling_collision_removes_every_key():
	ground.set_voxel(Vector3i.ZERO, 1)
	for enabled in [true, false, true]:
		world.collision_enabled = enabled
		world.flush()
	check_eq(collider.take_calls(), ["rebuild", "remove", "rebuild"])


func test_dispose_comes_once_for_each_collider():
	ground.set_voxel(Vector3i.ZERO, 1)
	world.flush()
	world.collider = collider
	remove_child(world)
	add_child(world)
	var next := RecordingCollider.new()
	world.collider = next
	world.flush()
	var kept: VoxelChunkCollision = next.held.values()[0]
	world.free()
	await frames(2)
	check_eq(collider.take_calls(), ["rebuild", "dispose"])
	check_eq(next.take_calls(), ["rebuild", "dispose"])
	check(kept.world == null and kept.get_faces().is_empty() and kept.chunks[0].is_empty())


func ids_at(x: int, y: int, z: int) -> Array:
	world.flush()
	var ids := []
	for chunk: VoxelChunk in collider.by_origin()[Vector3i.ZERO].chunks:
		var entry = chunk.get_at(x, y, z)
		ids.append(entry.block_id if entry else -1)
	return ids


func bounds_of(faces: PackedVector3Array) -> AABB:
	var bounds := AABB(faces[0], Vector3.ZERO)
	for corner in faces:
		bounds = bounds.expand(corner)
	return bounds


func test_disabling_the_world_removes_every_key():
	ground.set_voxel(Vector3i.ZERO, 1)
	world.hide()
	for mode in [PROCESS_MODE_INHERIT, PROCESS_MODE_DISABLED, PROCESS_MODE_INHERIT]:
		world.process_mode = mode
		await world.wait_idle()
	check_eq(collider.take_calls(), ["rebuild", "remove", "rebuild"])
