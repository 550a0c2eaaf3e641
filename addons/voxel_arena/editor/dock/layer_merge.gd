@tool
extends RefCounted
## Writes a layer into the one below it, so that the world looks as it did.
##
## Where the upper voxel let the lower one show, the two become one merged cell.

const LayerInfo := preload("layer_info.gd")

## How many cells cannot come out as they were.
var changed_cells := 0

var _world: VoxelWorld
var _upper: VoxelLayer
var _lower: VoxelLayer
## The lower shape to keep in each cell where both show, or none if it has no room.
var _partners: Dictionary[Vector3i, int] = {}


func _init(world: VoxelWorld, upper: VoxelLayer, lower: VoxelLayer) -> void:
	_world = world
	_upper = upper
	_lower = lower
	var layers := world.get_layers()
	var deeper := layers.slice(0, layers.find(lower))
	for chunk in upper.get_chunks():
		var from := _corner(chunk)
		var open: Dictionary[Vector3i, bool] = {}
		for id: int in chunk.count_blocks():
			if not LayerInfo.is_opaque_cube(upper, id):
				for cell in upper.find_cells(from, from + Vector3i.ONE * (chunk.size - 1), id):
					open[cell] = true
		for cell in open:
			if not _has_opaque_cube(upper, cell):
				changed_cells += 0 if _plan(cell, deeper) else 1


## Edits the lower layer.
func write() -> void:
	var kept: Dictionary[Vector3i, Array] = {}
	for cell in _partners:
		kept[cell] = _attributes(_lower, cell)
	# By chunks, since the box around a sparse layer can be too large for one pattern.
	for chunk in _upper.get_chunks():
		var from := _corner(chunk)
		_lower.paste(_upper.copy(from, from + Vector3i.ONE * (chunk.size - 1)), from)
	for cell in _partners:
		var shape := _partners[cell]
		if shape != PackedVoxel.ABSENT:
			_lower.merge_voxel(cell, PackedVoxel.block_id(shape), PackedVoxel.transform(shape))
		if _lower.get_point_type(cell) == 0:
			_lower.set_point_type(cell, kept[cell][0])
		if _lower.get_user_data(cell) == 0:
			_lower.set_user_data(cell, kept[cell][1])
		if _lower.get_cell_metadata(cell) == null:
			_lower.set_cell_metadata(cell, kept[cell][2])


## For a cell that the upper voxel does not fill. Returns whether nothing is lost there.
func _plan(cell: Vector3i, deeper: Array[VoxelLayer]) -> bool:
	var is_below := _lower.get_voxel(cell) != 0
	var hid_deeper := _replaces(_upper)
	var hides_deeper := _replaces(_lower)
	var is_kept := true
	if is_below and not _replaces(_upper):
		hides_deeper = hides_deeper or _has_opaque_cube(_lower, cell)
		hid_deeper = hides_deeper
		is_kept = _plan_pair(cell)
	if hid_deeper == hides_deeper:
		return is_kept
	return not deeper.any(
		func(layer: VoxelLayer) -> bool: return layer.visible and layer.get_voxel(cell) != 0
	)


## A cell has room for two shapes, but for one painted tile and one of each attribute.
func _plan_pair(cell: Vector3i) -> bool:
	var own := _shapes(_upper, cell)
	var others := _shapes(_lower, cell).filter(func(shape: int) -> bool: return shape not in own)
	_partners[cell] = others[0] if others and own.size() == 1 else PackedVoxel.ABSENT
	var upper := _attributes(_upper, cell)
	var lower := _attributes(_lower, cell)
	for index in upper.size():
		if upper[index] and lower[index] and not _is_equal(upper[index], lower[index]):
			return false
	return own.size() + others.size() <= 2 and _upper.get_tile(cell) == _lower.get_tile(cell)


func _corner(chunk: VoxelChunk) -> Vector3i:
	return Vector3i(chunk.cx, chunk.cy, chunk.cz) * chunk.size + _upper.position


func _has_opaque_cube(layer: VoxelLayer, cell: Vector3i) -> bool:
	for shape in _shapes(layer, cell):
		if LayerInfo.is_opaque_cube(layer, PackedVoxel.block_id(shape)):
			return true
	return false


static func _replaces(layer: VoxelLayer) -> bool:
	return layer.compositing == VoxelLayer.COMPOSITING_REPLACE


static func _shapes(layer: VoxelLayer, cell: Vector3i) -> Array[int]:
	var shapes: Array[int] = [layer.get_packed(cell), layer.get_partner(cell)]
	shapes.erase(PackedVoxel.ABSENT)
	return shapes


static func _attributes(layer: VoxelLayer, cell: Vector3i) -> Array:
	return [layer.get_point_type(cell), layer.get_user_data(cell), layer.get_cell_metadata(cell)]


static func _is_equal(a: Variant, b: Variant) -> bool:
	return typeof(a) == typeof(b) and a == b
