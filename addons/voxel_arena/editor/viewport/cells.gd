@tool
extends RefCounted
## Makes the extension's sets of cells, whose class is internal and so has no name in scripts.
##
## Each function gives null if there would be too many cells. A set has `has_cell`, `get_count`,
## `get_bounds`, `extruded` and `paint`.

const _CLASS := &"VoxelArenaBrush"


static func sweep(from: Vector3i, to: Vector3i, size: int, is_round: bool) -> RefCounted:
	return ClassDB.class_call_static(_CLASS, &"sweep", from, to, size, is_round)


static func cuboid(from: Vector3i, to: Vector3i, is_hollow := false) -> RefCounted:
	return ClassDB.class_call_static(_CLASS, &"cuboid", from, to, is_hollow)


static func flood(layer: VoxelLayer, cell: Vector3i, limit: int) -> RefCounted:
	return ClassDB.class_call_static(_CLASS, &"flood", layer, cell, limit)


static func face(layer: VoxelLayer, cell: Vector3i, normal: Vector3i, limit: int) -> RefCounted:
	return ClassDB.class_call_static(_CLASS, &"face", layer, cell, normal, limit)


static func enclosure(
	world: VoxelWorld, cell: Vector3i, normal: Vector3i, limit: int
) -> RefCounted:
	return ClassDB.class_call_static(_CLASS, &"enclosure", world, cell, normal, limit)


static func stamp(pattern: VoxelPattern, origin: Vector3i, turn: int) -> RefCounted:
	return ClassDB.class_call_static(_CLASS, &"stamp", pattern, origin, turn)


static func patch_bytes(patch: VoxelPatch) -> int:
	return ClassDB.class_call_static(_CLASS, &"patch_bytes", patch)


## The space that the cells between two corners take.
static func box_between(from: Vector3i, to: Vector3i) -> AABB:
	return AABB(from.min(to), (to - from).abs() + Vector3i.ONE)


static func first_of(box: AABB) -> Vector3i:
	return Vector3i(box.position.round())


static func last_of(box: AABB) -> Vector3i:
	return Vector3i(box.end.round()) - Vector3i.ONE


static func turned_size(pattern: VoxelPattern, turn: int) -> Vector3i:
	return Vector3i((VoxelTransform.to_basis(turn) * Vector3(pattern.size)).abs().round())


## The lowest corner of a box that is centred on a cell, and reaches from it towards a side.
static func corner_on(cell: Vector3i, side: Vector3i, size: Vector3i) -> Vector3i:
	var corner := cell - Vector3i(Vector3(size - Vector3i.ONE) / 2.0)
	var axis := side.abs().max_axis_index()
	corner[axis] = cell[axis] if side[axis] > 0 else cell[axis] - size[axis] + 1
	return corner
