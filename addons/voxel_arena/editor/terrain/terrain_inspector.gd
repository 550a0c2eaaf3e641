@tool
extends EditorInspectorPlugin
## Puts a map at the top of a terrain's inspector.

const TerrainMap := preload("terrain_map.gd")


func _can_handle(object: Object) -> bool:
	return object is VoxelTerrainSource


func _parse_begin(object: Object) -> void:
	add_custom_control(TerrainMap.new(object))
