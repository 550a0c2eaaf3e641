@tool
extends RefCounted
## Asks the extension what a layer's public members do not tell.

## Scripts cannot name an internal class.
const _CLASS := &"VoxelArenaLayerInfo"


## Whether its stored voxels could not be read, so that it only seems empty.
static func is_unreadable(layer: VoxelLayer) -> bool:
	return ClassDB.class_call_static(_CLASS, &"is_unreadable", layer)


## Whether a block hides what lower layers have in its cell.
static func is_opaque_cube(layer: VoxelLayer, id: int) -> bool:
	return ClassDB.class_call_static(_CLASS, &"is_opaque_cube", layer, id)
