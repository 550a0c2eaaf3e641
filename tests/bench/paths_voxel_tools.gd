extends "voxel_tools.gd"
## The same paths with Voxel Tools' VoxelAStarGrid3D, in a region that is just large enough.

const Routes := preload("routes.gd")
## Around the two ends, for detours.
const MARGIN := 16

var _finder := VoxelAStarGrid3D.new()


func test_paths() -> void:
	prepare()
	await measure(load_world, [])
	_finder.set_terrain(terrain)
	var routes := Routes.all()
	figures.found = routes.filter(func(ends): return _find(ends[0], ends[1]).size() > 0).size()
	figures.path_usec = Routes.usec_each(routes, _find)


func _find(from: Vector3i, to: Vector3i) -> Array[Vector3i]:
	_finder.set_region(AABB(from, to - from).abs().grow(MARGIN))
	return _finder.find_path(from, to)
