extends VoxelCollider
## Gives each row of collidable voxels a box, whatever their shapes.
##
## Use one instance for each world: [code]world.collider = BoxCollider.new()[/code], where
## [code]BoxCollider[/code] preloads this script.

var _bodies: Dictionary[String, StaticBody3D] = {}


func _rebuild_chunk(key: String, collision: VoxelChunkCollision) -> void:
	_remove_chunk(key)
	var world := collision.world
	var body := StaticBody3D.new()
	body.position = Vector3(collision.origin) * world.cell_size
	body.collision_layer = world.collision_layer
	body.collision_mask = world.collision_mask
	var cells := _solid_cells(collision)
	for cell: Vector3i in cells:
		if not cells.has(cell + Vector3i.LEFT):
			var length := 1
			while cells.has(cell + Vector3i.RIGHT * length):
				length += 1
			_add_box(body, Vector3(cell) * world.cell_size, Vector3(length, 1, 1) * world.cell_size)
	# Added last, since Jolt rebuilds a body in the tree for each new shape.
	world.add_child(body, false, Node.INTERNAL_MODE_BACK)
	_bodies[key] = body


func _remove_chunk(key: String) -> void:
	# A world that is being freed may have freed its children already.
	if is_instance_valid(_bodies.get(key)):
		_bodies[key].free()
	_bodies.erase(key)


func _dispose() -> void:
	for key: String in _bodies.keys():
		_remove_chunk(key)


func _solid_cells(collision: VoxelChunkCollision) -> Dictionary[Vector3i, bool]:
	var cells: Dictionary[Vector3i, bool] = {}
	var blocks := collision.world.block_set
	for chunk: VoxelChunk in collision.chunks:
		for entry: Vector3i in chunk.packed_entries():
			if _is_solid(entry.y, blocks) or _is_solid(entry.z, blocks):
				cells[chunk.from_linear_index(entry.x)] = true
	return cells


func _is_solid(packed: int, blocks: VoxelBlockSet) -> bool:
	if packed == PackedVoxel.ABSENT:
		return false
	var block := blocks.get_block(PackedVoxel.block_id(packed)) if blocks else null
	return block == null or block.collidable


func _add_box(body: StaticBody3D, corner: Vector3, size: Vector3) -> void:
	var box := BoxShape3D.new()
	box.size = size
	var shape_owner := body.create_shape_owner(body)
	body.shape_owner_set_transform(shape_owner, Transform3D(Basis.IDENTITY, corner + size / 2))
	body.shape_owner_add_shape(shape_owner, box)
