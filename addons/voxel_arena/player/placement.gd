extends RefCounted
## Where and how a block goes, given the [method VoxelWorld.raycast] hit that the player aims at.

const VoxelPlayerBody := preload("player.gd")

var cell: Vector3i
var transform := 0
## Whether it joins the shape that is in the cell.
var merges := false


func _init(player: VoxelPlayerBody, layer: VoxelLayer, block_id: int, hit: Dictionary) -> void:
	var world := player.world
	var block := player.block_of(block_id)
	var to_cells := world.global_basis.orthonormalized().inverse()
	var normal: Vector3 = to_cells * hit.normal
	var is_soft: bool = hit.block_id != block_id and _gives_way(player.block_of(hit.block_id))
	cell = hit.cell if is_soft else hit.adjacent_cell
	if block.shape == &"slab_bottom" and not is_soft:
		# A slab first tries the free half of the cell that was hit.
		var half := VoxelTransform.FLIP_Y if normal.y > 0.0 else 0
		if absf(normal.y) > 0.9 and layer.can_merge(hit.cell, block_id, half):
			cell = hit.cell
	var is_high := world.to_local(hit.position).y > world.map_to_local(cell).y
	if cell == hit.cell:
		is_high = not is_soft and normal.y > 0.0
	transform = _orient(block, normal, to_cells * player.head.forward(), is_high)
	merges = not _gives_way(player.block_of(world.get_voxel(cell)))


## Air, water and plants give way to a new block.
static func _gives_way(block: VoxelBlock) -> bool:
	return (
		block == null or not (block.collidable or block.path_climbable or block.shape == &"panel")
	)


static func _orient(block: VoxelBlock, normal: Vector3, view: Vector3, is_high: bool) -> int:
	var flip := VoxelTransform.FLIP_Y if is_high else 0
	if block.shape == &"slab_bottom":
		return flip
	if block.shape.contains("corner"):
		# Corners rise an eighth of a turn from where straight slopes do.
		return VoxelTransform.facing(view.rotated(Vector3.UP, -PI / 4.0)) | flip
	if block.shape in [&"stair", &"ramp"]:
		return VoxelTransform.facing(view) | flip
	if block.shape in [&"panel", &"pane"]:
		# A ladder lies against the wall that was hit, and a door at the near side of its cell.
		var far := -normal if absf(normal.y) < 0.5 else view
		return VoxelTransform.facing(far if block.path_climbable else -view)
	# A chest has a front, at +Z.
	if not is_same(_shown_on(block, 4), _shown_on(block, 5)):
		return VoxelTransform.facing(-view)
	if block.shape == &"pole" or ("_" + block.resource_name).ends_with("_log"):
		return [VoxelTransform.TIP_Z, 0, VoxelTransform.TIP_X][normal.abs().max_axis_index()]
	return 0


## The texture or the atlas slot of a face.
static func _shown_on(block: VoxelBlock, face: int) -> Variant:
	if face < block.face_textures.size() and block.face_textures[face]:
		return block.face_textures[face]
	if block.tile_texture:
		return block.tile_texture
	var has_slot := face < block.face_tiles.size() and block.face_tiles[face] >= 0
	return block.face_tiles[face] if has_slot else block.tile
