@tool
extends RefCounted
## Makes the extension's strokes on the ground, whose class is internal.
##
## A stroke has `sculpt`, `scatter`, `drape` and `aim`. A preview changes nothing, and has
## `get_marks`.

const Settings := preload("../tool_settings.gd")

const _CLASS := &"VoxelArenaGroundStroke"


static func begin(settings: Settings, is_preview: bool) -> RefCounted:
	return ClassDB.class_call_static(
		_CLASS,
		&"begin",
		settings.grid_levels.y - 1,
		settings.mirror_axes,
		settings.mirror_sum,
		settings.keeps_to_block,
		settings.slopes,
		is_preview
	)


static func can_have_block(world: VoxelWorld, block_id: int) -> bool:
	return ClassDB.class_call_static(_CLASS, &"is_ground_block", world, block_id)
