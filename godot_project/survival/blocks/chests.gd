class_name Chests
extends Node
## Moves items in and out of chests. They are the cell's metadata, so the world saves and shares
## them. Only the host changes those, or two players could take the same item at once.

@export var land: VoxelLayer
@export var inventory: Inventory


## The counts by name, in the form that the starter world's chests have.
func get_items(cell: Vector3i) -> Dictionary:
	var metadata: Variant = land.get_cell_metadata(cell)
	return metadata.get("items", {}) if metadata is Dictionary else {}


func store(cell: Vector3i, item: String) -> void:
	var count := inventory.count(item)
	if count > 0:
		inventory.add(item, -count)
		_store.rpc_id(1, cell, item, count)


func take(cell: Vector3i, item: String) -> void:
	_take.rpc_id(1, cell, item)


## Makes a chest of items in the first free cell from this one upwards.
func place_with_items(cell: Vector3i, items: Dictionary) -> void:
	if items:
		_place.rpc_id(1, cell, items)


@rpc("any_peer", "call_local")
func _place(cell: Vector3i, items: Dictionary) -> void:
	while land.get_voxel(cell) not in [Starter.AIR, Starter.WATER, Starter.TALL_GRASS]:
		cell.y += 1
	land.set_voxel(cell, Starter.CHEST)
	land.set_cell_metadata(cell, {"items": items})


@rpc("any_peer", "call_local")
func _store(cell: Vector3i, item: String, count: int) -> void:
	if land.get_voxel(cell) != Starter.CHEST:
		_give.rpc_id(multiplayer.get_remote_sender_id(), item, count)
		return
	var items := get_items(cell)
	items[item] = items.get(item, 0) + count
	land.set_cell_metadata(cell, {"items": items})


@rpc("any_peer", "call_local")
func _take(cell: Vector3i, item: String) -> void:
	var items := get_items(cell)
	if item in items:
		_give.rpc_id(multiplayer.get_remote_sender_id(), item, items[item])
		items.erase(item)
		land.set_cell_metadata(cell, {"items": items})


@rpc("call_local")
func _give(item: String, count: int) -> void:
	inventory.add(item, count)
