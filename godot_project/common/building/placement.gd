class_name Placement
extends RefCounted
## Where and how a block goes, given the [method VoxelWorld.raycast] hit that the player aims at.

var cell: Vector3i
var transform := 0
## Whether it joins the shape that is in the cell.
var merges := false


func _init(layer: VoxelLayer, block: VoxelBlock, hit: Dictionary, view: Vector3) -> void:
	var world: VoxelWorld = layer.get_parent()
	var is_soft: bool = hit.block_id != block.id and is_replaceable(world, hit.cell)
	cell = hit.cell if is_soft else hit.adjacent_cell
	if block.shape == &"slab_bottom" and not is_soft:
		# A slab first tries the free half of the cell that was hit.
		var normal: Vector3 = hit.normal
		var half := VoxelTransform.FLIP_Y if normal.y > 0.0 else 0
		if absf(normal.y) > 0.9 and layer.can_merge(hit.cell, block.id, half):
			cell = hit.cell
	var is_high := world.to_local(hit.position).y > world.map_to_local(cell).y
	if cell == hit.cell:
		is_high = not is_soft and hit.normal.y > 0.0
	transform = _orient(block, hit.normal, view, is_high)
	merges = not is_replaceable(world, cell)


## Air, water and plants give way to a new block.
static func is_replaceable(world: VoxelWorld, at: Vector3i) -> bool:
	var id := world.get_voxel(at)
	var block := world.block_set.get_block(id)
	return id == Starter.AIR or (block != null and not block.collidable)


static func _orient(block: VoxelBlock, normal: Vector3, view: Vector3, is_high: bool) -> int:
	var flip := VoxelTransform.FLIP_Y if is_high else 0
	if block.shape == &"slab_bottom":
		return flip
	if block.shape.contains("corner"):
		# Corners rise an eighth of a turn from where straight slopes do.
		return VoxelTransform.facing(view.rotated(Vector3.UP, -PI / 4.0)) | flip
	if block.shape in [&"stair", &"ramp"]:
		return VoxelTransform.facing(view) | flip
	if block.id in [Starter.LOG, Starter.WOOD_POST]:
		return [VoxelTransform.TIP_Z, 0, VoxelTransform.TIP_X][normal.abs().max_axis_index()]
	return 0
