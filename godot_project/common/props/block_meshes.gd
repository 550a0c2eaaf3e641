class_name BlockMeshes
extends RefCounted
## Ordinary meshes of single blocks, for things that move. Each is a unit cell around its origin.

var _block_set: VoxelBlockSet
var _meshes: Dictionary[int, Mesh] = {}


func _init(block_set: VoxelBlockSet) -> void:
	_block_set = block_set


func of(block_id: int) -> Mesh:
	if block_id not in _meshes:
		_meshes[block_id] = _bake(block_id)
	return _meshes[block_id]


func _bake(block_id: int) -> Mesh:
	var world := VoxelWorld.new()
	world.block_set = _block_set
	world.collision_enabled = false
	world.add_layer("Block").set_voxel(Vector3i.ZERO, block_id)
	var baked := world.bake_mesh()
	world.free()
	var centred := SurfaceTool.new()
	centred.append_from(baked, 0, Transform3D(Basis.IDENTITY, Vector3.ONE * -0.5))
	centred.set_material(baked.surface_get_material(0))
	return centred.commit()
