class_name ToughBlock
extends VoxelBlock
## A block that takes several blows. Each cell's user byte counts its damage.

@export_range(1, 255) var damage_per_blow := 51
