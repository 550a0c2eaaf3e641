@tool
extends RefCounted
## Where the tiles of a sheet are, as [VoxelBlockSet] counts them.

const MAX_SLOTS := 4096

var tile_size: Vector2i
var margin: Vector2i
var separation: Vector2i
## Its columns and rows.
var grid: Vector2i


func _init(sheet: Texture2D, size: Vector2i, edge: Vector2i, gap: Vector2i) -> void:
	tile_size = size
	margin = edge
	separation = gap
	grid = (Vector2i(sheet.get_size()) - edge + gap).maxi(0) / (size + gap)


func tile_count() -> int:
	return grid.x * grid.y


func place_of(slot: int) -> Vector2i:
	@warning_ignore("integer_division")
	return Vector2i(slot % grid.x, slot / grid.x)


func region_of(slot: int) -> Rect2i:
	return Rect2i(margin + place_of(slot) * (tile_size + separation), tile_size)


## The properties of a block set whose atlas is cut in this way.
func set_properties() -> Dictionary:
	return {tile_size = tile_size, atlas_margin = margin, atlas_separation = separation}
