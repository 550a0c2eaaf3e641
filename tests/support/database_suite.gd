extends "res://support/endless_suite.gd"
## The base of suites about the database of an endless world.

const ELSEWHERE := Vector3i(4, 0, 4)

@onready var file := temp_path("world.db")


func open_game(path: String, chunk_size := 16, layer_name := "Ground") -> VoxelLayer:
	var game := new_world(chunk_size)
	game.database_path = path
	var layer := game.add_layer(layer_name)
	layer.source = FlatSource.new()
	return layer


## It has an edit at the origin. This frees the world.
func make_database() -> void:
	world.database_path = file
	edit_at(ground, ORIGIN)
	world.free()
