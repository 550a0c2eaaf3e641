extends Node3D
## A level that was painted in the editor, as docs/painting.md shows. Select World to carry on.
## A robot walks around it, and finds new ways as you dig and build.

const START := Vector3(0, 1, 13)
const DOOR := Vector3(0, 3.5, 4)

@onready var _play: Play = $Play


func _ready() -> void:
	_play.start($World/Layer, "house", START, DOOR)
