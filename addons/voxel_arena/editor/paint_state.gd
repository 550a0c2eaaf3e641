@tool
extends RefCounted
## What the viewport's tools and the palette dock both know: where to paint, and with what.

## The world or the layer is another one, or none.
signal target_changed
## The block or the tile is another one.
signal paint_changed

const BlockIds := preload("dock/block_ids.gd")

## The world being edited, or null. It may have been freed since.
var world: VoxelWorld
## The layer that tools write to, or null if the world has none.
var layer: VoxelLayer

var block_id: int = 1:
	set(value):
		if value != block_id:
			block_id = value
			paint_changed.emit()

## The atlas slot that the tile action paints.
var tile: int = 0:
	set(value):
		if value != tile:
			tile = value
			paint_changed.emit()

## The instance id of the last world that was the target.
var _last_world := 0


func set_target(new_world: VoxelWorld, new_layer: VoxelLayer) -> void:
	world = new_world
	layer = new_layer
	target_changed.emit()
	if world and world.get_instance_id() != _last_world:
		_last_world = world.get_instance_id()
		fit_block()


## Chooses the world's first block, if it has blocks and the chosen one is not among them.
func fit_block() -> void:
	if is_instance_valid(world):
		var ids := BlockIds.defined(world)
		if not ids.is_empty() and block_id not in ids:
			block_id = ids.keys()[0]
