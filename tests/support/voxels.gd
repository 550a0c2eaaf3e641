@tool
## Makes voxels, and turns them into plain values that can be compared.


## All that each filled cell holds.
static func of_layer(layer: VoxelLayer) -> Dictionary:
	var cells := {}
	for cell in layer.get_used_cells():
		cells[cell] = [
			layer.get_packed(cell),
			layer.get_partner(cell),
			layer.get_point_type(cell),
			layer.get_tile(cell),
			layer.get_user_data(cell),
			layer.get_cell_metadata(cell),
		]
	return cells


static func of_world(world: VoxelWorld) -> Array:
	var layers := []
	for layer in world.get_layers():
		var placement := [layer.position, layer.visible, layer.compositing]
		layers.append([String(layer.name), placement, of_layer(layer)])
	return layers


## The colour of each filled cell, in HTML notation.
static func colors(world: VoxelWorld) -> Dictionary:
	var cells := {}
	for layer in world.get_layers():
		for cell in layer.get_used_cells():
			cells[cell] = world.block_set.get_block(layer.get_voxel(cell)).color.to_html(false)
	return cells


## Writes a cell of every kind, within (-2, -2, -2) to (17, 2, 2).
static func add_assorted(layer: VoxelLayer) -> void:
	layer.fill_box(Vector3i(-2, -2, -2), Vector3i(17, -1, 2), 1)
	layer.set_voxel(Vector3i(0, 0, 0), PackedVoxel.MAX_BLOCK_ID, 95)
	layer.set_voxel(Vector3i(16, 2, 1), 2, VoxelTransform.TURN_90)
	layer.merge_voxel(Vector3i(16, 2, 1), 3, VoxelTransform.FLIP_Y)
	layer.set_cell_metadata(Vector3i(16, 2, 1), {"gold": 7, "keys": ["red", Vector2i(1, 2)]})
	layer.set_point_type(Vector3i(1, -1, 0), VoxelWord.POINT_SMOOTH_XZ)
	layer.set_tile(Vector3i(2, -1, 0), 0)
	layer.set_user_data(Vector3i(3, -1, 0), 200)


## The area of what is shown now. For cells of side 1, it is the number of faces.
static func area(world: VoxelWorld) -> int:
	var meshes := world.get_meshes()
	var sum := 0.0
	for index in range(1, meshes.size(), 2):
		sum += mesh_area(meshes[index])
	return roundi(sum)


static func mesh_area(mesh: Mesh) -> float:
	var corners := mesh.get_faces()
	var sum := 0.0
	for at in range(0, corners.size(), 3):
		sum += (corners[at + 1] - corners[at]).cross(corners[at + 2] - corners[at]).length() / 2
	return sum


static func cells_in(from: Vector3i, to: Vector3i) -> Array[Vector3i]:
	var low := from.min(to)
	var high := from.max(to)
	var cells: Array[Vector3i] = []
	for z in range(low.z, high.z + 1):
		for y in range(low.y, high.y + 1):
			for x in range(low.x, high.x + 1):
				cells.append(Vector3i(x, y, z))
	return cells


static func sorted(values: Array) -> Array:
	var copy := [] + values
	copy.sort()
	return copy


## Block ids that compress badly.
static func random_ids(count: int) -> PackedInt32Array:
	var ids := PackedInt32Array()
	for index in count:
		ids.append(1 + hash(index) % 16)
	return ids
