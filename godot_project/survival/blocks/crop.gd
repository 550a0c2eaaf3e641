extends Plant
## A plant that grows by one stage a minute or so, if water is near.

const WATER_REACH := 5.0

## The name of the block that it becomes.
@export var next_stage: String


func _random_tick(layer: VoxelLayer, cell: Vector3i) -> void:
	if layer.find_nearest(cell, Starter.WATER, WATER_REACH) != null:
		var world: VoxelWorld = layer.get_parent()
		layer.set_voxel(cell, world.block_set.find_block(next_stage).id)
