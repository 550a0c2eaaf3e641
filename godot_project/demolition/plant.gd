extends VoxelBlock
## A plant that grows into another, or else sows one on the bare dirt around it.

@export var grows_into: PackedInt32Array
@export var sows := 0


func _random_tick(layer: VoxelLayer, cell: Vector3i) -> void:
	if grows_into:
		layer.set_voxel(cell, grows_into[randi() % grows_into.size()])
		return
	var spot := cell + Vector3i(randi_range(-2, 2), 0, randi_range(-2, 2))
	if (
		layer.get_voxel(spot) == Starter.AIR
		and layer.get_voxel(spot + Vector3i.DOWN) == Starter.DIRT
	):
		layer.set_voxel(spot, sows)


func _neighbor_changed(layer: VoxelLayer, cell: Vector3i, _neighbor: Vector3i) -> void:
	if layer.get_voxel(cell + Vector3i.DOWN) != Starter.DIRT:
		layer.erase_voxel(cell)
