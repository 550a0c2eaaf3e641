extends "harness.gd"
## Zylann's Voxel Tools: a VoxelTerrain with the blocky mesher and its default settings. It compiles
## only where that addon is installed.

const TYPE := VoxelBuffer.CHANNEL_TYPE
const CHUNK := 16

var terrain: VoxelTerrain
var voxel_tool: VoxelTool
var source: VoxelBuffer


func prepare() -> void:
	var ids := Scenes.cells(scene, Vector3i(size.y, 1, size.x * size.y))
	var bytes := PackedByteArray()
	bytes.resize(2 * ids.size())
	for index in ids.size():
		bytes.encode_u16(2 * index, ids[index])
	source = _new_buffer(size)
	source.set_channel_from_byte_array(TYPE, bytes)


func load_world() -> void:
	terrain = VoxelTerrain.new()
	terrain.mesher = _new_mesher()
	terrain.bounds = AABB(Vector3.ZERO, size)
	terrain.max_view_distance = 160
	terrain.generate_collisions = collision
	var viewer := VoxelViewer.new()
	viewer.view_distance = 160
	viewer.position = size / 2.0
	root.add_child(terrain)
	root.add_child(viewer)
	voxel_tool = terrain.get_voxel_tool()
	voxel_tool.channel = TYPE
	# It refuses blocks until it has seen the viewer.
	await process_frame
	for origin in _chunk_origins():
		if not terrain.try_set_block_data(origin / CHUNK, _cut(origin, 0)):
			push_error("Voxel Tools refused the block at %s." % origin)


func is_idle() -> bool:
	var tasks: Dictionary = VoxelEngine.get_stats().tasks
	if tasks.generation + tasks.meshing + tasks.main_thread > 0:
		return false
	return terrain == null or terrain.is_area_meshed(terrain.bounds)


## The terrain does not expose its meshes, so this counts what its mesher makes of the same chunks.
func describe_world() -> void:
	figures.triangles = 0
	for origin in _chunk_origins():
		var mesh: ArrayMesh = terrain.mesher.build_mesh(_cut(origin, 1), [])
		for surface in mesh.get_surface_count() if mesh else 0:
			figures.triangles += mesh.surface_get_array_index_len(surface) / 3.0


func set_block(cell: Vector3i, block: int) -> void:
	voxel_tool.set_voxel(cell, block)


func dig_sphere(center: Vector3i, radius: int) -> void:
	voxel_tool.mode = VoxelTool.MODE_SET
	voxel_tool.value = 0
	voxel_tool.do_sphere(center, radius)


func _new_mesher() -> VoxelMesherBlocky:
	var library := VoxelBlockyLibrary.new()
	library.add_model(VoxelBlockyModelEmpty.new())
	for block in 3:
		var cube := VoxelBlockyModelCube.new()
		for side in 6:
			cube.set_tile(side, Vector2i(block, 0))
		library.add_model(cube)
	library.bake()
	var mesher := VoxelMesherBlocky.new()
	mesher.library = library
	return mesher


func _new_buffer(extent: Vector3i) -> VoxelBuffer:
	var buffer := VoxelBuffer.new()
	buffer.create(extent.x, extent.y, extent.z)
	return buffer


func _chunk_origins() -> Array[Vector3i]:
	var origins: Array[Vector3i] = []
	for z in range(0, size.z, CHUNK):
		for x in range(0, size.x, CHUNK):
			for y in range(0, size.y, CHUNK):
				origins.append(Vector3i(x, y, z))
	return origins


## The chunk at `origin`, with `padding` cells of its neighbours around it.
func _cut(origin: Vector3i, padding: int) -> VoxelBuffer:
	var buffer := _new_buffer(Vector3i.ONE * (CHUNK + 2 * padding))
	var corner := origin - Vector3i.ONE * padding
	var low := corner.maxi(0)
	var high := (corner + buffer.get_size()).min(size)
	buffer.copy_channel_from_area(source, low, high, low - corner, TYPE)
	buffer.compress_uniform_channels()
	return buffer
