class_name LitTnt
extends VoxelBlock
## Lit TNT. Its fuse is a scheduled tick, which is saved with the cell, and goes if that is dug.

signal burnt_down(cell: Vector3i)


func _scheduled_tick(_layer: VoxelLayer, cell: Vector3i) -> void:
	burnt_down.emit(cell)
