extends "res://harness/suite.gd"
## The flat array of words, read back from a chunk of side 8.

const FACES := [
	Vector3i.RIGHT, Vector3i.LEFT, Vector3i.UP, Vector3i.DOWN, Vector3i.BACK, Vector3i.FORWARD
]

var layer: VoxelLayer


func _ready():
	var world := VoxelWorld.new()
	world.chunk_size = 8
	add_child(world)
	layer = world.add_layer("Ground")


func check_words_of_box(box: AABB):
	var words := layer.get_chunk(Vector3i.ZERO).get_words()
	check_eq(words.size(), 512)
	for index in words.size():
		var cell := Vector3i(index & 7, index >> 3 & 7, index >> 6)
		var expected := 0
		if box.has_point(Vector3(cell) + Vector3.ONE / 2):
			expected = 1
			for face in FACES.size():
				if not box.has_point(Vector3(cell + FACES[face]) + Vector3.ONE / 2):
					expected |= 1 << 17 + face
		check_eq(words[index], expected, str(cell))
		check_eq(layer.get_word(cell), expected, str(cell))


func test_a_3x3_block():
	layer.fill_box(Vector3i(2, 4, 2), Vector3i(4, 4, 4), 1)
	check_words_of_box(AABB(Vector3(2, 4, 2), Vector3(3, 1, 3)))


func test_a_3x3x3_block():
	for z in range(5, 8):
		for y in 3:
			for x in range(1, 4):
				layer.set_voxel(Vector3i(x, y, z), 1)
	check_words_of_box(AABB(Vector3(1, 0, 5), Vector3(3, 3, 3)))


func test_each_field_at_its_bounds():
	var cell := Vector3i(7, 7, 7)
	var bare := 1 | 63 << 17
	layer.set_voxel(cell, PackedVoxel.MAX_BLOCK_ID, 95)
	check_eq(layer.get_word(cell), bare)
	layer.set_point_type(cell, 7)
	check_eq(layer.get_word(cell), bare | 7 << 1)
	layer.set_tile(cell, 4095)
	check_eq(layer.get_word(cell), bare | 7 << 1 | 4095 << 5)
	layer.set_user_data(cell, 255)
	var full := bare | 7 << 1 | 4095 << 5 | 255 << 24
	check_eq(layer.get_word(cell), full)

	var signed := layer.get_chunk(Vector3i.ZERO).get_words()[511]
	check_eq(signed, full - (1 << 32))
	for word in [full, signed]:
		check(VoxelWord.is_filled(word))
		check_eq(VoxelWord.point_type(word), 7)
		check_eq(VoxelWord.texture_id(word), 4095)
		check_eq(VoxelWord.visible_faces(word), 63)
		check_eq(VoxelWord.user_data(word), 255)
	check_eq(VoxelWord.make(15, 4095, 127, 255), 0xFFFFFFFF)
	check_eq(VoxelWord.make(0, 0, 0, 0), 1)

	layer.erase_voxel(cell)
	check_eq(layer.get_word(cell), 0)


func test_the_words_become_a_mesh_and_a_collider():
	var world: VoxelWorld = layer.get_parent()
	layer.fill_box(Vector3i(1, 1, 1), Vector3i(3, 3, 3), 1)
	await world.wait_idle()
	check_eq(world.get_stats().triangles, 12)
	check_eq(world.get_meshes()[1].get_aabb(), AABB(Vector3.ONE, Vector3(3, 3, 3)))
	var down := PhysicsRayQueryParameters3D.create(Vector3(2.5, 9, 2.2), Vector3(2.5, 0, 2.2))
	var hit := world.get_world_3d().direct_space_state.intersect_ray(down)
	check_eq(hit.get("collider"), world)
	check_eq(world.raycast(down.from, down.to, [2]).get("cell"), Vector3i(2, 3, 2))
