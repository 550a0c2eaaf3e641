extends "endless_harness.gd"
## Zylann's Voxel Tools with its native noise generator and the blocky mesher. It compiles only
## where that addon is installed.

const CHUNK := 16

var terrain: VoxelTerrain
var generator := VoxelGeneratorNoise2D.new()
var mesher := VoxelMesherBlocky.new()


func prepare() -> void:
	var noise := FastNoiseLite.new()
	noise.noise_type = FastNoiseLite.TYPE_PERLIN
	noise.frequency = 1.0 / HILL_WIDTH
	noise.fractal_octaves = 4
	noise.fractal_gain = 0.37
	generator.noise = noise
	generator.channel = VoxelBuffer.CHANNEL_TYPE
	generator.height_start = -HILL_HEIGHT
	generator.height_range = 2 * HILL_HEIGHT
	var library := VoxelBlockyLibrary.new()
	library.add_model(VoxelBlockyModelEmpty.new())
	library.add_model(VoxelBlockyModelCube.new())
	library.bake()
	mesher.library = library


func load_world() -> void:
	terrain = VoxelTerrain.new()
	terrain.generator = generator
	terrain.mesher = mesher
	terrain.max_view_distance = view_distance
	terrain.generate_collisions = collision
	root.add_child(terrain)
	_add_viewer(view_distance, false)
	if collision:
		_add_viewer(mini(COLLISION_DISTANCE, view_distance), true)
	await process_frame


func is_idle() -> bool:
	var tasks: Dictionary = VoxelEngine.get_stats().tasks
	if tasks.generation + tasks.meshing + tasks.main_thread > 0:
		return false
	var reach := view_distance - 1
	return terrain.is_area_meshed(AABB(Vector3(-reach, -16, -reach), Vector3(reach, 16, reach) * 2))


## The terrain does not expose its meshes, so this counts what its mesher makes of the same chunks.
func describe_world() -> void:
	figures.triangles = 0
	for z in range(-view_distance, view_distance, CHUNK):
		for x in range(-view_distance, view_distance, CHUNK):
			for y in range(-2 * CHUNK, 2 * CHUNK, CHUNK):
				var buffer := VoxelBuffer.new()
				buffer.create(CHUNK + 2, CHUNK + 2, CHUNK + 2)
				generator.generate_block(buffer, Vector3(x, y, z) - Vector3.ONE, 0)
				var mesh: ArrayMesh = mesher.build_mesh(buffer, [])
				for surface in mesh.get_surface_count() if mesh else 0:
					figures.triangles += mesh.surface_get_array_index_len(surface) / 3.0


func height_at(x: int, z: int) -> Variant:
	if not terrain.is_area_meshed(AABB(Vector3(x, 0, z), Vector3.ONE)):
		return null
	return floori(generator.noise.get_noise_2d(x, z) * generator.height_range / 2) - 1


func _add_viewer(distance: int, collides: bool) -> void:
	var viewer := VoxelViewer.new()
	viewer.view_distance = distance
	viewer.requires_collisions = collides
	viewer.position = EYE
	root.add_child(viewer)
