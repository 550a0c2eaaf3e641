class_name Plant
extends VoxelBlock
## A plant, which goes when its ground does.


func _neighbor_changed(layer: VoxelLayer, cell: Vector3i, _neighbor: Vector3i) -> void:
	if layer.get_voxel(cell + Vector3i.DOWN) == Starter.AIR:
		layer.erase_voxel(cell)
