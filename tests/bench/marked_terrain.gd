extends VoxelTerrainSource
## Puts one block on the ground in each chunk that has some.


func _decorate(chunk: VoxelSourceChunk) -> void:
	var count := chunk.voxel_count
	if count > 0 and count < 4096:
		var corner := chunk.origin
		chunk.set_voxel(Vector3i(corner.x, get_height(corner.x, corner.z) + 1, corner.z), 21)
