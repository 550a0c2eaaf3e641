@tool
extends "tool.gd"
## Takes the block and the tile of a voxel.


func hover(aim: Aim) -> void:
	session.hint = "Pick   Click a voxel"
	if aim.layer:
		session.ghost.show_outline(AABB(aim.cell, Vector3.ONE), theme_color(&"accent_color"))
		var block := _get_block(aim)
		var id := PackedVoxel.block_id(aim.packed)
		var label := block.resource_name if block and block.resource_name else "block %d" % id
		session.hint = "Pick   %s   %s in %s" % [aim.cell, label, aim.layer.name]


func press(aim: Aim) -> bool:
	# Nobody picks twice in a row, so the brush comes back.
	if pick(aim):
		settings.change(&"action", Settings.Action.PLACE)
	return false


## Says whether there was a voxel.
func pick(aim: Aim) -> bool:
	if aim.layer == null:
		return false
	var tile := aim.layer.get_tile(aim.cell)
	var block := _get_block(aim)
	if tile < 0 and block:
		var inverse := VoxelTransform.to_basis(PackedVoxel.transform(aim.packed)).inverse()
		var side := inverse * Vector3(aim.normal)
		var axis := side.abs().max_axis_index()
		var face := axis * 2 + int(side[axis] < 0.0)
		tile = block.face_tiles[face] if face < block.face_tiles.size() else -1
		tile = block.tile if tile < 0 else tile
	session.state.block_id = PackedVoxel.block_id(aim.packed)
	if tile >= 0:
		session.state.tile = tile
	settings.change(&"turn", 0 if settings.orients_itself else PackedVoxel.transform(aim.packed))
	return true


func _get_block(aim: Aim) -> VoxelBlock:
	var block_set := session.state.world.block_set
	return block_set.get_block(PackedVoxel.block_id(aim.packed)) if block_set else null
