extends VoxelBlock
## Looks for bare dirt beside it, as spreading grass does.

const DIRT := 2


func _random_tick(layer: VoxelLayer, cell: Vector3i) -> void:
	var beside := cell + Vector3i(randi_range(-1, 1), randi_range(-1, 1), randi_range(-1, 1))
	if layer.get_voxel(beside) == DIRT and layer.get_voxel(beside + Vector3i.UP) == 0:
		layer.set_voxel(beside, id)
