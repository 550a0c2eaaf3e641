extends SceneTree
## Generates with a script that recurses without end in one chunk.


class Recursive:
	extends VoxelSource

	func _generate(origin: Vector3i, _size: int) -> PackedInt32Array:
		return [_descend() if origin == Vector3i.ZERO else 1]

	func _descend():
		return _descend()


func _initialize():
	var layer := VoxelLayer.new()
	layer.source = Recursive.new()
	layer.get_voxel(Vector3i.ZERO)
	print("The next chunk has %d" % layer.get_voxel(Vector3i(16, 0, 0)))
	layer.free()
	quit()
