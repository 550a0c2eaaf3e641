extends "res://harness/suite.gd"
## The base of suites whose tests start with a world in the tree, and its empty layer "Ground".

const Voxels := preload("res://support/voxels.gd")

const LIMIT := 8_388_607
const ORIGIN := Vector3i.ZERO

var world: VoxelWorld
var ground: VoxelLayer


func _ready():
	world = new_world()
	ground = world.add_layer("Ground")


func new_world(chunk_size := VoxelWorld.DEFAULT_CHUNK_SIZE) -> VoxelWorld:
	var another := VoxelWorld.new()
	another.chunk_size = chunk_size
	add_child(another)
	return another


## What a physics ray hits on its way down through a point of the XZ plane.
func hit_below(x: float, z: float, mask := 0xFFFFFFFF) -> Dictionary:
	var ray := PhysicsRayQueryParameters3D.create(Vector3(x, 50, z), Vector3(x, -50, z), mask)
	return get_viewport().find_world_3d().direct_space_state.intersect_ray(ray)


func write_file(file_name: String, bytes: PackedByteArray) -> String:
	var path := temp_path(file_name)
	FileAccess.open(path, FileAccess.WRITE).store_buffer(bytes)
	return path
